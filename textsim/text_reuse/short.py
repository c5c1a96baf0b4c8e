"""Finds documents that are too short for a window, where they occur whole."""

import numpy as np

from textsim.errors import LimitError
from textsim.runtime.arrays import Positions
from textsim.text_reuse import short_kernels
from textsim.text_reuse.words import Words

SLOTS_PER_WORD = 2


class ShortDocuments:
    """The documents that have words, but weigh less than ``least``. Those with the same words are one *pattern*."""

    def __init__(self, words: Words, least: int) -> None:
        weights = words.weights()
        docs = np.flatnonzero((weights > 0) & (weights < least))
        starts, stops = words.offsets[docs], words.offsets[docs + 1] - 1
        size = SLOTS_PER_WORD * int((stops - starts).sum()) + 1
        if size >= short_kernels.ROOT:
            raise LimitError("The short documents hold more than a billion words. Split the input.")
        self._edges = np.full(size, short_kernels.FREE)
        last_nodes = np.empty(len(docs), np.int64)
        short_kernels.add_documents(words.array, starts, self._edges, last_nodes)
        nodes, examples, patterns = np.unique(last_nodes, return_index=True, return_inverse=True)
        self._ending_at = np.zeros(size, np.int32)
        self._ending_at[nodes] = np.arange(1, len(nodes) + 1)

        self.spans = np.column_stack([starts, stops])
        """Each short document's words."""
        self.patterns = patterns
        """Each short document's pattern."""
        self.lengths = (stops - starts)[examples]
        """The number of words in each pattern."""

    def find(self, words: Words) -> tuple[Positions, Positions]:
        """The patterns that occur in some other words, and the span where each first does."""
        found = np.zeros(len(self.lengths) + 1, np.int32)
        if len(self.lengths):
            short_kernels.find_documents(words.array, self._edges, self._ending_at, found)
        patterns = np.flatnonzero(found[1:])
        starts = found[1:][patterns]
        return patterns, np.column_stack([starts, starts + self.lengths[patterns]])
