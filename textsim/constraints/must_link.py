"""Carries out the answers "same" and "keep" on the groups that the scores have made."""

import numpy as np

from textsim.constraints.cannot_link import Constraints, Groups
from textsim.runtime.arrays import Positions, inverse_order
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found
from textsim.search.graph import earliest_with_label


def join_groups(removals: Found, constraints: Constraints, turns: Positions, fitted: Fitted) -> Found:
    """The removals, once rows that are the same have brought their groups together, and the kept rows are back.

    A row stays behind, on its own, only if joining would break a key or another answer.
    """
    rows, layout = np.arange(len(turns)), fitted.scorer.layout
    must_stay = np.isin(rows, constraints.staying)
    removals = removals.where(~must_stay[removals.left])
    if constraints.leads.all():
        return removals
    keeper, score = rows.copy(), np.zeros(len(rows))
    keeper[removals.left], score[removals.left] = removals.right, removals.score

    joined = np.flatnonzero(np.bincount(constraints.leader)[constraints.leader] > 1)
    is_touched = np.isin(keeper, keeper[joined])
    labels = np.where(is_touched, _merge(removals.where(is_touched[removals.left]), constraints), keeper)
    claims = inverse_order(np.lexsort((turns, keeper != rows, layout.empty, ~must_stay)))
    new_keeper = np.where(is_touched, earliest_with_label(labels, claims), keeper)

    goes = new_keeper != rows
    moved = np.flatnonzero(goes & (new_keeper != keeper))
    if len(moved):
        score[moved] = fitted.score(moved, new_keeper[moved])
    return Found(rows[goes], new_keeper[goes], score[goes])


def _merge(removals: Found, constraints: Constraints) -> Positions:
    """Label the groups that grow from the rows that are the same, by each removal that fits, the surest first."""
    parent, groups = constraints.leader.copy(), Groups(constraints)
    has_staying_row = set(constraints.leader[constraints.staying].tolist())

    def root(row: int) -> int:
        while parent[row] != row:
            row = int(parent[row])
        return row

    for at in np.argsort(-removals.score, kind="stable"):
        goes, stays = root(int(removals.left[at])), root(int(removals.right[at]))
        if goes in has_staying_row:
            goes, stays = stays, goes
        if goes != stays and goes not in has_staying_row and groups.merge(goes, stays):
            parent[goes] = stays
    while (parent != parent[parent]).any():
        parent = parent[parent]
    return parent
