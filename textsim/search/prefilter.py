"""The prefilter: sorts rows into groups, so that no pair across two groups reaches the floor.

It holds only the prefix, which is the rare start, of each row that may have a partner. It applies the prefix filter
with positional bounds (Xiao, Wang, Lin and Yu, "Efficient Similarity Joins for Near Duplicate Detection", 2008) again
and again within each posting list, and joins rows in a union-find forest. ``prefilter_kernels.py`` has the proof.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from queue import SimpleQueue
from typing import NamedTuple, Self

import numpy as np

from textsim.metrics.formula import Proxy, SetRatio
from textsim.runtime.arrays import Array, Floats, Positions
from textsim.runtime.memory import SMALLER_JOB, Forecast
from textsim.runtime.work import Work, weighed_slices
from textsim.search import prefilter_kernels as kernels
from textsim.search import prefix_kernels
from textsim.search.graph import connect
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import divide_rows, row_sizes, values_of

ALONE = -1
"""The group of a row that has no partner."""
SLACK = 1 - 1e-5
"""Far more than single precision can lose of a sum of shares."""
MOST_ROUNDS = 8
STEPS_A_PAIR = 0.2
"""About what the search itself would take for a pair."""
MOST_THREADS = 8
"""Each has a forest of all the rows, and finds the same links again."""


class OverlapBounds(NamedTuple):
    """What two rows need, of the shares that each has in common with the other, to reach a floor."""

    weak: float
    """The least for the smaller share."""
    strong: float
    """The least for the larger one."""
    product: float

    @classmethod
    def of(cls, floor: float, ratio: SetRatio | None = None) -> Self:
        """The bounds for a cosine or, given a ``ratio``, for that ratio of two sets.

        >>> [round(least, 3) for least in OverlapBounds.of(0.8)]
        [0.64, 0.8, 0.64]
        """
        floor = max(floor, 0) * SLACK
        if ratio is None:  # by Cauchy and Schwarz, a cosine is at most the root of the product of the shares
            return cls(floor**2, floor, floor**2)
        if not ratio.b:  # containment and overlap ask nothing of the other set
            return cls(-1.0, floor, -1.0)
        # |A| + |B| ≥ 2·√(|A|·|B|) bounds the product, and the smaller share is lowest where one set holds the other.
        cosine = 2 * floor * ratio.a / (1 - floor * ratio.shared)
        return cls(floor * ratio.a / (1 - floor * (ratio.a + ratio.shared)), cosine, cosine**2)


class Prefixes(NamedTuple):
    """The rows that may have a partner, each as its first terms from rare to common, with their shares of the row."""

    rows: Positions
    starts: Positions
    terms: Array
    shares: Array
    remainders: Floats
    """The share of each row that is in terms which another row may have."""

    @classmethod
    def of(cls, rows: Positions, proxy: Proxy, first_shared: int, bounds: OverlapBounds) -> Self:
        """From the proxy of these rows, whose columns run from rare to common."""
        matrix: Sparse = proxy.matrix
        shares = values_of(divide_rows(matrix, row_sizes(matrix).astype(float))) if proxy.ratio else matrix.data**2
        return cls.cut(rows, matrix.indptr, matrix.indices, shares, np.ones(len(rows)), first_shared, bounds)

    @classmethod
    def cut(
        cls,
        rows: Positions,
        offsets: Array,
        terms: Array,
        shares: Array,
        remainders: Floats,
        first_shared: int,
        bounds: OverlapBounds,
    ) -> Self:
        """From rows of ascending ``terms``. Terms before ``first_shared``, or not listed, are in no other row."""
        room, remainders = len(terms) + len(rows), remainders.astype(np.float64)
        sizes, kept_terms, kept_shares = np.empty_like(rows), np.empty(room, np.uint32), np.empty(room, np.float32)
        whole = offsets.astype(np.int64), terms.astype(np.uint32), shares.astype(np.float32)
        count = prefix_kernels.cut_rows(*whole, first_shared, bounds.weak, remainders, sizes, kept_terms, kept_shares)
        stays = sizes > 0
        starts = np.concatenate([[0], np.cumsum(sizes[stays])])
        return cls(rows[stays], starts, kept_terms[:count], kept_shares[:count], remainders[stays])

    @classmethod
    def joined(cls, blocks: Iterable[Self], n_blocks: int) -> Self:
        """Blocks end to end, unless the first show that they cannot fit. The terms are never held twice."""
        forecast = Forecast(n_blocks, "The prefilter", SMALLER_JOB)
        rows, sizes, remainders = [np.empty(0, np.int64)], [np.zeros(1, np.int64)], [np.empty(0)]
        terms, shares = bytearray(), bytearray()
        for block in blocks:
            rows.append(block.rows)
            sizes.append(np.diff(block.starts))
            remainders.append(block.remainders)
            terms += block.terms.data
            shares += block.shares.data
            forecast.step(len(terms) + len(shares))
        all_terms, all_shares = np.frombuffer(terms, np.uint32), np.frombuffer(shares, np.float32)
        return cls(
            np.concatenate(rows), np.concatenate(sizes).cumsum(), all_terms, all_shares, np.concatenate(remainders)
        )


def find_groups(
    prefixes: Prefixes, bounds: OverlapBounds, n_rows: int, n_docs: int | None, work: Work, end_term: int = kernels.REST
) -> Positions:
    """Each row's group, or ``ALONE``. Given ``n_docs``, only pairs of a row below it with one that is not count.

    Pairs that share no term before ``end_term`` may be left to another call.
    """
    n_left = -1 if n_docs is None else int(np.searchsorted(prefixes.rows, n_docs))
    n_held = len(prefixes.rows)
    n_pairs = n_held**2 / 2 if n_docs is None else n_left * (n_held - n_left)
    steps_left = tuning.prefilter_steps_a_term * len(prefixes.terms) + STEPS_A_PAIR * n_pairs
    linker = _Linker(prefixes, bounds, n_left, Work(min(work.threads, MOST_THREADS), work.progress))
    for steps in linker.run(end_term) if n_pairs else ():
        steps_left -= steps
        if steps_left < 0:
            break
    labels = linker.components() if steps_left >= 0 else np.zeros(n_held, np.int64)
    groups = np.full(n_rows, ALONE)
    groups[prefixes.rows] = np.where(np.bincount(labels)[labels] > 1, labels, ALONE)
    return groups


class _Linker:
    """Runs the kernels over every list."""

    def __init__(self, prefixes: Prefixes, bounds: OverlapBounds, n_left: int, work: Work) -> None:
        self.prefixes, self.bounds, self.n_left, self.work = prefixes, bounds, n_left, work
        self.rows = prefixes.starts, prefixes.terms, prefixes.shares, prefixes.remainders
        self.forests = [np.arange(len(prefixes.rows), dtype=np.int32) for _ in range(work.threads)]
        self.idle: SimpleQueue[tuple[Array, ...]] = SimpleQueue()
        for forest in self.forests:
            self.idle.put((forest, *_workspace()))

    def run(self, end_term: int) -> Iterator[int]:
        """Link the rows, and yield the steps taken as it goes."""
        for lowest, beyond in pairwise(self._rounds(end_term)):
            yield from self._link(self._entries(lowest, beyond - 1))

    def components(self) -> Positions:
        """For each row, a number that it shares with the rows linked to it in any thread's forest."""
        rows = np.arange(len(self.prefixes.rows))
        return connect(rows, np.tile(rows, len(self.forests)), np.concatenate(self.forests))

    def _rounds(self, end_term: int) -> list[int]:
        """Terms that cut the lists into about equal parts."""
        terms = self.prefixes.terms
        sample = terms[:: 1 + len(terms) // 10_000]
        n_rounds = min(1 + len(terms) // (32 * tuning.step_size), MOST_ROUNDS)
        cuts = np.quantile(sample, np.arange(1, n_rounds) / n_rounds, method="lower")
        return sorted({0, *cuts[cuts < end_term].tolist(), end_term})

    def _entries(self, lowest: int, highest: int) -> Array:
        starts = self.prefixes.starts

        def listed(part: slice) -> Array:
            entries = np.empty(starts[part.stop] - starts[part.start], np.uint64)
            count = prefix_kernels.list_entries(
                self.rows, part.start, part.stop, self.bounds.weak, lowest, highest, entries
            )
            return entries[:count]

        content = bytearray()
        for some in self.work.map(listed, weighed_slices(starts, tuning.step_size)):
            content += some.data
        entries = np.frombuffer(content, np.uint64)
        entries.sort()
        return entries

    def _link(self, entries: Array) -> Iterator[int]:
        def step(task: slice) -> tuple[int, slice | None]:
            workspace = self.idle.get()
            try:
                limits = tuple(self.bounds), self.n_left
                entry, steps = kernels.link_lists(self.rows, entries, task.start, task.stop, *limits, *workspace)
            finally:
                self.idle.put(workspace)
            return steps, slice(entry, task.stop) if entry < task.stop else None

        list_starts = np.searchsorted(entries, entries[:: 1 + tuning.step_size // 8] >> kernels.HALF << kernels.HALF)
        cuts = sorted({*list_starts.tolist(), len(entries)})
        return self.work.resume(step, [slice(*ends) for ends in pairwise(cuts)], "Screening")


def _workspace() -> tuple[Array, ...]:
    """What ``link_lists`` needs after the forest. Pages that are never written cost nothing."""
    room = 4 * tuning.step_size
    tried, slots = np.zeros(1 << 20, np.uint64), np.empty(2 * room + 4096, kernels.SLOT)
    members, found = np.empty(room, kernels.MEMBER), np.empty(room, kernels.MEMBER)
    return tried, members, slots, found, np.empty(room // 2 + 1, kernels.PART)
