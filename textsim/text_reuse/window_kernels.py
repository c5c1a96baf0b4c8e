"""Compiled windows, and the table that holds each distinct one.

A *window* is a run that weighs ``least``, or ``least + 1`` if it has a whole word at either end. In text of one script
these are the plain n-grams.

Every run R that weighs ``least`` or more is the union of the windows inside it. Read from R's first word until the
weight reaches ``least``. The last step is of 1 or 2, so it lands on ``least``, or on ``least + 1`` with a whole word:
a window. From any later word of R, read backwards in the same way. That stays inside R, and gives a window that holds
the word. So a word lies in a shared run exactly if it lies in a shared window.

A hash only picks a window's slot and tag. Its words are compared before it shares a slot with another.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

BREAK = -1  # as in span_kernels.py; Numba's cache would miss a change to a constant that is imported
BASE, MIXER = np.uint64(0xD6E8FEB86659FD93), np.uint64(0x9E3779B97F4A7C15)
HALF, ONE = np.uint64(32), np.uint64(1)
LOOK_AHEAD = 64


def _key(polynomial: np.uint64, is_heavy: bool) -> np.uint64:
    """A window's hash. Its lowest bit says, exactly, whether the window weighs ``least + 1``."""
    mixed = (polynomial ^ (polynomial >> HALF)) * MIXER
    return ((mixed ^ (mixed >> HALF)) & ~ONE) | np.uint64(is_heavy)


@kernel
def find_windows(words: Array, first: int, last: int, least: int, spans: Array, keys: Array) -> int:
    """List the windows of ``words[first:last]``, with starts and stops ascending. Returns their number."""
    powers = np.ones(min(least, last - first) + 2, np.uint64)
    for exponent in range(1, len(powers)):
        powers[exponent] = powers[exponent - 1] * BASE

    count, start, weight, polynomial = 0, first, 0, np.uint64(0)
    for end in range(first, last):
        word = words[np.uint64(end)]
        if word == BREAK:
            start, weight, polynomial = end + 1, 0, np.uint64(0)
            continue
        weight += 1 + (word & 1)
        polynomial = polynomial * BASE + np.uint64(word + 1)
        while weight >= least:
            spans[np.uint64(count), 0], spans[np.uint64(count), 1] = start, end + 1
            keys[np.uint64(count)] = _key(polynomial, weight > least)
            count, head = count + 1, words[np.uint64(start)]
            if weight == least and head & 1 and words[np.uint64(end + 1)] & 1 == 0:
                break  # with the half word that follows, this start has one more window
            weight -= 1 + (head & 1)
            polynomial -= np.uint64(head + 1) * powers[np.uint64(end - start)]
            start += 1
    return count


@kernel
def find_slots(
    words: Array, spans: Array, keys: Array, slots: Array, firsts: Array,
    tags: Array, starts: Array, table_words: Array, adding: bool,
) -> None:  # fmt: skip
    """Each window's slot in a table, and its first start. A new one gets a free slot if ``adding``, and otherwise -1.

    A slot has a tag, which is 0 if it is free, and the start of its window in ``table_words``. Equal tags mean equal
    weights, so the stored window ends where the compared one does.
    """
    size = np.uint64(len(tags))
    for window in range(len(keys)):
        if window % LOOK_AHEAD == 0:
            # These reads miss the cache together, not in turn. What they write is overwritten.
            for ahead in range(window, min(window + LOOK_AHEAD, len(keys))):
                slot = (keys[np.uint64(ahead)] >> HALF) * size >> HALF
                slots[np.uint64(ahead)] = tags[slot] + (starts[slot] if adding else 0)
        key, start, length = keys[window], spans[window, 0], spans[window, 1] - spans[window, 0]
        slot, tag = (key >> HALF) * size >> HALF, np.uint8(key) | np.uint8(128)
        while tags[slot]:
            if tags[slot] == tag and starts[slot] + length < len(table_words):
                stored, difference = starts[slot], 0
                for step in range(length):
                    difference |= words[np.uint64(start + step)] ^ table_words[np.uint64(stored + step)]
                if difference == 0:
                    break
            slot = slot + ONE if slot + ONE < size else np.uint64(0)
        if adding and not tags[slot]:
            tags[slot], starts[slot] = tag, start
        if tags[slot]:
            slots[window], firsts[window] = slot, starts[slot]
        else:
            slots[window] = -1
