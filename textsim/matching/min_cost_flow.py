"""The transportation problem on a sparse graph, by shortest augmenting paths.

Rows have units to send and columns have room for them. Each row has a profit and each column a price, such that no edge
is worth more than its row's profit and its column's price together, every edge in use is worth exactly that, and only a
full column has a price. By duality, no other way to send the same units is then worth more. Each step sends more units
along the path that falls least short of those sums, found by Dijkstra's method, and mends the profits and prices.

Worths are whole numbers, so that rounding cannot make a path seem shorter.
"""

import heapq
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.jit import compiled_if_large

NONE = -1
FAR = 1 << 60
COMPILE_FROM_EDGES = 5000
EDGES_A_STEP = 20_000_000


class Graph(NamedTuple):
    """The edges of row ``i`` are those from ``starts[i]`` to ``starts[i + 1]``."""

    starts: Positions
    row: Positions
    column: Positions
    worth: Positions


class _State(NamedTuple):
    supply: Positions
    room: Positions
    profit: Positions
    price: Positions
    flow: Positions
    first_used: Positions
    """For each column, the head of a list of the edges that have carried units to it, linked by ``next_used``."""
    next_used: Positions


def transport(graph: Graph, supply: Positions, room: Positions) -> tuple[Positions, Positions, Positions]:
    """The units on each edge for the highest total worth, the rows' profits, and the columns' prices.

    Each row must have a column to itself that can hold all its units.
    """
    n_edges = len(graph.worth)
    profit = np.maximum.reduceat(graph.worth, graph.starts[:-1])
    flow, unlisted = np.zeros(n_edges, np.int64), np.full(n_edges, FAR)
    state = _State(supply.copy(), room.copy(), profit, np.zeros_like(room), flow, np.full_like(room, NONE), unlisted)
    send, row = compiled_if_large(_send, n_edges, COMPILE_FROM_EDGES), 0
    while row < len(supply):
        row = send(graph, state, row)
    return flow, profit, state.price


def _send(graph: Graph, state: _State, source: int) -> int:
    """Send the units of rows from ``source`` on, for a short while, and return the row to go on with."""
    starts, row_of, column_of, worth = graph
    supply, room, profit, price, flow, first_used, next_used = state
    row_distance, edge_to_row = np.full(len(supply), FAR), np.full(len(supply), NONE)
    distance, edge_to_column = np.full(len(room), FAR), np.full(len(room), NONE)
    effort = 0
    while source < len(supply) and effort < EDGES_A_STEP:
        if not supply[source]:
            source += 1
            continue

        # Find the nearest column with room. A full one leads on to the rows that use it.
        rows, scanned, end, end_distance = [source], 0, NONE, FAR
        heap, reached = [(FAR, NONE)], [column_of[starts[source]]]
        row_distance[source] = 0
        while scanned < len(rows) or heap[0][0] < end_distance:
            if scanned == len(rows):
                so_far, column = heapq.heappop(heap)
                edge = first_used[column] if so_far == distance[column] else NONE
                while edge != NONE:
                    if flow[edge] and row_distance[row_of[edge]] == FAR:
                        row_distance[row_of[edge]], edge_to_row[row_of[edge]] = so_far, edge
                        rows.append(row_of[edge])
                    edge = next_used[edge]
                continue
            row, scanned = rows[scanned], scanned + 1
            effort += starts[row + 1] - starts[row]
            for edge in range(starts[row], starts[row + 1]):
                column = column_of[edge]
                by_edge = row_distance[row] + profit[row] + price[column] - worth[edge]
                if by_edge < end_distance and by_edge < distance[column]:
                    distance[column], edge_to_column[column] = by_edge, edge
                    reached.append(column)
                    if room[column]:
                        end, end_distance = column, by_edge
                    else:
                        heapq.heappush(heap, (by_edge, column))

        # Send as much as the narrowest part of the path allows.
        units, row = min(supply[source], room[end]), row_of[edge_to_column[end]]
        while row != source:
            units = min(units, flow[edge_to_row[row]])
            row = row_of[edge_to_column[column_of[edge_to_row[row]]]]
        supply[source] -= units
        room[end] -= units
        column = end
        while True:
            edge = edge_to_column[column]
            flow[edge] += units
            if next_used[edge] == FAR:
                next_used[edge], first_used[column] = first_used[column], edge
            if row_of[edge] == source:
                break
            given_up = edge_to_row[row_of[edge]]
            flow[given_up] -= units
            column = column_of[given_up]

        for row in rows:
            profit[row] -= end_distance - row_distance[row]
            row_distance[row] = FAR
        for column in reached:
            price[column] += max(0, end_distance - distance[column])
            distance[column] = FAR
    return source
