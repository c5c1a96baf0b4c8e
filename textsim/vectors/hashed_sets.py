"""Sets of shingles as hashes, and which of those occur in more than one document.

Most shingles of a corpus occur once, and a table that tells them all apart is many times the size of the text. A
prefilter needs no such table. A token whose cell of ``Repeats`` was touched once is surely in no other document, so a
document with too many such tokens has no partner. A collision only makes a token look repeated, and so only lets more
through.
"""

from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Array, Floats, Mask, Positions
from textsim.text.spans import Spans
from textsim.vectors import hash_kernels as kernels

CELLS_A_TOKEN = 2
"""With fewer, too many single tokens look repeated; with more, few are left to be told from those that are."""


class HashedSets(NamedTuple):
    """The number of distinct tokens in each of some documents, and the 32-bit hashes of those tokens, end to end."""

    sizes: Positions
    hashes: Array

    def totals(self, chosen: Mask) -> Positions:
        """How many of each document's tokens are chosen."""
        totals, filled = np.zeros(len(self.sizes), np.int64), self.sizes > 0
        firsts = np.cumsum(self.sizes) - self.sizes
        totals[filled] = np.add.reduceat(chosen, firsts[filled], dtype=np.int32)
        return totals


def token_hashes(tokens: Spans) -> Array:
    """The hash of each token that ``TokenFinder.spans`` found, which is the same in every process."""
    hashes = np.empty(len(tokens.spans), np.uint32)
    kernels.hash_tokens(tokens.text, tokens.spans, hashes)
    return hashes


def hash_sets(tokens: Spans) -> HashedSets:
    """Each document's distinct tokens, hashed."""
    text, spans, offsets = tokens
    hashes, kept = token_hashes(tokens), np.empty(len(spans), np.uint32)
    sizes = np.empty(len(offsets) - 1, np.int64)
    return HashedSets(sizes, kept[: kernels.keep_distinct(text, spans, offsets, hashes, kept, sizes)])


class Repeats:
    """Roughly in how many documents each hash occurs, in a byte a cell. It never takes a repeated one for single."""

    def __init__(self, n_tokens: int) -> None:
        """Make room for about that many tokens in all."""
        self.table = np.zeros(min(CELLS_A_TOKEN * n_tokens + 1, 1 << 32), np.uint8)
        self._n_added = 0

    def add(self, hashes: Array, *, of_others: bool = False) -> None:
        """Count the tokens of some documents, of the first collection or of the second. One thread at a time."""
        side = kernels.RIGHT if of_others else kernels.LEFT
        kernels.count_repeats(np.require(hashes, np.uint32, "W"), side, self._n_added, self.table)
        self._n_added += len(hashes)

    def merge(self, other: "Repeats") -> None:
        """Add what another table of the same size has counted."""
        levels = np.minimum((self.table & kernels.TOP_LEVEL) + (other.table & kernels.TOP_LEVEL), kernels.TOP_LEVEL)
        self.table = ((self.table | other.table) & (kernels.LEFT | kernels.RIGHT)) | levels

    def levels(self, hashes: Array, *, crossed: bool = False) -> Array:
        """A number that rises with each token's frequency; 0 if no other document, or no other collection, has it."""
        cells = np.empty(len(hashes), np.uint8)
        kernels.look_up(np.require(hashes, np.uint32, "W"), self.table, cells)
        levels = cells & kernels.TOP_LEVEL
        is_shared = cells >= kernels.LEFT | kernels.RIGHT if crossed else levels > 1
        return levels * is_shared

    def shared_shares(self, sets: HashedSets, *, crossed: bool = False) -> Floats:
        """The most that each document can share with another, as a share of its own tokens."""
        return sets.totals(self.levels(sets.hashes, crossed=crossed) > 0) / np.maximum(sets.sizes, 1)


def rarity_keys(hashes: Array, levels: Array) -> Array:
    """For each token a 32-bit key that sorts rare ones first. Equal tokens have equal keys."""
    return (levels.astype(np.uint32) << (32 - kernels.LEVEL_BITS)) | (hashes >> kernels.LEVEL_BITS)
