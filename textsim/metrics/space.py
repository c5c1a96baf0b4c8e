"""Rows of numbers as one metric wants them, ready to be scored."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import Self

import numpy as np

from textsim.metrics.formula import Formula
from textsim.metrics.pairing import Pairing
from textsim.metrics.table import Metric
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.tuning import tuning
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import BLOCK_VALUES, row_sizes, stored_sizes, values_of
from textsim.vectors.sides import Layout

COMPILE_FROM_COST = 4e7
"""Below about this many arithmetic steps, NumPy and SciPy are done before Numba has loaded."""


@dataclass(frozen=True, eq=False)
class Space:
    """A fitted formula, and the rows that it has prepared. What it gives for an empty row means nothing."""

    metric: Metric
    formula: Formula
    matrix: Matrix
    layout: Layout
    work: Work
    n_pairs: int | None = None
    """How many pairs the job is about, if not those of ``docs`` with ``others``."""

    @classmethod
    def of(cls, metric: Metric, formula: Formula, rows: Matrix, layout: Layout, work: Work, *, unit: bool) -> Self:
        """Prepare rows of weights, which have length 1 if ``unit``. The layout's empty rows are the missing ones."""
        matrix = formula.prepare_unit_rows(rows, work) if unit else formula.prepare(rows, work)
        empty = layout.empty if formula.geometric else row_sizes(matrix) == 0
        return cls(metric, formula, matrix, Layout(empty, layout.n_docs, layout.crossed), work)

    @property
    def symmetric(self) -> bool:
        """Whether a pair scores the same both ways round."""
        return self.metric.symmetric

    @cached_property
    def pair_cost(self) -> float:
        """Roughly how many arithmetic steps one cell of a grid takes."""
        row_size = values_of(self.matrix).size / max(1, len(self.layout))
        return 1 + row_size / (32 if self.formula.by_products else 1)

    @property
    def large(self) -> bool:
        """Whether comparing all pairs is worth compiled code."""
        others = self.layout.others
        n_pairs = self.n_pairs or self.layout.n_docs * (others.stop - others.start)
        return bool(n_pairs * self.pair_cost >= tuning.compile_delay * COMPILE_FROM_COST)

    @property
    def tile_size(self) -> int:
        """The side of a grid that takes a small part of a second."""
        return int(np.clip(sqrt(2e7 / self.pair_cost), 16, tuning.tile_rows))

    def score(self, left: Positions, right: Positions) -> Floats:
        """The similarity of any number of listed pairs of rows."""
        sizes = self._stored_sizes
        parts = weighed_slices(np.r_[0, np.cumsum(sizes[left] + sizes[right] + 1)], 4 * BLOCK_VALUES)
        scores = self.work.map(lambda part: self._similarity(left[part], right[part], grid=False), parts)
        return np.concatenate([[], *scores])

    def grid(self, left: Positions, right: Positions) -> Floats:
        """The similarity of each left row with each right row."""
        return self._similarity(left, right, grid=True)

    def distances(self, left: Positions, right: Positions) -> Floats:
        """The distance of each left row from each right row."""
        is_one_pair = len(left) == len(right) == 1  # which gets the definition, and none of a grid's shortcuts
        with np.errstate(over="ignore", invalid="ignore"):
            distances = self.formula.distance(self._pairing(left, right, grid=not is_one_pair))
        return distances.reshape(len(left), len(right))

    @cached_property
    def _stored_sizes(self) -> Positions:
        return stored_sizes(self.matrix)

    def _similarity(self, left: Positions, right: Positions, grid: bool) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):  # shortcuts that overflow are redone
            return self.formula.similarity(self._pairing(left, right, grid))

    def _pairing(self, left: Positions, right: Positions, grid: bool) -> Pairing:
        return Pairing(self.matrix[left], self.matrix[right], grid, self.large)
