"""Finds the rows most like a row, at a cost that does not grow with the table.

The columns are in order from rare to common. A row walks the lists of its terms in that order until it has spent its
budget, adding up partial cosines. The rows with the highest partial sums make a shortlist, and get their exact cosines.
In a small table the budget covers every list, and the shortlist holds the exact nearest rows.

The partial sums are whole numbers. Each row counts up from the highest sum of the row before, so none needs clearing.
"""

import numpy as np

from textsim.runtime.jit import Array, SparseRows

UNIT = 1023
"""A weight of 1, as a whole number."""
BINS = 128
SPARE = 48
"""A shortlist is this much longer than the answer, since a partial sum may rank a row too low."""


def shortlist(
    vectors: SparseRows, lists: SparseRows, asking: Array, budget: int, partners: Array, cosines: Array
) -> None:
    """Fill a row of ``partners`` and ``cosines`` for each asking row, best first. ``lists`` has each term's rows."""
    starts, terms, weights = vectors
    sums, leaders = np.zeros(len(starts), np.int32), np.empty(len(starts), np.uint32)
    own_weights, counts = np.zeros(len(lists[0]), np.float32), np.zeros(BINS, np.int32)
    n_wanted, zero = partners.shape[1] + SPARE, 0
    for place in range(len(asking)):
        row = asking[place]
        if zero > 1 << 30:
            sums[:] = zero = 0
        n_leaders = _add_lists(vectors, lists, row, budget, zero, sums, leaders, n_wanted, counts)
        n_chosen, _, highest = _keep_highest(sums, leaders, n_leaders, n_wanted, n_wanted, counts)
        zero = max(zero, highest)
        for at in range(starts[row], starts[row + 1]):
            own_weights[terms[at]] = weights[at]
        for slot in range(n_chosen):
            partner, total = leaders[slot], np.float64(0)
            for at in range(np.uint64(starts[partner]), np.uint64(starts[partner + 1])):
                total += own_weights[terms[at]] * weights[at]
            cosine, rank = np.float32(total), min(slot, partners.shape[1] - 1)
            if partner != row and cosine > cosines[place, rank]:
                while rank > 0 and cosine > cosines[place, rank - 1]:
                    partners[place, rank], cosines[place, rank] = partners[place, rank - 1], cosines[place, rank - 1]
                    rank -= 1
                partners[place, rank], cosines[place, rank] = partner, cosine
        for at in range(starts[row], starts[row + 1]):
            own_weights[terms[at]] = 0


def _add_lists(
    vectors: SparseRows, lists: SparseRows, row: int, budget: int, zero: int, sums: Array, leaders: Array,
    n_wanted: int, counts: Array,
) -> int:  # fmt: skip
    """List as ``leaders`` the rows whose sums reach a floor, which rises as long as enough of them stay above it."""
    starts, terms, weights = vectors
    list_starts, listed_rows, listed_weights = lists
    n_leaders, room, floor = 0, 3 * n_wanted, zero + 1
    for at in range(starts[row], starts[row + 1]):
        first, end = list_starts[terms[at]], list_starts[terms[at] + 1]
        if end - first > budget:
            if n_leaders > 1:
                break
            # Even its rarest shared term is too common. Rows are sorted by value, so its neighbours are the best bet.
            own_place = first + np.searchsorted(listed_rows[first:end], row)
            first = max(first, min(own_place - budget // 2, end - budget))
            end = first + budget
        if n_leaders > room:
            n_leaders, floor, _ = _keep_highest(sums, leaders, n_leaders, n_wanted, n_leaders, counts)
            room = max(room, 2 * n_leaders)
        budget -= end - first
        weight = np.int32(UNIT * np.float64(weights[at]) + 1)
        for entry in range(np.uint64(first), np.uint64(end)):
            other = listed_rows[entry]
            before = max(sums[other], zero)
            sums[other] = after = before + weight * listed_weights[entry]
            leaders[np.uint64(n_leaders)] = other
            n_leaders += (before < floor) & (after >= floor)
    return n_leaders


def _keep_highest(
    sums: Array, leaders: Array, n_leaders: int, n_wanted: int, n_most: int, counts: Array
) -> tuple[int, int, int]:
    """Keep the leaders with the highest sums, to within a bin of a histogram.

    Gives their number, the lowest sum that the last of their bins takes, and the highest sum.
    """
    lowest, highest, shift = 1 << 31, 0, 0
    for at in range(n_leaders):
        lowest, highest = min(lowest, int(sums[leaders[at]])), max(highest, int(sums[leaders[at]]))
    while highest - lowest >> shift >= BINS:
        shift += 1
    counts[:] = 0
    for at in range(n_leaders):
        counts[np.uint64(sums[leaders[at]] - lowest >> shift)] += 1
    last_bin, n_above = BINS - 1, 0
    while last_bin > 0 and n_above + counts[last_bin] < n_wanted:
        n_above += counts[last_bin]
        last_bin -= 1
    n_kept, room_in_last = 0, n_most - n_above
    for at in range(n_leaders):
        own_bin = sums[leaders[at]] - lowest >> shift
        is_last_kept = (own_bin == last_bin) & (room_in_last > 0)
        leaders[np.uint64(n_kept)] = leaders[at]
        n_kept += (own_bin > last_bin) | is_last_kept
        room_in_last -= is_last_kept
    return n_kept, lowest + (last_bin << shift), highest
