"""A term-at-a-time scan that bounds every pair cheaply. It beats the prefix filter where posting lists are long.

For sets this is ScanCount, from Li, Lu and Lu, "Efficient Merging and Filtering Algorithms for Approximate String
Searches" (2008).
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from textsim.metrics.formula import SetRatio
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work, even_slices
from textsim.search import scan_kernels as kernels
from textsim.search.found import Found, joined, top
from textsim.search.ranked import RankedRows
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import with_values

COMMON_SHARE = 1 / 32
"""A term in this share of the rows is quicker to add as a dense column."""
MOST_COMMON = 2048
LEVELS = 250
"""The byte for a weight of 1 in a tile of unit rows."""
PAIRS_A_STEP = 1 << 16


@dataclass(frozen=True, eq=False)
class Scan:
    """Scores unit rows by their dot product, or rows of ones by a ratio of it to their sizes."""

    rows: RankedRows
    ratio: SetRatio | None
    floor: float
    work: Work

    @property
    def tile_rows(self) -> int:
        """A tile of bytes holds more rows than one of scores."""
        return 16 * tuning.tile_rows

    @cached_property
    def pair_cost(self) -> float:
        """Roughly the nanoseconds that one pair takes."""
        rare, common = np.split(self.rows.frequencies / len(self.rows.sizes), [self._first_common])
        return float(0.4 + 2 * (rare**2).sum() + 0.11 * common.sum())

    def pairs(self, left: Positions, right: Positions, halved: bool) -> Iterator[Found]:
        """The pairs that reach the floor. If ``halved``, those with the higher row on the left may be left out."""
        # A tile meets its own rows both ways, so a halved scan saves nothing unless it has several.
        most_rows = min(self.tile_rows, max(2048, len(right) // 3 + 1)) if halved else self.tile_rows
        for part, tile in self._tiles(right, most_rows):
            step = partial(self._step, left, tile, *_heaps(len(left), 0))
            yield from self.work.resume(step, self._tasks(part.stop if halved else len(left)))

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """The ``k`` best right rows for each left row, itself aside."""
        best, partners = _heaps(len(left), k)
        for _, tile in self._tiles(right, self.tile_rows):
            step = partial(self._step, left, tile, best, partners)
            deque(self.work.resume(step, self._tasks(len(left))), maxlen=0)

        def ordered(rows: slice) -> Found:
            found = Found(np.repeat(left[rows], k), partners[rows].ravel(), best[rows].ravel())
            return top(found.where(found.right >= 0), k)

        return joined(self.work.map(ordered, even_slices(len(left), 1 + (1 << 14) // k)))

    @cached_property
    def _first_common(self) -> int:
        frequencies = self.rows.frequencies
        first = np.searchsorted(frequencies, max(2, COMMON_SHARE * len(self.rows.sizes)))
        return max(int(first), len(frequencies) - MOST_COMMON)

    @property
    def _tile_scale(self) -> float:
        return 1.0 if self.ratio else float(LEVELS)

    def _tasks(self, n_left: int) -> list[slice]:
        return even_slices(n_left, 1 + min(int(2e7 / (self.pair_cost * self.tile_rows)), n_left // 8))

    def _tiles(self, right: Positions, most_rows: int) -> Iterator[tuple[slice, kernels.TilePostings]]:
        def build(part: slice) -> tuple[slice, kernels.TilePostings]:
            rows = self.rows.matrix[right[part]]
            block: Sparse = with_values(rows, np.ceil(np.abs(rows.data) * self._tile_scale).astype(np.uint8))
            block.resize(-(-block.shape[0] // kernels.CHUNK) * kernels.CHUNK, block.shape[1])
            postings = block.T.tocsr()
            offsets = postings.indptr[: self._first_common + 1].astype(np.int64)
            columns = postings[self._first_common :].toarray()
            return part, (offsets, postings.indices.astype(np.uint16), postings.data, columns, right[part])

        n_tiles = -(-len(right) // most_rows)
        return self.work.map(build, even_slices(len(right), -(-len(right) // n_tiles)), "Searching")

    def _step(
        self, left: Positions, tile: kernels.TilePostings, best: Floats, partners: Positions, rows: slice
    ) -> tuple[Found, slice | None]:
        sizes = self.rows.sizes[left[rows]]
        if self.ratio:
            scales = (sizes < 65_535).astype(np.float64)
        else:
            # Rounding up adds at most √size to a row's length, and a sum is at most the product of two lengths.
            scales = 65_000 / (LEVELS + np.sqrt(self.rows.sizes[tile[-1]].max())) - np.sqrt(sizes)
            scales[scales < 1] = 0
        found, scores = np.empty((2, PAIRS_A_STEP), np.int64), np.empty(PAIRS_A_STEP)
        count, done = kernels.scan(
            self.rows.parts, left[rows], scales, self.floor, tile, self._tile_scale, np.array(self.ratio or (), float),
            np.zeros(self.rows.matrix.shape[1]), best[rows], partners[rows], found, scores,
        )  # fmt: skip
        rest = slice(rows.start + done, rows.stop)
        return Found(found[0], found[1], scores).where(np.arange(count)), rest if rest.start < rest.stop else None


def _heaps(n_rows: int, k: int) -> tuple[Floats, Positions]:
    return np.zeros((n_rows, k)), np.full((n_rows, k), -1)
