"""The undecided pairs whose answers would help most."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from textsim.compare.pairs import Pairs
from textsim.compare.result import Pair, Run, each_pair
from textsim.deduplication.run import DedupRun
from textsim.errors import whole_number
from textsim.matching.run import MatchRun
from textsim.planning.defaults import THRESHOLDS
from textsim.review.doubts import Finding
from textsim.review.match_analysis import MatchSurvey
from textsim.review.removals import findings_in, open_bridges, open_removals
from textsim.review.threshold_analysis import sample_of
from textsim.review.undecided import Undecided
from textsim.runtime.arrays import Floats, Mask
from textsim.scorers.fitting import Fitted
from textsim.search.floors import check_threshold, floor_or_positive
from textsim.search.found import Found, joined
from textsim.search.keyed import agree
from textsim.tuning import tuning


def dedup_questions(run: DedupRun, n: int) -> Pairs[Run]:
    """Rows that bridge two old groups, the doubts, the look-alikes, and then the pairs nearest the threshold."""
    n = whole_number("n", n, least=0)
    fitted, rule, bridges = run.fitted, run.rule, each_pair(*open_bridges(run))
    if (
        asked := _ask_the_scorer(Undecided.in_dedup(fitted, rule.keys, rule.decisions), run.plan.threshold or 0, n)
    ) is not None:
        return _first(n, chain(bridges, asked, _nearest_the_threshold(run, n)), run)
    return _first(
        n, chain(bridges, _as_pairs(findings_in(run)), _open_look_alikes(run), _nearest_the_threshold(run, n)), run
    )


def match_questions(run: MatchRun, n: int) -> Pairs[Run]:
    """Up to half are doubts. The rest are the narrowest wins, and the pairs nearest the threshold."""
    n, survey = whole_number("n", n, least=0), MatchSurvey(run)
    if (asked := _ask_the_scorer(survey.undecided, survey.threshold, n)) is not None:
        return _first(n, asked, run)
    safety = np.concatenate([survey.safety, abs(survey.near.score - survey.threshold)])
    unsafe = _in_order_of(safety, joined([survey.open_matches, survey.near]))
    return _first(n, chain(_as_pairs(survey.doubts[: (n + 1) // 2]), unsafe), run)


def _ask_the_scorer(undecided: Undecided, threshold: float, n: int) -> Iterator[Pair] | None:
    """The open pairs that a scorer that learns would like answered; None for any other scorer."""
    layout = undecided.fitted.scorer.layout

    def as_positions(rows: Found) -> Found:
        """Within one collection the later row stands on the left, as in a removal."""
        return rows._replace(right=rows.right - layout.others.start) if layout.crossed else rows.swapped()

    def is_open(rows: Found) -> Mask:
        keys_agree = undecided.keys is None or agree(undecided.keys, rows.left, rows.right)
        return undecided.is_open(as_positions(rows)) & keys_agree

    wanted = undecided.fitted.scorer.questions(threshold, n, is_open)
    return None if wanted is None else each_pair(*as_positions(wanted))


def _nearest_the_threshold(run: DedupRun, n: int) -> Iterator[Pair]:
    """Searches nothing until the first pair is wanted."""
    fitted, rule = run.fitted, run.rule
    undecided, rows = (
        Undecided.in_dedup(fitted, rule.keys, rule.decisions),
        sample_of(run.kept, tuning.analysis_sample_rows),
    )
    threshold = run.plan.threshold or THRESHOLDS["dedup"]
    keepers = run.kept if fitted.sides.others is None else None
    # A search just under the threshold is quicker, and mostly finds enough.
    missed = undecided.nearest(rows, keepers, 1, check_threshold(0.8 * threshold))
    if missed.size < 2 * n:
        missed = undecided.nearest(rows, keepers, 1, floor_or_positive(None))
    if keepers is not None and fitted.scorer.symmetric:  # the later row on the left, as in a removal
        missed = missed.upward().swapped()
    candidates = joined([open_removals(run), missed])
    yield from _in_order_of(abs(candidates.score - threshold), candidates)


def _open_look_alikes(run: DedupRun) -> Iterator[Pair]:
    """The most alike first."""
    pairs = run.duplicates.look_alikes.pairs
    pairs = pairs._replace(right=pairs.right - run.fitted.scorer.layout.others.start)
    pairs = pairs.where(Undecided.in_dedup(run.fitted, run.rule.keys, run.rule.decisions).is_open(pairs))
    return _in_order_of(-pairs.score, pairs)


def _as_pairs(findings: list[Finding]) -> Iterator[Pair]:
    return (Pair(finding.removed, finding.keeper, finding.score) for finding in findings)


def _in_order_of(safety: Floats, pairs: Found) -> Iterator[Pair]:
    return each_pair(*pairs.where(np.argsort(safety, kind="stable")))


def _first(n: int, candidates: Iterable[Pair], run: Run) -> Pairs[Run]:
    chosen = list(islice(_without_repeats(candidates, run.fitted), n))
    left, right = np.array([pair[:2] for pair in chosen], np.int64).reshape(-1, 2).T
    return Pairs(left, right, np.array([pair.score for pair in chosen], float), plan=run.plan, _run=run)


def _without_repeats(candidates: Iterable[Pair], fitted: Fitted) -> Iterator[Pair]:
    """Each pair once, whichever way round it stands."""
    seen, others_start = set(), fitted.scorer.layout.others.start
    for pair in candidates:
        rows = frozenset((pair.left, others_start + pair.right))
        if rows not in seen:
            seen.add(rows)
            yield pair
