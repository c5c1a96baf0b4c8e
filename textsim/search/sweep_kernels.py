"""The sweep's kernels: each left row is scored against a whole tile of right rows, by adding up term after term.

Rare terms are added through the tile's postings. Common ones are held as dense columns, which the processor adds
several at a time. Sums are exact float64, so nothing needs verifying.
"""

import numpy as np

from textsim.runtime.jit import Array, kernel

Rows = tuple[Array, Array, Array]
Tile = tuple[Rows, Array, Array, Array]
"""Postings of the rare terms, dense columns of the common ones, the tile's rows, and their sizes."""

STRIDE = 32
TIE = 1 - 1e-13


@kernel
def _score_row(rows: Rows, row: int, first_shared: int, tile: Tile, ratio: Array, scores: Array) -> None:
    starts, terms, values = rows
    (posts, slots, posted), columns, _, sizes = tile
    first_common = first_shared + len(posts) - 1
    scores[:] = 0
    at, end = starts[row], starts[row + 1]
    while at < end and terms[at] < first_common:
        if terms[at] >= first_shared:
            value, term = values[at], terms[at] - first_shared
            for post in range(np.uint64(posts[term]), np.uint64(posts[term + 1])):
                scores[slots[post]] += value * posted[post]
        at += 1
    while at < end:
        # Four columns in one pass; past the row's end, the last one again with weight 0.
        i, j, k = min(at + 1, end - 1), min(at + 2, end - 1), min(at + 3, end - 1)
        a, b, c, d = terms[at] - first_common, terms[i] - first_common, terms[j] - first_common, terms[k] - first_common
        u, v, w, z = values[at], values[i] * (i > at), values[j] * (j > i), values[k] * (k > j)
        for slot in range(len(scores)):
            scores[slot] += (u * columns[a, slot] + v * columns[b, slot]) + (
                w * columns[c, slot] + z * columns[d, slot]
            )
        at += 4
    if len(ratio):
        size = float(end - starts[row])
        own, other, smaller, shared = ratio[0] * size, ratio[1], ratio[2], ratio[3]
        for slot in range(len(scores)):
            scores[slot] /= own + other * sizes[slot] + smaller * min(size, sizes[slot]) + shared * scores[slot]


@kernel
def _next_hit(scores: Array, slot: int, bar: float) -> int:
    """The first slot from here on that reaches the bar. Most strides have none, and are passed over whole."""
    while slot < len(scores):
        if slot % STRIDE == 0 and slot + STRIDE <= len(scores):
            hits = 0
            for offset in range(STRIDE):
                hits += scores[np.uint64(slot + offset)] >= bar
            if not hits:
                slot += STRIDE
                continue
        if scores[slot] >= bar:
            break
        slot += 1
    return slot


@kernel
def sweep_above(
    rows: Rows, left: Array, first_shared: int, tile: Tile, ratio: Array, floor: float, found: Array, kept: Array
) -> tuple[int, int]:
    """Collect the scores that reach the floor. Returns how many, and how many left rows there was room for."""
    right = tile[2]
    scores, count = np.empty(len(right)), 0
    for done in range(len(left)):
        if count + len(right) > len(kept):
            return count, done
        _score_row(rows, left[done], first_shared, tile, ratio, scores)
        slot = -1
        while True:
            slot = _next_hit(scores, slot + 1, floor)
            if slot == len(right):
                break
            found[0, count], found[1, count], kept[count] = left[done], right[slot], scores[slot]
            count += 1
    return count, len(left)


@kernel
def _worse(score: float, row: int, other_score: float, other_row: int) -> bool:
    return score < other_score * TIE or (score * TIE <= other_score and row > other_row)


@kernel
def _replace_worst(scores: Array, rows: Array, score: float, row: int) -> None:
    """Put a pair into a heap whose root is its worst, in that root's place."""
    node, child = 0, 1
    while child < len(scores):
        if child + 1 < len(scores) and _worse(scores[child + 1], rows[child + 1], scores[child], rows[child]):
            child += 1
        if not _worse(scores[child], rows[child], score, row):
            break
        scores[node], rows[node] = scores[child], rows[child]
        node, child = child, 2 * child + 1
    scores[node], rows[node] = score, row


@kernel
def sweep_best(
    rows: Rows, left: Array, first_shared: int, tile: Tile, ratio: Array, floor: float, best: Array, partners: Array
) -> None:
    """Update the heap of each left row's k best. Tiles must come in ascending order, as a later row loses a tie."""
    right = tile[2]
    scores = np.empty(len(right))
    for i in range(len(left)):
        _score_row(rows, left[i], first_shared, tile, ratio, scores)
        slot = -1
        while True:
            slot = _next_hit(scores, slot + 1, max(floor, best[i, 0] / TIE))
            if slot == len(right):
                break
            if right[slot] != left[i]:
                _replace_worst(best[i], partners[i], scores[slot], right[slot])
