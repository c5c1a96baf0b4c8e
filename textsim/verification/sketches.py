"""A small sketch of each text, by which its copies can be found without reading it again.

It is a function of the text's letters and digits alone, so case, spacing and punctuation make no difference, in any
script. Its main part is a MinHash of their n-grams by one permutation (Li, Owen and Zhang), whose empty bins are filled
by rotation (Shrivastava and Li).
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Mask, Positions
from textsim.verification.hashing import (
    CLASS_SHIFT,
    NUMERAL,
    SYLLABLES,
    Characters,
    Hashes,
    mixed,
    span_hashes,
    word_cells,
)
from textsim.verification.sketch_kernels import sketch_texts

BINS, GRAM = 32, 8
"""A Korean, Chinese or Japanese character fills two places of a gram."""
DEPTHS = (12, 24, 48, 128)
"""The lengths of a text's start, and of its end, that make up their keys."""
START, END, BAG = range(3)
_NO_GRAM = np.uint64((1 << 64) - 1)


class Sketches(NamedTuple):
    """A row for each text."""

    bins: NDArray[np.uint16]
    keys: Hashes
    """For the text's start, its end, and its letters in any order. Their low bits are the most particular."""
    sizes: Positions
    """The number of letters and digits."""

    def where(self, chosen: Mask | Positions | slice) -> Self:
        return type(self)(self.bins[chosen], self.keys[chosen], self.sizes[chosen])

    @classmethod
    def blank(cls, n_texts: int) -> Self:
        return cls(np.zeros((n_texts, BINS), np.uint16), np.zeros((n_texts, 3), np.uint64), np.zeros(n_texts, np.int64))

    @classmethod
    def joined(cls, parts: Iterable["Sketches"]) -> Self:
        return cls(*map(np.concatenate, zip(cls.blank(0), *parts, strict=True)))


def sketch(texts: Sequence[str], *, compiled: bool) -> tuple[Sketches, NDArray[np.uint32]]:
    """The sketches of some cleaned texts, and the cells of their words."""
    characters = Characters.of(texts, compiled=compiled)
    if compiled:
        sketches = Sketches.blank(len(texts))
        letters = np.zeros(2 * (np.diff(characters.offsets).max(initial=0) + GRAM), np.uint32)
        sketch_texts(*characters, np.array(DEPTHS), letters, np.zeros(BINS, np.uint64), *sketches)
    else:
        sketches = _sketches(characters)
    return sketches, word_cells(characters, compiled=compiled)


def _sketches(characters: Characters) -> Sketches:
    entries, offsets = characters
    n_texts, classes = len(offsets) - 1, entries >> CLASS_SHIFT
    # Each text's letters lie between GRAM - 1 zeros, so that its first and last ones are in as many grams as the rest.
    widths = (classes >= NUMERAL).astype(np.int64) + (classes >= SYLLABLES)
    values = np.where(widths > 0, entries, 0).astype(np.uint32)
    widths[offsets[1:] - 1] = GRAM - 1
    letters = np.concatenate([np.zeros(GRAM - 1, np.uint32), np.repeat(values, widths)])
    bounds = GRAM - 1 + np.concatenate([[0], np.cumsum(widths)])[offsets]
    starts, ends = bounds[:-1], bounds[1:] - (GRAM - 1)

    gram_ends = np.arange(GRAM, len(letters) + 1)
    grams = mixed(span_hashes(letters, gram_ends - GRAM, gram_ends))
    least = np.full((n_texts, BINS), _NO_GRAM)
    np.minimum.at(least, (np.repeat(np.arange(n_texts), np.diff(bounds)), grams >> np.uint64(59)), grams)
    while (is_empty := least == _NO_GRAM).any():
        least = np.where(is_empty, np.roll(least, -1, axis=1), least)

    depths = np.array(DEPTHS)[:, None]
    from_start = span_hashes(letters, starts, np.minimum(starts + depths, ends))
    from_end = span_hashes(letters, np.maximum(ends - depths, starts), ends)
    bag = np.add.reduceat(mixed(letters.astype(np.uint64)), starts) if n_texts else np.zeros(0, np.uint64)
    unspaced = entries != ord(" ")
    signed_bounds = np.concatenate([[0], np.cumsum(unspaced)])[offsets]
    with_signs = span_hashes(entries[unspaced], signed_bounds[:-1], signed_bounds[1:])
    in_any_order = [bag, mixed(bag), span_hashes(letters, starts, ends), with_signs]
    keys = np.column_stack([packed(mixed(np.array(parts))) for parts in (from_start, from_end, in_any_order)])
    return Sketches((least >> np.uint64(24)).astype(np.uint16), keys, ends - starts)


def packed(hashes: Hashes) -> Hashes:
    """The high bits of four rows of hashes as one row of keys. The first row sorts first."""
    shifts = np.array([[48], [32], [16], [0]], np.uint64)
    return np.asarray(np.bitwise_or.reduce(hashes >> np.uint64(48) << shifts, axis=0))
