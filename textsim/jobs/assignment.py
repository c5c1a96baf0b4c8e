"""The one-to-one match with the highest total score."""

import numpy as np
from scipy import sparse

from textsim.errors import LimitError
from textsim.runtime.arrays import Floats, Positions
from textsim.search.found import NOTHING, Found, Search, at_most, in_order, joined

FIRST_CANDIDATES = 16
MAX_CANDIDATES = 30_000_000


def assign(search: Search, left: Positions, right: Positions) -> Found:
    """The best assignment: from all the pairs if they are few, and else from each row's few best candidates.

    Each row also gets a stand-in partner of its own, worth the most that any unlisted partner could be. If the best
    assignment uses no stand-in of any worth, no unlisted pair could improve it. Otherwise those rows list more.
    """
    if not (len(left) and len(right)):
        return NOTHING
    stand_in = np.zeros(left[-1] + 1)
    every_pair = at_most(search.pairs(left, right), min(8 * FIRST_CANDIDATES * len(left), MAX_CANDIDATES))
    if every_pair is not None:
        return _solve(every_pair, stand_in)
    candidates, asking, k = NOTHING, left, FIRST_CANDIDATES
    while len(asking):
        k = min(k, len(right) + 1)
        if candidates.size + k * len(asking) > MAX_CANDIDATES:
            raise LimitError("Too many rows compete for the same partners. Raise threshold, or dedup both lists first.")
        found = search.nearest(asking, right, k)
        place_in_row = np.arange(found.size) - np.searchsorted(found.left, found.left)
        last = found.where(place_in_row == k - 1)
        stand_in[asking] = 0
        stand_in[last.left] = last.score
        candidates = joined([candidates.where(~np.isin(candidates.left, asking)), found])
        chosen = _solve(candidates, stand_in)
        asking, k = np.setdiff1d(np.flatnonzero(stand_in), chosen.left), 4 * k
    return chosen


def _solve(candidates: Found, stand_in: Floats) -> Found:
    """The candidates in the best assignment, where a row that takes none is worth its ``stand_in``."""
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not candidates.size:
        return NOTHING
    # The solver's time goes with rows times columns, so those without a candidate are left out.
    rows, row = np.unique(candidates.left, return_inverse=True)
    columns, column = np.unique(candidates.right, return_inverse=True)
    own = np.arange(len(rows))
    edges = joined([Found(row, column, candidates.score), Found(own, own + len(columns), stand_in[rows])])
    # Whole numbers, since the solver can circle for ever on rounding errors; a real partner wins a tie.
    tie_break = np.where(edges.right < len(columns), 2, 1)
    worth = 2 * np.round(edges.score * 1e9) + tie_break
    graph = sparse.csr_array((worth, (edges.left.astype(np.int32), edges.right.astype(np.int32))))
    partners = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return in_order(candidates.where(partners[row] == column))
