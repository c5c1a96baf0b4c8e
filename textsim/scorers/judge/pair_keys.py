"""A pair of rows as one number, so that millions of pairs are small and quick to sort."""

import numpy as np

from textsim.runtime.arrays import Array, Mask, Positions


def keys_of(rows: Array, partners: Array) -> Positions:
    """Keys sort by the lower row and then by the higher, whichever is given first."""
    keys = np.minimum(rows, partners, dtype=np.int64)
    keys <<= 32
    keys |= np.maximum(rows, partners)
    return np.asarray(keys)


def rows_of(keys: Positions) -> tuple[Positions, Positions]:
    """The lower and the higher row of each pair.

    >>> [side.tolist() for side in rows_of(keys_of(np.array([7, 1]), np.array([2, 3])))]
    [[2, 1], [7, 3]]
    """
    return keys >> 32, keys & 0xFFFFFFFF


def distinct_keys(*parts: Positions) -> Positions:
    """Sorted, and each once."""
    keys = np.concatenate(parts)
    keys.sort()
    is_first = np.ones(len(keys), bool)
    is_first[1:] = keys[1:] != keys[:-1]
    return keys[is_first]


def are_among(keys: Positions, sorted_keys: Positions) -> Mask:
    if not len(sorted_keys):
        return np.zeros(len(keys), bool)
    return np.asarray(sorted_keys.take(np.searchsorted(sorted_keys, keys), mode="clip") == keys)
