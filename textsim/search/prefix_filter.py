"""An exact threshold join by the prefix filter. ``prefix_filter_kernels.py`` derives its two bounds.

The filter is that of Bayardo, Ma and Srikant, "Scaling Up All Pairs Similarity Search" (2007), with the bound on
norms of Anastasiu and Karypis, "L2AP" (2014).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from textsim.errors import LimitError
from textsim.runtime.arrays import Array, Floats, Positions
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.search import prefix_filter_kernels as kernels
from textsim.search.found import Found
from textsim.search.ranked import RankedRows
from textsim.tuning import tuning

PAIRS_A_STEP = 2 * kernels.GROUP * kernels.TILE
SAMPLE_CANDIDATES = 2048
STEP_NANOSECONDS = 5.0

ListStep = tuple[int, int, int]


@dataclass(frozen=True, eq=False)
class JoinSide:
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

        self.work.run(fill, weighed_slices(starts, tuning.step_size))
        return sketches

    def keys(self, rows: Positions, floor: float, row_bits: int, prefixes: Positions | None = None) -> Positions:
        """The sorted list entries of some rows, each behind its row's prefix if there are any."""
        offsets = np.r_[0, np.cumsum(self.rows.sizes[rows])]

        def listed(part: slice) -> Positions:
            keys = np.empty(offsets[part.stop] - offsets[part.start], np.int64)
            settings = self.scales, self.power, self.rows.first_shared, rows[part], floor, row_bits
            return keys[: kernels.list_entries(*self.rows.parts, *settings, keys)].copy()

        keys = np.concatenate(list(self.work.map(listed, weighed_slices(offsets, tuning.step_size))))
        if prefixes is not None:
            keys |= prefixes[keys & ((1 << row_bits) - 1)]
        keys.sort()
        return keys


class JoinPlan(NamedTuple):
    """Each entry is (row, term, first, end): that row's candidates under that term are ``partners[first:end]``."""

    left: JoinSide
    right: JoinSide
    floor: float
    entries: Positions
    partners: Positions

    @property
    def candidates(self) -> Positions:
        return self.entries[:, 3] - self.entries[:, 2]

    def cost(self) -> float:
        """Roughly the nanoseconds that ``run`` would take, from the effort spent on a sample of the candidates."""
        ends = np.cumsum(self.candidates)
        if not len(ends):
            return 0.0
        picks = np.linspace(0, ends[-1] - 1, SAMPLE_CANDIDATES).astype(np.int64)
        chosen = np.searchsorted(ends, picks, "right")
        sample = self.entries[chosen]
        sample[:, 3] -= ends[chosen] - picks - 1
        sample[:, 2] = sample[:, 3] - 1
        _, effort, done, _ = self._step(sample, (0, len(sample), 0))
        return STEP_NANOSECONDS * effort / max(1, done) * float(ends[-1])

    def run(self) -> Iterator[Found]:
        """The pairs whose scaled dot product reaches the floor, with their unscaled dot products."""

        def step(task: ListStep) -> tuple[Found, ListStep | None]:
            found, _, entry, resume = self._step(self.entries, task)
            return found, (entry, task[1], resume) if entry < task[1] else None

        # The cap keeps a few groups in each task, however long their list.
        weights = np.r_[0, np.cumsum(np.minimum(self.candidates, 4096) + 32)]
        tasks = [(part.start, part.stop, 0) for part in weighed_slices(weights, 2 * tuning.step_size)]
        return self.left.work.resume(step, tasks, "Searching")

    def _step(self, entries: Positions, task: ListStep) -> tuple[Found, int, int, int]:
        left, right = self.left, self.right
        least_bound = int(self.floor * kernels.LEVELS ** (2 if left.power == 2 else 1))
        found, dots = np.empty((2, PAIRS_A_STEP), np.int64), np.empty(PAIRS_A_STEP)
        count, effort, entry, resume = kernels.join_lists(
            *left.rows.parts, left.scales, right.scales, left.sketches, right.sketches, least_bound,
            entries, self.partners, *task, self.floor, found, dots,
        )  # fmt: skip
        return Found(found[0], found[1], dots).where(np.arange(count)), effort, entry, resume


def plan_join(
    left: JoinSide,
    right: JoinSide,
    left_rows: Positions,
    right_rows: Positions | None,
    floor: float,
    block: Positions | None = None,
) -> JoinPlan:
    """Find the candidates of each list entry. Without ``right_rows``, an entry meets the later ones of its own list.

    Given each row's ``block``, each block has lists of its own, as far as the bits that an entry has to spare allow.
    """
    n_rows, n_terms = left.rows.matrix.shape
    row_bits = n_rows.bit_length()
    if row_bits + n_terms.bit_length() > 55:
        raise LimitError(f"{n_rows:,} rows of {n_terms:,} terms are too many for one machine. Use textsim.distributed.")
    term_bits = n_terms.bit_length()
    spare_bits = 55 - row_bits - term_bits
    prefixes = None if block is None else block % (1 << spare_bits) << (term_bits + 8 + row_bits)
    keys = left.keys(left_rows, floor, row_bits, prefixes)
    others = keys if right_rows is None else right.keys(right_rows, floor, row_bits, prefixes)
    most = kernels.LEVELS
    least_partner_level = np.ceil(floor * most * most / np.arange(most, 0, -1)).clip(1, most).astype(np.int64)

    def entries(part: slice) -> Any:
        heads = keys[part] >> row_bits
        lists = heads >> 8 << 8
        end = np.searchsorted(others, (lists + most + 1 - least_partner_level[heads & 255]) << row_bits)
        first = (
            np.arange(part.start, part.stop) + 1 if right_rows is None else np.searchsorted(others, lists << row_bits)
        )
        terms = heads >> 8 & ((1 << term_bits) - 1)
        return np.column_stack([keys[part] & ((1 << row_bits) - 1), terms, first, end])[first < end]

    planned = np.concatenate([np.empty((0, 4), np.int64), *left.work.map(entries, even_slices(len(keys), 1 << 16))])
    return JoinPlan(left, right, floor, planned, others & ((1 << row_bits) - 1))
