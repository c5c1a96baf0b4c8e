"""Row-wise arithmetic that reads the same for dense and sparse matrices."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.vectors.collection import Matrix, Sparse, is_sparse

CountedBlock = tuple[NDArray[Any], NDArray[Any], NDArray[Any]]
"""Some rows: the number of terms in each, then all their columns and counts."""

BLOCK_VALUES = 1 << 17
"""Values in one block of rows: few enough for its temporaries to stay in the cache."""


def values_of(matrix: Matrix) -> Floats:
    """The stored values."""
    values: Floats = matrix.data if is_sparse(matrix) else matrix
    return values


def dense(matrix: Matrix) -> Floats:
    """A small matrix as an array."""
    return np.asarray(matrix.toarray() if is_sparse(matrix) else matrix)


def with_values(matrix: Matrix, values: NDArray[Any]) -> Matrix:
    """A matrix of the same layout that holds other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), matrix.shape) if is_sparse(matrix) else values


def spread(matrix: Matrix, per_row: NDArray[Any]) -> NDArray[Any]:
    """One number for each row, laid out to go with the stored values."""
    return np.repeat(per_row, np.diff(matrix.indptr)) if is_sparse(matrix) else per_row[:, None]


def reduce_rows(matrix: Matrix, values: NDArray[Any], operation: np.ufunc = np.add) -> Floats:
    """Reduce values laid out as the matrix's to one number for each row; 0 for a row with none."""
    result = np.zeros(matrix.shape[0])
    if is_sparse(matrix):
        filled = np.diff(matrix.indptr) > 0
        result[filled] = operation.reduceat(values, matrix.indptr[:-1][filled], dtype=np.float64)
    elif matrix.shape[1]:
        operation.reduce(values, axis=1, dtype=np.float64, out=result)
    return result


def row_sums(matrix: Matrix) -> Floats:
    """The sum of each row."""
    return reduce_rows(matrix, values_of(matrix))


def row_squares(matrix: Matrix) -> Floats:
    """The sum of squares of each row."""
    return reduce_rows(matrix, values_of(matrix) ** 2)


def row_sizes(matrix: Matrix) -> Positions:
    """The number of non-zero values in each row."""
    return np.asarray(np.diff(matrix.indptr) if is_sparse(matrix) else np.count_nonzero(matrix, axis=1))


def stored_sizes(matrix: Matrix) -> NDArray[Any]:
    """The number of values that each row stores."""
    return np.diff(matrix.indptr) if is_sparse(matrix) else np.broadcast_to(matrix.shape[1], len(matrix))


def divide_rows(matrix: Matrix, divisors: Floats) -> Matrix:
    """Each row over its divisor; a divisor of 0 leaves the row as it is."""
    return with_values(matrix, values_of(matrix) / spread(matrix, np.where(divisors > 0, divisors, 1)))


def row_peaks(matrix: Matrix) -> Floats:
    """The largest magnitude in each row."""
    return reduce_rows(matrix, np.abs(values_of(matrix)), np.maximum)


def row_norms(matrix: Matrix, p: float = 2) -> Floats:
    """The p-norm of each row. Powers are taken relative to the row's peak, so none overflows or vanishes."""
    if p == 1:
        return reduce_rows(matrix, np.abs(values_of(matrix)))
    peaks = row_peaks(matrix)
    if p == np.inf:
        return peaks
    relative = np.abs(values_of(divide_rows(matrix, np.where(np.isfinite(peaks), peaks, 1))))
    return np.asarray(peaks * reduce_rows(matrix, relative**p) ** (1 / p))


def tame_rows(matrix: Matrix) -> Matrix:
    """Each row scaled, without rounding, by the power of two that brings its peak near 1."""
    return with_values(matrix, np.ldexp(values_of(matrix), spread(matrix, -np.frexp(row_peaks(matrix))[1])))


def summable(matrix: Matrix) -> Matrix:
    """The matrix, scaled down without rounding if sums of its values could overflow."""
    values = values_of(matrix)
    return matrix * 2.0**-40 if max(values.max(initial=0), -values.min(initial=0)) > 1e296 else matrix


def unit_rows(matrix: Matrix) -> Matrix:
    """Each row scaled to length 1; zero rows stay zero."""
    with np.errstate(over="ignore"):
        squares = row_squares(matrix)
    if ((squares > 1e280) | ((squares < 1e-280) & (stored_sizes(matrix) > 0))).any():
        matrix = tame_rows(matrix)
        squares = row_squares(matrix)
    return divide_rows(matrix, np.sqrt(squares))


def row_blocks(matrix: Matrix) -> list[slice]:
    """Slices of rows with about ``BLOCK_VALUES`` values each."""
    if is_sparse(matrix):
        return weighed_slices(matrix.indptr, BLOCK_VALUES)
    return even_slices(len(matrix), max(1, BLOCK_VALUES // max(1, matrix.shape[1])))


def take_rows(matrix: Matrix, rows: slice | Positions) -> Matrix:
    """``matrix[rows]``, sparing a slice SciPy's search of every row."""
    if not (is_sparse(matrix) and isinstance(rows, slice)):
        return matrix[rows]
    indptr = matrix.indptr[rows.start : rows.stop + 1]
    stored = slice(indptr[0], indptr[-1])
    shape = len(indptr) - 1, matrix.shape[1]
    return sparse.csr_array((matrix.data[stored], matrix.indices[stored], indptr - indptr[0]), shape)


def map_values(matrix: Matrix, function: Callable[[Matrix], Matrix], work: Work, in_place: bool = False) -> Matrix:
    """Apply a row-wise function that keeps the layout, block by block."""
    values = values_of(matrix) if in_place else np.empty(values_of(matrix).shape)

    def fill(rows: slice) -> None:
        stored = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop]) if is_sparse(matrix) else rows
        values[stored] = values_of(function(take_rows(matrix, rows)))

    work.run(fill, row_blocks(matrix))
    return with_values(matrix, values)


def document_frequencies(matrix: Sparse) -> Positions:
    """The number of rows that use each column of a sparse matrix."""
    frequencies = np.zeros(matrix.shape[1], np.int64)
    np.add.at(frequencies, matrix.indices, 1)
    return frequencies


def is_mostly_unused(matrix: Matrix) -> bool:
    """Whether a matrix has so many more columns than values that an array by column would be a waste."""
    return is_sparse(matrix) and bool(matrix.shape[1] > max(matrix.nnz, 1 << 20))


def without_unused_columns(matrix: Sparse) -> tuple[Sparse, Positions]:
    """A sparse matrix of only the columns that hold a value, and the number that each had."""
    used, indices = np.unique(matrix.indices, return_inverse=True)
    return sparse.csr_array((matrix.data, indices, matrix.indptr), (matrix.shape[0], len(used))), used.astype(np.int64)


def widened(matrix: Sparse, width: int) -> Sparse:
    """The same sparse rows, with empty columns added."""
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], width))


def rarity_order(frequencies: Positions) -> Positions:
    """Columns from rare to common."""
    small = frequencies.max(initial=0) < 1 << 16  # NumPy sorts 16-bit keys by radix
    return np.argsort(frequencies.astype(np.uint16) if small else frequencies, kind="stable")


def move_columns(matrix: Sparse, targets: Positions, width: int, work: Work) -> Sparse:
    """A new sparse float64 matrix with column ``j`` moved to ``targets[j]``, or dropped if that is -1."""
    targets = targets.astype(matrix.indices.dtype, copy=False)
    values, indices = np.empty(matrix.nnz), np.empty_like(matrix.indices, shape=matrix.nnz)

    def fill(rows: slice) -> None:
        stored = slice(matrix.indptr[rows.start], matrix.indptr[rows.stop])
        columns = targets.take(matrix.indices[stored])
        order = _order_in_rows(np.diff(matrix.indptr[rows.start : rows.stop + 1]), columns, width)
        values[stored], indices[stored] = matrix.data[stored].take(order), columns.take(order)

    work.run(fill, row_blocks(matrix))
    indptr = matrix.indptr
    if indices.min(initial=0) < 0:
        kept = indices >= 0
        values, indices = values[kept], indices[kept]
        indptr = np.r_[0, np.cumsum(reduce_rows(matrix, kept))].astype(indptr.dtype)
    return sparse.csr_array((values, indices, indptr), (matrix.shape[0], width))


def _order_in_rows(sizes: Positions, columns: Positions, width: int) -> Positions:
    """The order that sorts each row's columns. One sort of packed integers is over twice as quick as SciPy's."""
    keys, bits = np.repeat(np.arange(len(sizes)), sizes), len(columns).bit_length()
    if len(sizes) * (int(width) + 1) << bits >= 1 << 63:
        return np.lexsort((columns, keys))
    keys *= width + 1  # with room for the column -1
    keys += columns
    keys <<= bits
    keys += np.arange(len(columns))
    keys.sort()
    return keys & ((1 << bits) - 1)
