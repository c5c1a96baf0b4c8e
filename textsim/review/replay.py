"""A finished dedup, run again at other thresholds."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from textsim.constraints.blocking_keys import keyed_search
from textsim.constraints.cannot_link import Constraints
from textsim.deduplication.greedy import GreedyGrouping, best_offers
from textsim.deduplication.pipeline import Rows
from textsim.runtime.arrays import Floats, Positions
from textsim.search.floors import check_threshold
from textsim.search.found import Found, KnownPairs, Search, at_most
from textsim.tuning import tuning


class Replay:
    """The rows of a dedup, to be searched at any threshold."""

    def __init__(self, rows: Rows) -> None:
        layout = rows.searchable.layout
        self.scorer, self.keys, self.turns = rows.searchable, rows.constraints.keys, rows.turns
        self.rows = layout.left_rows
        self.others = layout.right_rows if layout.crossed else None
        self._searches: dict[float, Search] = {}

    def search(self, threshold: float) -> Search:
        """The engine for a threshold. The latest is held, since it has prepared the rows."""
        if threshold not in self._searches:
            self._searches = {threshold: keyed_search(self.scorer, check_threshold(threshold), self.keys)}
        return self._searches[threshold]

    def offers(self, rows: Positions, keepers: Positions, threshold: float) -> Iterator[Found]:
        """Each row paired with the keepers that could remove it: those with an earlier turn, or all of ``against``."""
        for found in self.search(threshold).pairs(rows, keepers) if len(rows) else ():
            yield found.where(self.turns[found.left] > self.turns[found.right]) if self.others is None else found

    def best(self, offers: Iterable[Found]) -> Found:
        """Each row's best offer."""
        return best_offers(offers, self.turns)

    def removals(self, offers: Found, threshold: float) -> Positions:
        """The rows that would go, were these all the offers."""
        offers = offers.where(offers.score >= check_threshold(threshold))
        rows = np.union1d(offers.left, offers.right)
        return np.setdiff1d(rows, self._staying(KnownPairs(offers), rows, symmetric=False), assume_unique=True)

    def count_removed(self, rows: Positions, thresholds: Sequence[float]) -> list[int]:
        """How many of the rows a dedup of them alone removes, at each of the ascending thresholds."""
        if self.others is not None:
            return reaching(self.best(self.offers(rows, self.others, thresholds[0])).score, thresholds)
        counts: list[int] = []
        for at, threshold in enumerate(thresholds):
            if (offers := at_most(self.offers(rows, rows, threshold), tuning.pairs_held)) is not None:
                return counts + [len(self.removals(offers, stricter)) for stricter in thresholds[at:]]
            stay = self._staying(self.search(threshold), rows, symmetric=self.scorer.symmetric)
            counts.append(len(rows) - len(stay))
        return counts

    def _staying(self, edges: Search, rows: Positions, *, symmetric: bool) -> Positions:
        unconstrained = Constraints.of_keys(None, len(self.turns))
        return GreedyGrouping(edges, self.turns, unconstrained, symmetric=symmetric).within(rows)


def reaching(scores: Floats, thresholds: Sequence[float]) -> list[int]:
    """How many of the scores meet each threshold."""
    return [int(np.count_nonzero(scores >= check_threshold(threshold))) for threshold in thresholds]
