"""What two rows of a sparse matrix have in common, for many pairs and without a copy of their rows."""

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.jit import Array, SparseRows, compiled_if_large
from textsim.vectors.collection import Sparse

COMPILE_FROM_ENTRIES = 300_000
"""Below this, plain Python is done before Numba has loaded."""


def single_parts(matrix: Sparse) -> SparseRows:
    """A matrix of float32 values, in the types that the judge's kernels are compiled for."""
    return np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int32).view(np.uint32), matrix.data


def row_products(matrix: SparseRows, width: int, left: Positions, right: Positions) -> tuple[Floats, Floats]:
    """For each pair, the sum and the highest of the products of its rows' entries, of which none is negative.

    It is quickest if the pairs of a left row stand together.
    """
    sums, peaks = np.zeros((2, len(left)))
    multiply = compiled_if_large(_multiply, (matrix[0][right + 1] - matrix[0][right]).sum(), COMPILE_FROM_ENTRIES)
    multiply(matrix, left.astype(np.int64), right.astype(np.int64), np.zeros(width, matrix[2].dtype), sums, peaks)
    return sums, peaks


def _multiply(matrix: SparseRows, left: Array, right: Array, dense_row: Array, sums: Array, peaks: Array) -> None:
    starts, columns, values = matrix
    for pair in range(len(left)):
        row = left[pair]
        if pair == 0 or row != left[pair - 1]:
            for at in range(starts[row], starts[row + 1]):
                dense_row[columns[at]] = values[at]
        total = peak = np.float64(0)
        for at in range(np.uint64(starts[right[pair]]), np.uint64(starts[right[pair] + 1])):
            product = np.float64(dense_row[columns[at]] * values[at])
            total, peak = total + product, max(peak, product)
        sums[pair], peaks[pair] = total, peak
        if pair + 1 == len(left) or row != left[pair + 1]:
            for at in range(starts[row], starts[row + 1]):
                dense_row[columns[at]] = 0
