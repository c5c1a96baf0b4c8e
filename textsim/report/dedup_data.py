"""What a dedup's report says."""

from dataclasses import dataclass

import numpy as np

from textsim.deduplication.run import DedupRun
from textsim.report.data import Card, Names, Report, Shelf, answered_cards
from textsim.report.pairs import Viewer
from textsim.report.settings import dedup_settings
from textsim.review.doubts import Finding, reasons_of
from textsim.review.removals import findings_in
from textsim.review.threshold_analysis import Survey, survey
from textsim.runtime.arrays import Positions
from textsim.search.found import Found
from textsim.tuning import tuning

MAX_DOUBTS_FIRST = 150
"""This many doubts come first, which leaves room for the weakest of the other removals."""
MAX_COPIES = 25
MAX_NEAR = 30


@dataclass(frozen=True, kw_only=True)
class DedupReport(Report):
    """Its sections are ``groups``, ``near`` and ``answered``."""

    kept: int
    n_groups: int
    survey: Survey


def gather_dedup(run: DedupRun, names: Names) -> DedupReport:
    """Work out a report's content."""
    fitted, rule = run.fitted, run.rule
    removals, findings = run.removals, findings_in(run)
    viewer, surveyed = Viewer(fitted), survey(run)
    groups = _groups(removals, _gravest_first(removals, findings), Shelf(viewer, reasons_of(findings)))
    near = Shelf(viewer).add_each(surveyed.near.where(slice(MAX_NEAR)))
    return DedupReport(
        fitted=fitted,
        names=names,
        settings=dedup_settings(run),
        threshold=run.plan.threshold or 0,
        outcomes=surveyed.outcomes,
        pairs=removals,
        doubts=len(findings),
        decisions=rule.decisions,
        sections={"groups": groups, "near": near, "answered": answered_cards(viewer, rule.decisions, groups + near)},
        empty_rows=np.intersect1d(np.flatnonzero(fitted.scorer.layout.empty), run.kept),
        kept=len(run.kept),
        n_groups=len(np.unique(removals.right)),
        survey=surveyed,
    )


def _gravest_first(removals: Found, findings: list[Finding]) -> Positions:
    """The order of the removals: the first doubts, then the lowest scores."""
    doubted = np.searchsorted(removals.left, [finding.removed for finding in findings[:MAX_DOUBTS_FIRST]])
    place = np.full(removals.size, len(doubted))
    place[doubted] = np.arange(len(doubted))
    return np.lexsort((removals.score, place))


def _groups(removals: Found, order: Positions, shelf: Shelf) -> list[Card]:
    """The groups in the order of their first removals."""
    keepers = removals.right[order]
    firsts = np.sort(np.unique(keepers, return_index=True)[1])[: tuning.report_groups]
    members = [order[keepers == keeper] for keeper in keepers[firsts]]
    sizes = np.array([len(group) for group in members])
    copies = next(most for most in range(MAX_COPIES, 0, -1) if np.minimum(sizes, most).sum() <= tuning.report_removals)
    for group in members:
        shelf.add(removals.where(group[:copies]), of=len(group))
    return shelf.cards
