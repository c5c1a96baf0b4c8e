"""Average linkage on a sparse graph, by the nearest-neighbour chain (Murtagh, 1983). It runs plain or compiled.

The mean score of a merged group with any third lies between the means of its two parts. So two groups that are each
other's best partner stay so whatever else merges, and merging them at once gives the groups that always merging the
best pair would. For the same reason, a group whose best partner is under the floor is finished.

A forbidden merge counts as minus infinity, which keeps that property: what is forbidden to a part is to the whole.
"""

import numpy as np

from textsim.runtime.arrays import Array

END = -1
TIE = 1 + 1e-12
"""Sums differ in their last digits with the order of their terms. Means as close as this are equal."""


def merge_by_average(left: Array, right: Array, totals: Array, sizes: Array, keys: Array, floor: float) -> Array:
    """For each node, the one that names its group.

    Each edge adds its total to the sum of the scores between two nodes, which hold ``sizes`` rows each. Groups merge
    only if their ``keys`` agree, where a negative one agrees with all. ``sizes`` and ``keys`` are overwritten.
    """
    n_nodes = len(sizes)
    first, last, following, neighbour, total = _linked_edges(n_nodes, left, right, totals)
    parent, entry_of = np.arange(n_nodes), np.full(n_nodes, END)
    chain, link_means = np.empty(n_nodes, np.int64), np.empty(n_nodes)
    is_free = np.ones(n_nodes, np.bool_)  # neither in the chain, nor merged away, nor finished
    start, length = 0, 0
    while length or start < n_nodes:
        if not length:
            if not is_free[start]:
                start += 1
                continue
            chain[0], link_means[0], is_free[start], length = start, 0.0, False, 1
        group = chain[length - 1]
        _add_up_edges(group, first, last, following, neighbour, total, parent, entry_of)

        best, best_mean, entry = END, link_means[length - 1], first[group]
        while entry != END:
            other = neighbour[entry]
            mean = total[entry] / (sizes[group] * sizes[other])
            if mean >= floor and mean > best_mean * TIE and is_free[other] and _agree(keys, group, other):
                best, best_mean = other, mean
            entry = following[entry]

        if best != END:
            chain[length], link_means[length], is_free[best] = best, best_mean, False
            length += 1
        elif length == 1:
            length = 0
        else:
            stays, goes = min(group, chain[length - 2]), max(group, chain[length - 2])
            parent[goes], is_free[stays] = stays, True
            sizes[stays] += sizes[goes]
            for column in range(keys.shape[1]):
                keys[stays, column] = max(keys[stays, column], keys[goes, column])
            following[last[stays]], last[stays] = first[goes], last[goes]
            length -= 2
    for node in range(n_nodes):
        parent[node] = _root(parent, node)
    return parent


def _linked_edges(n_nodes: int, left: Array, right: Array, totals: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Each node's edges as a linked list, so that a merge joins two lists in one step. A list starts out contiguous."""
    ends = np.zeros(n_nodes + 1, np.int64)
    for edge in range(len(left)):
        ends[left[edge] + 1] += 1
        ends[right[edge] + 1] += 1
    for node in range(n_nodes):
        ends[node + 1] += ends[node]
    first, last = np.full(n_nodes, END), np.full(n_nodes, END)
    following, neighbour, total = np.empty(ends[-1], np.int32), np.empty(ends[-1], np.int32), np.empty(ends[-1])
    for edge in range(len(left)):
        for node, other in ((left[edge], right[edge]), (right[edge], left[edge])):
            entry = ends[node]
            ends[node] += 1
            neighbour[entry], total[entry], following[entry] = other, totals[edge], END
            if first[node] == END:
                first[node] = entry
            else:
                following[last[node]] = entry
            last[node] = entry
    return first, last, following, neighbour, total


def _add_up_edges(
    group: int,
    first: Array,
    last: Array,
    following: Array,
    neighbour: Array,
    total: Array,
    parent: Array,
    entry_of: Array,
) -> None:
    """Leave a group's list with one entry for each neighbouring group. ``entry_of`` is scratch space, all ``END``."""
    entry, previous = first[group], END
    first[group] = END
    while entry != END:
        other = _root(parent, neighbour[entry])
        if entry_of[other] != END:
            total[entry_of[other]] += total[entry]
        elif other != group:
            neighbour[entry], entry_of[other] = other, entry
            if previous == END:
                first[group] = entry
            else:
                following[previous] = entry
            previous = entry
        entry = following[entry]
    last[group] = previous
    if previous != END:
        following[previous] = END
    entry = first[group]
    while entry != END:
        entry_of[neighbour[entry]] = END
        entry = following[entry]


def _root(parent: Array, node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


def _agree(keys: Array, one: int, other: int) -> bool:
    for column in range(keys.shape[1]):
        ours, theirs = keys[one, column], keys[other, column]
        if ours != theirs and ours >= 0 and theirs >= 0:
            return False
    return True
