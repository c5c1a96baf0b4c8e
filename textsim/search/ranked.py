"""Sparse rows with their columns renumbered from rare to common, as both compiled searches read them."""

from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Mask, Positions, inverse_order
from textsim.runtime.jit import Array, csr_parts
from textsim.runtime.work import Work
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import (
    document_frequencies,
    is_mostly_unused,
    move_columns,
    rarity_order,
    without_unused_columns,
)


class Share(NamedTuple):
    """One of several searches that agree on the order of columns. It must find the pairs whose first shared column is
    ``part`` modulo ``parts``, and may find others."""

    part: int
    parts: int


class RankedRows(NamedTuple):
    matrix: Matrix
    parts: tuple[Array, Array, Array]
    sizes: Positions
    frequencies: Positions
    first_shared: int
    """The first column that two rows use."""
    wanted: Mask | None = None
    """The columns whose lists are needed, if not all."""


def rank_columns(matrix: Matrix, work: Work, share: Share | None = None) -> RankedRows:
    """Renumber the columns, unless they are in that order already or a ``share`` fixes their order."""
    used = None
    if is_mostly_unused(matrix):
        matrix, used = without_unused_columns(matrix)
    frequencies = document_frequencies(matrix)
    if share is not None:
        wanted = (np.arange(len(frequencies)) if used is None else used) % share.parts == share.part
        parts, first_shared = csr_parts(matrix), int(np.argmax(np.r_[frequencies, 2] > 1))
        # The sweep reads frequencies only to count its dense columns and to estimate its cost.
        return RankedRows(matrix, parts, np.diff(parts[0]), np.sort(frequencies), first_shared, wanted)
    if (np.diff(frequencies) < 0).any():
        order = rarity_order(frequencies)
        matrix, frequencies = move_columns(matrix, inverse_order(order), len(order), work), frequencies[order]
    parts = csr_parts(matrix)
    return RankedRows(matrix, parts, np.diff(parts[0]), frequencies, int(np.searchsorted(frequencies, 2)))
