"""What a search is, and the batches of scored pairs that it gives."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Floats, Mask, Positions


class Found(NamedTuple):
    """Aligned arrays of rows and their scores, in no particular order."""

    left: Positions
    right: Positions
    score: Floats

    @property
    def size(self) -> int:
        return len(self.left)

    def where(self, chosen: Mask | Positions | slice) -> Self:
        return type(self)(self.left[chosen], self.right[chosen], self.score[chosen])

    def swapped(self) -> Self:
        return type(self)(self.right, self.left, self.score)

    def without_self(self) -> Self:
        """Without the pairs of a row with itself."""
        return self.where(self.left != self.right)

    def once_each(self) -> Self:
        """Of pairs that may stand both ways round, those with the lower row on the left."""
        return self.where(self.left < self.right)

    def at_least(self, floor: float) -> Self:
        """The pairs that score ``floor`` or more."""
        return self.where(self.score >= floor)

    def upward(self) -> Self:
        """The same pairs with the lower row on the left."""
        return type(self)(np.minimum(self.left, self.right), np.maximum(self.left, self.right), self.score)


NOTHING = Found(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


class Search(Protocol):
    """Finds pairs that score at least some floor. Rows are given in ascending order, and none is empty."""

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        """Every pair of a left row and another right row, in batches of bounded size.

        Without ``right``, the pairs within ``left``: each once with the lower row first, if scores are symmetric.
        """

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """The ``k`` best right rows for each left row, itself aside, in the order of ``top``."""
        return best_of(self.pairs(left, right), k)


class KnownPairs(Search):
    """A search that is answered from pairs found before, each in the direction that it has there."""

    def __init__(self, found: Found) -> None:
        self.found = found

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        right = left if right is None else right
        yield self.found.where(np.isin(self.found.left, left) & np.isin(self.found.right, right))


def joined(batches: Iterable[Found]) -> Found:
    """All the batches as one."""
    return Found(*map(np.concatenate, zip(NOTHING, *batches, strict=True)))


def at_most(batches: Iterable[Found], limit: float) -> Found | None:
    """All the batches as one, or None as soon as they hold more than ``limit`` pairs."""
    held, size = [], 0
    for batch in batches:
        held.append(batch)
        size += batch.size
        if size > limit:
            return None
    return joined(held)


def in_order(found: Found) -> Found:
    """Sorted by ``left``, then ``right``. A sparse matrix does that by counting, not by comparing."""
    if not found.size:
        return found
    matrix = sparse.csr_array((found.score, (found.left, found.right)))
    left = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    return Found(left, matrix.indices.astype(np.int64, copy=False), matrix.data)


def rank(scores: Floats) -> Floats:
    """Scores rounded to 12 digits or so, so that the order of a sum's terms cannot break a tie."""
    return ((scores.view(np.int64) + (1 << 11)) >> 12 << 12).view(np.float64)


def outranking(scores: Floats) -> Floats:
    """For each positive score, the lowest one that has a higher ``rank``."""
    return (rank(scores).view(np.int64) + (1 << 11)).view(np.float64)


def top(found: Found, k: int) -> Found:
    """The ``k`` best pairs of each left row: by ``left``, then best score, then ``right``."""
    ranks = rank(found.score)
    order = np.lexsort((found.right, -ranks, found.left))
    found, ranks = found.where(order), ranks[order]
    places = np.arange(found.size)
    starts_row = np.diff(found.left, prepend=-1) != 0
    starts_tie = starts_row | (np.diff(ranks, prepend=0) != 0)
    first_of_row = np.maximum.accumulate(np.where(starts_row, places, 0))
    first_of_tie = np.maximum.accumulate(np.where(starts_tie, places, 0))
    with_ties_equal = found._replace(score=found.score[first_of_tie])
    return with_ties_equal.where(places - first_of_row < k)


def best_of(batches: Iterable[Found], k: int) -> Found:
    """``top`` of a stream, holding little more than the answer."""
    held, size, room = [], 0, 1 << 19
    for batch in batches:
        held.append(batch)
        size += batch.size
        if size > room:
            held = [top(joined(held), k)]
            size = held[0].size
            room = max(room, 2 * size)
    return top(joined(held), k)
