"""The kinds of array that every layer passes on, and a few steps that NumPy has no name for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""For kernels, which take arrays of several types."""
Positions = NDArray[np.int64]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def inverse_order(order: Positions) -> Positions:
    """The place of each item, given the item at each place.

    >>> inverse_order(np.array([2, 0, 1])).tolist()
    [1, 2, 0]
    """
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def every_pair(left: Positions, right: Positions) -> tuple[Positions, Positions]:
    """Each left item with each right one, in the order of a grid's cells."""
    return np.repeat(left, len(right)), np.tile(right, len(left))
