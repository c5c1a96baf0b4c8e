"""What other thresholds would remove, and which kept documents came nearest to going."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from textsim.jobs.columns import ColumnSearch
from textsim.jobs.dedup import DEDUP_RECIPE, _lengths, keep_turns
from textsim.jobs.walk import Keepers
from textsim.metrics.space import build_space
from textsim.results import Deduplication, DedupRequest, Positions
from textsim.search.api import Search, check_threshold, open_search
from textsim.search.found import NOTHING, Found, at_most

EXACT_UP_TO = 5000
SAMPLE_ROWS = 5000
FEWEST_SAMPLE_ROWS = 200
PAIRS_HELD = 2_000_000


class Outcome(NamedTuple):
    """How many documents one threshold removes."""

    threshold: float
    removed: int
    exact: bool


class Survey(NamedTuple):
    """``near`` pairs each of ``searched`` kept documents with its best possible keeper, if that reaches ``lowest``."""

    outcomes: list[Outcome]
    near: Found
    lowest: float
    searched: int


def ladder(threshold: float) -> tuple[list[float], list[float]]:
    """The round thresholds to try below and above the chosen one.

    >>> ladder(0.85)
    ([0.6, 0.7, 0.8], [0.9, 0.95, 1.0])
    """
    steps = [*(tenths / 10 for tenths in range(1, 10)), 0.95, 1.0]
    lower = [step for step in steps if step < threshold - 1e-9][-3:]
    return lower or [threshold / 2], [step for step in steps if step > threshold + 1e-9]


def survey(result: Deduplication, request: DedupRequest) -> Survey:
    """Try the ladder of thresholds: in full on small input, and on a sample of large input."""
    lower, higher = ladder(request.threshold)
    replay = Replay(result, request)
    rows, exact = replay.rows, len(replay.rows) <= EXACT_UP_TO
    kept = np.intersect1d(rows, result.kept, assume_unique=True)
    keepers = kept if replay.others is None else replay.others
    sample = kept
    if not exact:
        lower, sample = _affordable(replay, kept, keepers, lower)
    near = replay.best_keepers(sample, keepers, lower[0]) if len(sample) else NOTHING

    if exact:
        counts = replay.count_removed(rows, lower + higher)
    else:
        shares = [np.count_nonzero(near.score >= check_threshold(step)) / max(1, len(sample)) for step in lower]
        counts = [len(result) + round(share * len(kept)) for share in shares]
        if replay.others is None:
            # A stricter threshold removes next to nothing outside today's groups.
            counts += replay.count_removed(np.union1d(result.removed, result.duplicate_of), higher)
        else:
            counts += _reaching(result.score, higher)
    outcomes = [
        Outcome(step, count, exact or (replay.others is not None and (step in higher or len(sample) == len(kept))))
        for step, count in zip(lower + higher, counts, strict=True)
    ]
    outcomes.insert(len(lower), Outcome(request.threshold, len(result), exact=True))
    near = near._replace(right=near.right - replay.spaces[0].others.start)
    lowest = lower[0] if lower else request.threshold
    return Survey(outcomes, near.where(np.argsort(-near.score, kind="stable")), lowest, len(sample))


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

    def best_keepers(self, rows: Positions, keepers: Positions, threshold: float) -> Found:
        """Each row with the most similar of the keepers that could remove it."""
        best, batches = Keepers(self.turns), self.search(threshold).pairs(rows, keepers)
        if self.others is None:
            batches = (found.where(self.turns[found.left] > self.turns[found.right]) for found in batches)
        best.offer(batches)
        rows = np.flatnonzero(best.keeper >= 0)
        return Found(rows, best.keeper[rows], best.score[rows])

    def count_removed(self, rows: Positions, thresholds: Sequence[float]) -> list[int]:
        """How many of the rows a dedup of them alone removes, at each of the ascending thresholds."""
        if not (len(rows) and thresholds):
            return [0] * len(thresholds)
        if self.others is not None:
            return _reaching(self.best_keepers(rows, self.others, thresholds[0]).score, thresholds)
        counts, found = [], None
        for threshold in thresholds:
            if found is None:
                found = at_most(self.search(threshold).pairs(rows), PAIRS_HELD)
            search = self.search(threshold) if found is None else _Known(found, threshold, self.symmetric)
            counts.append(len(rows) - len(Keepers(self.turns).walk(search, rows, self.symmetric)))
        return counts

    @property
    def symmetric(self) -> bool:
        return self.spaces[0].metric.symmetric


@dataclass(frozen=True)
class _Known:
    """A search answered from the pairs that a looser search found."""

    found: Found
    threshold: float
    symmetric: bool

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        found = self.found.where(self.found.score >= check_threshold(self.threshold))
        for side in (found, found.swapped()) if self.symmetric and right is not None else (found,):
            yield side.where(np.isin(side.left, left) & np.isin(side.right, left if right is None else right))


def _reaching(scores: Any, thresholds: Sequence[float]) -> list[int]:
    return [int(np.count_nonzero(scores >= check_threshold(threshold))) for threshold in thresholds]


def _affordable(
    replay: Replay, kept: Positions, keepers: Positions, lower: list[float]
) -> tuple[list[float], Positions]:
    """The thresholds and the sample to search. Where most pairs pass, there are fewer rows, then fewer thresholds."""
    few, some = _sample(kept, FEWEST_SAMPLE_ROWS), _sample(keepers, 2000)
    passed = np.zeros(len(lower))
    for found in replay.search(lower[0]).pairs(few, some):
        passed += _reaching(found.score, lower)
    pairs_a_row = passed / max(1, len(few) * len(some)) * len(keepers)
    for at, size in enumerate(10 * PAIRS_HELD / np.maximum(pairs_a_row, 1)):
        if size >= FEWEST_SAMPLE_ROWS:
            return lower[at:], _sample(kept, min(int(size), SAMPLE_ROWS))
    return [], kept[:0]


def _sample(rows: Positions, size: int) -> Positions:
    return rows if len(rows) <= size else np.sort(np.random.default_rng(size).choice(rows, size, replace=False))
