"""A dedup of rows that are all in one place, which can be run again under other decisions."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from textsim.compare.result import Run
from textsim.constraints.cannot_link import Constraints
from textsim.constraints.decisions import Decisions
from textsim.constraints.must_link import join_groups
from textsim.deduplication.pipeline import Duplicates, Rows, find_duplicates
from textsim.deduplication.priority import turns_through
from textsim.deduplication.verify import verifier_for
from textsim.planning.inputs import Inputs
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found
from textsim.search.keyed import Keys


class DedupRule(NamedTuple):
    """What holds for the rows, whatever they score."""

    keep: str
    """The name of the rule that gave the turns."""
    turns: Positions
    keys: Keys | None
    decisions: Decisions


@dataclass(frozen=True, eq=False)
class DedupRun(Run):
    """``fitted`` has learnt from the decisions, and ``untaught`` has not."""

    inputs: Inputs
    untaught: Fitted
    rule: DedupRule
    rows: Rows
    constraints: Constraints
    duplicates: Duplicates

    @property
    def removals(self) -> Found:
        """Each removed position, with its keeper's position in its own collection."""
        removals = self.duplicates.removals
        return removals._replace(right=removals.right - self.fitted.scorer.layout.others.start)

    @property
    def kept(self) -> Positions:
        return np.setdiff1d(np.arange(self.fitted.scorer.layout.n_docs), self.removals.left, assume_unique=True)

    def with_decisions(self, decisions: Decisions) -> "DedupRun":
        """What the same call gives with these decisions in place of its own. Nothing is read or fitted again."""
        return deduplicate(self.inputs, self.untaught, self.rule._replace(decisions=decisions))

    def check(self, decisions: Decisions) -> None:
        """Refuse decisions that cannot all hold."""
        Constraints.of(self.rule.keys, decisions, self.fitted.sides, self.fitted.scorer.layout, self.rows.turns)

    def removals_at(self, threshold: float) -> int:
        """How many rows the same call removes at another threshold."""
        return _find(replace(self.plan, threshold=threshold), self.rows, self.fitted, self.constraints).removals.size


def deduplicate(inputs: Inputs, untaught: Fitted, rule: DedupRule) -> DedupRun:
    """Check the decisions, let the scorer learn from them, and find the duplicates."""
    layout, decisions = untaught.scorer.layout, rule.decisions
    turns = turns_through(rule.turns, len(layout))
    constraints = Constraints.of(rule.keys, decisions, untaught.sides, layout, turns)
    fitted = untaught.taught(decisions.left, decisions.right, decisions.same)
    rows = Rows(fitted.scorer, turns, constraints.without_joins(), verifier_for(inputs.plan, fitted), fitted)
    duplicates = _find(inputs.plan, rows, fitted, constraints)
    return DedupRun(inputs.plan, fitted, inputs, untaught, rule, rows, constraints, duplicates)


def _find(plan: Plan, rows: Rows, fitted: Fitted, constraints: Constraints) -> Duplicates:
    """Group the rows by their scores, and then join the groups that the user calls one."""
    found = find_duplicates(plan, rows)
    removals, alike = join_groups(found.removals, constraints, rows.turns, fitted), found.look_alikes.pairs
    keeper = np.arange(len(rows.turns))
    keeper[removals.left] = removals.right
    stayed = (keeper[alike.left] == alike.left) & (keeper[alike.right] != alike.left)
    return found._replace(removals=removals, look_alikes=replace(found.look_alikes, pairs=alike.where(stayed)))
