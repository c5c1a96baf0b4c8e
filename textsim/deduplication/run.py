"""A dedup of rows that are all in one place, which can be run again under other decisions."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textsim.compare.result import Run
from textsim.constraints.cannot_link import Constraints
from textsim.constraints.decisions import NO_DECISIONS, Decisions, as_decisions
from textsim.constraints.must_link import join_groups
from textsim.deduplication.pipeline import Duplicates, Rows, edges_of, find_duplicates
from textsim.deduplication.previous import find_bridges, with_earlier_removals
from textsim.deduplication.priority import turns_through
from textsim.deduplication.verify import verifier_for
from textsim.errors import InputError
from textsim.planning.earlier import EarlierRun
from textsim.planning.inputs import Inputs
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.search.found import NOTHING, Found
from textsim.search.keyed import Keys
from textsim.tables.table import Table
from textsim.vectors.collection import Vectors


class DedupRule(NamedTuple):
    """What holds for the rows, whatever they score."""

    keep: str
    """The name of the rule that gave the turns."""
    turns: Positions
    """Each row's rank under ``keep``. The earliest has the best claim to stay."""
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

    @cached_property
    def keeper(self) -> Positions:
        """For each row of ``docs``, its keeper's position, or else its own."""
        keeper, removals = np.arange(self.fitted.scorer.layout.n_docs), self.removals
        keeper[removals.left] = removals.right
        return keeper

    @property
    def earlier(self) -> EarlierRun | None:
        return self.inputs.earlier

    @property
    def n_new(self) -> int:
        """The rows before those of an earlier run."""
        return self.fitted.scorer.layout.n_docs - len(self.earlier or ())

    @cached_property
    def bridges(self) -> Found:
        """The new rows that would join two old groups, each paired with a row of the one that it did not join."""
        if self.earlier is None:
            return NOTHING
        return find_bridges(edges_of(self.plan, self.rows), self.keeper, self.n_new, self.fitted.scorer.layout.empty)

    @cached_property
    def table(self) -> Table:
        """All the columns of ``docs``. Plain documents are one, called ``text``."""
        docs = self.inputs.sides.docs
        if (table := self.inputs.tables[0]) is not None:
            return table
        if isinstance(docs.documents, Vectors):
            raise InputError("Vectors have no columns to mark or merge. Use marks(), or pass a table.")
        return Table(name=docs.name, stored={"text": docs.documents}, size=len(docs))

    def with_decisions(self, decisions: Decisions) -> "DedupRun":
        """What the same call gives with these decisions in place of its own. Nothing is read or fitted again."""
        return deduplicate(self.inputs, self.untaught, self.rule._replace(decisions=decisions))

    def check(self, decisions: Decisions) -> None:
        """Refuse decisions that cannot all hold."""
        Constraints.of(self.rule.keys, decisions, self.fitted.sides, self.fitted.scorer.layout, self.rows.turns)

    def removals_at(self, threshold: float) -> int:
        """How many rows the same call removes at another threshold."""
        inputs = replace(self.inputs, plan=replace(self.plan, threshold=threshold))
        return _find(inputs, self.rows, self.fitted, self.constraints).removals.size


def deduplicate(inputs: Inputs, untaught: Fitted, rule: DedupRule) -> DedupRun:
    """Check the decisions, let the scorer learn from them, and find the duplicates."""
    layout, decisions = untaught.scorer.layout, rule.decisions
    turns = turns_through(rule.turns, len(layout))
    constraints = Constraints.of(
        rule.keys, _with_old_groups_joined(inputs, untaught, rule), untaught.sides, layout, turns
    )
    fitted = untaught.taught(decisions.left, decisions.right, decisions.same)
    rows = Rows(fitted.scorer, turns, constraints.without_joins(), verifier_for(inputs.plan, fitted), fitted)
    duplicates = _find(inputs, rows, fitted, constraints)
    return DedupRun(inputs.plan, fitted, inputs, untaught, rule, rows, constraints, duplicates)


def _find(inputs: Inputs, rows: Rows, fitted: Fitted, constraints: Constraints) -> Duplicates:
    """Group the rows by their scores, and then join the groups that the user calls one."""
    found = find_duplicates(inputs.plan, rows)
    if (earlier := inputs.earlier) is not None:
        found = found._replace(removals=with_earlier_removals(found.removals, earlier, len(rows.turns) - len(earlier)))
    removals, alike = join_groups(found.removals, constraints, rows.turns, fitted), found.look_alikes.pairs
    keeper = np.arange(len(rows.turns))
    keeper[removals.left] = removals.right
    # An earlier run or a decision may have grouped a look-alike since it was turned down.
    stayed = (keeper[alike.left] == alike.left) & (keeper[alike.right] != alike.left)
    return found._replace(removals=removals, look_alikes=replace(found.look_alikes, pairs=alike.where(stayed)))


def _with_old_groups_joined(inputs: Inputs, untaught: Fitted, rule: DedupRule) -> Decisions:
    """A new row that is called the same as another brings along the old group that it would have joined."""
    decisions = rule.decisions
    if inputs.earlier is None or not decisions.same.any():
        return decisions
    unanswered = deduplicate(inputs, untaught, rule._replace(decisions=NO_DECISIONS))
    for row in np.union1d(decisions.left[decisions.same], decisions.right[decisions.same]).tolist():
        if row < unanswered.n_new <= unanswered.keeper[row]:
            with suppress(InputError):  # another answer keeps them apart
                more = as_decisions([*decisions, (row, unanswered.keeper[row], True)])
                unanswered.check(more)
                decisions = more
    return decisions
