"""The scan's kernel: each left row is bounded against a whole tile of right rows, by adding up term after term.

Weights are rounded up to small integers, so a sum in 16 bits is an upper bound on the dot product, and the processor
adds many at a time. Rare terms come from the tile's postings, common ones from dense columns. Only the pairs whose
bound reaches the threshold are scored, in float64.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import SparseRows, kernel

TilePostings = tuple[Array, Array, Array, Array, Array]
"""Postings of the rare terms (offsets, slots, levels), dense columns of the common ones, and the tile's rows."""

CHUNK = 64
EFFORT = 20_000_000
"""The terms that one call may score."""
TIE = 1 - 1e-13


@kernel
def scan(
    rows: SparseRows, left: Array, scales: Array, floor: float, tile: TilePostings, tile_scale: float, ratio: Array,
    dense_row: Array, best: Array, partners: Array, found: Array, scores: Array,
) -> tuple[int, int]:  # fmt: skip
    """Put the pairs that reach the floor into ``found``, or if ``best`` has columns, into each left row's heap.

    A scale of 0 marks a row too long for 16 bits, which is scored against every row. Returns how many pairs were
    found, and how many left rows are done.
    """
    starts, terms, values = rows
    right, top_k = tile[4], best.shape[1] > 0
    bounds = np.zeros(tile[3].shape[1], np.uint16)
    chunks = bounds.reshape(-1, CHUNK)
    peaks, laid_out, count, effort = np.empty(len(chunks), np.uint16), left[0], 0, 0
    _lay_out(rows, laid_out, laid_out, dense_row)
    for i in range(len(left)):
        if count + len(right) > len(scores) or effort > EFFORT:
            return count, i
        if top_k and not _worse(best[i, 0], partners[i, 0], 1.0, right[0]):
            continue
        x, size, unit = left[i], float(starts[left[i] + 1] - starts[left[i]]), scales[i] * tile_scale
        threshold = max(floor, best[i, 0] * TIE) if top_k else floor
        _add_bounds(terms, values, starts[x], starts[x + 1], scales[i], tile, bounds)
        cut = _find_peaks(chunks, peaks) + 1
        while True:
            # Any partner that reaches the threshold has at least this dot product.
            least = (
                threshold * (size * ratio[0] + ratio[2]) / (1 - threshold * (ratio[1] + ratio[3]))
                if len(ratio)
                else threshold
            )
            need = max(1, int(least * unit * (1 - 1e-9)))
            if cut <= need:
                break
            # A top-k search takes the highest bounds first, so that its threshold rises before the rest are scored.
            ceiling, cut = cut, max(need, cut * 3 // 4) if top_k else need
            for chunk in range(len(chunks)):
                if peaks[chunk] < cut:
                    continue
                for slot in range(chunk * CHUNK, min(len(right), (chunk + 1) * CHUNK)):
                    if not cut <= bounds[np.uint64(slot)] < ceiling or right[slot] == x:
                        continue
                    y, score = right[slot], bounds[slot] / unit
                    if not (unit and len(ratio)):  # for sets, the bound is the exact count
                        if score < threshold or (top_k and not _worse(best[i, 0], partners[i, 0], 1.0, y)):
                            continue
                        if laid_out != x:
                            _lay_out(rows, laid_out, x, dense_row)
                        score, laid_out, effort = 0.0, x, effort + 16 + starts[y + 1] - starts[y]
                        for at in range(np.uint64(starts[y]), np.uint64(starts[y + 1])):
                            score += dense_row[terms[at]] * values[at]
                    if len(ratio):
                        other = float(starts[y + 1] - starts[y])
                        score /= ratio[0] * size + ratio[1] * other + ratio[2] * min(size, other) + ratio[3] * score
                    if score >= threshold and not top_k:
                        found[0, count], found[1, count], scores[count] = x, y, score
                        count += 1
                    elif score >= threshold and _worse(best[i, 0], partners[i, 0], score, y):
                        _replace_worst(best[i], partners[i], score, y)
                        threshold = max(floor, best[i, 0] * TIE)
    return count, len(left)


def _add_bounds(
    terms: Array, values: Array, at: int, end: int, scale: float, tile: TilePostings, bounds: Array
) -> None:
    posts, slots, levels, columns, _ = tile
    first_common = len(posts) - 1
    for slot in range(len(bounds)):
        bounds[slot] = scale == 0
    while at < end and terms[at] < first_common:
        level = _level(values[at], scale)
        for post in range(np.uint64(posts[terms[at]]), np.uint64(posts[terms[at] + 1])):
            bounds[slots[post]] += level * levels[post]
        at += 1
    while at < end:
        # Four columns in one pass; past the row's end, the last one again with weight 0.
        i, j, k = min(at + 1, end - 1), min(at + 2, end - 1), min(at + 3, end - 1)
        a, b, c, d = terms[at] - first_common, terms[i] - first_common, terms[j] - first_common, terms[k] - first_common
        u, v = _level(values[at], scale), _level(values[i], scale * (i > at))
        w, z = _level(values[j], scale * (j > i)), _level(values[k], scale * (k > j))
        for slot in range(len(bounds)):
            bounds[slot] += u * columns[a, slot] + v * columns[b, slot] + w * columns[c, slot] + z * columns[d, slot]
        at += 4


def _level(value: float, scale: float) -> np.uint16:
    return np.uint16(np.ceil(abs(value) * scale))


def _find_peaks(chunks: Array, peaks: Array) -> int:
    highest = 0
    for chunk in range(len(chunks)):
        peak = np.uint16(0)
        for slot in range(chunks.shape[1]):
            peak = max(peak, chunks[chunk, slot])
        peaks[chunk], highest = peak, max(highest, int(peak))
    return highest


def _lay_out(rows: SparseRows, old: int, new: int, dense_row: Array) -> None:
    starts, terms, values = rows
    for at in range(starts[old], starts[old + 1]):
        dense_row[terms[at]] = 0
    for at in range(starts[new], starts[new + 1]):
        dense_row[terms[at]] = values[at]


def _worse(score: float, row: int, other_score: float, other_row: int) -> bool:
    return score < other_score * TIE or (score * TIE <= other_score and row > other_row)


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
