"""From a fitted scorer and a rule to a dedup's groups."""

import numpy as np

from textsim.jobs.constraints import Constraints
from textsim.jobs.deduplication import Deduplication, Rule, as_deduplication
from textsim.jobs.driver import find_keepers, turns_through
from textsim.jobs.linkage import link
from textsim.jobs.result import finished
from textsim.jobs.walk import Keepers
from textsim.scorers.fitting import Fitted
from textsim.search.floors import check_threshold


def deduplicate(fitted: Fitted, rule: Rule) -> Deduplication:
    """The result of a dedup whose scorer has been fitted."""
    return as_deduplication(group(fitted, rule), fitted.scorer.layout, rule, finished(fitted))


def group(fitted: Fitted, rule: Rule) -> Keepers:
    """The keeper of each row that goes."""
    layout, floor = fitted.scorer.layout, check_threshold(rule.threshold)
    if rule.linkage == "keeper" or layout.crossed:
        return find_keepers(fitted.scorer, floor, rule.turns)
    keepers = Keepers(turns_through(rule.turns, len(layout)))
    labels = link(fitted, floor, rule.linkage, keepers.turns, Constraints.none(len(layout)))
    removed = np.flatnonzero(labels != np.arange(len(layout)))
    keepers.keeper[removed], keepers.score[removed] = labels[removed], fitted.score(removed, labels[removed])
    return keepers
