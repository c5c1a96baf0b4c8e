"""The keeper rule where a row's place depends on who joined a group before it.

In turn, each row joins the best keeper whose group can take it. A group cannot if it holds another value of a key, or a
row that was decided to differ. As in the plain walk, many pairs are avoided by settling the first rows alone: a row
that one of their groups is sure to take will be no keeper, so no later row needs to be compared with it.
"""

from itertools import chain

import numpy as np

from textsim.constraints.cannot_link import Constraints, Groups
from textsim.deduplication.greedy import Keepers
from textsim.runtime.arrays import Mask, Positions
from textsim.search.barred import BarredSearch
from textsim.search.found import NOTHING, Found, Search, at_most, joined, rank
from textsim.search.keyed import BLANK
from textsim.tuning import tuning


class ConstrainedWalk:
    """Fills in ``keepers``, with a search that finds only pairs whose keys agree."""

    def __init__(self, keepers: Keepers, constraints: Constraints, search: Search, symmetric: bool) -> None:
        self.keepers, self.constraints, self.search, self.symmetric = keepers, constraints, search, symmetric
        self.turns, self.groups = keepers.turns, Groups(constraints)

    def within(self, rows: Positions, offers: Found = NOTHING) -> Positions:
        """Settle ascending rows, given their pairs with all earlier keepers, and return those that stay."""
        sure_to_go = np.isin(rows, offers.left[self._adds_nothing(offers)])
        may_stay = rows[~sure_to_go]
        batches = chain(self.search.pairs(may_stay), self.search.pairs(rows[sure_to_go], may_stay))
        found = at_most(batches, tuning.pairs_a_row * len(rows) + tuning.spare_pairs)
        if found is not None:
            if self.symmetric:
                found = joined([found, found.swapped()])
            self._take(joined([offers, found.where(self.turns[found.left] > self.turns[found.right])]))
            return rows[self.keepers.keeper[rows] < 0]

        last_early_turn = int(np.partition(self.turns[rows], len(rows) // 8)[len(rows) // 8])
        is_early, is_early_offer = self.turns[rows] <= last_early_turn, self.turns[offers.left] <= last_early_turn
        kept, rest = self.within(rows[is_early], offers.where(is_early_offer)), rows[~is_early]
        offers = joined([offers.where(~is_early_offer), *self.search.pairs(rest, kept)])
        return np.union1d(kept, self.within(rest, offers))

    def against(self, rows: Positions, others: Positions) -> None:
        """Settle rows whose only possible keepers are ``others``."""
        search = BarredSearch(self.search, *self.constraints.apart.T)
        best = search.nearest(rows, others, 1)
        labels = np.arange(len(self.turns))
        labels[best.left] = best.right
        if self.constraints.broken_in(labels).any():  # some rows need a second choice, and may take another's first
            may_be_refused = np.asarray((self.groups.keys[best.right] == BLANK).any(axis=1))
            best = joined([best.where(~may_be_refused), *search.pairs(best.left[may_be_refused], others)])
        self._take(best)

    def _adds_nothing(self, offers: Found) -> Mask:
        return self.constraints.adds_nothing(offers.left, offers.right, self.groups.keys)

    def _take(self, offers: Found) -> None:
        """Decide rows, given all their pairs with earlier ones."""
        offers = offers.where(np.lexsort((self.turns[offers.right], -rank(offers.score), self.turns[offers.left])))
        gone: dict[int, int] = {}
        columns = offers.left.tolist(), offers.right.tolist(), self._adds_nothing(offers).tolist()
        for place, (row, keeper, adds_nothing) in enumerate(zip(*columns, strict=True)):
            if row not in gone and keeper not in gone and (adds_nothing or self.groups.merge(row, keeper)):
                gone[row] = place
        taken = offers.where(np.fromiter(gone.values(), np.int64))
        self.keepers.keeper[taken.left], self.keepers.score[taken.left] = taken.right, taken.score
