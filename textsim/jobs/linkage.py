"""The linkages that make whole groups first, and then keep the earliest row of each."""

from collections.abc import Iterable, Iterator

import numpy as np

from textsim.jobs.average import MAX_PAIRS, MOST_ROWS_BY_GRID, AverageLinkage, too_many_pairs
from textsim.jobs.constraints import Constraints
from textsim.jobs.graph import components, earliest_with_label
from textsim.jobs.twins import identical_rows
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.search.floors import check_threshold
from textsim.search.found import Found
from textsim.settings import Linkage


def link(fitted: Fitted, floor: float, linkage: Linkage, turns: Positions, constraints: Constraints) -> Positions:
    """For each row, the keeper of its group under the linkage "average" or "connected"."""
    scorer, original = fitted.scorer, _originals(fitted)
    weights = np.bincount(original, minlength=len(original))
    rows = np.flatnonzero((weights > 0) & ~scorer.layout.empty)
    pairs = scorer.search(floor).pairs(rows)
    if linkage == "connected":
        labels = components(pairs, constraints.leader)
    else:
        component = components(_unless_too_many(pairs, len(original)), constraints.leader)
        labels = AverageLinkage(scorer, floor, constraints, weights).labels(rows, component)
    return earliest_with_label(labels[original], turns)


def _originals(fitted: Fitted) -> Positions:
    """For each row, the first that is identical to it. Only those are searched, so copies cost no pairs."""
    scorer, rows = fitted.scorer, np.arange(len(fitted.scorer.layout))
    identities = scorer.identities()
    original = earliest_with_label(identical_rows(fitted.sides) if identities is None else identities, rows)
    original[scorer.layout.empty] = rows[scorer.layout.empty]
    if identities is None:  # a scorer may hold that equal cells do not make rows the same
        copies = np.flatnonzero(original != rows)
        in_doubt = copies[scorer.score(copies, original[copies]) < check_threshold(1.0)]
        original[in_doubt] = in_doubt
    return original


def _unless_too_many(batches: Iterable[Found], n_rows: int) -> Iterator[Found]:
    """Stop a search as soon as its rows have so many partners that their component cannot be weighed."""
    partners = np.zeros(n_rows, np.int64)
    for found in batches:
        np.add.at(partners, found.left, 1)
        crowded = found.left[partners[found.left] > MOST_ROWS_BY_GRID]
        if len(crowded) and partners[partners > MOST_ROWS_BY_GRID].sum() > MAX_PAIRS:
            raise too_many_pairs()
        yield found
