"""From a fitted scorer and a rule to a dedup's groups."""

from dataclasses import replace

import numpy as np

from textsim.api.deduplication import Deduplication, Rule, as_deduplication
from textsim.compare.result import finished
from textsim.constraints.cannot_link import Constraints, claims_to_stay
from textsim.constraints.keyed_rows import with_keys
from textsim.deduplication.greedy import Keepers
from textsim.deduplication.linkage.connected import link
from textsim.jobs.constrained_walk import ConstrainedWalk
from textsim.jobs.driver import find_keepers, turns_through
from textsim.jobs.teaching import taught
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.scorers.scorer import Searchable
from textsim.search.floors import check_threshold


def deduplicate(untaught: Fitted, rule: Rule) -> Deduplication:
    """The result of a dedup whose scorer has been fitted."""
    constraints = constraints_of(untaught, rule)
    fitted = taught(untaught, rule.decisions)
    keepers = group(fitted, rule, constraints)
    return replace(as_deduplication(keepers, fitted.scorer.layout, rule, finished(fitted)), _untaught=untaught)


def constraints_of(fitted: Fitted, rule: Rule) -> Constraints:
    """A rule's keys and decisions, checked."""
    layout = fitted.scorer.layout
    return Constraints.of(rule.keys, rule.decisions, fitted.sides, layout, turns_through(rule.turns, len(layout)))


def group(fitted: Fitted, rule: Rule, constraints: Constraints) -> Keepers:
    """The keeper of each row that goes."""
    layout = fitted.scorer.layout
    floor = check_threshold(rule.threshold)  # the threshold, less an allowance for rounding
    rows = np.arange(len(layout))
    if rule.linkage == "keeper" or layout.crossed:
        keepers = keepers_under(constraints, fitted.scorer, floor, rule.turns)
        labels = np.where(keepers.keeper < 0, rows, keepers.keeper)[constraints.leader]
    else:
        keepers = Keepers(turns_through(rule.turns, len(layout)))
        labels = link(fitted, floor, rule.linkage, claims_to_stay(keepers.turns, layout), constraints)
    unscored = np.flatnonzero((labels != rows) & (keepers.keeper < 0))
    if len(unscored):
        keepers.keeper[unscored], keepers.score[unscored] = labels[unscored], fitted.score(unscored, labels[unscored])
    return keepers


def keepers_under(constraints: Constraints, rows: Searchable, floor: float, turns: Positions) -> Keepers:
    """Apply the linkage "keeper". Of rows that decisions join, only the leader takes part."""
    layout, leads = rows.layout, constraints.leads
    rows = with_keys(rows, constraints.keys)
    if constraints.go_by_pairs and leads.all():
        return find_keepers(rows, floor, turns)
    keepers = Keepers(turns_through(turns, len(layout)))
    walk = ConstrainedWalk(keepers, constraints, rows.search(floor), rows.symmetric)
    leaders = layout.left_rows[leads[layout.left_rows]]
    if layout.crossed:
        walk.against(leaders, layout.right_rows)
    else:
        walk.within(leaders)
    return keepers
