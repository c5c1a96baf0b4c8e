"""A finished dedup, set up again so that it can be run at other thresholds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textsim.jobs.columns import ColumnSearch
from textsim.jobs.dedup import DEDUP_RECIPE, _lengths, keep_turns
from textsim.jobs.walk import Keepers
from textsim.metrics.space import build_space
from textsim.results import Deduplication, DedupRequest, Floats, Positions
from textsim.search.api import Search, check_threshold, open_search
from textsim.search.found import Found, at_most

PAIRS_HELD = 2_000_000


class Replay:
    """The rows of a dedup, vectorised once more, to be searched at any threshold."""

    def __init__(self, result: Deduplication, request: DedupRequest) -> None:
        options: Any = request.options
        if isinstance(options.get("corpus"), Iterator) and result.vectorizer is not None:
            # The dedup used the iterator up, but the vectorizer remembers what it held.
            options = {**options, "corpus": None, "tokenizer": None, "vectorizer": result.vectorizer}
        sides = [{"docs": docs} for docs in request.columns]
        for named, against in zip(sides, request.against or (), strict=False):
            named["against"] = against
        self.spaces = [build_space(named, request.metric, options, DEDUP_RECIPE) for named in sides]
        n_docs = self.spaces[0].n_docs
        empty = np.logical_and.reduce([space.empty for space in self.spaces])
        turns = keep_turns(request.keep, sum(map(_lengths, request.columns), np.zeros(n_docs)))
        self.turns: Positions = np.r_[turns, np.arange(n_docs, len(empty))]
        self.rows: Positions = np.flatnonzero(~empty[:n_docs])
        self.others = None if request.against is None else n_docs + np.flatnonzero(~empty[n_docs:])
        self._searches: dict[float, Search] = {}

    def search(self, threshold: float) -> Search:
        """The engine for a threshold. The latest is held, since it has prepared the rows."""
        if threshold not in self._searches:
            floor, spaces = check_threshold(threshold), self.spaces
            engine = open_search(spaces[0], floor) if len(spaces) == 1 else ColumnSearch(spaces, floor)
            self._searches = {threshold: engine}
        return self._searches[threshold]

    def offers(self, rows: Positions, keepers: Positions, threshold: float) -> Iterator[Found]:
        """Each row paired with the keepers that could remove it: those with an earlier turn, or all of ``against``."""
        for found in self.search(threshold).pairs(rows, keepers) if len(rows) else ():
            yield found.where(self.turns[found.left] > self.turns[found.right]) if self.others is None else found

    def best(self, offers: Iterable[Found]) -> Found:
        """Each row's best offer."""
        keepers = Keepers(self.turns)
        keepers.offer(offers)
        rows = np.flatnonzero(keepers.keeper >= 0)
        return Found(rows, keepers.keeper[rows], keepers.score[rows])

    def removals(self, offers: Found, threshold: float) -> Positions:
        """The rows that would go, were these all the offers."""
        offers = offers.where(offers.score >= check_threshold(threshold))
        rows = np.union1d(offers.left, offers.right)
        return np.setdiff1d(rows, Keepers(self.turns).walk(_Known(offers), rows, symmetric=False), assume_unique=True)

    def count_removed(self, rows: Positions, thresholds: Sequence[float]) -> list[int]:
        """How many of the rows a dedup of them alone removes, at each of the ascending thresholds."""
        if self.others is not None:
            return reaching(self.best(self.offers(rows, self.others, thresholds[0])).score, thresholds)
        counts: list[int] = []
        for at, threshold in enumerate(thresholds):
            if (offers := at_most(self.offers(rows, rows, threshold), PAIRS_HELD)) is not None:
                return counts + [len(self.removals(offers, stricter)) for stricter in thresholds[at:]]
            stay = Keepers(self.turns).walk(self.search(threshold), rows, self.spaces[0].metric.symmetric)
            counts.append(len(rows) - len(stay))
        return counts


def reaching(scores: Floats, thresholds: Sequence[float]) -> list[int]:
    """How many of the scores meet each threshold."""
    return [int(np.count_nonzero(scores >= check_threshold(threshold))) for threshold in thresholds]


@dataclass(frozen=True)
class _Known:
    """A search answered from pairs that were found before."""

    found: Found

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        right = left if right is None else right
        yield self.found.where(np.isin(self.found.left, left) & np.isin(self.found.right, right))
