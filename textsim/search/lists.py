"""Plans and runs the pruned join. ``list_kernels.py`` explains its two bounds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from textsim.errors import LimitError
from textsim.results import Floats, Positions
from textsim.runtime.jit import Array
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.search import list_kernels as kernels
from textsim.search.found import Found
from textsim.search.ranked import RankedRows

PAIRS_A_STEP = 2 * kernels.GROUP * kernels.TILE
VALUES_A_STEP = 1 << 19

Step = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class Side:
    """The rows, each over its ``power``-norm (0 for the maximum norm), as one side of a join sees them."""

    rows: RankedRows
    power: int
    scales: Floats
    buckets: int
    work: Work

    @cached_property
    def sketches(self) -> Array:
        starts, terms, values = self.rows.parts
        sketches = np.zeros((len(self.scales), self.buckets), np.uint8)

        def fill(rows: slice) -> None:
            first_shared, scales = self.rows.first_shared, self.scales[rows]
            kernels.fill_sketches(starts[rows.start :], terms, values, scales, self.power, first_shared, sketches[rows])

        self.work.run(fill, weighed_slices(starts, VALUES_A_STEP))
        return sketches

    def keys(self, rows: Positions, floor: float, row_bits: int) -> Positions:
        """The sorted list entries of some rows."""
        offsets = np.r_[0, np.cumsum(self.rows.sizes[rows])]

        def listed(part: slice) -> Positions:
            keys = np.empty(offsets[part.stop] - offsets[part.start], np.int64)
            settings = self.scales, self.power, self.rows.first_shared, rows[part], floor, row_bits
            return keys[: kernels.list_entries(*self.rows.parts, *settings, keys)].copy()

        keys = np.concatenate(list(self.work.map(listed, weighed_slices(offsets, VALUES_A_STEP))))
        keys.sort()
        return keys


class Plan(NamedTuple):
    """Each entry is (row, term, first, end): that row's candidates under that term are ``partners[first:end]``."""

    left: Side
    right: Side
    floor: float
    entries: Positions
    partners: Positions

    @property
    def candidates(self) -> Positions:
        return self.entries[:, 3] - self.entries[:, 2]

    def run(self) -> Iterator[Found]:
        """The pairs whose scaled dot product reaches the floor, with their unscaled dot products."""
        left, right = self.left, self.right
        given = *left.rows.parts, left.scales, right.scales, left.sketches, right.sketches, self.entries, self.partners

        def step(task: Step) -> tuple[Found, Step | None]:
            entry, stop, resume = task
            found, dots = np.empty((2, PAIRS_A_STEP), np.int64), np.empty(PAIRS_A_STEP)
            count, entry, resume = kernels.join_lists(*given, entry, stop, resume, self.floor, found, dots)
            batch = Found(found[0, :count].copy(), found[1, :count].copy(), dots[:count].copy())
            return batch, (entry, stop, resume) if entry < stop else None

        # The cap keeps a few groups in each task, however long their list.
        weights = np.r_[0, np.cumsum(np.minimum(self.candidates, 8192) + 32)]
        tasks = [(part.start, part.stop, 0) for part in weighed_slices(weights, 1 << 21)]
        return left.work.resume(step, tasks, "Searching")


def plan_lists(left: Side, right: Side, left_rows: Positions, right_rows: Positions | None, floor: float) -> Plan:
    """Find the candidates of each list entry. Without ``right_rows``, an entry meets the later ones of its own list."""
    n_rows, n_terms = left.rows.matrix.shape
    row_bits = n_rows.bit_length()
    if row_bits + n_terms.bit_length() > 55:
        raise LimitError(f"{n_rows:,} rows of {n_terms:,} terms are too many for one machine. Use textsim.distributed.")
    keys = left.keys(left_rows, floor, row_bits)
    others = keys if right_rows is None else right.keys(right_rows, floor, row_bits)
    most = kernels.LEVELS
    least_partner_level = np.ceil(floor * most * most / np.arange(most, 0, -1)).clip(1, most).astype(np.int64)

    def entries(part: slice) -> Any:
        heads = keys[part] >> row_bits
        lists = heads >> 8 << 8
        end = np.searchsorted(others, (lists + most + 1 - least_partner_level[heads & 255]) << row_bits)
        first = (
            np.arange(part.start, part.stop) + 1 if right_rows is None else np.searchsorted(others, lists << row_bits)
        )
        return np.column_stack([keys[part] & ((1 << row_bits) - 1), heads >> 8, first, end])[first < end]

    planned = np.concatenate([np.empty((0, 4), np.int64), *left.work.map(entries, even_slices(len(keys), 1 << 16))])
    return Plan(left, right, floor, planned, others & ((1 << row_bits) - 1))
