"""Greedy grouping, also known as leader clustering: in turn, a row goes only for a row that has stayed.

Each row joins the best earlier keeper whose group can take it. A group cannot if it holds another value of a key, or a
row that was decided to differ.

Where pairs are few, one search finds them all. Where they are many, the first eighth of the rows is settled alone. A
later row that one of those keepers is sure to take will be no keeper itself, so such rows are never compared with each
other, and the cost does not follow the number of pairs.
"""

from collections.abc import Iterable
from itertools import chain
from math import inf

import numpy as np

from textsim.constraints.cannot_link import Constraints, Groups
from textsim.runtime.arrays import Mask, Positions
from textsim.search.excluding import ExcludingSearch
from textsim.search.found import NOTHING, Found, Search, at_most, joined, rank
from textsim.search.keyed import BLANK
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
            better = best.where(scores_higher | comes_earlier | (self.keeper[best.left] < 0))
            self.keeper[better.left], self.score[better.left] = better.right, better.score

    def take(self, found: Found) -> None:
        """Make each ``right`` the keeper of its ``left``."""
        self.keeper[found.left], self.score[found.left] = found.right, found.score

    def backward(self, found: Found) -> Found:
        """The pairs whose ``right`` has the earlier turn."""
        return found.where(self.turns[found.left] > self.turns[found.right])

    @property
    def removals(self) -> Found:
        """Each row that has a keeper, in order, with that keeper."""
        rows = np.flatnonzero(self.keeper >= 0)
        return Found(rows, self.keeper[rows], self.score[rows])


def best_offers(batches: Iterable[Found], turns: Positions) -> Found:
    """The best pair of each left row."""
    keepers = Keepers(turns)
    keepers.offer(batches)
    return keepers.removals


class GreedyGrouping:
    """Fills in ``keepers`` from the pairs that ``edges`` finds, whose keys must agree."""

    def __init__(self, edges: Search, turns: Positions, constraints: Constraints, *, symmetric: bool) -> None:
        self.edges, self.constraints, self.symmetric = edges, constraints, symmetric
        self.turns, self.keepers, self.groups = turns, Keepers(turns), Groups(constraints)
        self.any_keeper_will_do = constraints.go_by_pairs

    def within(self, rows: Positions, offers: Found = NOTHING) -> Positions:
        """Settle ascending rows, given their pairs with all earlier keepers, and return those that stay."""
        is_sure_to_go = np.isin(rows, offers.left[self._adds_nothing(offers)])
        going, undecided = rows[is_sure_to_go], rows[~is_sure_to_go]
        found = self._all_pairs_if_few(going, undecided)
        if found is not None:
            self._settle(undecided, offers, found)
            return undecided[self.keepers.keeper[undecided] < 0]

        eighth = len(undecided) // 8
        last_early_turn = np.partition(self.turns[undecided], eighth)[eighth]
        is_early, is_early_offer = self.turns[rows] <= last_early_turn, self.turns[offers.left] <= last_early_turn
        kept, rest = self.within(rows[is_early], offers.where(is_early_offer)), rows[~is_early]
        batches = chain([offers.where(~is_early_offer)], self.edges.pairs(rest, kept) if len(kept) else ())
        offers = best_offers(batches, self.turns) if self.any_keeper_will_do else joined(batches)
        return np.union1d(kept, self.within(rest, offers))

    def against(self, rows: Positions, others: Positions) -> None:
        """Settle rows whose only possible keepers are ``others``."""
        edges = ExcludingSearch(self.edges, *self.constraints.apart.T)
        best = edges.nearest(rows, others, 1)
        if self.any_keeper_will_do:
            self.keepers.take(best)
            return
        labels = np.arange(len(self.turns))
        labels[best.left] = best.right
        if self.constraints.broken_in(labels).any():  # some rows need a second choice, and may take another's first
            may_be_refused = np.asarray((self.groups.keys[best.right] == BLANK).any(axis=1))
            best = joined([best.where(~may_be_refused), *edges.pairs(best.left[may_be_refused], others)])
        self._one_by_one(best)

    def _adds_nothing(self, offers: Found) -> Mask:
        return self.constraints.adds_nothing(offers.left, offers.right, self.groups.keys)

    def _all_pairs_if_few(self, going: Positions, undecided: Positions) -> Found | None:
        """Each row's pairs with the earlier rows that may stay."""
        if not len(undecided):
            return NOTHING
        batches = chain(self.edges.pairs(undecided), self.edges.pairs(going, undecided) if len(going) else ())
        budget = tuning.pairs_a_row * (len(going) + len(undecided)) + tuning.spare_pairs
        found = at_most(batches, budget if len(undecided) > 1 else inf)  # one row cannot be split
        if found is None:
            return None
        return self.keepers.backward(joined([found, found.swapped()]) if self.symmetric else found)

    def _settle(self, undecided: Positions, offers: Found, found: Found) -> None:
        if not self.any_keeper_will_do:
            self._one_by_one(joined([offers, found]))
            return
        stays = np.zeros(len(self.turns), bool)
        stays[undecided] = True
        stays = _survivors(found.where(stays[found.left] & stays[found.right]), stays, self.turns)
        self.keepers.offer([offers, found.where(stays[found.right])])

    def _one_by_one(self, offers: Found) -> None:
        """In turn, each row tries its keepers from the best down."""
        offers = offers.where(np.lexsort((self.turns[offers.right], -rank(offers.score), self.turns[offers.left])))
        gone: dict[int, int] = {}
        columns = offers.left.tolist(), offers.right.tolist(), self._adds_nothing(offers).tolist()
        for place, (row, keeper, adds_nothing) in enumerate(zip(*columns, strict=True)):
            if row not in gone and keeper not in gone and (adds_nothing or self.groups.merge(row, keeper)):
                gone[row] = place
        self.keepers.take(offers.where(np.fromiter(gone.values(), np.int64)))


def _survivors(backward: Found, may_stay: Mask, turns: Positions) -> Mask:
    """Which rows have no earlier partner that stays."""
    later, earlier = backward.left, backward.right
    stays = may_stay.copy()
    stays[later] = False
    # A row with no earlier partner stays and removes its own partners. Only the rest depend on the order.
    is_open = may_stay & ~stays
    is_open[later[stays[earlier]]] = False
    doubtful = np.flatnonzero(is_open[later] & is_open[earlier])
    doubtful = doubtful[np.argsort(turns[later[doubtful]])]
    stays |= is_open
    for row, partner in zip(later[doubtful].tolist(), earlier[doubtful].tolist(), strict=True):
        if stays[partner]:
            stays[row] = False
    return stays
