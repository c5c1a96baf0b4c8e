"""Search by scoring every pair, one tile at a time. It serves every metric, and is the other searches' oracle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textsim.metrics.formula import Proxy
from textsim.metrics.scoring import score_pairs
from textsim.metrics.space import Space
from textsim.results import Floats, Positions
from textsim.runtime.work import even_slices
from textsim.search.found import NOTHING, Found, joined, rank, top

Step = tuple[Positions, int, Found]
"""Some left rows, how far along the right rows they are, and their best so far."""


@dataclass(frozen=True, eq=False)
class BlockSearch:
    """Finds the pairs of a space's rows that score ``floor`` or more. Rows are given in ascending order."""

    space: Space
    floor: float

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        """Every pair of a left and another right row, in batches of bounded size.

        Without ``right``, the pairs within ``left``: each once with the lower row first, if the metric is symmetric.
        """
        halved = right is None and self.space.metric.symmetric
        right = left if right is None else right

        def step(task: tuple[slice, int]) -> tuple[Found, tuple[slice, int] | None]:
            rows, start = task
            stop = start + self._width(len(left[rows]))
            found = self._tile(left[rows], right[start:stop], np.full(len(left[rows]), self.floor))
            return found.where(found.left < found.right if halved else found.left != found.right), (
                (rows, stop) if stop < len(right) else None
            )

        tasks = [(rows, rows.start * halved) for rows in even_slices(len(left), self.space.tile_size) if len(right)]
        return self.space.work.resume(step, tasks, "Searching")

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """The ``k`` best right rows for each left row, itself aside, in the order of ``top``."""

        def step(task: Step) -> tuple[Found, Step | None]:
            rows, start, best = task
            stop = start + self._width(len(rows))
            floors = np.full(len(rows), self.floor)
            if start:
                # A later row loses a tie, so it must beat the k-th best outright.
                counts = np.bincount(np.searchsorted(rows, best.left), minlength=len(rows))
                floors[counts == k] = rank(best.score[np.cumsum(counts)[counts == k] - 1]) * (1 + 1e-13)
                found = self._tile(rows, right[start:stop], floors)
            else:
                found = self._leaders(rows, right[:stop], k + 1)
            best = top(joined([best, found.where(found.left != found.right)]), k)
            return (NOTHING, (rows, stop, best)) if stop < len(right) else (best, None)

        tasks = [(left[rows], 0, NOTHING) for rows in even_slices(len(left), self.space.tile_size) if len(right)]
        found = joined(self.space.work.resume(step, tasks, "Searching"))
        return found.where(np.argsort(found.left, kind="stable"))

    def _width(self, height: int) -> int:
        return self.space.tile_size * min(8, self.space.tile_size // height)

    def _tile(self, left: Positions, right: Positions, floors: Floats) -> Found:
        """The pairs that reach their left row's floor."""
        return _above(left, right, self.space.score(left, right, grid=True), floors)

    def _leaders(self, left: Positions, right: Positions, k: int) -> Found:
        scores = self.space.score(left, right, grid=True)
        kth = np.partition(scores, max(0, len(right) - k), axis=1)[:, max(0, len(right) - k)]
        return _above(left, right, scores, np.maximum(kth * (1 - 1e-12), self.floor))


@dataclass(frozen=True, eq=False)
class DenseSearch(BlockSearch):
    """Screens dense unit rows with a float32 product, and scores only the survivors in float64."""

    proxy: Proxy

    @cached_property
    def _narrow(self) -> np.typing.NDArray[np.float32]:
        return np.asarray(self.proxy.matrix, np.float32)

    def _width(self, height: int) -> int:
        return 4 * self.space.tile_size

    def _tile(self, left: Positions, right: Positions, floors: Floats) -> Found:
        # A float32 dot product of unit rows errs by less than (dimensions + 2) · 2⁻²⁴.
        bars = self.proxy.floor(floors) - (self._narrow.shape[1] + 8) * 2.0**-23
        products = self._narrow[_span(left)] @ self._narrow[_span(right)].T
        hopeful = np.flatnonzero(products.max(axis=1) >= bars)
        passed = products[hopeful] >= bars[hopeful, None].astype(np.float32)
        if np.count_nonzero(passed) > products.size // 64:  # then one more product is quicker than single pairs
            return super()._tile(left, right, floors)
        rows, columns = np.divmod(np.flatnonzero(passed), len(right))
        rows = hopeful[rows]
        found = Found(left[rows], right[columns], score_pairs(self.space, left[rows], right[columns]))
        return found.where(found.score >= floors[rows])


def _span(rows: Positions) -> slice | Positions:
    """Consecutive rows as a slice, which NumPy need not copy."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] == len(rows) - 1 else rows


def _above(left: Positions, right: Positions, scores: Floats, floors: Floats) -> Found:
    cells = np.flatnonzero(scores >= floors[:, None])
    rows, columns = np.divmod(cells, len(right))
    return Found(left[rows], right[columns], scores.take(cells))
