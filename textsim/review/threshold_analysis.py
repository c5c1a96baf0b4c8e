"""What other thresholds would remove, and which kept documents came nearest to going."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from textsim.deduplication.run import DedupRun
from textsim.errors import LimitError
from textsim.review.replay import Replay, reaching
from textsim.review.undecided import Undecided
from textsim.runtime.arrays import Positions
from textsim.scorers.table import SCORERS
from textsim.search.floors import check_threshold
from textsim.search.found import NOTHING, Found, at_most, joined
from textsim.tuning import tuning

REGROUPED_UP_TO = 100_000
FEWEST_SAMPLE_ROWS = 200
CHAIN_ROUNDS = 2
FAR_PAIRS = 3
"""Shown for a few hundred documents, when no kept pair is near any threshold tried."""


class Outcome(NamedTuple):
    """How many documents one threshold removes, or matches."""

    threshold: float
    documents: int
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


def survey(run: DedupRun) -> Survey:
    """Try the ladder of thresholds: in full on small input, and on a sample of large input."""
    fitted, rule, removals = run.fitted, run.rule, run.removals
    if run.plan.verify and run.plan.kind != "records":  # the differences decide, and the look-alikes came nearest
        return Survey([Outcome(run.plan.threshold or 0, removals.size, exact=True)], NOTHING, 1.0, 0)
    replay, threshold = Replay(run.rows), run.plan.threshold or 0
    kept = np.intersect1d(replay.rows, run.kept, assume_unique=True)
    keepers = kept if replay.others is None else replay.others
    method = _count if len(replay.rows) <= tuning.exact_analysis_rows else _estimate
    outcomes, near, lowest, searched = method(replay, removals, kept, keepers, *ladder(threshold))
    near = near.where(np.argsort(-near.score, kind="stable"))
    near = near._replace(right=near.right - fitted.scorer.layout.others.start)
    near = near.where(Undecided.in_dedup(fitted, rule.keys, rule.decisions).is_open(near))
    outcomes = _under_the_whole_rule(run, outcomes)
    return Survey(sorted([*outcomes, Outcome(threshold, removals.size, exact=True)]), near, lowest, searched)


def _under_the_whole_rule(run: DedupRun, outcomes: list[Outcome]) -> list[Outcome]:
    """A replay knows only keepers and pairs. Another linkage, a decision or a blank key needs the dedup itself."""
    constraints, layout = run.rows.constraints, run.fitted.scorer.layout
    by_keepers = run.plan.linkage == "keeper" or layout.crossed
    if by_keepers and constraints.go_by_pairs and not len(run.rule.decisions):
        return outcomes
    lower, higher = ladder(run.plan.threshold or 0)
    if layout.n_docs <= tuning.exact_analysis_rows:
        steps = lower + higher
    elif by_keepers:
        return [outcome._replace(exact=False) for outcome in outcomes]
    elif layout.n_docs > REGROUPED_UP_TO:
        steps = []
    else:  # a lower threshold needs a dearer search, unless all scores are at hand
        steps = lower + higher if SCORERS[run.plan.metric].holds_its_pairs else higher
    regrouped = []
    with suppress(LimitError):  # a lower threshold may have too many pairs to link
        for step in reversed(steps):
            regrouped.append(Outcome(step, run.removals_at(step), exact=True))
    return regrouped


def _count(
    replay: Replay, removals: Found, kept: Positions, keepers: Positions, lower: list[float], higher: list[float]
) -> Survey:
    near = replay.best(replay.offers(kept, keepers, lower[0]))
    counts = replay.count_removed(replay.rows, lower + higher)
    if not near.size and len(kept) * len(keepers) <= 250_000:
        near = replay.best(replay.offers(kept, keepers, lower[0] / 50))
        near = near.where(np.argsort(-near.score, kind="stable")[:FAR_PAIRS])
    outcomes = [Outcome(step, count, exact=True) for step, count in zip(lower + higher, counts, strict=True)]
    return Survey(outcomes, near, lower[0], len(kept))


def _estimate(
    replay: Replay, removals: Found, kept: Positions, keepers: Positions, lower: list[float], higher: list[float]
) -> Survey:
    """Sampled rows are searched against all their possible keepers. Pairs within a sample would be far too few."""
    crossed, near = replay.others is not None, NOTHING
    lower, sample = _affordable(replay, kept, keepers, lower)
    outcomes = []
    if lower:
        offers = joined(replay.offers(sample, keepers, lower[0]))
        near = replay.best([offers])
        going = reaching(near.score, lower) if crossed else _going(replay, sample, kept, offers, lower)
        for step, count in zip(lower, going, strict=True):
            more = round(count * len(kept) / max(1, len(sample)))
            outcomes.append(Outcome(step, removals.size + more, exact=crossed and len(sample) == len(kept)))
    counts = reaching(removals.score, higher)
    # A threshold that every removal meets changes nothing. Any other removes next to nothing outside these groups.
    settled = len(higher) if crossed else counts.count(removals.size)
    if settled < len(higher):
        alike = removals.score >= check_threshold(1.0)
        grouped = np.union1d(removals.left[~alike], removals.right[~alike])
        counts[settled:] = [int(alike.sum()) + count for count in replay.count_removed(grouped, higher[settled:])]
    outcomes += [Outcome(step, counts[at], exact=at < settled) for at, step in enumerate(higher)]
    return Survey(outcomes, near, min(lower, default=1.0), len(sample))


def _going(replay: Replay, sample: Positions, kept: Positions, offers: Found, thresholds: list[float]) -> list[int]:
    """How many of the sample would go. A keeper that would itself go removes nothing, so keepers are searched too."""
    searched = sample
    for _ in range(CHAIN_ROUNDS):
        doubtful = np.unique(np.concatenate([_doubtful(replay, offers, searched, step) for step in thresholds]))
        more = at_most(replay.offers(doubtful, kept, thresholds[0]), tuning.pairs_held)
        if more is None:
            break
        offers, searched = joined([offers, more]), np.union1d(searched, doubtful)
    return [int(np.isin(sample, replay.removals(offers, step)).sum()) for step in thresholds]


def _doubtful(replay: Replay, offers: Found, searched: Positions, threshold: float) -> Positions:
    """For each row that has no sure keeper, the earliest unsearched one: that is the likeliest to stay."""
    standing = (offers.score >= check_threshold(threshold)) & ~np.isin(offers.right, replay.removals(offers, threshold))
    offers = offers.where(standing)
    offers = offers.where(~np.isin(offers.left, offers.left[np.isin(offers.right, searched)]))
    offers = offers.where(np.argsort(replay.turns[offers.right]))
    return offers.right[np.unique(offers.left, return_index=True)[1]]


def _affordable(
    replay: Replay, kept: Positions, keepers: Positions, lower: list[float]
) -> tuple[list[float], Positions]:
    """The thresholds and the sample to search. Where most pairs pass, there are fewer rows, then fewer thresholds."""
    few, some = sample_of(kept, FEWEST_SAMPLE_ROWS), sample_of(keepers, 2000)
    passed = np.zeros(len(lower))
    for found in replay.search(lower[0]).pairs(few, some):
        passed += reaching(found.score, lower)
    pairs_a_row = passed / max(1, len(few) * len(some)) * len(keepers)
    for at, size in enumerate(tuning.pairs_held / np.maximum(pairs_a_row, 1)):
        if size >= FEWEST_SAMPLE_ROWS:
            return lower[at:], sample_of(kept, min(int(size), tuning.analysis_sample_rows))
    return [], kept[:0]


def sample_of(rows: Positions, size: int) -> Positions:
    """At most ``size`` of some ascending rows, the same ones every time."""
    return rows if len(rows) <= size else np.sort(np.random.default_rng(size).choice(rows, size, replace=False))
