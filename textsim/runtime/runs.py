"""Runs of equal labels in sorted arrays, and the pairs that they make, without a loop in Python."""

from collections.abc import Hashable, Iterable

import numpy as np

from textsim.runtime.arrays import Positions


def numbered(values: Iterable[Hashable]) -> Positions:
    """A number for each value, the same for equal ones.

    >>> numbered("abac").tolist()
    [0, 1, 0, 2]
    """
    numbers: dict[Hashable, int] = {}
    return np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), np.int64)


def numbered_rows(table: Positions) -> Positions:
    """A number for each row of a table of integers from -1 up, the same for equal rows.

    >>> numbered_rows(np.array([[5, -1], [2, 3], [5, -1]])).tolist()
    [1, 0, 1]
    """
    numbers = np.zeros(len(table), np.int64)
    for column in table.T:
        numbers = np.unique(numbers * (column.max(initial=0) + 2) + column + 1, return_inverse=True)[1]
    return numbers


def run_bounds(labels: Positions) -> Positions:
    """Where each run of equal labels starts, and where the last one ends.

    >>> run_bounds(np.array([4, 4, 9])).tolist()
    [0, 2, 3]
    """
    starts_run = np.ones(len(labels) + 1, bool)
    starts_run[1:-1] = labels[1:] != labels[:-1]
    return np.flatnonzero(starts_run)


def places_in_runs(labels: Positions) -> Positions:
    """For sorted labels, how many equal ones come before each.

    >>> places_in_runs(np.array([4, 4, 9])).tolist()
    [0, 1, 0]
    """
    return np.arange(len(labels)) - np.searchsorted(labels, labels)


def spread(starts: Positions, counts: Positions) -> tuple[Positions, Positions]:
    """Each item ``i`` paired with each of the ``counts[i]`` places from ``starts[i]``.

    >>> [side.tolist() for side in spread(np.array([5, 0, 2]), np.array([2, 0, 1]))]
    [[0, 0, 2], [5, 6, 2]]
    """
    items = np.repeat(np.arange(len(counts)), counts)
    first_pairs = np.cumsum(counts) - counts
    return items, np.arange(len(items)) + (starts - first_pairs)[items]


def pairs_within_runs(labels: Positions) -> tuple[Positions, Positions]:
    """Every two places in sorted labels that hold the same one, the lower place first.

    >>> [side.tolist() for side in pairs_within_runs(np.array([4, 4, 4, 9]))]
    [[0, 0, 1], [1, 2, 2]]
    """
    next_places = np.arange(1, len(labels) + 1)
    return spread(next_places, np.searchsorted(labels, labels, "right") - next_places)
