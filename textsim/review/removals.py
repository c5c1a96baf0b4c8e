"""What deserves a second look among a dedup's removals."""

from weakref import WeakKeyDictionary

import numpy as np

from textsim.deduplication.run import DedupRun
from textsim.review.doubts import Finding, Tally, find_doubts, tally_doubts
from textsim.review.undecided import Undecided
from textsim.search.found import Found
from textsim.text_reuse.criteria import Boilerplate
from textsim.text_reuse.suspicion import run_behind

BOILERPLATE_SAMPLE = 25

_findings: WeakKeyDictionary[DedupRun, list[Finding]] = WeakKeyDictionary()


def open_removals(run: DedupRun) -> Found:
    """The removals that no decision of the user's has settled."""
    if not len(run.rule.decisions) and run.earlier is None:
        return run.removals
    return run.removals.where(Undecided.in_dedup(run.fitted, run.rule.keys, run.rule.decisions).is_open(run.removals))


def open_bridges(run: DedupRun) -> Found:
    """The new rows that are like a second old group, unless the user has answered on that."""
    if not run.bridges.size:
        return run.bridges
    return run.bridges.where(Undecided.in_dedup(run.fitted, run.rule.keys, run.rule.decisions).is_open(run.bridges))


def findings_in(run: DedupRun) -> list[Finding]:
    """A run's doubts, with what each was made from. They are read once."""
    if run not in _findings:
        _findings[run] = [] if _is_verified(run) else find_doubts(run.fitted, open_removals(run))
    return _findings[run]


def tally_in(run: DedupRun) -> Tally:
    """A count of the doubts that takes a bounded time, unless they are known already."""
    if run in _findings or _is_verified(run):
        return Tally(findings_in(run), run.removals.size, run.removals.size)
    return tally_doubts(run.fitted, open_removals(run))


def _is_verified(run: DedupRun) -> bool:
    """Whether each removed text was read against its own keeper, which leaves nothing to doubt."""
    return run.plan.verify and run.plan.kind != "records" and run.plan.linkage == "keeper"


def suspect_boilerplate(run: DedupRun) -> Boilerplate | None:
    """The run of words that most of a sample of the removals rest on, with an estimate of how many do in all."""
    if run.fitted.settings.ignore_boilerplate or _is_verified(run):
        return None
    sides, removals = run.fitted.sides, run.removals
    sample = removals.where(np.linspace(0, removals.size - 1, min(BOILERPLATE_SAMPLE, removals.size)).astype(np.int64))
    pairs = zip(sample.left.tolist(), sample.right.tolist(), strict=True)
    found = run_behind([(sides.docs.shown(copy), sides.partners.shown(keeper)) for copy, keeper in pairs])
    if found is None:
        return None
    text, resting = found
    return Boilerplate(text, round(resting / sample.size * removals.size))
