"""Plans and runs the sweep, which prunes nothing and wins where pruning cannot pay."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from textsim.metrics.formula import SetRatio
from textsim.results import Positions
from textsim.runtime.jit import csr_parts
from textsim.runtime.work import Work, even_slices
from textsim.search import sweep_kernels as kernels
from textsim.search.found import Found, joined, top
from textsim.search.ranked import RankedRows

TILE_ROWS = 2048
COMMON_SHARE = 1 / 8
"""A term in this share of the rows is quicker to add as a dense column."""
PAIRS_A_STEP = 1 << 17


@dataclass(frozen=True, eq=False)
class Sweep:
    """Scores rows by their dot product, or by a ratio of it to their sizes."""

    rows: RankedRows
    ratio: SetRatio | None
    floor: float
    work: Work

    @cached_property
    def _first_common(self) -> int:
        return int(np.searchsorted(self.rows.frequencies, max(2, COMMON_SHARE * len(self.rows.sizes))))

    @cached_property
    def pair_cost(self) -> float:
        """Roughly the nanoseconds that one pair takes."""
        shares = self.rows.frequencies / len(self.rows.sizes)
        rare, common = shares[self.rows.first_shared : self._first_common], shares[self._first_common :]
        return float(0.3 + 1.2 * (rare**2).sum() + 0.15 * common.sum() + (0.4 if self.ratio else 0))

    def pairs(self, left: Positions, right: Positions, halved: bool) -> Iterator[Found]:
        """The pairs that reach the floor. If ``halved``, those with the higher row on the left may be left out."""

        def step(given: tuple[Any, ...], rows: slice) -> tuple[Found, slice | None]:
            found, scores = np.empty((2, PAIRS_A_STEP), np.int64), np.empty(PAIRS_A_STEP)
            count, done = kernels.sweep_above(self.rows.parts, left[rows], *given, found, scores)
            rest = slice(rows.start + done, rows.stop)
            batch = Found(found[0, :count].copy(), found[1, :count].copy(), scores[:count].copy())
            return batch, rest if rest.start < rest.stop else None

        for part, given in self._tiles(right):
            yield from self.work.resume(partial(step, given), self._tasks(part.stop if halved else len(left)))

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """The ``k`` best right rows for each left row, itself aside."""
        best, partners = np.zeros((len(left), k)), np.full((len(left), k), -1)

        def step(given: tuple[Any, ...], rows: slice) -> None:
            kernels.sweep_best(self.rows.parts, left[rows], *given, best[rows], partners[rows])

        def ordered(rows: slice) -> Found:
            found = Found(np.repeat(left[rows], k), partners[rows].ravel(), best[rows].ravel())
            return top(found.where(found.right >= 0), k)

        for _, given in self._tiles(right):
            self.work.run(partial(step, given), self._tasks(len(left)))
        return joined(self.work.map(ordered, even_slices(len(left), 1 + (1 << 14) // k)))

    def _tasks(self, n_left: int) -> list[slice]:
        return even_slices(n_left, 1 + min(int(1e7 / (self.pair_cost * TILE_ROWS)), n_left // 8))

    def _tiles(self, right: Positions) -> Iterator[tuple[slice, tuple[Any, ...]]]:
        """Each tile, with the arguments that both kernels take for it."""
        rows, ratio = self.rows, np.array(self.ratio or (), np.float64)

        def build(part: slice) -> tuple[slice, tuple[Any, ...]]:
            block = rows.matrix[right[part]]
            rare, common = block[:, rows.first_shared : self._first_common], block[:, self._first_common :]
            columns = np.ascontiguousarray(common.toarray().T)
            tile = csr_parts(rare.tocsc()), columns, right[part], rows.sizes[right[part]].astype(np.float64)
            return part, (rows.first_shared, tile, ratio, self.floor)

        return self.work.map(build, even_slices(len(right), TILE_ROWS), "Searching")
