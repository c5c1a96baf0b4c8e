"""The kernel of a top-k search by dot product, for weights that are all positive.

It sums an upper bound of every document's score, so tight that a lower bound follows from it. The k-th best lower bound
is the threshold, and only the documents that reach it are scored in full. A rare term adds its list of documents into
the bounds. A common term has a byte for every document instead, its weight rounded up to a level, so that vector
instructions add many documents at once. A block of documents is passed over if none would reach the threshold even with
the highest weight of each common term.

Bounds are float32. A sum of n positive products falls short by less than (n + 4) * 2 ** -23 of itself, and the
threshold is lowered by that share. Full scores are float64, and come from the document's own row.
"""

import heapq

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import Scalar, SparseRows, kernel

Levels = tuple[Array, Array, Array]
"""For each term its row of levels, or -1 if it is rare; what one level weighs in each row; and the rows."""
Heap = list[tuple[int, int, float]]
"""A heap of the best documents, the worst on top: the rounded score, minus the document's number, and the score."""

BLOCK = 128
"""The documents of one block. Bounds and rows of levels are padded to whole blocks."""
TOP_LEVEL = 255
INLINE_HELPERS = True
EFFORT = 30_000_000
"""The work of one call, in entries of a list."""
LEVELS_AN_ENTRY = 16
"""Adding this many levels takes as long as adding one entry of a list."""
FLOAT32_ERROR, LEAST_BOUND = 2.0**-23, 1e-37


@kernel
def rank_documents(
    queries: SparseRows,
    left_out: Array,
    part: tuple[int, int],
    documents: SparseRows,
    lists: SparseRows,
    levels: Levels,
    floor: float,
    scratch: tuple[Array, Array],
    found: tuple[Array, Array],
) -> int:
    """Write the best documents of some queries and their scores into ``found``, and return the first query not done.

    ``left_out`` has a document for each query to pass over, or -1. ``scratch`` is all zeros, and is left so.
    """
    starts, terms, weights = queries
    bounds, query_weights = scratch
    row_of, level_weights, rows_of_levels = levels
    effort = 0
    for query in range(part[0], part[1]):
        if effort > EFFORT:
            return query
        first, stop = starts[query], starts[query + 1]
        common = [(0, 0.0) for _ in range(0)]
        for at in range(first, stop):
            term, row = terms[at], row_of[terms[at]]
            query_weights[term] = weights[at]
            if row < 0:
                effort += _add_list(lists, term, weights[at], bounds)
            else:
                common.append((row, weights[at] * level_weights[row]))
        if left_out[query] >= 0:
            bounds[left_out[query]] = -np.inf

        k, leeway = found[0].shape[1], 1 - (stop - first + 4) * FLOAT32_ERROR
        hopeful, threshold = _scan_blocks(bounds, common, rows_of_levels, leeway, floor, k)
        effort += len(bounds) * (1 + len(common)) // LEVELS_AN_ENTRY
        best = [(0, 0, floor) for _ in range(k)]
        for document, bound in hopeful:
            if bound >= threshold:
                effort += _score(documents, document, query_weights, floor, best)
        _write_best_first(best, found[0][query], found[1][query])
        for at in range(first, stop):
            query_weights[terms[at]] = 0
    return part[1]


def _add_list(lists: SparseRows, term: int, weight: float, bounds: Array) -> int:
    """Add a term into its documents' bounds, and return their number."""
    starts, listed, values = lists
    narrow_weight = np.float32(weight)
    for entry in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
        bounds[listed[entry]] += narrow_weight * values[entry]
    return int(starts[term + 1] - starts[term])


def _scan_blocks(
    bounds: Array, common: list[tuple[int, float]], rows_of_levels: Array, leeway: float, floor: float, k: int
) -> tuple[list[tuple[int, float]], float]:
    """Add the ``common`` levels and clear the bounds. Gives those that reached the rising threshold, and its end."""
    most_rounding = 0.0
    for _, weight in common:
        most_rounding += weight
    lower_bounds, hopeful = [floor for _ in range(k)], [(0, 0.0) for _ in range(0)]
    threshold = max(floor * leeway, LEAST_BOUND)

    for block in range(0, len(bounds), BLOCK):
        first = np.uint64(block)
        if _reaches(bounds, first, threshold - TOP_LEVEL * most_rounding):
            for row, weight in common:
                _add_levels(rows_of_levels, np.uint64(row), np.float32(weight), bounds, first)
            if _reaches(bounds, first, threshold):
                for document in range(block, block + BLOCK):
                    bound = np.float64(bounds[np.uint64(document)])
                    if bound >= threshold:
                        hopeful.append((document, bound))
                        heapq.heappushpop(lower_bounds, bound * leeway - most_rounding)
                        threshold = max(lower_bounds[0] * leeway, LEAST_BOUND)
        for at in range(np.uint64(BLOCK)):
            bounds[first + at] = 0
    return hopeful, threshold


def _score(documents: SparseRows, document: int, query_weights: Array, floor: float, best: Heap) -> int:
    """Score a document in full, offer it to the ``best``, and return the number of its terms."""
    starts, terms, values = documents
    score = 0.0
    for entry in range(np.uint64(starts[document]), np.uint64(starts[document + 1])):
        score += query_weights[terms[entry]] * values[entry]
    if score >= floor:
        _enter(document, score, best)
    return int(starts[document + 1] - starts[document])


def _reaches(bounds: Array, first: Scalar, least: float) -> bool:
    """Whether any bound of a block is ``least`` or more. It never stops early, which would prevent vector code."""
    narrow_least, reaches = np.float32(least), False
    for at in range(np.uint64(BLOCK)):
        reaches |= bounds[first + at] >= narrow_least
    return reaches


def _add_levels(rows_of_levels: Array, row: Scalar, weight: Scalar, bounds: Array, first: Scalar) -> None:
    for at in range(np.uint64(BLOCK)):
        bounds[first + at] += weight * np.float32(rows_of_levels[row, first + at])


def _enter(document: Scalar, score: float, best: Heap) -> None:
    """Let a document join the best if it beats the worst. Of equal ones the earlier stays."""
    rounded = (np.float64(score).view(np.int64) + (1 << 11)) >> 12  # as ``found.rank`` rounds
    entrant = (int(rounded), -document, score)
    if entrant > best[0]:
        heapq.heapreplace(best, entrant)


def _write_best_first(best: Heap, documents: Array, scores: Array) -> None:
    """Empty the heap. A place that no document took scores 0, and tied documents get the first one's score."""
    ranks = np.empty(len(scores), np.int64)
    for place in range(len(scores) - 1, -1, -1):
        ranks[place], minus_document, score = heapq.heappop(best)
        documents[place], scores[place] = -minus_document, score if ranks[place] else 0.0
    for place in range(1, len(scores)):
        if ranks[place] == ranks[place - 1]:
            scores[place] = scores[place - 1]
