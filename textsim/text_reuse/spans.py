"""Turns many overlapping spans of words into a few."""

from collections.abc import Iterable

import numpy as np

from textsim.runtime.arrays import Array, Floats, Positions
from textsim.text_reuse import span_kernels
from textsim.text_reuse.words import Words


def stacked(blocks: Iterable[Positions], width: int) -> Positions:
    """Blocks of rows as one array, which has its width even if there are none."""
    return np.concatenate([np.empty((0, width), np.int64), *blocks])


def merged(spans: Positions, *, touching: bool = False) -> Positions:
    """Join (start, stop) rows that overlap or, if ``touching``, meet. Their starts must ascend.

    >>> merged(np.array([[0, 3], [1, 2], [3, 5], [4, 6]])).tolist()
    [[0, 3], [3, 6]]
    """
    if not len(spans):
        return spans
    reach = np.maximum.accumulate(spans[:, 1])
    opens = np.append(True, spans[1:, 0] >= reach[:-1] + touching)
    closes = np.append(opens[1:], True)
    return np.column_stack([spans[opens, 0], reach[closes]])


def covering_rows(words: Array, source_words: Array, spans: Positions, sources: Array) -> Positions:
    """Rows of (start, stop, source's start) that cover the spans, each as long as its source allows.

    ``sources`` holds a place in ``source_words`` where each span occurs. No row is covered by the others.
    """
    matches = np.column_stack([spans, sources])
    rows = np.empty_like(matches)
    rows = rows[: span_kernels.extend_forwards(words, source_words, matches, rows)]
    return rows[span_kernels.extend_backwards(words, source_words, rows) :].copy()


def coverage(words: Words, rows: Positions) -> Floats:
    """The share of each document's weight that lies in some rows, whose starts ascend."""
    starts, stops = merged(rows[:, :2]).T
    covered = np.bincount(words.documents_of(starts), words.weigh(starts, stops), minlength=len(words))
    return np.asarray(covered / np.maximum(words.weights(), 1))
