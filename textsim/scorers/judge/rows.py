"""The rows of one or two tables, described by how rare each of their values, words and grams is."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.judge.lexicon import BLANK, Lexicon, as_marks
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import document_frequencies, rarity_order, row_squares, row_sums, spread, with_values

UNSEEN_ROWS = 100
"""Added to a table's size: what only two rows of three share may be as rare as in a larger table."""
FULL_CELL = 3.5
"""The length of the vector of a cell with about five rare words. A longer cell weighs no more in the search."""
WORD_WEIGHT = 1.3
"""Of a whole word in the search, beside 1 for each of its grams."""


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """``values`` has a row for each distinct row, and a column for each field. The first ``n_left`` are of ``docs``."""

    lexicon: Lexicon
    values: Positions
    n_left: int
    crossed: bool

    def __len__(self) -> int:
        return len(self.values)

    @property
    def left(self) -> Positions:
        return np.arange(self.n_left)

    @property
    def right(self) -> Positions:
        return np.arange(self.n_left if self.crossed else 0, len(self))

    @property
    def needed_evidence(self) -> float:
        """The log-odds against two rows taken at random being one thing."""
        return float(np.log(len(self) + UNSEEN_ROWS))

    def share(self, counts: NDArray[Any]) -> Floats:
        """The chance that a row has what this many do, two of which are the pair in question."""
        return np.asarray(1 / (len(self) + UNSEEN_ROWS) + np.maximum(counts - 2, 0) / (len(self) + 3))

    def rarity(self, counts: NDArray[Any]) -> Floats:
        """Near 0 for what every row has, and 1 for what only one or two have."""
        return np.asarray(-np.log(self.share(np.minimum(counts, len(self)))) / self.needed_evidence)

    @cached_property
    def filled(self) -> Mask:
        return np.asarray(self.values != BLANK)

    @cached_property
    def value_counts(self) -> NDArray[np.int32]:
        """For each cell, how many rows have its value in that field."""
        return np.column_stack([np.bincount(field)[field] for field in self.values.T]).astype(np.int32)

    @cached_property
    def field_weights(self) -> Floats:
        """How well each field tells rows apart: near 1 for a name, and near 0 for a constant."""
        rarities = self.rarity(self.value_counts) * self.filled
        return np.asarray(rarities.sum(axis=0) / np.maximum(self.filled.sum(axis=0), 1))

    @cached_property
    def digit_shares(self) -> Floats:
        """For each field, the share of its words that hold a digit."""
        words = self.lexicon.words_of_value
        with_digits, in_all = words @ self.lexicon.has_digit.astype(float), row_sums(words)
        return np.array([with_digits[field].sum() / max(in_all[field].sum(), 1) for field in self.values.T])

    @cached_property
    def words(self) -> Matrix:
        """A 1 for each word of each row."""
        return as_marks(self._cells(self.filled) @ self.lexicon.words_of_value)

    @cached_property
    def grams(self) -> Matrix:
        """A 1 for each gram of each row."""
        return as_marks(self.words @ self.lexicon.grams_of_word)

    @cached_property
    def grams_of_value(self) -> Matrix:
        grams = as_marks(self.lexicon.words_of_value @ self.lexicon.grams_of_word)
        grams.sort_indices()
        return grams

    @cached_property
    def word_rarity(self) -> Floats:
        return self.rarity(document_frequencies(self.words))

    @cached_property
    def gram_rarity(self) -> Floats:
        return self.rarity(document_frequencies(self.grams))

    def value_vectors(self) -> Matrix:
        """Each value's grams and words, weighted by rarity, with the rarest in the first columns."""
        terms = sparse.hstack([self.grams_of_value, self.lexicon.words_of_value], format="csr")
        weights = np.r_[self.gram_rarity, WORD_WEIGHT * self.word_rarity].astype(np.float32)
        frequencies = np.r_[document_frequencies(self.grams), document_frequencies(self.words)]
        return with_values(terms, weights[terms.indices])[:, rarity_order(frequencies)]

    def vectors(self) -> Matrix:
        """A unit vector for each row, in which a short cell still counts and a long one does not drown the rest."""
        of_values = self.value_vectors()
        lengths = np.maximum(np.sqrt(row_squares(of_values)), 1e-6)
        wanted_lengths = np.sqrt(np.minimum(lengths, FULL_CELL) * np.minimum(1, 2 * FULL_CELL / lengths))
        scales = (wanted_lengths / lengths)[self.values] * np.sqrt(self.field_weights)
        vectors = self._cells(scales) @ of_values
        vectors.data /= spread(vectors, np.maximum(np.sqrt(row_squares(vectors)), 1e-12).astype(np.float32))
        vectors.sort_indices()
        return vectors

    def _cells(self, weights: NDArray[Any]) -> Matrix:
        """The weight of each cell, in its row and in the column of its value."""
        row_starts = np.arange(len(self) + 1, dtype=np.int32) * self.values.shape[1]
        parts = weights.ravel().astype(np.float32), self.values.ravel().astype(np.int32), row_starts
        return sparse.csr_array(parts, shape=(len(self), len(self.lexicon.spellings)))
