"""How alike pairs of rows are, as wholes and in each field."""

from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge import measure_kernels as kernels
from textsim.scorers.judge.rows import DistinctRows
from textsim.vectors.collection import Matrix

PAIRS_A_STEP = 1 << 15


class Level(IntEnum):
    """How far two cells agree."""

    DIFFERENT = 0
    A_LITTLE_ALIKE = 1
    ALIKE = 2
    NEARLY_EQUAL = 3
    EQUAL = 4
    BLANK = 5


N_LEVELS = len(Level) - 1
"""Of two filled cells."""
_LOWEST_CLOSENESS = np.array([0.3, 0.55, 0.8]) * kernels.FULL


class Measures(NamedTuple):
    """Aligned arrays with an entry for each pair."""

    left: Positions
    right: Positions
    of_rows: NDArray[np.float32]
    of_fields: NDArray[np.uint8]
    """By pair, field and measure."""
    levels: NDArray[np.uint8]

    def where(self, chosen: slice | Positions) -> Self:
        by_pair = self.of_rows[chosen], self.of_fields[chosen], self.levels[chosen]
        return type(self)(self.left[chosen], self.right[chosen], *by_pair)


def measure_pairs(rows: DistinctRows, left: Positions, right: Positions, work: Work) -> Measures:
    """Compare ``left[i]`` with ``right[i]``, for each ``i``."""
    terms, n_fields = _terms(rows), rows.values.shape[1]
    measures = Measures(
        left,
        right,
        of_rows=np.zeros((len(left), len(kernels.ROW_MEASURES)), np.float32),
        of_fields=np.zeros((len(left), n_fields, len(kernels.FIELD_MEASURES)), np.uint8),
        levels=np.zeros((len(left), n_fields), np.uint8),
    )

    def measure_part(part: slice) -> None:
        some = measures.where(part)
        kernels.measure(terms, some.left, some.right, some.of_rows, some.of_fields)
        values_a, values_b = rows.values[some.left], rows.values[some.right]
        both_filled = rows.filled[some.left] & rows.filled[some.right]
        differing = both_filled & (values_a != values_b)
        similarities = _edit_similarities(rows.lexicon.spellings, values_a[differing], values_b[differing])
        some.of_fields[..., kernels.EDIT_SIMILARITY][differing] = kernels.FULL * similarities
        some.levels[:] = np.where(both_filled, Level.EQUAL, Level.BLANK)
        some.levels[differing] = np.searchsorted(_LOWEST_CLOSENESS, closeness(some.of_fields[differing]))

    work.run(measure_part, even_slices(len(left), PAIRS_A_STEP), "Comparing candidates")
    return measures


def closeness(of_fields: NDArray[np.uint8]) -> NDArray[np.float32]:
    """One figure for two cells, up to ``FULL``: the kindest of their measures. Unrelated texts share some letters."""
    measures = np.moveaxis(of_fields, -1, 0).astype(np.float32)
    by_edits = 1.25 * measures[kernels.EDIT_SIMILARITY] - 0.25 * kernels.FULL
    by_words = 0.35 * measures[kernels.LOWER_COVER] + 0.65 * measures[kernels.HIGHER_COVER]
    return np.asarray(np.maximum(measures[kernels.COSINE], np.maximum(by_edits, by_words)))


def _edit_similarities(spellings: NDArray[np.object_], a: Positions, b: Positions) -> NDArray[np.float32]:
    return np.asarray(cpdist(spellings[a].tolist(), spellings[b].tolist(), scorer=OSA.normalized_similarity))


def _terms(rows: DistinctRows) -> kernels.Terms:
    lexicon = rows.lexicon
    matrices = rows.words, rows.grams, lexicon.words_of_value, rows.grams_of_value, lexicon.grams_of_word
    words, grams, words_of_value, grams_of_value, grams_of_word = map(_sets, matrices)
    return kernels.Terms(
        np.ascontiguousarray(rows.values), words, grams, words_of_value, grams_of_value, grams_of_word,
        rows.word_rarity, rows.gram_rarity, lexicon.has_digit, lexicon.word_lengths,
    )  # fmt: skip


def _sets(matrix: Matrix) -> kernels.Sets:
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int32).view(np.uint32)
