"""Search by scoring every pair, one tile at a time. It serves every metric, and is the other searches' oracle."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Protocol, TypeVar

import numpy as np

from textsim.metrics.formula import Proxy
from textsim.metrics.space import Space
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work, even_slices
from textsim.search.found import NOTHING, Found, joined, outranking, rank, top

Progression = tuple[Positions, int, Found]
"""Some left rows, how far along the right rows they are, and their best so far."""


class Tiled(Protocol):
    """Rows that can be scored a tile at a time."""

    @property
    def symmetric(self) -> bool: ...

    @property
    def work(self) -> Work: ...

    @property
    def tile_size(self) -> int: ...

    def grid(self, left: Positions, right: Positions) -> Floats: ...


Scored = TypeVar("Scored", bound=Tiled)


@dataclass(frozen=True, eq=False)
class BlockSearch(Generic[Scored]):
    """A ``Search`` that needs nothing but the scores."""

    rows: Scored
    floor: float

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        halved = right is None and self.rows.symmetric
        right = left if right is None else right

        def step(task: tuple[slice, int]) -> tuple[Found, tuple[slice, int] | None]:
            part, start = task
            rows = left[part]
            stop = start + self._width(len(rows))
            found = self._tile(rows, right[start:stop], np.full(len(rows), self.floor))
            rest = (part, stop) if stop < len(right) else None
            return found.once_each() if halved else found.without_self(), rest

        parts = even_slices(len(left), self.rows.tile_size) if len(right) else []
        tasks = [(part, part.start if halved else 0) for part in parts]
        return self.rows.work.resume(step, tasks, "Searching")

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        def step(task: Progression) -> tuple[Found, Progression | None]:
            rows, start, best = task
            stop = start + self._width(len(rows))
            floors = np.full(len(rows), self.floor)
            if start:
                # A later row loses a tie, so it must beat the k-th best outright.
                counts = np.bincount(np.searchsorted(rows, best.left), minlength=len(rows))
                full, ends = counts == k, np.cumsum(counts)
                floors[full] = outranking(best.score[ends[full] - 1])
                found = self._tile(rows, right[start:stop], floors)
            else:
                found = self._first_best(rows, right[:stop], k + 1)
            best = top(joined([best, found.without_self()]), k)
            return (NOTHING, (rows, stop, best)) if stop < len(right) else (best, None)

        tasks = [(left[rows], 0, NOTHING) for rows in even_slices(len(left), self.rows.tile_size) if len(right)]
        found = joined(self.rows.work.resume(step, tasks, "Searching"))
        return found.where(np.argsort(found.left, kind="stable"))

    def _width(self, height: int) -> int:
        return self.rows.tile_size * min(8, self.rows.tile_size // height)

    def _tile(self, left: Positions, right: Positions, floors: Floats) -> Found:
        """The pairs that reach their left row's floor."""
        return _above(left, right, self.rows.grid(left, right), floors)

    def _first_best(self, left: Positions, right: Positions, k: int) -> Found:
        """Pairs that include each left row's ``k`` best. Of those that tie for the last place, the first will do."""
        scores = self.rows.grid(left, right)
        kth = np.partition(scores, max(0, len(right) - k), axis=1)[:, max(0, len(right) - k)]
        found = _above(left, right, scores, np.maximum(kth * (1 - 1e-12), self.floor))
        row_sizes = np.diff(np.searchsorted(found.left, left), append=found.size)
        is_tied = rank(found.score) == np.repeat(rank(kth), row_sizes)
        earlier_ties = np.r_[0, np.cumsum(is_tied)]
        ties_of_earlier_rows = np.repeat(earlier_ties[np.cumsum(row_sizes) - row_sizes], row_sizes)
        return found.where(~is_tied | (earlier_ties[:-1] - ties_of_earlier_rows < k))


@dataclass(frozen=True, eq=False)
class DenseSearch(BlockSearch[Space]):
    """Prefilters dense unit rows with a float32 product, and scores only the survivors in float64."""

    proxy: Proxy

    @cached_property
    def _narrow(self) -> np.typing.NDArray[np.float32]:
        return np.asarray(self.proxy.matrix, np.float32)

    def _width(self, height: int) -> int:
        return 4 * self.rows.tile_size

    def _tile(self, left: Positions, right: Positions, floors: Floats) -> Found:
        # A float32 dot product of unit rows errs by less than (dimensions + 2) · 2⁻²⁴.
        least = self.proxy.floor(floors) - (self._narrow.shape[1] + 8) * 2.0**-23
        products = self._narrow[_span(left)] @ self._narrow[_span(right)].T
        candidates = np.flatnonzero(products.max(axis=1) >= least)
        passed = products[candidates] >= least[candidates, None].astype(np.float32)
        if np.count_nonzero(passed) > products.size // 64:  # then one more product is quicker than single pairs
            return super()._tile(left, right, floors)
        rows, columns = np.divmod(np.flatnonzero(passed), len(right))
        rows = candidates[rows]
        found = Found(left[rows], right[columns], self.rows.score(left[rows], right[columns]))
        return found.where(found.score >= floors[rows])


def _span(rows: Positions) -> slice | Positions:
    """Consecutive rows as a slice, which NumPy need not copy."""
    return slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] == len(rows) - 1 else rows


def _above(left: Positions, right: Positions, scores: Floats, floors: Floats) -> Found:
    cells = np.flatnonzero(scores >= floors[:, None])
    rows, columns = np.divmod(cells, len(right))
    return Found(left[rows], right[columns], scores.take(cells))
