"""The kernel of a top-k search by dot product, for weights that are all positive. It is MaxScore, a term at a time.

A term's ceiling is the most that it can add to any document's score. A query's terms are taken from the highest ceiling
down, and each one's list of documents is added into partial scores. The bar is the k-th best full score known so far.

Once the ceilings of the terms left add up to less than the bar, a document that no list has named cannot reach it. Nor
can one whose partial score is under the bar by more than those ceilings. The few others are scored from their own rows,
so the long lists of common words are seldom read. Partial scores are float32 and only screen; full ones are float64.
"""

import heapq

import numpy as np

from textsim.runtime.jit import Array, kernel

Rows = tuple[Array, Array, Array]
"""Where each row starts, then the columns and the values of all rows."""
Leaders = list[tuple[int, int, float]]
"""A heap of the best documents, the worst on top: the rounded score, minus the document's number, and the score."""

EFFORT = 30_000_000
"""The work of one call, in entries of a list."""
ROW_OVERHEAD = 40
"""What fetching a document's row costs beside its terms, in entries of a list."""
FLOAT32_ERROR = 2.0**-23


@kernel
def rank_documents(
    queries: Rows,
    ceilings: Array,
    left_out: Array,
    part: tuple[int, int],
    documents: Rows,
    lists: Rows,
    floor: float,
    scratch: tuple[Array, Array, Array],
    found: tuple[Array, Array],
) -> int:
    """Write the best documents of some queries and their scores into ``found``, and return the first query not done.

    Each query's terms are in order of ``ceilings``, which is aligned with them. ``left_out`` has a document for each
    query to pass over, or -1. ``scratch`` is all zeros, and is left so.
    """
    starts, terms, weights = queries
    partial, named, query_weights = scratch
    k, row_cost = found[0].shape[1], ROW_OVERHEAD + len(documents[1]) / len(partial)
    effort = 0
    for query in range(part[0], part[1]):
        if effort > EFFORT:
            return query
        first, stop = starts[query], starts[query + 1]
        unread = 0.0  # the ceilings of the terms whose lists are still to be read
        for at in range(first, stop):
            query_weights[terms[at]] = weights[at]
            unread += ceilings[at]
        slack = unread * (stop - first + 4) * FLOAT32_ERROR
        leaders = [(0, 0, floor) for _ in range(k)]
        if left_out[query] >= 0:
            partial[left_out[query]] = -np.inf

        n_named = read_since_check = 0
        for at in range(first, stop):
            length = lists[0][terms[at] + 1] - lists[0][terms[at]]
            if n_named >= k and read_since_check + length >= 2 * n_named:  # a check then costs less than the reading
                read_since_check = 0
                _score_most_promising(partial, named[:n_named], documents, query_weights, floor, leaders)
                least = leaders[0][2] - unread - slack
                if least > 0 and _count_reaching(partial, named[:n_named], least) * row_cost < length:
                    break
            n_named = _add_list(lists, terms[at], weights[at], partial, named, n_named)
            unread -= ceilings[at]
            read_since_check += length
            effort += length

        _score_most_promising(partial, named[:n_named], documents, query_weights, floor, leaders)
        least = leaders[0][2] - unread - slack
        for document in named[:n_named]:
            if partial[document] >= least:
                _score(document, documents, query_weights, floor, leaders)
                least = leaders[0][2] - unread - slack
            partial[document] = 0

        for place in range(k):
            rounded, minus_document, score = leaders[place]
            found[0][query, place], found[1][query, place] = -minus_document, score if rounded else 0.0
        for at in range(first, stop):
            query_weights[terms[at]] = 0
        if left_out[query] >= 0:
            partial[left_out[query]] = 0
    return part[1]


@kernel
def _add_list(lists: Rows, term: int, weight: float, partial: Array, named: Array, n_named: int) -> int:
    """Add a term into its documents' partial scores, and append those met for the first time to ``named``."""
    starts, listed, values = lists
    narrow_weight, end = np.float32(weight), np.uint64(n_named)
    for entry in range(np.uint64(starts[term]), np.uint64(starts[term + 1])):
        document = listed[entry]
        so_far = partial[document]
        named[end] = document  # written always and kept only if new, since a branch here could not be predicted
        end += np.uint64(so_far == 0)
        partial[document] = so_far + narrow_weight * values[entry]
    return int(np.int64(end))


@kernel
def _count_reaching(partial: Array, named: Array, least: float) -> int:
    reaching = 0
    for document in named:
        reaching += partial[document] >= least
    return reaching


@kernel
def _score_most_promising(
    partial: Array, named: Array, documents: Rows, query_weights: Array, floor: float, leaders: Leaders
) -> None:
    """Raise the bar with the full scores of the k best partial ones. Minus infinity then marks them as scored."""
    promising = [(0.0, 0) for _ in leaders]
    least = 0.0
    for document in named:
        if partial[document] > least:
            heapq.heapreplace(promising, (float(np.float64(partial[document])), int(np.int64(document))))
            least = promising[0][0]
    for so_far, document in promising:
        if so_far > 0:
            _score(np.uint32(document), documents, query_weights, floor, leaders)
            partial[document] = -np.inf


@kernel
def _score(document: int, documents: Rows, query_weights: Array, floor: float, leaders: Leaders) -> None:
    """Let a document join the leaders if its full score is good enough. Of equal ones the earlier stays."""
    starts, terms, values = documents
    score = 0.0
    for entry in range(np.uint64(starts[document]), np.uint64(starts[document + 1])):
        score += query_weights[terms[entry]] * values[entry]
    rounded = (np.float64(score).view(np.int64) + (1 << 11)) >> 12  # as ``found.rank`` rounds
    entrant = (int(rounded), -int(np.int64(document)), score)
    if score >= floor and entrant > leaders[0]:
        heapq.heapreplace(leaders, entrant)
