"""Single linkage: a group is all the rows that a chain of pairs connects."""

import numpy as np

from textsim.constraints.cannot_link import Constraints, Groups
from textsim.runtime.arrays import Positions
from textsim.search.found import Search, joined, rank
from textsim.search.graph import components


def connected_groups(search: Search, rows: Positions, constraints: Constraints) -> Positions:
    """A label for each row. A group that breaks a constraint is built again from its best pairs that break none."""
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
