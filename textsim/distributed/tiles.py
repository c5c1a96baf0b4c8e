"""The search on a cluster: each task runs the one-machine search on a tile of one or two blocks of rows.

Every two blocks are a tile, unless the prefilter has sorted the rows into groups: then a block holds whole groups and
meets only itself, and just a group larger than a block needs more tiles. A task's memory is set by the size of a block,
and a task that finds too many pairs is cut up.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, product
from math import ceil, sqrt
from typing import NamedTuple, TypeVar

import numpy as np

from textsim.distributed.cluster import Future
from textsim.distributed.corpus import Corpus
from textsim.distributed.counting import NumberedRows
from textsim.distributed.join import Join, merge, score_pairs, take_documents
from textsim.distributed.partitions import bring_together, lots_of_pairs
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.runs import numbered_rows
from textsim.runtime.work import weighed_slices
from textsim.scorers.prefiltered import proxy_of
from textsim.scorers.scorer import Searchable
from textsim.search.found import Found, Search, at_most, best_of
from textsim.search.grouped import rows_with_pairs, whole_groups
from textsim.search.keyed import BLANK, Keys
from textsim.tuning import tuning

MEMORY_A_VALUE = 300
"""Bytes of a thread's memory for each value in a block: a task needs under half, and Dask's cache wants the rest."""
VALUES_A_ROW = 6
"""What a row costs beside its values, chiefly for its sketch."""
PREFILTER_FROM_READS = 4
"""How many tiles must read the average value for the prefilter to cost less."""
DEALING_COST = 1.5
"""The time for a value that is dealt out for the prefilter, over that for one which a tile reads in place."""

Result = TypeVar("Result")


class Block(NamedTuple):
    """The rows ``start:stop`` of a matrix on the workers."""

    rows: Future
    start: int
    stop: int
    keys: Keys | None
    """Those of all the matrix's rows."""

    def halves(self) -> list["Block"]:
        middle = (self.start + self.stop) // 2
        return [self._replace(stop=middle), self._replace(start=middle)] if middle > self.start else [self]


Tile = tuple[Block, ...]
"""One block, for the pairs within it, or two, for the pairs between them."""


class ClusterRows(Searchable):
    """A corpus on the workers, as the jobs see it."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.layout = corpus, corpus.layout

    @property
    def symmetric(self) -> bool:
        return self.corpus.symmetric

    def score(self, left: Positions, right: Positions) -> Floats:
        corpus = self.corpus
        lots = lots_of_pairs(corpus.cluster, corpus.sizes, left, right)
        score = partial(score_pairs, metric=corpus.metric, work=corpus.task_work)
        tasks = [
            corpus.cluster.submit(score, matrix, left=lot.left, right=lot.right)
            for matrix, lot in zip(_matrices(corpus, [lot.rows for lot in lots]), lots, strict=True)
        ]
        return np.concatenate([[], *corpus.cluster.gather(tasks)])

    def search(self, floor: float) -> Search:
        assert floor >= self.corpus.floor  # rows that reach only a lower one may have been filtered out
        return TileSearch(self.corpus, floor)

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        """Keys without blanks split the groups, so that only rows of one value meet in a tile."""
        always_filled = keys[:, (keys != BLANK).all(axis=0)]
        groups = numbered_rows(np.column_stack([self.corpus.groups, always_filled]))
        return TileSearch(replace(self.corpus, groups=np.where(self.corpus.groups < 0, -1, groups)), floor, keys)

    def identities(self) -> Positions | None:
        return self.corpus.identities


def prefiltered(corpus: Corpus) -> Corpus:
    """The corpus sorted into groups, if its metric allows that and tiles of all its rows would cost more."""
    if corpus.metric not in METRICS:
        return corpus
    layout, formula = corpus.layout, formula_of(METRICS[corpus.metric])
    n_values, size = int(corpus.sizes.sum()), _block_size(corpus, int(corpus.sizes.sum()))
    left, right = int(corpus.sizes[layout.docs].sum()), int(corpus.sizes[layout.others].sum())
    n_reads = left * ceil(right / size) + (right * ceil(left / size) if layout.crossed else 0)
    proxy = proxy_of(formula)
    dealing_cost = 1e-9 if tuning.prefilter_always else DEALING_COST
    if proxy is None or n_reads <= PREFILTER_FROM_READS * dealing_cost * n_values:
        return corpus

    from textsim.distributed.prefilter import grouped
    from textsim.scorers.stored_rows import LOWEST_BOUND
    from textsim.search.prefilter import OverlapBounds

    bounds = OverlapBounds.of(float(proxy.floor(corpus.floor)), proxy.ratio)
    if bounds.product < LOWEST_BOUND:
        return corpus
    return grouped(corpus, formula, bounds, share_size=2 * size, most_values=n_reads / dealing_cost)


@dataclass(frozen=True, eq=False)
class TileSearch(Search):
    """A ``Search`` over a corpus on the workers. ``left`` and ``right`` must share no row."""

    corpus: Corpus
    floor: float
    keys: Keys | None = None

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        return self.run(_few_pairs, left, right, limit=tuning.pairs_held // 2)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        return best_of(self.run(_best_pairs, left, right, k=k), k)

    def run(
        self, task: Callable[..., Result | None], left: Positions, right: Positions | None, **settings: object
    ) -> Iterator[Result]:
        """Yield ``task(*blocks, join=...)`` of every tile, in any order. A tile that gives None is run in parts."""
        corpus, both_ways = self.corpus, right is None and not self.corpus.symmetric

        def start(tile: Tile) -> Future:
            spans = [slice(block.start, block.stop) for block in tile]
            keys = [block.keys[block.start : block.stop] for block in tile if block.keys is not None]
            join = Join(
                corpus.metric, self.floor, both_ways, spans, corpus.task_work, np.vstack(keys) if keys else None
            )
            return corpus.cluster.submit(task, *(block.rows for block in tile), join=join, **settings)

        def parts(tile: Tile) -> list[Tile]:
            return _tiles([block.halves() for block in tile])

        tiles = self._all_tiles([left] if right is None else [left, right])
        yield from corpus.cluster.results(start, tiles, "Searching", parts)

    def _all_tiles(self, sides: list[Positions]) -> list[Tile]:
        corpus = self.corpus
        is_asked = np.zeros((len(sides), len(corpus.layout)), bool)
        for side, rows in zip(is_asked, sides, strict=True):
            side[rows] = corpus.sizes[rows] > 0
        rows = rows_with_pairs(corpus.groups, is_asked[0], is_asked[-1])
        weights = corpus.sizes + VALUES_A_ROW
        n_values, (threads, _) = int(weights[rows].sum()), corpus.cluster.capacity
        size = _block_size(corpus, n_values)
        batch_size = min(size, max(n_values / threads, tuning.step_size / 2))
        batches = map(np.sort, whole_groups(rows, corpus.groups, weights, batch_size))
        cut = [[_cut(batch[side[batch]], weights, size) for side in is_asked] for batch in batches]
        blocks = iter(self._gather([rows for batch in cut for side in batch for rows in side]))
        return [tile for batch in cut for tile in _tiles([[next(blocks) for _ in side] for side in batch])]

    def _gather(self, blocks: list[Positions]) -> list[Block]:
        return [
            Block(matrix, 0, len(rows), None if self.keys is None else self.keys[rows])
            for matrix, rows in zip(_matrices(self.corpus, blocks), blocks, strict=True)
        ]


def _matrices(corpus: Corpus, blocks: list[Positions]) -> list[Future]:
    return bring_together(corpus.cluster, corpus.partitions, corpus.starts, blocks, take_documents, merge)


def _block_size(corpus: Corpus, n_values: int) -> float:
    """As many values as memory allows, but few enough for every thread to have a tile."""
    threads, memory = corpus.cluster.capacity
    return min(max(min(memory / MEMORY_A_VALUE, n_values / sqrt(threads)), tuning.step_size / 2), tuning.block_values)


def _cut(rows: Positions, weights: Positions, size: float) -> list[Positions]:
    """Rows in equal blocks of about ``size``. A batch of whole groups may be a little over, and stays in one."""
    offsets = np.r_[0, np.cumsum(weights[rows])]
    n_blocks = ceil(offsets[-1] / (1.1 * size))
    return [rows[span] for span in weighed_slices(offsets, ceil(offsets[-1] / n_blocks))]


def _tiles(sides: Sequence[list[Block]]) -> list[Tile]:
    """The last tile runs first. Blocks meet themselves early, since copies tend to lie close and may end a search."""
    return [*combinations(sides[0], 2), *zip(sides[0])] if len(sides) == 1 else list(product(*sides))


def _few_pairs(*blocks: NumberedRows, join: Join, limit: int) -> Found | None:
    return at_most(join.batches(*blocks), limit)


def _best_pairs(left: NumberedRows, right: NumberedRows, *, join: Join, k: int) -> Found:
    return join.nearest(left, right, k)
