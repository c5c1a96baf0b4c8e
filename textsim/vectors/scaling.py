"""Puts columns or rows on a common scale."""

from collections.abc import Sized
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from textsim.errors import InputError, InputTypeError, whole_number
from textsim.runtime.arrays import Floats
from textsim.settings import CollectionLike
from textsim.vectors.collection import Matrix, Vectors, is_sparse, read_collection, read_numbers
from textsim.vectors.rows import document_frequencies, summable, unit_rows, values_of, with_values


def standardize(
    X: CollectionLike, *, center: ArrayLike | None = None, scale: ArrayLike | None = None, ddof: int = 1
) -> Any:
    """Z-scores by column, as R's ``scale()``. A constant column gives 0.

    Args:
        X: A matrix, a numeric frame, or one flat sequence. Sparse input needs ``center=False``.
        center: A number for every column, or False to skip centring; the means if left out.
        scale: The same for scaling; if left out, the root mean square of the centred values over ``n - ddof``.
        ddof: 1 for the sample deviation, 0 for the population's.

    >>> standardize([[1, 7], [2, 7], [3, 7]]).tolist()
    [[-1.0, 0.0], [0.0, 0.0], [1.0, 0.0]]
    """
    matrix, flat = _read(X, (-1, 1))
    ddof = whole_number("ddof", ddof, least=0)
    center, scale = (bool(option) if isinstance(option, np.bool_) else option for option in (center, scale))
    if center is not False:
        if is_sparse(matrix):
            raise InputError("Centring would make a sparse matrix dense. Pass center=False, or X.toarray().")
        matrix = matrix - (
            column_means(matrix) if center is None or center is True else _given("center", center, matrix)
        )
    if scale is None or scale is True:
        scale = _root_mean_squares(matrix, np.zeros(matrix.shape[1]), ddof)
    scale = _given("scale", 1 if scale is False else scale, matrix)
    if (scale < 0).any():
        raise InputError("scale must not be negative.")
    return _as_given(divide_columns(matrix, scale), flat)


def min_max(X: CollectionLike) -> Any:
    """Each column moved and stretched to 0..1. A constant column gives 0.

    Args:
        X: A matrix, a numeric frame, or one flat sequence.

    >>> min_max([[1, 7], [2, 7], [5, 7]]).tolist()
    [[0.0, 0.0], [0.25, 0.0], [1.0, 0.0]]
    """
    matrix, flat = _read(X, (-1, 1))
    matrix = summable(matrix)
    low, high = _column_range(matrix)
    if is_sparse(matrix) and (low[document_frequencies(matrix) < matrix.shape[0]] < 0).any():
        raise InputError("Negative values would make a sparse matrix dense here. Pass X.toarray().")
    shifted = with_values(matrix, values_of(matrix) - _by_column(matrix, low))
    return _as_given(divide_columns(shifted, high - low), flat)


def l2_normalize(X: CollectionLike) -> Any:
    """Each row scaled to length 1. A zero row stays zero.

    Args:
        X: A matrix, a numeric frame, or one flat sequence.

    >>> l2_normalize([[3, 4], [0, 0]]).tolist()
    [[0.6, 0.8], [0.0, 0.0]]
    """
    matrix, flat = _read(X, (1, -1))
    return _as_given(unit_rows(matrix), flat)


def divide_columns(matrix: Matrix, divisors: Floats) -> Matrix:
    """Each column over its divisor; a divisor of 0 makes the column 0."""
    return with_values(matrix, values_of(matrix) / _by_column(matrix, np.where(divisors > 0, divisors, np.inf)))


def column_means(matrix: Matrix) -> Floats:
    """Each column's mean; that of a constant column is exactly its value."""
    low, high = _column_range(matrix)
    return np.where(low == high, low, _column_sums(matrix, values_of(matrix) / max(1, matrix.shape[0])))


def column_deviations(matrix: Matrix) -> Floats:
    """Each column's sample standard deviation; exactly 0 for a constant column."""
    n = matrix.shape[0]
    if not (is_sparse(matrix) and matrix.nnz and 1e-100 < matrix.data.min() <= matrix.data.max() < 1e100):
        return _root_mean_squares(matrix, column_means(matrix), ddof=1)
    # One pass serves tame weights, except in the few columns whose mean would cancel most of their squares.
    sums, squares = np.ones(n) @ matrix, np.ones(n) @ with_values(matrix, matrix.data**2)
    about_mean = squares - sums**2 / n
    deviations: Floats = np.sqrt(np.maximum(about_mean, 0) / max(1, n - 1))
    if (doubtful := about_mean < squares / 100).any():
        columns = matrix[:, doubtful]
        deviations[doubtful] = _root_mean_squares(columns, column_means(columns), ddof=1)
    return deviations


def _root_mean_squares(matrix: Matrix, centres: Floats, ddof: int) -> Floats:
    low, high = _column_range(matrix)
    units = np.ldexp(1.0, np.frexp(np.maximum(high - centres, centres - low))[1] - 1)  # keeps the squares in range
    squares = _column_sums(matrix, ((values_of(matrix) - _by_column(matrix, centres)) / _by_column(matrix, units)) ** 2)
    if is_sparse(matrix):
        zeros = matrix.shape[0] - document_frequencies(matrix)
        squares += zeros * (np.where(zeros, centres, 0) / units) ** 2
    return np.asarray(units * np.sqrt(squares / max(1, matrix.shape[0] - ddof)))


def _column_range(matrix: Matrix) -> tuple[Floats, Floats]:
    if not matrix.size:
        return np.zeros(matrix.shape[1]), np.zeros(matrix.shape[1])
    if not is_sparse(matrix):
        return matrix.min(axis=0), matrix.max(axis=0)
    has_zero = document_frequencies(matrix) < matrix.shape[0]
    low, high = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
    np.minimum.at(low, matrix.indices, matrix.data)
    np.maximum.at(high, matrix.indices, matrix.data)
    return low, high


def _column_sums(matrix: Matrix, values: Floats) -> Floats:
    sums = np.bincount(matrix.indices, values, matrix.shape[1]) if is_sparse(matrix) else values.sum(axis=0)
    return np.asarray(sums, np.float64)


def _by_column(matrix: Matrix, per_column: Floats) -> Floats:
    return per_column.take(matrix.indices) if is_sparse(matrix) else per_column


def _given(name: str, values: Any, matrix: Matrix) -> Floats:
    return read_numbers(name, np.full(matrix.shape[1], values) if np.isscalar(values) else values, matrix.shape[1:])


def _read(X: Any, flat_shape: tuple[int, int]) -> tuple[Matrix, bool]:
    """The matrix, and whether it came as one flat sequence."""
    flat = X.ndim == 1 if sparse.issparse(X) else isinstance(X, Sized) and _is_flat(X)
    vectors = read_collection((X if sparse.issparse(X) else np.asarray(X)).reshape(flat_shape) if flat else X, "X")
    if not isinstance(vectors, Vectors) or vectors.missing.any():
        raise InputTypeError("X must be all numbers. Turn text into vectors with a Vectorizer, and drop missing rows.")
    return vectors.matrix, flat


def _is_flat(X: Any) -> bool:
    return (
        all(map(np.isscalar, X)) if isinstance(X, list | tuple) else np.ndim(X) == 1 and np.asarray(X).dtype != object
    )


def _as_given(matrix: Matrix, flat: bool) -> Any:
    if is_sparse(matrix):
        matrix = matrix.copy()  # its index arrays are still the input's
        matrix.eliminate_zeros()
    return matrix.reshape(-1) if flat else matrix
