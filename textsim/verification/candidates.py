"""The pairs of texts that may be copies, at a bounded cost for each.

This is an LSH Forest (Bawa, Condie and Ganesan). Each tree sorts the texts by a key that grows more particular from its
high bits down, and a text meets only its neighbours in that order. Where thousands share a template or a footer, its
neighbours are those that share the most besides.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Mask, Positions
from textsim.runtime.work import Work
from textsim.verification.hashing import Hashes, mixed
from textsim.verification.sketches import BAG, BINS, END, START, Sketches

MINHASH_TREES = BINS // 2
REACH = 2
"""The neighbours that a text meets on each side."""
SHORT_TEXT, LONG_TEXT = 40, 400
FEWEST_BINS = (11, 5)
"""The bins that a short and a long text must share with a candidate. Only a long one can be a badly garbled copy."""
SAME_LETTERS, SAME_START = BINS, BINS // 2
"""What those count for, in shared bins."""
LIKENESSES = 4 * BINS
"""Every likeness is under this."""


class Candidates(NamedTuple):
    """Pairs of rows, each with the number of bins that they share."""

    left: Positions
    right: Positions
    likeness: Positions

    def where(self, chosen: Mask | Positions) -> Self:
        return type(self)(self.left[chosen], self.right[chosen], self.likeness[chosen])

    def swapped(self) -> Self:
        return type(self)(self.right, self.left, self.likeness)

    def best(self, k: int) -> Self:
        """The ``k`` most alike of each left row, in that order; of equals, the earliest."""
        ranked = self.where(np.lexsort((self.right, -self.likeness, self.left)))
        return ranked.where(np.arange(len(ranked.left)) - np.searchsorted(ranked.left, ranked.left) < k)

    @classmethod
    def joined(cls, parts: "Iterator[Candidates] | list[Candidates]") -> Self:
        """All the parts, with each pair once."""
        none = np.empty(0, np.int64)
        left, right, likeness = map(np.concatenate, zip((none, none, none), *parts, strict=True))
        width = int(right.max(initial=0)) + 1
        packed = np.sort((left * width + right) * LIKENESSES + likeness)
        pairs, likeness = np.divmod(packed, LIKENESSES)
        is_last = np.diff(pairs, append=-1) != 0
        left, right = np.divmod(pairs[is_last], width)
        return cls(left, right, likeness[is_last])


def find_candidates(sketches: Sketches, n_left: int | None, blocks: Hashes | None, work: Work) -> Candidates:
    """Pairs of a row and an earlier one; or, with ``n_left``, of one of that many first rows and one of the others.

    Rows are neighbours only if they have the same number in ``blocks``.
    """
    is_long = sketches.sizes >= LONG_TEXT  # any other needs half of its key in common with a neighbour

    def search(tree: int) -> Candidates:
        rows = np.flatnonzero(is_long | _is_repeated(_high_halves(sketches, tree)))
        keys = _keys(sketches.where(rows), tree)
        keys = keys if blocks is None else keys ^ blocks[rows]
        if n_left is None:
            left, right = _neighbours(keys)
        else:
            left, right = _neighbours_across(keys, int(np.searchsorted(rows, n_left)))
        return _alike(sketches, rows[left], rows[right], tree)

    return Candidates.joined(work.map(search, range(-3, MINHASH_TREES), "Finding candidates"))


def _keys(sketches: Sketches, tree: int) -> Hashes:
    """A negative tree has one of the sketch's own keys. Any other has two bins, then eight, then a start or end."""
    if tree < 0:
        return np.ascontiguousarray(sketches.keys[:, tree])
    fours = sketches.bins.view(np.uint64)
    eight = mixed(mixed(fours[:, (tree + 2) % 8]) + fours[:, (tree + 5 + tree // 8) % 8])
    last = sketches.keys[:, (START, END)[tree % 2]] & np.uint64(0xFFFF)
    return np.asarray(_high_halves(sketches, tree) << np.uint64(32) | eight >> np.uint64(48) << np.uint64(16) | last)


def _high_halves(sketches: Sketches, tree: int) -> Hashes:
    if tree < 0:
        return sketches.keys[:, tree] >> np.uint64(32)
    return sketches.bins[:, tree].astype(np.uint64) << np.uint64(16) | sketches.bins[:, tree + MINHASH_TREES]


def _is_repeated(halves: Hashes) -> Mask:
    with_rows = np.sort(halves << np.uint64(32) | np.arange(len(halves), dtype=np.uint64))  # quicker than argsort
    places = np.flatnonzero((with_rows[1:] ^ with_rows[:-1]) >> np.uint64(32) == 0)
    is_repeated = np.zeros(len(halves), bool)
    is_repeated[with_rows[np.concatenate([places, places + 1])].astype(np.uint32)] = True
    return is_repeated


def _neighbours(keys: Hashes) -> tuple[Positions, Positions]:
    """Each row with those next to it, and with the first row that has the same high half of the key."""
    if not len(keys):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    order = np.argsort(keys, kind="stable")
    high, half = keys[order] >> np.uint64(48), keys[order] >> np.uint64(32)
    starts = np.flatnonzero(np.concatenate([[True], half[1:] != half[:-1]]))
    sizes = np.diff(starts, append=len(keys))
    is_crowded = np.repeat(sizes > REACH + 1, sizes)
    ones, others = [order[is_crowded]], [np.repeat(np.minimum.reduceat(order, starts), sizes)[is_crowded]]
    for step in range(1, REACH + 1):
        places = np.flatnonzero(high[step:] == high[:-step])
        ones.append(order[places + step])
        others.append(order[places])
    one, other = np.concatenate(ones), np.concatenate(others)
    differ = one != other
    return np.maximum(one, other)[differ], np.minimum(one, other)[differ]


def _neighbours_across(keys: Hashes, n_left: int) -> tuple[Positions, Positions]:
    high = keys >> np.uint64(48)
    others = n_left + np.argsort(keys[n_left:], kind="stable")
    places = np.searchsorted(keys[others], keys[:n_left])[:, None] + np.arange(-REACH, REACH)
    left, step = np.nonzero((places >= 0) & (places < len(others)))
    right = others[places[left, step]]
    share_a_part = high[left] == high[right]
    return left[share_a_part], right[share_a_part]


def _alike(sketches: Sketches, left: Positions, right: Positions, tree: int) -> Candidates:
    """Those of some neighbours that have enough in common."""
    shared = shared_bins(sketches.bins, left, right)
    some = np.flatnonzero(shared >= (0 if tree < 0 else FEWEST_BINS[1]))
    left, right, shared = left[some], right[some], shared[some]
    size = np.minimum(sketches.sizes[left], sketches.sizes[right])
    is_alike = shared >= np.interp(np.log(size + 1), np.log([SHORT_TEXT, LONG_TEXT]), FEWEST_BINS)
    if tree < 0:
        apart = sketches.keys[left, tree] ^ sketches.keys[right, tree]
        is_close = apart >> np.uint64(32 if tree % 3 == BAG else 16) == 0
        shared = np.where(is_close, np.maximum(shared, SAME_START), shared)
        if tree % 3 == BAG:
            shared += SAME_LETTERS * (apart >> np.uint64(16) == 0)
        is_alike |= is_close
    return Candidates(left, right, shared).where(is_alike)


def shared_bins(bins: NDArray[np.uint16], left: Positions, right: Positions) -> Positions:
    """For each pair, the bins in which its rows agree: an estimate of their Jaccard similarity, in 32nds."""
    shared = np.empty(len(left), np.int64)
    for start in range(0, len(left), 1 << 13):  # so that the gathered rows stay in the cache
        some = slice(start, start + (1 << 13))
        eights = np.bitwise_count((bins.take(left[some], axis=0) == bins.take(right[some], axis=0)).view(np.uint64))
        shared[some] = eights[:, 0] + eights[:, 1] + eights[:, 2] + eights[:, 3]
    return shared
