"""The kernels of a top-k search among many near-copies. Columns run from rare to common, and weights are positive.

A row's tail is its terms from some term onward, and a tail's mass is its sum of squares. Each right row is listed under
the terms where its tail can still meet the floor, and a pair is scored in the list of the first term that it shares.

Dominance: say that row z comes before row y, has the same tail from f, and weighs at least as much in each of its terms
(among sets: is no larger). A row that first meets y at f scores at least as well with z, and z wins a tie. So if k + 1
rows dominate y in this way, of which one may be the left row itself, y is nobody's top k under f, and leaves that list.
Lines from one template differ only in their rare terms, so the template's lists shrink to a few rows.

Threshold: once a left row has k partners, another must beat the last of them. A dot product is at most the root of the
product of both masses (among sets: the smaller mass), less the terms of y that the left row turns out to lack.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import SparseRows, kernel

Lists = tuple[Array, Array, Array, Array]
"""Where each term's list starts; then for each entry its row, where its tail starts, and the tail's mass."""

EFFORT = 20_000_000
"""The work of one call, in steps of about 2 ns."""
TIE = 1e-13
MIXER = np.uint64(0x9E3779B97F4A7C15)


@kernel
def list_tails(
    rows: SparseRows, right: Array, least_masses: Array, entries: Array, masses: Array, hashes: Array
) -> int:
    """Write each tail that has its row's least mass as an entry (row, start), and return their number.

    Tails with the same terms in the same proportions get the same hash.
    """
    starts, terms, values = rows
    count = 0
    for place, row in enumerate(right):
        mass, hashed, last = 0.0, np.uint64(0), starts[row + 1] - 1
        for at in range(last, starts[row] - 1, -1):
            mass += values[at] ** 2
            proportion = np.uint64(1000.5 * values[at] / (values[at] + values[last]))
            hashed = (hashed ^ hashed >> np.uint64(32) ^ np.uint64(terms[at]) << np.uint64(10) ^ proportion) * MIXER
            if mass >= least_masses[place]:
                entries[count, 0], entries[count, 1], masses[count], hashes[count] = row, at, mass, hashed
                count += 1
    return count


@kernel
def drop_dominated(
    rows: SparseRows, scales: Array, entries: Array, order: Array, cuts: Array, k: int, stays: Array
) -> None:
    """Clear ``stays`` for each entry that k + 1 others dominate. ``order``, between two cuts, has one hash, by row.

    A hash only says which entries to compare, so a collision drops nothing.
    """
    values = rows[2]
    dominators, weights = np.empty(k + 1, np.int64), np.empty(k + 1)
    for group in range(len(cuts) - 1):
        weights[:] = 0
        for entry in order[cuts[group] : cuts[group + 1]]:
            weight, weakest = values[entries[entry, 1]] * scales[entries[entry, 0]], np.argmin(weights)
            if weight > weights[weakest]:
                dominators[weakest], weights[weakest] = entry, weight
            elif weights[weakest] > 0:
                stays[entry] = not _all_dominate(rows, scales, entries, dominators, entry)


def _all_dominate(rows: SparseRows, scales: Array, entries: Array, dominators: Array, entry: int) -> bool:
    starts, terms, values = rows
    y, tail = entries[entry, 0], entries[entry, 1]
    for dominator in dominators:
        z, shift = entries[dominator, 0], entries[dominator, 1] - tail
        if starts[z + 1] - shift != starts[y + 1]:
            return False
        for at in range(tail, starts[y + 1]):
            if terms[at + shift] != terms[at] or values[at + shift] * scales[z] < values[at] * scales[y]:
                return False
    return True


@kernel
def best_partners(
    rows: SparseRows,
    left: Array,
    lists: Lists,
    floor: float,
    ratio: Array,
    dense_row: Array,
    best: Array,
    partners: Array,
) -> tuple[int, int]:
    """Fill each left row's ``best`` scores and ``partners``, best first. Returns the rows done, and the effort.

    ``ratio`` holds a ``SetRatio``, or nothing for the cosine.
    """
    starts, terms, values = rows
    offsets, listed_rows, tails, masses = lists
    are_sets, effort = len(ratio) > 0, 0
    tail_masses = np.empty(0)
    for i, x in enumerate(left):
        if effort > EFFORT:
            return i, effort
        first, size = starts[x], starts[x + 1] - starts[x]
        if size > len(tail_masses):
            tail_masses = np.empty(2 * size)
        mass = 0.0
        for place in range(size - 1, -1, -1):
            dense_row[terms[first + place]] = values[first + place]
            mass += values[first + place] ** 2
            tail_masses[place] = mass

        # A row before the last partner may tie with it, and a row after it must do better.
        to_tie, to_beat, last_partner = floor, floor, -1
        for place in range(size):
            term, mass = terms[first + place], tail_masses[place]
            if mass < (_least_shared(ratio, to_tie, size, min(size, mass)) if are_sets else to_tie**2):
                break
            effort += 8 + offsets[term + 1] - offsets[term]
            for entry in range(np.uint64(offsets[term]), np.uint64(offsets[term + 1])):
                y = listed_rows[entry]
                threshold = to_tie if y < last_partner else to_beat
                if are_sets:
                    least = _least_shared(ratio, threshold, size, starts[y + 1] - starts[y])
                    spare = masses[entry] - least if least <= mass else -1.0
                else:
                    spare = masses[entry] - threshold * threshold / mass
                if spare < 0 or y == x:
                    continue
                dot, steps = _dot_from(starts, terms, values, y, tails[entry], spare, dense_row)
                effort += 8 + steps
                score = _set_score(ratio, dot, size, starts[y + 1] - starts[y]) if are_sets else dot
                if score >= threshold:
                    effort += _insert(best[i], partners[i], score, y)
                    if partners[i, -1] >= 0:
                        to_tie, to_beat = max(floor, best[i, -1] * (1 - TIE)), best[i, -1] * (1 + TIE)
                        last_partner = partners[i, -1]
        for at in range(first, first + size):
            dense_row[terms[at]] = 0
    return len(left), effort


def _least_shared(ratio: Array, score: float, size: float, other: float) -> float:
    """How many terms two sets of these sizes must share for that score."""
    return float(score * (ratio[0] * size + ratio[1] * other + ratio[2] * min(size, other)) / (1 - score * ratio[3]))


def _set_score(ratio: Array, shared: float, size: float, other: float) -> float:
    return float(shared / (ratio[0] * size + ratio[1] * other + ratio[2] * min(size, other) + ratio[3] * shared))


def _dot_from(
    starts: Array, terms: Array, values: Array, y: int, tail: int, spare: float, dense_row: Array
) -> tuple[float, int]:
    """The dot product with y's tail, and the steps taken.

    It is 0 if more than the ``spare`` mass is unshared, or if the pair belongs to the list of an earlier term.
    """
    dot = 0.0
    for at in range(np.uint64(tail), np.uint64(starts[y + 1])):
        weight = dense_row[terms[at]]
        dot += weight * values[at]
        if weight == 0:
            spare -= values[at] ** 2
            if spare < 0:
                return 0.0, int(np.int64(at) - tail)
    for at in range(np.uint64(starts[y]), np.uint64(tail)):
        if dense_row[terms[at]] != 0:
            dot = 0.0
    return dot, starts[y + 1] - starts[y]


def _insert(scores: Array, rows: Array, score: float, row: int) -> int:
    """Put a partner in its place, so that the last one falls off. Returns how many moved."""
    place = len(scores) - 1
    while place > 0:
        above = scores[place - 1]
        if score < above * (1 - TIE) or (score <= above * (1 + TIE) and row > rows[place - 1]):
            break
        scores[place], rows[place] = above, rows[place - 1]
        place -= 1
    scores[place], rows[place] = score, row
    return len(scores) - place
