"""Lets a scorer learn from the user's decisions before a job runs."""

from dataclasses import replace

from textsim.constraints.decisions import Decisions
from textsim.scorers.fitting import Fitted


def taught(fitted: Fitted, decisions: Decisions) -> Fitted:
    """The scorer once it has seen all the decisions, which have been checked. The one given stays as it is."""
    if not len(decisions):
        return fitted
    right = decisions.right + fitted.scorer.layout.others.start
    return replace(fitted, scorer=fitted.scorer.taught(decisions.left, right, decisions.same))
