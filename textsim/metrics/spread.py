"""Distances in units of the data's own spread: standardised Euclidean and Mahalanobis."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from textsim.errors import InputError, LimitError
from textsim.metrics.formula import Formula, NeedsCorpusError, Statistics
from textsim.metrics.pairing import Pairing
from textsim.metrics.position import doubt, near_origin, squared_gaps
from textsim.runtime.arrays import Floats
from textsim.runtime.work import even_slices
from textsim.vectors.collection import Matrix, is_sparse, read_numbers
from textsim.vectors.rows import dense, row_norms
from textsim.vectors.scaling import column_deviations, column_means, divide_columns

MAX_MAHALANOBIS_SIZE = 4_000
"""The most that the smaller of rows and columns may be: a square matrix of that size is decomposed."""

Linear = Callable[[Matrix], Matrix]


# The maps are partial functions and not closures, so that a result which holds them can be pickled.
def _unchanged(matrix: Matrix) -> Matrix:
    return matrix


def _multiplied(matrix: Matrix, *, by: Floats) -> Matrix:
    return matrix @ by


def _divided(matrix: Matrix, *, by: float) -> Matrix:
    return matrix / by


def _through_sample(matrix: Matrix, *, scale: float, columns: Matrix, mixing: Floats) -> Matrix:
    return dense(matrix / scale @ columns) @ mixing


@dataclass(frozen=True)
class _Rescaled(Formula):
    """d² = ‖stretch(a − b)‖² − ‖discount(a − b)‖², for linear maps that ``fit`` chooses."""

    stretch: Linear = _unchanged
    discount: Linear | None = None
    geometric = fitted_columns_only = needs_sample = by_products = True

    def distance(self, rows: Pairing) -> Floats:
        return rows.measure(lambda a, b: self._lengths(a - b), self._shortcut)

    def shares(self, a: Floats, b: Floats) -> Floats:
        # For a quadratic form Q, column j's part of Q(g) is (Q(g + gⱼ) − Q(g − gⱼ)) / 4.
        gap = a - b
        shares = np.zeros(len(gap))
        used = np.flatnonzero(gap)
        unit = self._lengths(gap[None])[0] or 1
        for part in even_slices(len(used), 64):
            alone = np.zeros((len(used[part]), len(gap)))
            alone[np.arange(len(alone)), used[part]] = gap[used[part]]
            shares[used[part]] = (self._lengths(gap + alone) / unit) ** 2 - (self._lengths(gap - alone) / unit) ** 2
        return shares

    def _lengths(self, gaps: Matrix) -> Floats:
        lengths = row_norms(self.stretch(gaps))
        if self.discount is None:
            return lengths
        less = np.minimum(row_norms(self.discount(gaps)), lengths)
        return np.asarray(np.sqrt(lengths - less) * np.sqrt(lengths + less))

    def _shortcut(self, rows: Pairing) -> Floats:
        rows = near_origin(rows)
        squares, parts = squared_gaps(replace(rows, a=self.stretch(rows.a), b=self.stretch(rows.b)))
        if self.discount is not None:
            squares -= squared_gaps(replace(rows, a=self.discount(rows.a), b=self.discount(rows.b)))[0]
        return np.sqrt(doubt(squares, parts))


class StandardisedEuclidean(_Rescaled):
    keyword: ClassVar[str | None] = "variances"

    def fit(self, statistics: Statistics) -> Self:
        if statistics.given is not None:
            variances = read_numbers("variances", statistics.given, (statistics.width,))
            if (variances < 0).any():
                raise InputError("variances must not be negative.")
            deviations = np.sqrt(variances)
        elif statistics.sample is None and statistics.model is not None and statistics.model.deviations is not None:
            deviations = statistics.model.deviations
        else:
            deviations = column_deviations(_sample(statistics, "seuclidean", "variances"))
        return replace(self, stretch=partial(divide_columns, divisors=deviations))


class Mahalanobis(_Rescaled):
    keyword: ClassVar[str | None] = "covariance"

    def fit(self, statistics: Statistics) -> Self:
        width = statistics.width
        if statistics.given is not None:
            _check_size(width, width)
            covariance = read_numbers("covariance", statistics.given, (width, width))
            deviations = np.sqrt(np.abs(np.diag(covariance)))
            correlation = divide_columns(divide_columns(covariance, deviations).T, deviations)
        else:
            sample = _sample(statistics, "mahalanobis", "covariance")
            _check_size(sample.shape[0], width)
            if sample.shape[0] <= width:
                stretch, discount = _shrunk(sample, width)
                return replace(self, stretch=stretch, discount=discount)
            deviations = column_deviations(sample)
            correlation = _correlation(sample, deviations)
        whitening = _whitening(correlation, deviations)
        return replace(self, stretch=partial(_multiplied, by=whitening))


def _sample(statistics: Statistics, metric: str, keyword: str) -> Matrix:
    if statistics.sample is None:
        raise NeedsCorpusError(f"{metric} needs the spread of a collection. Pass corpus= or {keyword}=.")
    return statistics.sample


def _check_size(n_rows: int, n_columns: int) -> None:
    if min(n_rows, n_columns) > MAX_MAHALANOBIS_SIZE:
        raise LimitError(
            f"mahalanobis needs rows or dimensions to number at most {MAX_MAHALANOBIS_SIZE:,}, not {n_rows:,} by"
            f" {n_columns:,}. Use fewer dimensions (Vectorizer(max_features=...)), a smaller corpus=, or seuclidean."
        )


def _correlation(sample: Matrix, deviations: Floats) -> Floats:
    means, products = column_means(sample), np.zeros((len(deviations), len(deviations)))
    for rows in even_slices(sample.shape[0], 1024):
        scores = divide_columns(dense(sample[rows]) - means, deviations)
        products += scores.T @ scores
    return np.asarray(products / max(1, sample.shape[0] - 1))


def _whitening(correlation: Floats, deviations: Floats) -> Floats:
    """W with W·Wᵀ the pseudo-inverse of the covariance. Rank is judged on the correlations, which have no units."""
    sizes, axes = np.linalg.eigh(correlation)
    if sizes.min(initial=0) < -1e-6 * len(sizes) or not np.allclose(correlation, correlation.T, atol=1e-6):
        raise InputError("covariance must be symmetric, with no negative eigenvalue.")
    real = sizes > sizes.max(initial=0) * (len(sizes) + 8) * 1e-15
    whitening: Floats = divide_columns(axes[:, real].T, deviations).T / np.sqrt(sizes[real])
    if real.sum() == np.count_nonzero(deviations):
        return whitening
    span = np.linalg.qr(axes[:, real] * deviations[:, None])[0]
    return np.asarray(span @ (span.T @ whitening))


def _shrunk(sample: Matrix, width: int) -> tuple[Linear, Linear | None]:
    """The inverse of Ledoit and Wolf's estimate (1 − δ)·S + δ·μ·I, from the rows' Gram matrix alone (Woodbury)."""
    n = sample.shape[0]
    unit = column_deviations(sample).max(initial=0)
    if not unit:
        return partial(_divided, by=np.inf), None
    sample = (sample if is_sparse(sample) else sample - column_means(sample)) / unit
    gram = dense(sample @ sample.T)
    gram = gram - gram.mean(axis=0) - gram.mean(axis=1)[:, None] + gram.mean()

    mean_variance, squares = np.trace(gram) / (n * width), (gram**2).sum() / n**2
    noise, shape = ((np.diag(gram) ** 2).mean() - squares) / n, squares - width * mean_variance**2
    shrinkage = noise / shape if 1e-9 * shape < noise < shape else 1.0  # two distinct rows show no noise at all
    floor = shrinkage * mean_variance

    sizes, axes = np.linalg.eigh(gram * (1 - shrinkage) / n)
    mixing = (axes - axes.mean(axis=0)) * np.sqrt((1 - shrinkage) / n / (np.maximum(sizes, 0) + floor))
    scale, columns = unit * np.sqrt(floor), sparse.csr_array(sample.T) if is_sparse(sample) else sample.T
    return partial(_divided, by=scale), partial(_through_sample, scale=scale, columns=columns, mixing=mixing)
