"""Compiled grids of distances between sparse rows."""

import numpy as np

from textsim.runtime.arrays import Array, Floats
from textsim.runtime.jit import csr_parts, kernel
from textsim.vectors.collection import Sparse

POWER, CANBERRA, MINIMUM = range(3)


def shared_sums(a: Sparse, b: Sparse, term: int, p: float = 1.0) -> Floats:
    """For each pair of rows, what their shared columns add to a sum beyond what each would add alone."""
    sums, postings = np.zeros((a.shape[0], b.shape[0])), b.tocsc()
    _shared_sums(*csr_parts(a), *csr_parts(postings), np.abs(postings.data) ** p, term, p, sums)
    return sums


def largest_gaps(a: Sparse, b: Sparse) -> Floats:
    """The Chebyshev distance of each pair of rows."""
    gaps = np.zeros((a.shape[0], b.shape[0]))
    by_size = np.lexsort((-np.abs(a.data), np.repeat(np.arange(a.shape[0]), np.diff(a.indptr))))
    _largest_gaps(*csr_parts(a), by_size, *csr_parts(b), np.zeros(a.shape[1]), np.full(a.shape[1], -1), gaps)
    return gaps


@kernel
def _shared_sums(
    starts: Array, columns: Array, values: Array, posts: Array, rows: Array, posted: Array, powers: Array,
    term: int, p: float, sums: Array,
) -> None:  # fmt: skip
    for row in range(len(sums)):
        for at in range(starts[row], starts[row + 1]):
            x = values[at]
            x_power = abs(x) ** p
            for post in range(posts[columns[at]], posts[columns[at] + 1]):
                y = posted[post]
                if term == POWER:
                    change = (abs(x - y) if p == 1 else abs(x - y) ** p) - x_power - powers[post]
                elif term == CANBERRA:
                    change = abs(x - y) / (abs(x) + abs(y)) - 2
                else:
                    change = min(x, y)
                sums[row, rows[post]] += change


@kernel
def _largest_gaps(
    starts: Array, columns: Array, values: Array, by_size: Array, other_starts: Array, other_columns: Array,
    other_values: Array, spread: Array, last_user: Array, gaps: Array,
) -> None:  # fmt: skip
    """Each column of the other row is compared; of the columns that it lacks, only this row's largest matters."""
    for row in range(len(gaps)):
        for at in range(starts[row], starts[row + 1]):
            spread[columns[at]] = values[at]
        for other in range(gaps.shape[1]):
            gap = 0.0
            for at in range(other_starts[other], other_starts[other + 1]):
                gap = max(gap, abs(spread[other_columns[at]] - other_values[at]))
                last_user[other_columns[at]] = other
            for rank in range(starts[row], starts[row + 1]):
                if last_user[columns[by_size[rank]]] != other:
                    gap = max(gap, abs(values[by_size[rank]]))
                    break
            gaps[row, other] = gap
        for at in range(starts[row], starts[row + 1]):
            spread[columns[at]] = 0.0
