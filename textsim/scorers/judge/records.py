"""The rows of one or two tables, described by how rare each of their values, words and grams is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.lexicon import Lexicon, as_marks
from textsim.scorers.judge.word_alignment import BLANK, FULL, Terms
from textsim.tuning import tuning
from textsim.values import ColumnValues
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import document_frequencies, rarity_order, row_squares, spread, with_values

UNSEEN_ROWS = 100
"""Added to a table's size: what only two rows of three share may be as rare as in a larger table."""
FULL_CELL = 3.5
"""The length of the vector of a cell with about five rare words. A longer cell weighs no more in the search."""
WORD_WEIGHT = 1.3
"""Of a whole word in the search, beside 1 for each of its grams."""


@dataclass(frozen=True, eq=False)
class Records:
    """The arrays have an entry for each row and field. The first ``n_left`` rows are those of ``docs``."""

    lexicon: Lexicon
    values: NDArray[np.int32]
    cells: NDArray[np.int32]
    """The place of each cell, as it was written, in its field's ``columns``."""
    columns: Sequence[ColumnValues]
    n_left: int
    crossed: bool

    def __len__(self) -> int:
        return len(self.values)

    @property
    def n_fields(self) -> int:
        return int(self.values.shape[1])

    @property
    def left(self) -> Positions:
        return np.arange(self.n_left)

    @property
    def right(self) -> Positions:
        return np.arange(self.n_left if self.crossed else 0, len(self))

    def share(self, counts: NDArray[Any]) -> Floats:
        """The chance that a row has what this many do, two of which are the pair in question."""
        return np.asarray(1 / (len(self) + UNSEEN_ROWS) + (counts.clip(2, max(2, len(self))) - 2) / (len(self) + 3))

    def rarity(self, counts: NDArray[Any]) -> Floats:
        """Near 0 for what every row has, and 1 for what only one or two have."""
        return np.asarray(np.log(self.share(counts)) / -np.log(len(self) + UNSEEN_ROWS)).clip(0, 1)

    @cached_property
    def filled(self) -> Mask:
        return np.asarray(self.values != BLANK)

    def value_counts(self, field: int) -> Positions:
        """For each row, how many rows have its value in a field."""
        return np.asarray(np.bincount(self.values[:, field])[self.values[:, field]])

    @cached_property
    def value_rarity(self) -> NDArray[np.uint8]:
        """For each cell, as a byte. A blank has none."""
        by_field = [(FULL * self.rarity(self.value_counts(field))).astype(np.uint8) for field in range(self.n_fields)]
        return np.asarray(np.column_stack(by_field) * self.filled)

    @cached_property
    def field_weights(self) -> Floats:
        """How well each field tells rows apart: near 1 for a name, and near 0 for a constant."""
        return np.asarray(self.value_rarity.sum(axis=0) / FULL / np.maximum(self.filled.sum(axis=0), 1))

    @cached_property
    def longest_row(self) -> int:
        """In words."""
        return int(np.diff(self.lexicon.words_in_order[0]).astype(np.int32)[self.values].sum(axis=1).max(initial=0))

    @cached_property
    def terms(self) -> Terms:
        """What the alignment of words needs."""
        lexicon, counts = self.lexicon, document_frequencies(self._words())
        of_words = lexicon.letters_of_word, lexicon.letter_masks, lexicon.word_sorts, lexicon.word_lengths
        return Terms(self.values, lexicon.words_in_order, *of_words, counts, self.rarity(counts))

    def value_vectors(self) -> Sparse:
        """Each value's grams and words, weighted by rarity, with the rarest in the first columns."""
        grams_of_value = as_marks(self.lexicon.words_of_value @ self.lexicon.grams_of_word)
        rows_with_value = np.bincount(self.values.ravel(), minlength=grams_of_value.shape[0])
        gram_counts = rows_with_value @ grams_of_value
        terms = sparse.hstack([grams_of_value, self.lexicon.words_of_value], format="csr")
        weights = np.r_[self.rarity(gram_counts), WORD_WEIGHT * self.terms.rarity].astype(np.float32)
        order = rarity_order(np.r_[gram_counts.astype(np.int64), self.terms.counts])
        return with_values(terms, weights[terms.indices])[:, order]

    def vectors(self, work: Work) -> Sparse:
        """A unit vector for each row, in which a short cell still counts and a long one does not drown the rest."""
        of_values = self.value_vectors()
        lengths = np.maximum(np.sqrt(row_squares(of_values)), 1e-6)
        wanted_lengths = np.sqrt(np.minimum(lengths, FULL_CELL) * np.minimum(1, 2 * FULL_CELL / lengths))
        cells = self._cells((wanted_lengths / lengths)[self.values] * np.sqrt(self.field_weights))

        def of_rows(rows: slice) -> Sparse:
            vectors = cells[rows] @ of_values
            vectors.data /= spread(vectors, np.maximum(np.sqrt(row_squares(vectors)), 1e-12).astype(np.float32))
            vectors.sort_indices()
            return vectors

        steps = even_slices(len(self), tuning.step_size // 64 or 1) or [slice(0, 0)]
        return sparse.vstack(list(work.map(of_rows, steps)), format="csr")

    def _words(self) -> Sparse:
        return self._cells(self.filled) @ self.lexicon.words_of_value

    def _cells(self, weights: NDArray[Any]) -> Sparse:
        """The weight of each cell, in its row and in the column of its value."""
        row_starts = np.arange(len(self) + 1, dtype=np.int32) * self.n_fields
        parts = weights.ravel().astype(np.float32), self.values.ravel().astype(np.int32), row_starts
        return sparse.csr_array(parts, shape=(len(self), len(self.lexicon.spellings)))
