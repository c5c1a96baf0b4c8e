"""Metrics of direction: cosine, angular and Pearson. All work on rows of length 1."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from textsim.metrics.formula import Formula, Proxy, Statistics
from textsim.metrics.pairing import Pairing
from textsim.runtime.arrays import Floats, inverse_order
from textsim.runtime.work import Work
from textsim.vectors import rows as row_math
from textsim.vectors.collection import Matrix, is_sparse, stack
from textsim.vectors.rows import row_norms, row_sizes, row_squares, row_sums, stored_sizes

NEARLY_PARALLEL = 1e-4
"""Closer than this to 1, a dot product has lost too many digits to give a distance."""


def snap_cosines(cosines: Floats, terms: Any) -> Floats:
    """Make exactly ±1 of each cosine that is within the rounding error of summing that many terms."""
    return np.where(np.abs(cosines) >= 1 - (terms + 8) * 4e-16, np.sign(cosines), cosines)


class Cosine(Formula):
    by_products = True

    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        return row_math.map_values(matrix, row_math.unit_rows, work)

    def prepare_unit_rows(self, matrix: Matrix, work: Work) -> Matrix:
        return matrix

    def similarity(self, rows: Pairing) -> Floats:
        return snap_cosines(self._cosines(rows), rows.each(stored_sizes)[0])

    def distance(self, rows: Pairing) -> Floats:
        distances = 1 - self.similarity(rows)
        distances[distances < NEARLY_PARALLEL] = np.nan
        return rows.mend(distances, lambda a, b: self._squares(a - b) / 2)

    def proxy(self, matrix: Matrix) -> Proxy | None:
        return Proxy(matrix, exact=True)

    def _cosines(self, rows: Pairing) -> Floats:
        return rows.dot()

    def _squares(self, matrix: Matrix) -> Floats:
        return row_squares(matrix)


class Angular(Cosine):
    def similarity(self, rows: Pairing) -> Floats:
        return 1 - self.distance(rows)

    def distance(self, rows: Pairing) -> Floats:
        cosines = rows.dot()
        cosines[np.abs(cosines) > 1 - NEARLY_PARALLEL] = np.nan
        return rows.mend(np.arccos(cosines), lambda a, b: 2 * np.arctan2(row_norms(a - b), row_norms(a + b))) / np.pi

    def proxy(self, matrix: Matrix) -> Proxy | None:
        return Proxy(matrix, lambda score: np.cos(np.pi * (1 - score)))


@dataclass(frozen=True)
class Pearson(Cosine):
    """The cosine of centred rows. A mostly empty sparse row is not centred; its mean is taken off each product."""

    width: int = 1
    fitted_columns_only = True

    def fit(self, statistics: Statistics) -> Self:
        return replace(self, width=max(1, statistics.width))

    def prepare_unit_rows(self, matrix: Matrix, work: Work) -> Matrix:
        return self.prepare(matrix, work)

    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        matrix = row_math.tame_rows(matrix)
        if not is_sparse(matrix):
            return super().prepare(_centred(matrix), work)
        # Only in a row that is more than half full can the mean cancel most of a product.
        full = 2 * row_sizes(matrix) > self.width
        matrix = stack([matrix[~full], _centred(matrix[full].toarray())])
        matrix = matrix[inverse_order(np.argsort(full, kind="stable"))]
        return row_math.divide_rows(matrix, np.sqrt(self._squares(matrix)))

    def shares(self, a: Floats, b: Floats) -> Floats:
        return np.asarray((a - a.sum() / self.width) * (b - b.sum() / self.width))

    def proxy(self, matrix: Matrix) -> Proxy | None:
        return None if is_sparse(matrix) else super().proxy(matrix)

    def _cosines(self, rows: Pairing) -> Floats:
        sums_a, sums_b = rows.each(row_sums)
        return np.asarray(rows.dot() - sums_a * sums_b / self.width)

    def _squares(self, matrix: Matrix) -> Floats:
        return np.maximum(row_squares(matrix) - row_sums(matrix) ** 2 / self.width, 0)


def _centred(dense: Floats) -> Floats:
    shifted = dense - dense[:, :1]  # exact for close values, and all zero for a constant row
    return np.asarray(shifted - shifted.sum(axis=1, keepdims=True) / max(1, dense.shape[1]))
