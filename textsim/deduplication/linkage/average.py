"""Average linkage: the two groups with the best mean score merge, while that meets the threshold.

A mean that meets the threshold needs a pair that does, so no group reaches beyond a connected component of those pairs.
Only the pairs inside a component are scored.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from textsim.constraints.cannot_link import Constraints
from textsim.deduplication.linkage.average_kernel import merge_by_average
from textsim.errors import LimitError
from textsim.runtime.arrays import Positions
from textsim.runtime.jit import compiled_if_large
from textsim.runtime.runs import pairs_within_runs, run_bounds
from textsim.runtime.work import even_slices, weighed_slices
from textsim.scorers.scorer import Scorer
from textsim.search.floors import floor_or_positive
from textsim.search.found import Found, Search, at_most, in_order
from textsim.search.graph import components
from textsim.search.keyed import agree
from textsim.tuning import tuning

COMPILE_FROM_PAIRS = 30_000
"""Below this, plain Python is done before Numba has loaded."""


def too_many_pairs() -> LimitError:
    """The error for a component with more pairs than may be weighed."""
    return LimitError(
        f"Average linkage would have to weigh more than {tuning.max_linkage_pairs:,} connected pairs of rows."
        ' Raise the threshold, or choose the linkage "keeper".'
    )


@dataclass(frozen=True, eq=False)
class AverageLinkage:
    """``weights`` is the number of identical rows that each searched row stands for."""

    scorer: Scorer
    floor: float
    constraints: Constraints
    weights: Positions

    def labels(self, edges: Search, rows: Positions) -> Positions:
        """For every row, one that names its group. Only ``rows`` are compared."""
        component = components(_unless_too_many(edges.pairs(rows), len(self.weights)), self.constraints.leader)
        labels = self.constraints.leader.copy()
        n_groups = np.bincount(component[np.flatnonzero(np.bincount(labels[rows]))], minlength=len(component))
        rows = rows[n_groups[component[rows]] > 1]
        rows = rows[np.argsort(component[rows], kind="stable")]
        bounds = run_bounds(component[rows])
        pairs_before = np.r_[0, np.cumsum(np.diff(bounds) ** 2 // 2)]
        steps = [
            rows[bounds[part.start] : bounds[part.stop]] for part in weighed_slices(pairs_before, 2 * tuning.step_size)
        ]
        merged = self.scorer.work.map(lambda step: self._merge(step, component[step]), steps, "Grouping")
        for step, named_by in zip(steps, merged, strict=True):
            labels[step] = named_by
        return labels

    def _merge(self, rows: Positions, component: Positions) -> Positions:
        """The labels of the rows of some whole components."""
        leader, keys, apart = self.constraints.leader, self.constraints.keys, self.constraints.apart
        leaders, nodes = np.unique(leader[rows], return_inverse=True)
        node_of = np.full(len(leader), -1, np.int32)
        node_of[rows] = nodes

        apart_nodes = node_of[apart]
        apart_nodes = apart_nodes[(apart_nodes >= 0).all(axis=1)]
        edges = [(apart_nodes[:, 0], apart_nodes[:, 1], np.full(len(apart_nodes), -np.inf))]
        for found in self._pairs(rows, component):
            found = found.where(found.score != 0)
            totals = found.score * self.weights[found.left] * self.weights[found.right]
            edges.append((node_of[found.left], node_of[found.right], totals))
        left, right, totals = map(np.concatenate, zip(*edges, strict=True))
        del edges
        sizes = np.bincount(nodes, self.weights[rows])
        merge = compiled_if_large(merge_by_average, len(left), COMPILE_FROM_PAIRS)
        return np.asarray(leaders[merge(left, right, totals, sizes, keys[leaders], self.floor)][nodes])

    def _pairs(self, rows: Positions, component: Positions) -> Iterator[Found]:
        """The pairs inside each component, whose scores add up to the mean of both directions."""
        bounds = run_bounds(component)
        sizes = np.diff(bounds)
        in_small = np.repeat(sizes <= tuning.linkage_pair_rows, sizes)
        left, right = (rows[in_small][places] for places in pairs_within_runs(component[in_small]))
        leader, keys = self.constraints.leader, self.constraints.keys
        is_open = (leader[left] != leader[right]) & agree(keys, left, right)  # no score could change the others
        left, right = left[is_open], right[is_open]
        scores = self.scorer.score(left, right)
        yield Found(left, right, scores if self.scorer.symmetric else (scores + self.scorer.score(right, left)) / 2)
        for large in np.flatnonzero(sizes > tuning.linkage_pair_rows):
            members = rows[bounds[large] : bounds[large + 1]]
            yield from self._by_grid(members) if len(members) <= tuning.linkage_grid_rows else self._by_search(members)

    def _by_grid(self, members: Positions) -> Iterator[Found]:
        for part in even_slices(len(members), self.scorer.tile_size):
            left, right = members[part], members[part.start :]
            grid = self.scorer.grid(left, right)
            if not self.scorer.symmetric:
                grid = (grid + self.scorer.grid(right, left).T) / 2
            down, across = np.nonzero(np.triu(grid, 1))
            yield Found(left[down], right[across], grid[down, across])

    def _by_search(self, members: Positions) -> Iterable[Found]:
        found = at_most(self.scorer.search(floor_or_positive(None)).pairs(members), tuning.max_linkage_pairs)
        if found is None:
            raise too_many_pairs()
        return [in_order(found if self.scorer.symmetric else found._replace(score=found.score / 2))]


def _unless_too_many(batches: Iterable[Found], n_rows: int) -> Iterator[Found]:
    """Stop a search as soon as its rows have so many partners that their component cannot be weighed."""
    partners = np.zeros(n_rows, np.int64)
    for found in batches:
        np.add.at(partners, found.left, 1)
        crowded = found.left[partners[found.left] > tuning.linkage_grid_rows]
        if len(crowded) and partners[partners > tuning.linkage_grid_rows].sum() > tuning.max_linkage_pairs:
            raise too_many_pairs()
        yield found
