"""The linkages that make whole groups first, and then keep the earliest row of each."""

from collections.abc import Iterable, Iterator

import numpy as np

from textsim.constraints.cannot_link import Constraints, Groups
from textsim.constraints.keyed_rows import with_keys
from textsim.deduplication.exact_copies import originals
from textsim.deduplication.linkage.average import AverageLinkage, too_many_pairs
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found, Search, joined, rank
from textsim.search.graph import components, earliest_with_label
from textsim.settings import Linkage
from textsim.tuning import tuning


def link(fitted: Fitted, floor: float, linkage: Linkage, turns: Positions, constraints: Constraints) -> Positions:
    """For each row, the keeper of its group under the linkage "average" or "connected"."""
    scorer, original = fitted.scorer, originals(fitted, constraints.keys, constraints.decided)
    weights = np.bincount(original, minlength=len(original))
    rows = np.flatnonzero((weights > 0) & ~scorer.layout.empty)
    search = with_keys(scorer, constraints.keys).search(floor)
    if linkage == "connected":
        labels = _connected(search, rows, constraints)
    else:
        component = components(_unless_too_many(search.pairs(rows), len(original)), constraints.leader)
        labels = AverageLinkage(scorer, floor, constraints, weights).labels(rows, component)
    return earliest_with_label(labels[constraints.leader][original], turns)


def _connected(search: Search, rows: Positions, constraints: Constraints) -> Positions:
    """The components. One that breaks a constraint is built again, best pair first, without the pairs that would."""
    component = components(search.pairs(rows), constraints.leader)
    is_broken = constraints.broken_in(component)
    if not is_broken.any():
        return component
    found = joined(search.pairs(rows[is_broken[rows]]))
    found = found.where(np.lexsort((found.right, found.left, -rank(found.score))))
    groups, parent = Groups(constraints), constraints.leader.tolist()

    def root(row: int) -> int:
        while parent[row] != row:
            parent[row] = row = parent[parent[row]]
        return row

    for one, other in zip(map(root, found.left.tolist()), map(root, found.right.tolist()), strict=True):
        if one != other and groups.merge(other, one):
            parent[other] = one
    broken = np.flatnonzero(is_broken)
    labels = component.copy()
    labels[broken] = [len(labels) + root(row) for row in broken.tolist()]
    return labels


def _unless_too_many(batches: Iterable[Found], n_rows: int) -> Iterator[Found]:
    """Stop a search as soon as its rows have so many partners that their component cannot be weighed."""
    partners = np.zeros(n_rows, np.int64)
    for found in batches:
        np.add.at(partners, found.left, 1)
        crowded = found.left[partners[found.left] > tuning.linkage_grid_rows]
        if len(crowded) and partners[partners > tuning.linkage_grid_rows].sum() > tuning.max_linkage_pairs:
            raise too_many_pairs()
        yield found
