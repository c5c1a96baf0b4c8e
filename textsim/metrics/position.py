"""Metrics of position: the Minkowski family and Canberra."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import ClassVar, Self

import numpy as np

from textsim.errors import InputError
from textsim.metrics.formula import Formula, Proxy, Statistics
from textsim.metrics.pairing import Pairing
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.vectors.collection import Matrix, is_sparse
from textsim.vectors.rows import reduce_rows, row_norms, row_sizes, row_squares, row_sums, summable, values_of


def doubt(sums: Floats, parts: Floats | float) -> Floats:
    """Put NaN in place of each sum that overflowed, underflowed, or is what little was left of larger ``parts``."""
    sums[~((sums > parts * 1e-3 + 1e-280) & (sums < np.inf))] = np.nan
    return sums


def squared_gaps(rows: Pairing) -> tuple[Floats, Floats]:
    """‖a − b‖² by way of dot products, and the size of the terms that it was left over from."""
    parts = np.add(*rows.each(row_squares))
    return parts - 2 * rows.dot(), parts


def near_origin(rows: Pairing) -> Pairing:
    """Dense rows moved together toward the origin, where their dot products cancel less."""
    if is_sparse(rows.a):
        return rows
    centre = rows.a.mean(axis=0)
    return replace(rows, a=rows.a - centre, b=rows.b - centre)


@dataclass(frozen=True)
class Norm(Formula):
    """The p-norm of the difference."""

    p: float = 2.0
    geometric = True

    @property
    def by_products(self) -> bool:  # type: ignore[override]
        return self.p == 2

    def distance(self, rows: Pairing) -> Floats:
        return rows.measure(lambda a, b: row_norms(a - b, self.p), self._shortcut)

    def shares(self, a: Floats, b: Floats) -> Floats:
        gaps = np.abs(a - b)
        return np.asarray((gaps / (gaps.max(initial=0) or 1)) ** self.p)

    def proxy(self, matrix: Matrix) -> Proxy | None:
        if self.p != 2:
            return None
        with np.errstate(over="ignore"):
            slack = np.abs(row_squares(matrix)[row_sizes(matrix) > 0] - 1).max(initial=0)
        if slack > 1e-5:
            return None
        # For unit rows d² = 2 − 2·cosine. The slack admits rows that were scaled in float32.
        return Proxy(
            matrix, lambda s: 1 - 2 * slack - (1 / np.maximum(s, 0.25) - 1) ** 2 / 2, ranks=bool(slack < 1e-13)
        )

    def _shortcut(self, rows: Pairing) -> Floats | None:
        if self.p == 2:
            return np.sqrt(doubt(*squared_gaps(near_origin(rows))))
        if not is_sparse(rows.a):
            from scipy.spatial.distance import cdist

            distances: Floats = cdist(rows.a, rows.b, "minkowski", p=self.p)
            if self.p not in (1, np.inf):
                distances[(distances < 1e-280 ** (1 / self.p)) | (distances == np.inf)] = np.nan
            return distances
        if not rows.large:
            return None
        from textsim.metrics import kernels

        if self.p == np.inf:
            return kernels.largest_gaps(rows.a, rows.b)
        parts = np.add(*rows.each(lambda side: reduce_rows(side, np.abs(values_of(side)) ** self.p)))
        sums = doubt(parts + kernels.shared_sums(rows.a, rows.b, kernels.POWER, self.p), parts)
        return sums if self.p == 1 else sums ** (1 / self.p)


class Minkowski(Norm):
    """A norm whose p the caller chooses."""

    keyword: ClassVar[str | None] = "p"

    def fit(self, statistics: Statistics) -> Self:
        p = self.p if statistics.given is None else statistics.given
        if isinstance(p, bool) or not isinstance(p, Real) or not float(p) >= 1:
            raise InputError(f"p must be a number of at least 1, or infinity, not {p!r}.")
        return replace(self, p=float(p))


class Canberra(Formula):
    geometric = True

    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        return summable(matrix)

    def distance(self, rows: Pairing) -> Floats:
        return rows.measure(self._definition, self._shortcut)

    def shares(self, a: Floats, b: Floats) -> Floats:
        return np.abs(a - b) / np.where(a == b, 1, np.abs(a) + np.abs(b))

    def _definition(self, a: Matrix, b: Matrix) -> Floats:
        if not is_sparse(a):
            return row_sums(self.shares(a, b))
        both = a + 1j * b  # lines the two rows up over the columns that either uses
        return reduce_rows(both, self.shares(both.data.real, both.data.imag))

    def _shortcut(self, rows: Pairing) -> Floats | None:
        if not is_sparse(rows.a):
            from scipy.spatial.distance import cdist

            return np.asarray(cdist(rows.a, rows.b, "canberra"))
        if not rows.large:
            return None
        from textsim.metrics import kernels

        parts = np.add(*rows.each(row_sizes))
        return doubt(parts + kernels.shared_sums(rows.a, rows.b, kernels.CANBERRA), parts)
