"""The rule of dedup: in order, a row goes only if it meets the threshold against a row that stayed.

Where pairs are few, one search finds them all. Where they are many, the first rows are settled alone, and their keepers
clear most of the rest before those are ever compared with each other. So the cost does not follow the number of pairs.
"""

from collections.abc import Iterable

import numpy as np

from textsim.runtime.arrays import Mask, Positions
from textsim.search.found import Found, Search, at_most, joined, rank
from textsim.tuning import tuning


class Keepers:
    """For each row, the best keeper offered so far (-1 for none) and its score. Ties go to the earliest turn."""

    def __init__(self, turns: Positions) -> None:
        self.turns = turns
        self.keeper = np.full(len(turns), -1)
        self.score = np.zeros(len(turns))

    def offer(self, batches: Iterable[Found]) -> None:
        """Consider each ``right`` as the keeper of its ``left``."""
        for found in batches:
            found = found.where(rank(found.score) >= rank(self.score[found.left]))
            best_first = found.where(np.lexsort((self.turns[found.right], -rank(found.score), found.left)))
            best = best_first.where(np.diff(best_first.left, prepend=-1) != 0)
            scores_higher = rank(best.score) > rank(self.score[best.left])
            comes_earlier = self.turns[best.right] < self.turns[self.keeper[best.left]]
            better = best.where(scores_higher | comes_earlier)
            self.keeper[better.left], self.score[better.left] = better.right, better.score

    def offer_earlier(self, batches: Iterable[Found]) -> None:
        """As ``offer``, for only those pairs whose ``right`` has the earlier turn."""
        self.offer(found.where(self._is_backward(found)) for found in batches)

    def walk(self, search: Search, rows: Positions, symmetric: bool) -> Positions:
        """Give a keeper to each of the ascending rows that goes, and return those that stay."""
        found = at_most(search.pairs(rows), tuning.pairs_a_row * len(rows) + tuning.spare_pairs)
        if found is not None:
            if symmetric:
                found = joined([found, found.swapped()])
            self._settle(found.where(self._is_backward(found)), rows)
            return rows[self.keeper[rows] < 0]

        turns, eighth = self.turns[rows], len(rows) // 8
        early = turns <= np.partition(turns, eighth)[eighth]
        kept, rest = self.walk(search, rows[early], symmetric), rows[~early]
        self.offer(search.pairs(rest, kept))
        cleared = self.keeper[rest] >= 0
        kept_later = self.walk(search, rest[~cleared], symmetric)
        # A cleared row may have a better keeper among those settled after it was cleared.
        self.offer_earlier(search.pairs(rest[cleared], kept_later))
        return np.sort(np.r_[kept, kept_later])

    def _is_backward(self, found: Found) -> Mask:
        return self.turns[found.left] > self.turns[found.right]

    def _settle(self, found: Found, rows: Positions) -> None:
        """Decide every row, given all its pairs with earlier rows."""
        later, earlier = np.searchsorted(rows, found.left), np.searchsorted(rows, found.right)
        stays: Mask = np.ones(len(rows), bool)
        stays[later] = False
        # A row with no earlier partner stays and removes its own partners. Only the rest depend on the order.
        open_question = ~stays
        open_question[later[stays[earlier]]] = False
        doubtful = np.flatnonzero(open_question[later] & open_question[earlier])
        doubtful = doubtful[np.argsort(self.turns[found.left[doubtful]])]
        stays |= open_question
        for row, partner in zip(later[doubtful].tolist(), earlier[doubtful].tolist(), strict=True):
            if stays[partner]:
                stays[row] = False
        self.offer([found.where(stays[earlier])])
