"""A finished match, which can be run again under other decisions."""

from dataclasses import dataclass

import numpy as np

from textsim.compare.result import Run
from textsim.constraints.decisions import Decisions
from textsim.matching.selection import MatchRule, Partners, check_room
from textsim.planning.inputs import Inputs
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found


@dataclass(frozen=True, eq=False)
class MatchRun(Run):
    """``fitted`` has learnt from the decisions, and ``untaught`` has not."""

    inputs: Inputs
    untaught: Fitted
    rule: MatchRule
    matches: Found
    """Pairs of positions, each in its own collection."""
    margins: Floats

    @property
    def unmatched(self) -> Positions:
        return np.setdiff1d(np.arange(self.fitted.scorer.layout.n_docs), self.matches.left)

    def with_decisions(self, decisions: Decisions) -> "MatchRun":
        """What the same call gives with these decisions in place of its own. Nothing is read or fitted again."""
        return find_matches(self.inputs, self.untaught, self.rule._replace(decisions=decisions))

    def check(self, decisions: Decisions) -> None:
        """Refuse decisions that cannot all hold."""
        check_room(self.rule._replace(decisions=decisions), self.fitted.sides)


def find_matches(inputs: Inputs, untaught: Fitted, rule: MatchRule) -> MatchRun:
    """Check the decisions, let the scorer learn from them, and choose each row's partners."""
    check_room(rule, untaught.sides)
    fitted = untaught.taught(rule.decisions.left, rule.decisions.right, rule.decisions.same)
    partners = Partners(fitted, rule)
    matches = partners.chosen._replace(right=partners.chosen.right - fitted.scorer.layout.n_docs)
    return MatchRun(inputs.plan, fitted, inputs, untaught, rule, matches, partners.margins())
