"""The model codes inside titles. Two sellers write all else differently, and copy the code."""

import operator

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.values.alignment import WordSets
from textsim.values.deciding_words import Role
from textsim.values.kind import Strings, pairwise

CODES_A_TITLE = 3
USUAL_OFFERS = 4
"""A code that more titles hold than this may be a standard or a family, as DDR4 is, and counts for less."""
FULL_LENGTH = 7
"""So does a code that is shorter than this."""


class ModelCodes:
    """The most telling codes of each title."""

    def __init__(self, words: WordSets, unspaced: Strings) -> None:
        vocabulary, entries = words.vocabulary, words.matrix.tocoo()
        is_code = vocabulary.has(Role.CODE)[entries.col]
        cell, word = entries.row[is_code], entries.col[is_code]
        n_titles = np.bincount(word, minlength=len(vocabulary.words))[word]
        weight = np.sqrt(np.minimum(USUAL_OFFERS / n_titles, 1)) * np.minimum(vocabulary.lengths[word] / FULL_LENGTH, 1)
        order = np.lexsort((vocabulary.words[word].astype(str), -weight, cell))
        rank = np.arange(len(order)) - np.searchsorted(cell[order], cell[order])
        kept, rank = order[rank < CODES_A_TITLE], rank[rank < CODES_A_TITLE]

        self.unspaced = unspaced
        self.codes = np.full((len(unspaced), CODES_A_TITLE), "", object)
        self.weights = np.zeros(self.codes.shape, np.float32)
        self.codes[cell[kept], rank], self.weights[cell[kept], rank] = vocabulary.words[word[kept]], weight[kept]

    def shared(self, a: Positions, b: Positions) -> Floats:
        """The weight of the best code of either title that the other holds, however it is spaced."""
        best = np.zeros(len(a))
        for ours, theirs in ((a, b), (b, a)):
            for rank in range(CODES_A_TITLE):
                at = np.flatnonzero(self.weights[ours, rank] > best)
                at = at[pairwise(operator.contains, self.unspaced[theirs[at]], self.codes[ours[at], rank])]
                best[at] = self.weights[ours[at], rank]
        return np.where((best == 0) & (self.weights[a, 0] > 0) & (self.weights[b, 0] > 0), -1, best)
