"""Texts as arrays of characters, and the hashes of their words. ``sketch_kernels.py`` has the compiled twins."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple, Self

import numpy as np
import regex
from numpy.typing import NDArray

from textsim.runtime.arrays import Positions
from textsim.text.characters import DIGIT, HANGUL, LETTER, MARK, UNSPACED
from textsim.text.codes import encode
from textsim.verification.sketch_kernels import find_word_cells, look_up

Hashes = NDArray[np.uint64]

BASE, MIXER = 0xD6E8FEB86659FD93, 0x9E3779B97F4A7C15
CELL_BITS = 23
_ALL_BITS = (1 << 64) - 1

GAP, APOSTROPHE, NUMERAL, SYMBOL, LETTERS, SYLLABLES, IDEOGRAPHS = range(7)
"""The classes of characters. A word is a run of letters, or of Korean syllables."""
CLASS_SHIFT = 24
_CLASSES = regex.compile(
    rf"(')|({DIGIT})|(\p{{So}})|([{LETTER}{MARK}])|({HANGUL})|({UNSPACED})",
    regex.V1,
)


@cache
def _known_characters() -> NDArray[np.uint32]:
    """For each code point that has been met, its class and its lower case; 0 for the others."""
    return np.zeros(0x110000, np.uint32)


def _entry(character: str) -> int:
    found = _CLASSES.match(character)
    kind: int = found.lastindex if found else GAP
    return ord(" ") if character.isspace() or character == "\0" else kind << CLASS_SHIFT | ord(character.casefold()[0])


class Characters(NamedTuple):
    """Texts end to end, each character as its class and its lower case. A gap follows each text."""

    entries: NDArray[np.uint32]
    offsets: Positions

    @classmethod
    def of(cls, texts: Sequence[str], *, compiled: bool = False) -> Self:
        codes = encode("\n".join([*texts, ""]))
        known, entries = _known_characters(), np.empty_like(codes)
        if not (look_up(codes, known, entries) if compiled else known.take(codes, out=entries).all()):
            unknown = np.flatnonzero(entries == 0)
            for code in np.unique(codes[unknown]).tolist():
                known[code] = _entry(chr(code))
            entries[unknown] = known[codes[unknown]]
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        return cls(entries, np.concatenate([[0], np.cumsum(lengths + 1)]))


def mixed(hashes: Hashes) -> Hashes:
    """Make every bit depend on all the others."""
    hashes = hashes * np.uint64(MIXER)
    return (hashes ^ (hashes >> np.uint64(32))) * np.uint64(MIXER)


def span_hashes(values: NDArray[np.uint32], starts: Positions, ends: Positions) -> Hashes:
    """Each span as a polynomial in its values, modulo 2**64 (Karp and Rabin)."""
    powers = np.cumprod(np.full(len(values) + 1, BASE, np.uint64))
    inverses = np.cumprod(np.full(len(values), pow(BASE, -1, 1 << 64), np.uint64))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(values * inverses, dtype=np.uint64)])
    return np.asarray((sums[ends] - sums[starts]) * powers[ends - 1])


def word_cells(characters: Characters, *, compiled: bool = False) -> NDArray[np.uint32]:
    """The cell of each word, in order."""
    entries = characters.entries
    if compiled:
        cells = np.empty_like(entries)
        return cells[: find_word_cells(entries, cells)].copy()
    entries = entries[entries >> CLASS_SHIFT != APOSTROPHE]
    classes = entries >> CLASS_SHIFT
    edges = np.flatnonzero(np.diff(classes, prepend=GAP, append=GAP))
    is_word = np.isin(classes[edges[:-1]], (LETTERS, SYLLABLES))
    hashes = span_hashes(entries & ((1 << CLASS_SHIFT) - 1), edges[:-1][is_word], edges[1:][is_word])
    return (mixed(hashes) >> np.uint64(64 - CELL_BITS)).astype(np.uint32)


@lru_cache(maxsize=1 << 16)
def cell_of(word: str) -> int:
    """The cell of one word in lower case."""
    state = 0
    for character in word:
        state = (state * BASE + ord(character)) & _ALL_BITS
    state = state * MIXER & _ALL_BITS
    return ((state ^ (state >> 32)) * MIXER & _ALL_BITS) >> (64 - CELL_BITS)
