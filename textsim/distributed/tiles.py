"""The search on a cluster: each task runs the one-machine search on a tile of one or two blocks of rows.

With few blocks, every two of them are a tile. With many, rows are first dealt out by term, and tiles are formed within
each share of the terms. Either way a task's memory is set by the size of a block, however common a term is, and a
task that finds too many pairs is cut up.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np

from textsim.distributed.cluster import Future
from textsim.distributed.corpus import Corpus
from textsim.distributed.counting import NumberedRows
from textsim.distributed.join import (
    Join,
    deal,
    dealt_values,
    least_tail,
    listed_terms,
    merge,
    take_documents,
    take_share,
)
from textsim.runtime.arrays import Positions
from textsim.runtime.work import even_slices, weighed_slices
from textsim.scorers.scorer import Searchable
from textsim.search.found import Found, Search, at_most, best_of

MEMORY_A_VALUE = 300
"""Bytes of a thread's memory for each value in a block: a task needs under half, and Dask's cache wants the rest."""
VALUES_A_ROW = 6
"""What a row costs beside its values, chiefly for its sketch."""
FEWEST_VALUES, MOST_VALUES = 1 << 18, 1 << 24
DEALING_COST = 1.5
"""The time for a value that is copied to a share of the terms, over that for one which a tile reads in place."""
PAIRS_A_TASK = 1 << 20


class Block(NamedTuple):
    """The rows ``start:stop`` of a matrix on the workers, searched under one of ``parts`` shares of terms."""

    rows: Future
    start: int
    stop: int
    part: int = 0
    parts: int = 1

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

    def search(self, floor: float) -> Search:
        return TileSearch(self.corpus, floor)

    def identities(self) -> Positions | None:
        return self.corpus.identities


@dataclass(frozen=True, eq=False)
class TileSearch(Search):
    """A ``Search`` over a corpus on the workers. ``left`` and ``right`` must share no row."""

    corpus: Corpus
    floor: float

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        return self.run(_few_pairs, left, right, limit=PAIRS_A_TASK)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        return best_of(self.run(_best_pairs, left, right, k=k), k)

    def run(self, task: Callable[..., Any], left: Positions, right: Positions | None, **settings: Any) -> Iterator[Any]:
        """Yield ``task(*blocks, join=...)`` of every tile, in any order. A tile that gives None is run in parts."""
        sides = [left] if right is None else [left, right]
        corpus, both_ways = self.corpus, right is None and not self.corpus.symmetric

        def start(tile: Tile) -> Future:
            spans = [slice(block.start, block.stop) for block in tile]
            join = Join(corpus.metric, self.floor, both_ways, spans, tile[0].part, tile[0].parts, corpus.task_work)
            return corpus.cluster.submit(task, *(block.rows for block in tile), join=join, **settings)

        for tiles in self._rounds(sides) if all(map(len, sides)) else ():
            yield from self._results(start, tiles)

    def _results(self, start: Callable[[Tile], Future], waiting: list[Tile]) -> Iterator[Any]:
        from distributed import as_completed

        running: dict[Future, Tile] = {}
        finished = as_completed(loop=self.corpus.cluster.client.loop)

        def step(steps_left: int) -> tuple[Any, int | None]:
            # Few tiles at a time, so that results do not pile up and the reader can stop early.
            while waiting and len(running) < 2 * self._capacity[0]:
                tile = waiting.pop()
                running[future := start(tile)] = tile
                finished.add(future)
            future = next(finished)
            tile, result = running.pop(future), future.result()
            if result is None:
                waiting.extend(_tiles([block.halves() for block in tile]))
            return result, None if len(waiting) + len(running) <= steps_left else steps_left

        try:
            results = self.corpus.cluster.work.resume(step, range(len(waiting))[::-1], "Searching")
            yield from (result for result in results if result is not None)
        finally:
            for future in running:
                future.release()

    @cached_property
    def _capacity(self) -> tuple[int, float]:
        return self.corpus.cluster.capacity()

    def _rounds(self, sides: list[Positions]) -> Iterator[list[Tile]]:
        """All the tiles, split by rows or by terms, whichever handles fewer values."""
        cluster, (threads, memory) = self.corpus.cluster, self._capacity
        values = [int(self.corpus.sizes[rows].sum()) for rows in sides]
        # As large as memory allows, but small enough for every thread to have a tile.
        size = min(max(min(memory / MEMORY_A_VALUE, sum(values) / sqrt(threads)), FEWEST_VALUES), MOST_VALUES)
        blocks = [self._blocks(rows, size) for rows in sides]
        by_rows = sum(own * len(other) for own, other in zip(values, blocks[::-1], strict=True))
        tail = least_tail(self.corpus.metric, self.floor)
        if tail is not None and by_rows > 4 * DEALING_COST * sum(values):  # a row is seldom dealt to fewer shares
            bounds = {"tail": tail, "first_shared": self.corpus.first_shared}
            listed = [[cluster.submit(listed_terms, block.rows, **bounds) for block in side] for side in blocks]
            by_terms = sum(cluster.gather([cluster.submit(dealt_values, each) for side in listed for each in side]))
            if DEALING_COST * by_terms < by_rows:
                parts = max(2, ceil(by_terms / (1.5 * size)))
                dealt = [[cluster.submit(deal, each, parts=parts) for each in side] for side in listed]
                del listed
                # A round copies about as much as there is, so that the disks need not hold every share at once.
                for shares in even_slices(parts, max(4 * threads, sum(map(len, blocks)))):
                    by_side = [self._shares(*both, shares, parts, size) for both in zip(blocks, dealt, strict=True)]
                    tiles = [tile for share in zip(*by_side, strict=True) for tile in _tiles(share)]
                    del by_side  # so that each block is freed after its last tile
                    yield tiles
                return
        yield _tiles(blocks)

    def _blocks(self, rows: Positions, size: float) -> list[Block]:
        """Gather rows from their partitions into equal blocks of at most about ``size`` values."""
        corpus, blocks = self.corpus, []
        offsets = np.r_[0, np.cumsum(corpus.sizes[rows] + VALUES_A_ROW)]
        for span in weighed_slices(offsets, ceil(offsets[-1] / ceil(offsets[-1] / size))):
            parts = np.split(rows[span], np.searchsorted(rows[span], corpus.starts[1:-1]))
            pieces = [
                corpus.cluster.submit(take_documents, partition, rows=part, start=start)
                for partition, part, start in zip(corpus.partitions, parts, corpus.starts, strict=False)
                if len(part)
            ]
            blocks.append(Block(corpus.cluster.submit(merge, *pieces), 0, span.stop - span.start))
        return blocks

    def _shares(
        self, blocks: list[Block], dealt: list[Future], shares: slice, parts: int, size: float
    ) -> list[list[Block]]:
        """For each of some shares of the terms, its rows: as one block, or as several if a term is very common."""
        submit = self.corpus.cluster.submit
        counts = self.corpus.cluster.gather([submit(_share_sizes, each, shares=shares) for each in dealt])
        pieces = [
            [submit(take_share, block.rows, each, part=part) for part in range(shares.start, shares.stop)]
            for block, each in zip(blocks, dealt, strict=True)
        ]
        gathered = []
        for at, (rows, values) in enumerate(np.transpose(counts)):
            offsets = np.r_[0, np.cumsum(values)]
            spans = weighed_slices(offsets, size if offsets[-1] > 2 * size else 2 * size)
            gathered.append(
                [
                    Block(
                        submit(merge, *(each[at] for each in pieces[span])),
                        0,
                        int(rows[span].sum()),
                        shares.start + at,
                        parts,
                    )
                    for span in spans
                    if rows[span].any()
                ]
            )
        return gathered


def _tiles(sides: Sequence[list[Block]]) -> list[Tile]:
    """The last tile runs first. Blocks meet themselves early, since copies tend to lie close and may end a search."""
    return [*combinations(sides[0], 2), *zip(sides[0])] if len(sides) == 1 else list(product(*sides))


def _share_sizes(dealt: NumberedRows, *, shares: slice) -> Positions:
    return np.stack([np.diff(dealt.matrix.indptr)[shares], dealt.numbers[shares]])


def _few_pairs(*blocks: NumberedRows, join: Join, limit: int) -> Found | None:
    return at_most(join.batches(*blocks), limit)


def _best_pairs(left: NumberedRows, right: NumberedRows, *, join: Join, k: int) -> Found:
    return best_of(join.batches(left, right), k)
