"""A top-k search for many near-copies, which never lists all their pairs. ``top_k_kernels.py`` shows that it is exact.

It is a prefix filter whose threshold rises with each row's k-th best score, over posting lists from which dominated
entries are dropped.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textsim.metrics.formula import SetRatio
from textsim.runtime.arrays import Array, Floats, Mask, Positions
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.search import top_k_kernels as kernels
from textsim.search.found import Found, joined, top
from textsim.search.ranked import RankedRows
from textsim.tuning import tuning

ROWS_A_TASK = 4096
SAMPLE_ROWS = 64
STEP_NANOSECONDS = 2.0
LISTING_NANOSECONDS = 60.0
"""For each value of the right rows."""


@dataclass(frozen=True, eq=False)
class TopKSearch:
    """Finds the ``k`` best of the ``right`` rows: unit rows by their dot product, or rows of ones by a ``ratio``."""

    rows: RankedRows
    ratio: SetRatio | None
    floor: float
    right: Positions
    k: int
    work: Work

    @property
    def listing_cost(self) -> float:
        """Roughly the nanoseconds that it takes to make the lists, which ``cost`` needs."""
        return LISTING_NANOSECONDS * float(self.rows.sizes[self.right].sum())

    def cost(self, left: Positions) -> float:
        """Roughly the nanoseconds that ``nearest`` would take, from the effort spent on a sample of the rows."""
        sample = np.random.default_rng(0).choice(left, min(len(left), SAMPLE_ROWS), replace=False)
        _, done, effort = self._step(sample)
        return STEP_NANOSECONDS * effort / done * len(left)

    def nearest(self, left: Positions) -> Found:
        """The best right rows for each left row, itself aside."""

        def step(rows: Positions) -> tuple[Found, Positions | None]:
            found, done, _ = self._step(rows)
            return top(found, self.k), rows[done:] if done < len(rows) else None

        tasks = [left[part] for part in even_slices(len(left), 1 + min(ROWS_A_TASK, len(left) // 8))]
        found = joined(self.work.resume(step, tasks, "Searching"))
        return found.where(np.argsort(found.left, kind="stable"))

    def _step(self, left: Positions) -> tuple[Found, int, int]:
        best, partners = np.zeros((len(left), self.k)), np.full((len(left), self.k), -1)
        ratio, dense_row = np.array(self.ratio or (), float), np.zeros(self.rows.matrix.shape[1])
        done, effort = kernels.best_partners(
            self.rows.parts, left, self._lists, self.floor, ratio, dense_row, best, partners
        )
        found = Found(np.repeat(left, self.k), partners.ravel(), best.ravel())
        return found.where(found.right >= 0), done, effort

    @cached_property
    def _lists(self) -> kernels.Lists:
        entries, masses, hashes = self._tails()
        staying = np.flatnonzero(self._undominated(entries, hashes))
        terms = self.rows.parts[1][entries[staying, 1]]
        by_term = staying[np.argsort(terms, kind="stable")]
        offsets = np.r_[0, np.cumsum(np.bincount(terms, minlength=self.rows.matrix.shape[1]))]
        return offsets, entries[by_term, 0], entries[by_term, 1], masses[by_term]

    def _tails(self) -> tuple[Positions, Floats, Array]:
        """The entries, masses and hashes of the tails that can meet the floor, by row."""
        offsets = np.r_[0, np.cumsum(self.rows.sizes[self.right])]

        def listed(part: slice) -> tuple[Positions, Floats, Array]:
            rows, room = self.right[part], offsets[part.stop] - offsets[part.start]
            entries, masses, hashes = np.empty((room, 2), np.int64), np.empty(room), np.empty(room, np.uint64)
            count = kernels.list_tails(self.rows.parts, rows, self._least_masses(rows), entries, masses, hashes)
            return entries[:count].copy(), masses[:count].copy(), hashes[:count].copy()

        entries, masses, hashes = zip(*self.work.map(listed, weighed_slices(offsets, tuning.step_size)), strict=True)
        return np.concatenate(entries), np.concatenate(masses), np.concatenate(hashes)

    def _least_masses(self, rows: Positions) -> Floats:
        if self.ratio is None:
            return np.full(len(rows), self.floor**2)
        # At best the left set holds nothing but the shared terms.
        a, b, smaller, shared = self.ratio
        share = self.floor * b / (1 - self.floor * (a + smaller + shared))
        return np.asarray(share * self.rows.sizes[rows])

    def _undominated(self, entries: Positions, hashes: Array) -> Mask:
        order = np.argsort(hashes, kind="stable")
        in_order = hashes[order]
        cuts = np.r_[0, 1 + np.flatnonzero(in_order[1:] != in_order[:-1]), len(order)]
        scales = 1 / np.maximum(self.rows.sizes, 1) if self.ratio else np.ones(len(self.rows.sizes))
        stays = np.ones(len(entries), bool)

        def drop(groups: slice) -> None:
            their_cuts = cuts[groups.start : groups.stop + 1]
            kernels.drop_dominated(self.rows.parts, scales, entries, order, their_cuts, self.k, stays)

        self.work.run(drop, weighed_slices(cuts, tuning.step_size / 8))
        return stays
