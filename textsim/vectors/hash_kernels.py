"""The kernels of ``hashed_sets.py``.

A cell of the table of repeats is one byte: a level in its low four bits, and a bit for each side that has touched it.
The level counts up to ``COUNTED_LEVELS``. After that, each step is taken half as often as the one before, by chance, so
that four bits can tell a phrase in ten documents from a footer in thousands. This is the approximate counter of Morris
("Counting Large Numbers of Events in Small Registers", 1978).
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

BASE, MIXER = np.uint64(0xD6E8FEB86659FD93), np.uint64(0x9E3779B97F4A7C15)
ONE, HALF = np.uint64(1), np.uint64(32)
LEVEL_BITS, TOP_LEVEL, COUNTED_LEVELS = 4, 15, 3
LEFT, RIGHT = 16, 32
TABLED_POWERS = 256


@kernel
def hash_tokens(text: Array, spans: Array, hashes: Array) -> None:
    """The Rabin-Karp hash of each span. From the hashes of all prefixes, any span takes one step."""
    prefixes = np.empty((spans[:, 1].max() if len(spans) else 0) + 1, np.uint64)
    prefixes[0] = state = np.uint64(0)
    for at in range(np.uint64(len(prefixes) - 1)):
        state = state * BASE + np.uint64(text[at])
        prefixes[at + ONE] = state
    powers = np.ones(TABLED_POWERS, np.uint64)
    for length in range(1, TABLED_POWERS):
        powers[length] = powers[length - 1] * BASE
    for token in range(len(spans)):
        start, end = np.uint64(spans[token, 0]), np.uint64(spans[token, 1])
        power = powers[min(end - start, np.uint64(TABLED_POWERS - 1))]
        for _ in range(TABLED_POWERS - 1, end - start):
            power *= BASE
        state = (prefixes[end] - prefixes[start] * power) * MIXER
        hashes[token] = ((state ^ (state >> HALF)) * MIXER) >> HALF


@kernel
def keep_distinct(text: Array, spans: Array, offsets: Array, hashes: Array, kept: Array, sizes: Array) -> int:
    """Copy the hash of each distinct token of each document to ``kept``, and return their number.

    Tokens are the same only if their characters are, so a document's size is exact whatever its hashes.
    """
    longest = (offsets[1:] - offsets[:-1]).max() if len(sizes) else 0
    slots = np.full(8 * longest + 8, -1, np.int32)  # each the latest token that had it, perhaps an earlier document's
    count = 0
    for doc in range(len(sizes)):
        first, before = offsets[doc], count
        n_slots = np.uint64(8 * (offsets[doc + 1] - first))
        for token in range(first, offsets[doc + 1]):
            slot = (np.uint64(hashes[token]) * n_slots) >> HALF
            while slots[slot] >= first:
                if hashes[slots[slot]] == hashes[token] and _are_equal(text, spans, slots[slot], token):
                    break
                slot = slot + ONE if slot + ONE < n_slots else np.uint64(0)
            if slots[slot] < first:
                slots[slot], kept[count] = token, hashes[token]
                count += 1
        sizes[doc] = count - before
    return count


def _are_equal(text: Array, spans: Array, a: int, b: int) -> bool:
    length = spans[a, 1] - spans[a, 0]
    if spans[b, 1] - spans[b, 0] != length:
        return False
    same = 0
    while same < length and text[spans[a, 0] + same] == text[spans[b, 0] + same]:
        same += 1
    return bool(same == length)


@kernel
def look_up(hashes: Array, table: Array, cells: Array) -> None:
    """Each hash's cell. Nothing here waits for a read, so many of them miss the cache at once."""
    size = np.uint64(len(table))
    for token in range(len(hashes)):
        cells[token] = table[(np.uint64(hashes[token]) * size) >> HALF]


@kernel
def count_repeats(hashes: Array, side: int, seed: int, table: Array) -> None:
    """Raise the level of each hash's cell, and mark it with ``side``."""
    size, chance = np.uint64(len(table)), np.uint64(seed)
    fetched = np.empty(256, np.uint8)
    for first in range(0, len(hashes), len(fetched)):
        some = hashes[first : first + len(fetched)]
        look_up(some, table, fetched)  # only to bring the cells into the cache
        for token in range(len(some)):
            place = (np.uint64(some[token]) * size) >> HALF
            level = table[place] & TOP_LEVEL
            chance = (chance + ONE) * MIXER
            odds = (ONE << np.uint64(max(0, level + 1 - COUNTED_LEVELS))) - ONE
            rises = (((chance >> HALF) & odds) == 0) & (level < TOP_LEVEL)
            table[place] = (table[place] | side) + rises
