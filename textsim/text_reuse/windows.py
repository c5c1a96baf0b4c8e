"""Finds the windows that documents share. ``window_kernels.py`` says what a window is, and why those suffice."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Array, Mask, Positions
from textsim.runtime.work import Work
from textsim.text_reuse import window_kernels
from textsim.text_reuse.words import Words

SLOTS_PER_WINDOW = 1.5
MAX_SLOTS = 2**32 - 1


class Windows(NamedTuple):
    """Some windows in order, as (start, stop) rows into an array of words, each with its slot in a table."""

    spans: Positions
    slots: Positions
    firsts: Positions
    """Where each first starts among the table's words."""

    @property
    def starts(self) -> Positions:
        return self.spans[:, 0]

    def where(self, wanted: Mask) -> "Windows":
        """Those that a mask selects."""
        rows = np.flatnonzero(wanted)
        return Windows(*(column.take(rows, axis=0) for column in self))


def hashed_windows(words: Words, docs: slice, least: int) -> tuple[Positions, Array]:
    """The spans and hashes of the windows in some documents."""
    first, last = words.offsets[docs.start], words.offsets[docs.stop]
    room = 2 * (last - first)  # pages that are never written cost nothing
    spans, keys = np.empty((room, 2), np.int64), np.empty(room, np.uint64)
    count = window_kernels.find_windows(words.array, first, last, least, spans, keys)
    return spans[:count], keys[:count]


class WindowTable:
    """Gives each distinct window of some documents a slot, which names it and holds its first occurrence."""

    def __init__(self, words: Words, min_words: int, work: Work) -> None:
        self.words, self._work = words, work
        self.least = 2 * min(min_words, len(words.array))
        """The weight of the shortest run."""
        size = min(int(SLOTS_PER_WINDOW * self._most_windows()) + 1, MAX_SLOTS)
        self._tags = np.zeros(size, np.uint8)
        self._firsts = np.zeros(size, np.int32)

    def __len__(self) -> int:
        return len(self._tags)

    def fill(self) -> Iterator[Windows]:
        """Add the documents a block at a time, and yield all the windows of each block."""
        hash_block = partial(hashed_windows, self.words, least=self.least)
        for spans, keys in self._work.map(hash_block, self.words.blocks(), "Indexing"):
            yield self._look_up(self.words, spans, keys, adding=True)

    def find(self, words: Words, docs: slice) -> Windows:
        """The windows of some documents that the table holds. Threads may call this at once."""
        windows = self._look_up(words, *hashed_windows(words, docs, self.least), adding=False)
        return windows.where(windows.slots >= 0)

    def again(self) -> Iterator[Windows]:
        """What ``fill`` yielded. Finding the windows twice takes less memory than keeping them."""
        return self._work.map(lambda docs: self.find(self.words, docs), self.words.blocks(), "Searching")

    def repeated(self, windows: Windows) -> Windows:
        """Those of its own documents' windows that an earlier document has too."""
        later = windows.where(windows.firsts < windows.starts)
        own_start = self.words.offsets[self.words.documents_of(later.starts)]
        return later.where(later.firsts < own_start)

    def _look_up(self, words: Words, spans: Positions, keys: Array, adding: bool) -> Windows:
        slots, firsts = np.empty((2, len(keys)), np.int64)
        table = self._tags, self._firsts, self.words.array
        window_kernels.find_slots(words.array, spans, keys, slots, firsts, *table, adding)
        return Windows(spans, slots, firsts)

    def _most_windows(self) -> int:
        """One window starts at a word, or two if that is a whole word and the second ends in a half one."""
        lengths, weights = np.diff(self.words.offsets) - 1, self.words.weights()
        wholes = weights - lengths
        starts = np.minimum(lengths - self.least // 2, weights - self.least) + 1
        return int((starts + np.minimum(wholes, lengths - wholes))[weights >= self.least].sum())


def count_documents(words: Words, windows: Windows, counts: Array) -> None:
    """Add 1 to a slot's count for each document that has its window among these, however often."""
    pairs = np.sort(words.documents_of(windows.starts) << 32 | windows.slots)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    np.add.at(counts, distinct & 0xFFFFFFFF, counts.dtype.type(1))
