"""A finished dedup or match, given again under other decisions. Nothing is read or fitted a second time."""

from typing import TypeVar

from textsim.api.deduplication import Deduplication, run_of
from textsim.api.match import Matches, find_matches, match_run_of
from textsim.compare.result import untaught_of
from textsim.constraints.decisions import Decisions, DecisionsLike, as_decisions
from textsim.deduplication.pipeline import deduplicate

Decided = TypeVar("Decided", Deduplication, Matches)
_PURPOSE = "take decisions"


def decisions_of(result: Deduplication | Matches) -> Decisions:
    """The decisions that hold in a result."""
    _, rule = run_of(result, _PURPOSE) if isinstance(result, Deduplication) else match_run_of(result, _PURPOSE)
    return rule.decisions


def with_decisions(result: Decided, decisions: DecisionsLike) -> Decided:
    """What the same call would have given with these decisions in place of its own.

    >>> import textsim
    >>> result = textsim.dedup(["plum jam", "Plum jam!", "jam of plums"], decisions=[(0, 1, False)])
    >>> with_decisions(result, decisions_of(result) + [(1, 2, True)]).labels.tolist()
    [0, 1, 1]
    """
    fitted, decisions = untaught_of(result, _PURPOSE), as_decisions(decisions)
    if isinstance(result, Deduplication):
        return deduplicate(fitted, run_of(result, _PURPOSE)[1]._replace(decisions=decisions))
    return find_matches(fitted, match_run_of(result, _PURPOSE)[1]._replace(decisions=decisions))
