"""Compiled steps on spans of the array of ``Words``."""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

BREAK = -1
"""Stands between documents. It equals no word, and no run crosses it."""


@kernel
def join_words(numbers: Array, is_whole: Array, offsets: Array, words: Array) -> None:
    """Lay out ``words`` from each word's number in a vocabulary, which is negative if it has none."""
    words[0] = BREAK
    for doc in range(len(offsets) - 1):
        for at in range(offsets[doc], offsets[doc + 1]):
            word = 2 * numbers[np.uint64(at)] + is_whole[np.uint64(at)]
            words[np.uint64(at + doc + 1)] = max(word, BREAK)
        words[offsets[doc + 1] + doc + 1] = BREAK


@kernel
def weigh(words: Array, starts: Array, stops: Array, weights: Array) -> None:
    """The weight of each span."""
    for span in range(len(starts)):
        weight = 0
        for at in range(starts[span], stops[span]):
            weight += 1 + (words[np.uint64(at)] & 1)
        weights[span] = weight


@kernel
def extend_forwards(words: Array, source_words: Array, matches: Array, rows: Array) -> int:
    """Cover the matches with few rows, each extended to the right for as long as it agrees with its source.

    Both hold (start, stop, start in ``source_words``), with starts and stops ascending. Returns the number of rows.
    """
    count = covered = at = 0
    while at < len(matches):
        if matches[at, 1] > covered:
            first_uncovered = max(covered, matches[at, 0])
            while at + 1 < len(matches) and matches[at + 1, 0] <= first_uncovered:
                at += 1
            start, stop, source = matches[at, 0], matches[at, 1], matches[at, 2]
            while words[stop] != BREAK and words[stop] == source_words[source + stop - start]:
                stop += 1
            rows[count, 0], rows[count, 1], rows[count, 2] = start, stop, source
            count, covered = count + 1, stop
        at += 1
    return count


@kernel
def extend_backwards(words: Array, source_words: Array, rows: Array) -> int:
    """Extend rows to the left, and drop each that its neighbours cover. Those left are ``rows[returned:]``.

    Going from right to left, each step of an extension covers a word for the first time, so the time is linear.
    """
    first = len(rows)
    for at in range(len(rows) - 1, -1, -1):
        start, stop, source = rows[at, 0], rows[at, 1], rows[at, 2]
        if first < len(rows) and rows[first, 0] <= start:
            continue
        while words[start - 1] != BREAK and words[start - 1] == source_words[source - 1]:
            start, source = start - 1, source - 1
        while first + 1 < len(rows) and rows[first + 1, 0] <= stop:
            first += 1
        first -= 1
        rows[first, 0], rows[first, 1], rows[first, 2] = start, stop, source
    return first
