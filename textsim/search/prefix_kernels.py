"""The kernels that cut rows down to what the prefilter needs, and list them under their first terms."""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

# As in prefilter_kernels.py. Numba's cache would miss a change to a constant that is imported.
REST = 0xFFFFFFFF
HALF = np.uint64(32)
MARGIN, SPARE_TERMS = 0.12, 12
"""How far a row goes on after it is too weak to be listed, as a share and in terms. This tells pairs apart."""


@kernel
def cut_rows(
    offsets: Array, terms: Array, shares: Array, first_shared: int, weak: float,
    remainders: Array, sizes: Array, kept_terms: Array, kept_shares: Array,
) -> int:  # fmt: skip
    """Copy the start of each row, less the terms before ``first_shared``; nothing of a row that is then too weak.

    ``remainders`` loses the shares of those terms. Returns the number of terms kept.
    """
    count = 0
    for row in range(len(sizes)):
        at, end, first = offsets[row], offsets[row + 1], count
        while at < end and terms[at] < first_shared:
            remainders[row] -= shares[at]
            at += 1
        remainder, spare = remainders[row], 0
        if at < end and remainder >= weak:
            while at < end and (remainder >= weak - MARGIN or spare < SPARE_TERMS):
                spare += remainder < weak
                kept_terms[count], kept_shares[count] = min(terms[at], REST - 1), shares[at]
                remainder, at, count = remainder - shares[at], at + 1, count + 1
            kept_terms[count], kept_shares[count] = REST, max(remainder, 1e-9) if at < end else 0.0
            count += 1
        sizes[row] = count - first
    return count


@kernel
def list_entries(
    rows: tuple[Array, ...], first: int, stop: int, weak: float, lowest: int, highest: int, entries: Array
) -> int:
    """Write (term, row) as one number wherever a row reaches ``weak``, for the terms in a range."""
    starts, terms, shares, remainders = rows
    count = 0
    for row in range(first, stop):
        at, remainder = starts[row], remainders[row]
        while remainder >= weak and terms[at] <= highest:
            entries[count] = (np.uint64(terms[at]) << HALF) | np.uint64(row)
            count += terms[at] >= lowest
            remainder, at = remainder - shares[at], at + 1
    return count
