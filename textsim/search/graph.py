"""Rows as a graph whose edges are scored pairs: its connected components, and the pairs inside them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

from textsim.runtime.arrays import Positions
from textsim.search.found import Found, joined
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse


def both_ways(found: Found, floor: float, n_rows: int, dtype: DTypeLike = float) -> Sparse:
    """The symmetric matrix of the scores that reach a floor. Each pair is given once."""
    reaches = found.score >= floor
    ends = tuple(np.asarray(end[reaches], np.int32) for end in found[:2])
    one_way = sparse.csr_array((np.asarray(found.score, dtype)[reaches], ends), shape=(n_rows, n_rows))
    del ends
    return one_way + one_way.T


def components(batches: Iterable[Found], start: Positions) -> Positions:
    """A label for each row, shared by all that a chain of pairs or an equal label in ``start`` connects."""
    labels, held, size = start, [], 0
    for found in batches:
        held.append(found.where(labels[found.left] != labels[found.right]))
        size += held[-1].size
        if size > max(tuning.pairs_held, len(labels)):
            labels, held, size = connect(labels, *joined(held)[:2]), [], 0
    return connect(labels, *joined(held)[:2])


def connect(labels: Positions, left: Positions, right: Positions) -> Positions:
    """The labels, once that of each left row is made one with its right row's. A label is less than their number."""
    if not len(left):
        return labels
    from scipy.sparse.csgraph import connected_components

    edges = sparse.coo_array((np.ones(len(left), bool), (labels[left], labels[right])), shape=(len(labels),) * 2)
    return np.asarray(connected_components(edges, directed=False)[1][labels], np.int64)


def earliest_with_label(labels: Positions, ranks: Positions) -> Positions:
    """For each row, the one with the lowest rank among those with its label.

    >>> earliest_with_label(np.array([7, 7, 2]), ranks=np.array([1, 0, 2])).tolist()
    [1, 1, 2]
    """
    by_rank = np.argsort(ranks, kind="stable")
    distinct, firsts = np.unique(labels[by_rank], return_index=True)
    return np.asarray(by_rank[firsts][np.searchsorted(distinct, labels)])
