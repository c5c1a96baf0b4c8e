"""Sparse rows with their columns renumbered from rare to common, as both compiled searches read them."""

from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Array, Positions, inverse_order
from textsim.runtime.jit import csr_parts
from textsim.runtime.work import Work
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import (
    document_frequencies,
    is_mostly_unused,
    move_columns,
    rarity_order,
    without_unused_columns,
)


class RankedRows(NamedTuple):
    matrix: Sparse
    parts: tuple[Array, Array, Array]
    sizes: Positions
    frequencies: Positions
    first_shared: int
    """The first column that two rows use."""


def rank_columns(matrix: Sparse, work: Work, is_ranked: bool = False) -> RankedRows:
    """Renumber the columns, unless they are in order already: in these rows or, if ``is_ranked``, in their corpus."""
    if is_mostly_unused(matrix):
        matrix, _ = without_unused_columns(matrix)
    frequencies = document_frequencies(matrix)
    if is_ranked:
        parts, first_shared = csr_parts(matrix), int(np.argmax(np.r_[frequencies, 2] > 1))
        # The scan reads frequencies only to count its dense columns and to estimate its cost.
        return RankedRows(matrix, parts, np.diff(parts[0]), np.sort(frequencies), first_shared)
    if (np.diff(frequencies) < 0).any():
        order = rarity_order(frequencies)
        matrix, frequencies = move_columns(matrix, inverse_order(order), len(order), work), frequencies[order]
    parts = csr_parts(matrix)
    return RankedRows(matrix, parts, np.diff(parts[0]), frequencies, int(np.searchsorted(frequencies, 2)))
