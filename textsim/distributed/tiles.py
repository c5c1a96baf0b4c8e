"""The search on a cluster: rows are cut into blocks, and each task runs the one-machine search on two of them.

A task's memory is set by the size of a block, however common a term is. One that finds too many pairs is cut up.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from math import ceil, sqrt
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from textsim.distributed.cluster import Future
from textsim.distributed.corpus import Corpus
from textsim.distributed.counting import Rows
from textsim.jobs.walk import Keepers
from textsim.metrics.space import Space
from textsim.metrics.table import find_metric
from textsim.results import Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.search.api import open_search
from textsim.search.found import Found, at_most
from textsim.vectors.collection import Matrix, stack
from textsim.vectors.rows import take_rows

MEMORY_A_VALUE = 250
"""Bytes of a thread's memory for each value in a block: a task needs under half, and Dask's cache wants the rest."""
VALUES_A_ROW = 6
"""What a row costs beside its values, chiefly for its sketch."""
FEWEST_VALUES, MOST_VALUES = 1 << 18, 1 << 24
PAIRS_A_TASK = 1 << 20


class Block(NamedTuple):
    """The rows ``start:stop`` of some ``Rows`` on the workers, whose numbers are their rows in the corpus."""

    rows: Future
    start: int
    stop: int

    def halves(self) -> list["Block"]:
        middle = (self.start + self.stop) // 2
        return [self._replace(stop=middle), self._replace(start=middle)] if middle > self.start else [self]


Tile = tuple[Block, ...]
"""One block, for the pairs within it, or two, for the pairs between them."""


@dataclass(frozen=True)
class Join:
    """A tile's search, as a worker runs it."""

    metric: str
    floor: float
    both_ways: bool
    spans: list[slice]
    work: Work

    def batches(self, *blocks: Rows) -> Iterator[Found]:
        """The tile's pairs, as rows of the corpus."""
        numbers = [block.numbers[span] for block, span in zip(blocks, self.spans, strict=True)]
        matrix = _stacked([take_rows(block.matrix, span) for block, span in zip(blocks, self.spans, strict=True)])
        metric, names, crossed = find_metric(self.metric), np.concatenate(numbers), len(blocks) > 1
        space = Space(metric, metric._formula, matrix, np.zeros(len(names), bool), len(numbers[0]), crossed, self.work)
        search, left, right = open_search(space, self.floor), space.present(space.docs), space.present(space.others)
        sides = [(left, right), (right, left)][: 1 + self.both_ways] if crossed else [(left, None)]
        for side in sides:
            for found in search.pairs(*side):
                yield Found(names[found.left], names[found.right], found.score)


@dataclass(frozen=True, eq=False)
class TileSearch:
    """A ``Search`` over a corpus on the workers. ``left`` and ``right`` must share no row."""

    corpus: Corpus
    floor: float

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        return self.run(_few_pairs, left, right, limit=PAIRS_A_TASK)

    def best(self, left: Positions, right: Positions) -> Iterator[Found]:
        """As ``pairs``, where each tile gives only the best and earliest partner of each left row."""
        return self.run(_best_pairs, left, right)

    def run(self, task: Callable[..., Any], left: Positions, right: Positions | None, **settings: Any) -> Iterator[Any]:
        """Yield ``task(*blocks, join=...)`` of every tile, in any order. A tile that gives None is run in parts."""
        from distributed import as_completed

        if not len(left) or (right is not None and not len(right)):
            return
        corpus, both_ways = self.corpus, right is None and not self.corpus.metric.symmetric
        blocks = self._blocks(left)
        waiting = _within(blocks) if right is None else _between(blocks, self._blocks(right))
        del blocks  # so that each is freed after its last tile
        running: dict[Future, Tile] = {}
        finished = as_completed(loop=corpus.cluster.client.loop)

        def step(steps_left: int) -> tuple[Any, int | None]:
            # Few tiles at a time, so that results do not pile up and the reader can stop early.
            while waiting and len(running) < 2 * self._capacity[0]:
                tile = waiting.pop()
                spans = [slice(block.start, block.stop) for block in tile]
                join = Join(corpus.metric.name, self.floor, both_ways, spans, corpus.task_work)
                future = corpus.cluster.submit(task, *(block.rows for block in tile), join=join, **settings)
                running[future] = tile
                finished.add(future)
            future = next(finished)
            tile, result = running.pop(future), future.result()
            if result is None:
                halves = [block.halves() for block in tile]
                waiting.extend(_within(*halves) if len(tile) == 1 else _between(*halves))
            return result, None if len(waiting) + len(running) <= steps_left else steps_left

        try:
            results = corpus.cluster.work.resume(step, range(len(waiting))[::-1], "Searching")
            yield from (result for result in results if result is not None)
        finally:
            for future in running:
                future.release()

    @cached_property
    def _capacity(self) -> tuple[int, float]:
        return self.corpus.cluster.capacity()

    def _blocks(self, rows: Positions) -> list[Block]:
        """Gather rows into equal blocks: as large as memory allows, but enough for every thread to have tiles."""
        corpus, (threads, memory) = self.corpus, self._capacity
        offsets = np.r_[0, np.cumsum(corpus.sizes[rows] + VALUES_A_ROW)]
        size = min(max(min(memory / MEMORY_A_VALUE, offsets[-1] / sqrt(2 * threads)), FEWEST_VALUES), MOST_VALUES)
        blocks = []
        for span in weighed_slices(offsets, ceil(offsets[-1] / ceil(offsets[-1] / size))):
            parts = np.split(rows[span], np.searchsorted(rows[span], corpus.starts[1:-1]))
            pieces = [
                corpus.cluster.submit(_piece, partition, rows=part, start=start)
                for partition, part, start in zip(corpus.partitions, parts, corpus.starts, strict=False)
                if len(part)
            ]
            blocks.append(Block(corpus.cluster.submit(_block, *pieces), 0, span.stop - span.start))
        return blocks


def _within(blocks: list[Block]) -> list[Tile]:
    """The last tile runs first. Blocks meet themselves early, since copies tend to lie close and may end a search."""
    return [*combinations(blocks, 2), *zip(blocks)]


def _between(left: list[Block], right: list[Block]) -> list[Tile]:
    return list(product(left, right))


def _piece(partition: Rows, *, rows: Positions, start: int) -> Rows:
    return Rows(partition.matrix[partition.numbers[rows - start]], rows)


def _block(*pieces: Rows) -> Rows:
    return Rows(_stacked([piece.matrix for piece in pieces]), np.concatenate([piece.numbers for piece in pieces]))


def _stacked(matrices: list[Matrix]) -> Matrix:
    """A partition's matrix ends at its own last column."""
    width = max(matrix.shape[1] for matrix in matrices)
    return stack([sparse.csr_array((m.data, m.indices, m.indptr), (m.shape[0], width)) for m in matrices])


def _few_pairs(*blocks: Rows, join: Join, limit: int) -> Found | None:
    return at_most(join.batches(*blocks), limit)


def _best_pairs(left: Rows, right: Rows, *, join: Join) -> Found:
    names = np.r_[left.numbers, right.numbers]
    keepers = Keepers(names)
    for found in join.batches(left, right):
        keepers.offer([Found(np.searchsorted(names, found.left), np.searchsorted(names, found.right), found.score)])
    rows = np.flatnonzero(keepers.keeper >= 0)
    return Found(names[rows], names[keepers.keeper[rows]], keepers.score[rows])
