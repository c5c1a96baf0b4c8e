"""Finds the rows most like a row, at a cost that does not grow with the table.

The columns are in order from rare to common. A row walks the lists of its terms in that order until it has spent its
budget, adding up partial cosines. The rows with the highest partial sums make a shortlist, and get their exact cosines.
In a small table the budget covers every list, and the shortlist holds the exact nearest rows.
"""

import numpy as np

from textsim.runtime.jit import Array, SparseRows

BINS = 512


def shortlist(
    vectors: SparseRows, lists: SparseRows, asking: Array, budget: int, partners: Array, cosines: Array
) -> None:
    """Fill a row of ``partners`` and ``cosines`` for each asking row, in no order. ``lists`` has each term's rows."""
    starts, terms, weights = vectors
    sums, touched = np.zeros(len(starts), np.float32), np.empty(len(starts), np.int32)
    own_weights = np.zeros(len(lists[0]), np.float32)
    for place in range(len(asking)):
        row = asking[place]
        n_touched = _add_lists(vectors, lists, row, budget, sums, touched)
        sums[row] = 0
        n_chosen = _take_highest(sums, touched[:n_touched], partners[place])
        for at in range(starts[row], starts[row + 1]):
            own_weights[terms[at]] = weights[at]
        for slot in range(n_chosen):
            partner, cosine = partners[place, slot], np.float64(0)
            for at in range(starts[partner], starts[partner + 1]):
                cosine += own_weights[terms[at]] * weights[at]
            cosines[place, slot] = cosine
        for at in range(starts[row], starts[row + 1]):
            own_weights[terms[at]] = 0


def _add_lists(vectors: SparseRows, lists: SparseRows, row: int, budget: int, sums: Array, touched: Array) -> int:
    starts, terms, weights = vectors
    list_starts, listed_rows, listed_weights = lists
    n_touched = 0
    for at in range(starts[row], starts[row + 1]):
        first, end = list_starts[terms[at]], list_starts[terms[at] + 1]
        if end - first > budget:
            if n_touched > 1:
                break
            # Even its rarest shared term is too common. Rows are sorted by value, so its neighbours are the best bet.
            own_place = first + np.searchsorted(listed_rows[first:end], row)
            first = max(first, min(own_place - budget // 2, end - budget))
            end = first + budget
        budget -= end - first
        weight = weights[at]
        for entry in range(np.uint64(first), np.uint64(end)):
            other = listed_rows[entry]
            touched[n_touched] = other
            n_touched += sums[other] == 0
            sums[other] += weight * listed_weights[entry]
    return n_touched


def _take_highest(sums: Array, touched: Array, chosen: Array) -> int:
    """Choose the rows with the highest sums, to within a bin of a histogram, and clear all the sums."""
    highest = np.float32(1e-20)
    for row in touched:
        highest = max(highest, sums[row])
    scale, counts = np.float32(BINS - 1) / highest, np.zeros(BINS, np.int32)
    for row in touched:
        counts[np.uint32(sums[row] * scale)] += 1
    last_bin, room_in_last = BINS - 1, len(chosen)
    while last_bin > 0 and counts[last_bin] < room_in_last:
        room_in_last -= counts[last_bin]
        last_bin -= 1
    n_chosen = 0
    for row in touched:
        own_bin = int(sums[row] * scale)
        if own_bin >= last_bin and sums[row] > 0 and (own_bin > last_bin or room_in_last > 0):
            room_in_last -= own_bin == last_bin
            chosen[n_chosen] = row
            n_chosen += 1
        sums[row] = 0
    return n_chosen
