"""Metrics of overlap between token sets."""

from dataclasses import dataclass

import numpy as np

from textsim.errors import InputError
from textsim.metrics.formula import Formula, Proxy, SetRatio
from textsim.metrics.pairing import Pairing
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.vectors.collection import Matrix, Sparse
from textsim.vectors.rows import row_sizes, row_sums, summable, unit_rows, with_values


@dataclass(frozen=True)
class SetFormula(Formula):
    """Shared terms over some measure of the two sets' sizes."""

    ratio: SetRatio
    by_products = True

    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        rows = Sparse(matrix)
        return with_values(rows, np.ones(rows.nnz))

    def similarity(self, rows: Pairing) -> Floats:
        return self.ratio.score(rows.dot(), *rows.each(row_sizes))

    def proxy(self, matrix: Matrix) -> Proxy | None:
        return Proxy(matrix, ratio=self.ratio, exact=True)


class WeightedJaccard(Formula):
    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        rows = Sparse(matrix)
        if rows.data.min(initial=0) < 0:
            row = np.searchsorted(rows.indptr, np.argmax(rows.data < 0), "right") - 1
            raise InputError(f"weighted_jaccard needs weights of 0 or more, but row {row} has a negative one.")
        return summable(rows)

    def similarity(self, rows: Pairing) -> Floats:
        return rows.measure(_weighted_jaccard, self._shortcut)

    def shares(self, a: Floats, b: Floats) -> Floats:
        return np.minimum(a, b)

    def proxy(self, matrix: Sparse) -> Proxy | None:
        # Σmin ≤ Σ√(ab), and Σmin ≥ t·Σmax gives Σmin ≥ t/(1+t)·(Σa + Σb) ≥ 2t/(1+t)·√(Σa·Σb).
        return Proxy(unit_rows(matrix.sqrt()), lambda score: 2 * score / (1 + score), ranks=False)

    def _shortcut(self, rows: Pairing) -> Floats | None:
        if not rows.large:
            return None
        from textsim.metrics import kernels

        least = kernels.shared_sums(rows.a, rows.b, kernels.MINIMUM)
        scores = _over(least, np.add(*rows.each(row_sums)) - least)
        scores[scores > 1 - 1e-9] = np.nan
        return scores


def _weighted_jaccard(a: Sparse, b: Sparse) -> Floats:
    return _over(row_sums(a.minimum(b)), row_sums(a.maximum(b)))


def _over(least: Floats, most: Floats) -> Floats:
    return least / np.where(most > 0, most, 1)
