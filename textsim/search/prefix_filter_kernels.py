"""The prefix filter's kernels. Columns run from rare to common, and each row is sorted by column.

Suffix norm: let R(x, f) be the norm of row x from term f onward. If f is the first term that x and y share, then
x·y ≤ R(x, f)·R(y, f) by Hölder's inequality. So a row enters only the posting lists of the terms where that norm can
still meet the floor, and two entries of a list are candidates only if the product of their norms does.

Sketch: fold the terms into buckets, and keep each bucket's norm. By the same inequality within each bucket, the dot
product of two sketches is at least x·y.

Suffix norms and sketches are bytes, rounded up, so both stay upper bounds.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

LEVELS = 220
"""The byte for a norm of 1. With up to 1,024 buckets rounded up, two sketches' dot product still fits 16 bits."""
GROUP, TILE = 256, 128
"""Left entries that share one gathering of sketches, and right entries gathered at a time."""
EFFORT = 10_000_000
"""The work of one call, in steps of about 4 ns."""


def _level(norm: float) -> int:
    return min(LEVELS, int(norm * LEVELS + 1e-6) + 1)


@kernel
def fill_sketches(
    starts: Array, terms: Array, values: Array, scales: Array, power: int, first_shared: int, sketches: Array
) -> None:
    """``power`` is the norm's: 1, 2, or 0 for the maximum of ones, which needs no levels.

    Terms before ``first_shared`` occur in one row only, and are left out.
    """
    sums = np.zeros(sketches.shape[1])
    mask = np.uint32(len(sums) - 1)
    for row in range(len(sketches)):
        scale = 1 / scales[row]
        for at in range(starts[row], starts[row + 1]):
            if terms[at] >= first_shared:
                value = abs(values[at]) * scale
                sums[terms[at] & mask] += value * value if power == 2 else value
        for at in range(starts[row], starts[row + 1]):
            total = sums[terms[at] & mask]
            if total > 0:
                sketches[row, terms[at] & mask] = _level(np.sqrt(total) if power == 2 else total) if power else 1
                sums[terms[at] & mask] = 0


@kernel
def list_entries(
    starts: Array, terms: Array, values: Array, scales: Array, power: int, first_shared: int,
    rows: Array, floor: float, row_bits: int, keys: Array,
) -> int:  # fmt: skip
    """Write keys of (term, LEVELS − suffix norm, row), which sort into lists with the largest norm first."""
    count = 0
    for row in rows:
        total, scale = 0.0, 1 / scales[row]
        least = floor * floor if power == 2 else floor
        for at in range(starts[row + 1] - 1, starts[row] - 1, -1):
            if terms[at] < first_shared:
                break
            value = abs(values[at]) * scale
            total += value * value if power == 2 else value
            if total >= least:
                level = _level(np.sqrt(total) if power == 2 else total)
                keys[count] = ((np.int64(terms[at]) << 8 | (LEVELS - level)) << row_bits) | row
                count += 1
    return count


@kernel
def join_lists(
    starts: Array, terms: Array, values: Array, left_scales: Array, right_scales: Array,
    left_sketches: Array, right_sketches: Array, least_bound: int, entries: Array, partners: Array,
    entry: int, stop: int, resume: int, floor: float, found: Array, dots: Array,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Check each entry (row, term, first, end) against the rows ``partners[first:end]``.

    Returns the number of pairs found, the effort spent, and the entry and the partner to resume from.
    """
    buckets = left_sketches.shape[1]
    tile, own = np.empty((TILE, buckets), np.uint16), np.empty(buckets, np.uint16)
    survivors = np.empty(TILE, np.int64)
    count = effort = 0
    while entry < stop:
        term, group_end = entries[entry, 1], entry + 1
        while group_end < min(stop, entry + GROUP) and entries[group_end, 1] == term:
            if entries[group_end, 3] > entries[entry, 3]:  # a group's candidates must lie within its first entry's
                break
            group_end += 1
        for tile_start in range(max(resume, entries[entry, 2]), entries[entry, 3], TILE):
            if count + GROUP * TILE > len(dots) or effort > EFFORT:
                return count, effort, entry, tile_start
            tile_size = min(TILE, entries[entry, 3] - tile_start)
            for slot in range(tile_size):
                y = partners[tile_start + slot]
                for bucket in range(buckets):
                    tile[slot, bucket] = right_sketches[y, bucket]
            for member in range(entry, group_end):
                x = entries[member, 0]
                first, end = max(0, entries[member, 2] - tile_start), min(tile_size, entries[member, 3] - tile_start)
                if first >= end:
                    continue
                for bucket in range(buckets):
                    own[bucket] = left_sketches[x, bucket]
                n_survivors = 0
                for slot in range(np.uint64(first), np.uint64(end)):
                    bound = np.uint16(0)
                    for bucket in range(buckets):
                        bound = np.uint16(bound + own[bucket] * tile[slot, bucket])
                    survivors[np.uint64(n_survivors)] = slot
                    n_survivors += int(bound >= least_bound)
                effort += (end - first) * (2 + buckets // 64)
                for passed in range(n_survivors):
                    y = partners[tile_start + survivors[passed]]
                    dot, steps = _dot_from(starts, terms, values, x, y, term)
                    effort += 16 + steps
                    if dot >= floor * left_scales[x] * right_scales[y]:
                        found[0, count], found[1, count], dots[count] = x, y, dot
                        count += 1
        entry, resume = group_end, 0
    return count, effort, stop, 0


def _dot_from(starts: Array, terms: Array, values: Array, x: int, y: int, term: int) -> tuple[float, int]:
    """x·y and the steps taken; −1 if they share a term before ``term``, as the pair belongs to that one's list."""
    i, j, i_end, j_end = np.uint64(starts[x]), np.uint64(starts[y]), np.uint64(starts[x + 1]), np.uint64(starts[y + 1])
    dot, steps = 0.0, 0
    while i < i_end and j < j_end:
        a, b = terms[i], terms[j]
        if a == b:
            if a < term:
                return -1.0, steps
            dot += values[i] * values[j]
        i, j, steps = i + np.uint64(a <= b), j + np.uint64(b <= a), steps + 1
    return dot, steps
