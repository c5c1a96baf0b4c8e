"""What a match's report says."""

from dataclasses import dataclass

import numpy as np

from textsim.matching.run import MatchRun
from textsim.report.data import Names, Report, Shelf, answered_cards
from textsim.report.pairs import Viewer
from textsim.report.settings import match_settings
from textsim.review.match_analysis import MatchSurvey
from textsim.search.found import joined

MAX_ROWS_SHOWN = 200
MAX_DOUBTS_FIRST = 100
MAX_PARTNERS = 10
MAX_UNMATCHED = 100


@dataclass(frozen=True, kw_only=True)
class MatchReport(Report):
    """Its sections are ``groups``, ``near`` and ``answered``."""

    unmatched: int
    k: int
    chosen: set[tuple[int, int]]
    """Those of the pairs shown that are matches."""
    survey: MatchSurvey


def gather_match(run: MatchRun, names: Names) -> MatchReport:
    """Work out a report's content."""
    fitted, rule = run.fitted, run.rule
    matches, surveyed = run.matches, MatchSurvey(run)
    doubted = [finding.removed for finding in surveyed.doubts[:MAX_DOUBTS_FIRST]]
    least_safe = surveyed.open_matches.left[np.argsort(surveyed.safety, kind="stable")].tolist()
    rows = list(dict.fromkeys([*doubted, *least_safe, *matches.left.tolist()]))[:MAX_ROWS_SHOWN]
    shown = matches.where(np.isin(matches.left, rows))
    viewer, runners_up = Viewer(fitted), surveyed.runners_up(shown)
    shelf = Shelf(viewer, surveyed.reasons)
    for row in rows:
        partners, runner_up = shown.where(shown.left == row), runners_up.where(runners_up.left == row)
        shelf.add(joined([partners.where(slice(MAX_PARTNERS)), runner_up]), of=partners.size + runner_up.size)
    groups, near = shelf.cards, Shelf(viewer).add_each(surveyed.near.where(slice(MAX_UNMATCHED)))
    answered = answered_cards(viewer, rule.decisions, groups + near)
    return MatchReport(
        fitted=fitted,
        names=names,
        settings=match_settings(run),
        threshold=float(rule.threshold or 0),
        outcomes=surveyed.outcomes,
        pairs=matches,
        doubts=len(surveyed.doubts),
        decisions=rule.decisions,
        sections={"groups": groups, "near": near, "answered": answered},
        empty_rows=np.intersect1d(np.flatnonzero(fitted.scorer.layout.empty), run.unmatched),
        unmatched=len(run.unmatched),
        k=rule.k,
        chosen={*zip(shown.left.tolist(), shown.right.tolist(), strict=True)}
        | {(left, right) for left, right, same in rule.decisions if same},
        survey=surveyed,
    )
