"""Batches of scored pairs on their way from a search to a result."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from textsim.results import Floats, Mask, Positions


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

    def upward(self) -> Self:
        """The same pairs with the lower row on the left."""
        return type(self)(np.minimum(self.left, self.right), np.maximum(self.left, self.right), self.score)


NOTHING = Found(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))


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


def top(found: Found, k: int) -> Found:
    """The ``k`` best pairs of each left row: by ``left``, then best score, then ``right``."""
    ranks = rank(found.score)
    order = np.lexsort((found.right, -ranks, found.left))
    found, ranks = found.where(order), ranks[order]
    places, new_row = np.arange(found.size), np.diff(found.left, prepend=-1) != 0
    first_of_tie = np.maximum.accumulate(places * (new_row | (np.diff(ranks, prepend=0) != 0)))
    found = found._replace(score=found.score[first_of_tie])
    return found.where(places - np.maximum.accumulate(places * new_row) < k)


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
