"""Many texts as one array of code points, and normalising them in that form."""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from textsim.text.normalizing import Normalizer

Codes = NDArray[np.uint32]

# An entry of a table of characters is a code point, perhaps with one of these flags.
_COMBINING, _NEEDS_CONTEXT, _UNSEEN = 1 << 29, 1 << 30, 1 << 31


def encode(text: str) -> Codes:
    """The code points of a text, in an array that may be written to."""
    return np.array([text]).view(np.uint32)[: len(text)]


def decode(codes: NDArray[np.integer]) -> str:
    """The text of an array of code points."""
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")


def offsets_of(texts: Sequence[str], gap: int = 0) -> NDArray[np.int64]:
    """Where each text starts, and the last one ends, if ``gap`` characters follow each."""
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + gap, out=offsets[1:])
    return offsets


def normalize_all(texts: Sequence[str], normalizer: Normalizer, mark: int) -> Codes:
    """The normalised texts with ``mark`` before, between and after them. ASCII letters may stay capitals.

    Most texts are done by looking up their characters, which needs neither Python nor its lock.
    """
    codes, marks = encode(" ".join(["", *texts, ""])), offsets_of(texts, gap=1)
    places = np.flatnonzero(codes > 0x7F)
    entries = _look_up(codes[places], normalizer)
    codes[places], codes[marks] = entries & (_COMBINING - 1), mark

    is_flagged = entries >= _COMBINING
    flagged = places[is_flagged]
    after_a_flagged_one = np.diff(flagged, prepend=-2) == 1
    unsettled = flagged[after_a_flagged_one | (entries[is_flagged] >= _NEEDS_CONTEXT)]
    pieces, done = [], 0
    for number in np.unique(np.searchsorted(marks, unsettled) - 1).tolist():
        pieces += [codes[done : marks[number] + 1], encode(normalizer(texts[number]))]
        done = marks[number + 1]
    return np.concatenate([*pieces, codes[done:]]) if pieces else codes


def may_resize(texts: Sequence[str], normalizer: Normalizer) -> list[int]:
    """The numbers of the texts in which normalising may do more than put one character in the place of each."""
    flagged = np.flatnonzero(_look_up(encode("".join(texts)), normalizer) >= _NEEDS_CONTEXT)
    numbers: list[int] = np.unique(np.searchsorted(offsets_of(texts), flagged, "right") - 1).tolist()
    return numbers


def _look_up(codes: Codes, normalizer: Normalizer) -> Codes:
    table = _table(normalizer)
    entries = table.take(codes)
    if entries.max(initial=0) < _UNSEEN:
        return entries
    for code in np.unique(codes[entries == _UNSEEN]).tolist():
        alone = normalizer.alone(chr(code))
        table[code] = _NEEDS_CONTEXT if alone is None else ord(alone) | _COMBINING * bool(unicodedata.combining(alone))
    return table.take(codes)


@cache
def _table(normalizer: Normalizer) -> Codes:
    """What each character becomes. It fills as characters are met, and threads can only write the same entries."""
    return np.full(0x110000, _UNSEEN, np.uint32)
