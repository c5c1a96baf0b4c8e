"""Matches each document of one list with its best partner in another."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
from scipy import sparse

from textsim.errors import LimitError
from textsim.jobs.dedup import DEDUP_RECIPE
from textsim.metrics.space import Options, build_space
from textsim.results import Floats, Matches, Positions
from textsim.search.api import floor_or_positive, open_search
from textsim.search.blocks import BlockSearch
from textsim.search.found import NOTHING, Found, at_most, in_order, joined, top
from textsim.vectors.collection import read_collection

FIRST_CANDIDATES = 16
MAX_CANDIDATES = 30_000_000


def match(
    docs: Any,
    others: Any,
    *,
    threshold: float | None = 0.3,
    metric: str = "cosine",
    one_to_one: bool = False,
    **options: Unpack[Options],
) -> Matches:
    """For each of ``docs``, the best of ``others`` that meets ``threshold``. The default tokenizer is ``chars``.

    ``margin`` is the score less that of the best other partner. With ``one_to_one``, no partner is used twice and the
    total score is the highest possible; a margin is then negative where a document gave up its first choice.

    >>> found = match(["Harbour Cafe", "Hilltop Bakery", "Zinc"], ["hill top bakery", "harbor cafe"])
    >>> found.left.tolist(), found.right.tolist(), found.unmatched.tolist()
    ([0, 1], [1, 0], [2])
    """
    floor = floor_or_positive(threshold)
    collections = {"docs": read_collection(docs, "docs"), "others": read_collection(others, "others")}
    space = build_space(collections, metric, options, replace(DEDUP_RECIPE, tokenizer="chars"))
    left, right = space.present(space.docs), space.present(space.others)
    # The runner-up counts even under the threshold, or a narrow win would look safe.
    two_best = open_search(space, floor_or_positive(None)).nearest(left, right, 2)
    if not one_to_one:
        chosen = top(two_best.where(two_best.score >= floor), 1)
    elif len(left) > len(right) and space.metric.symmetric:  # the shorter side leaves fewer rows to look further
        chosen = in_order(_assign(open_search(space, floor), right, left).swapped())
    else:
        chosen = _assign(open_search(space, floor), left, right)

    partner, rival_score = np.full(space.n_docs, -1), np.zeros(space.n_docs)
    partner[chosen.left] = chosen.right
    rivals = top(two_best.where(two_best.right != partner[two_best.left]), 1)
    rival_score[rivals.left] = rivals.score
    margin, unmatched = chosen.score - rival_score[chosen.left], np.flatnonzero(partner < 0)
    return Matches(chosen.left, chosen.right - space.n_docs, chosen.score, margin, unmatched, _model=space.model)


def _assign(search: BlockSearch, left: Positions, right: Positions) -> Found:
    """The best assignment: from all the pairs if they are few, and else from each row's few best candidates.

    Each row also gets a stand-in partner of its own, worth the most that any unlisted partner could be. If the best
    assignment uses no stand-in of any worth, no unlisted pair could improve it. Otherwise those rows list more.
    """
    if not (len(left) and len(right)):
        return NOTHING
    stand_in = np.zeros(len(search.space.empty))
    every_pair = at_most(search.pairs(left, right), min(8 * FIRST_CANDIDATES * len(left), MAX_CANDIDATES))
    if every_pair is not None:
        return _solve(every_pair, stand_in)
    candidates, asking, k = NOTHING, left, FIRST_CANDIDATES
    while len(asking):
        k = min(k, len(right) + 1)
        if candidates.size + k * len(asking) > MAX_CANDIDATES:
            raise LimitError("Too many rows compete for the same partners. Raise threshold, or dedup both lists first.")
        found = search.nearest(asking, right, k)
        last = found.where(np.arange(found.size) - np.searchsorted(found.left, found.left) == k - 1)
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
    worth = 2 * np.round(edges.score * 1e9) + 1 + (edges.right < len(columns))
    graph = sparse.csr_array((worth, (edges.left.astype(np.int32), edges.right.astype(np.int32))))
    partners = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return in_order(candidates.where(partners[row] == column))
