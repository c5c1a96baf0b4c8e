"""What a worker does with blocks of rows: gather them from the partitions, and search one or two of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsim.distributed.counting import NumberedRows
from textsim.distributed.spelling import texts_of
from textsim.metrics.space import Space
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work
from textsim.scorers.scorer import Scorer
from textsim.scorers.strings import STRING_METRICS, StringScorer
from textsim.scorers.vectors import VectorScorer
from textsim.search.engines import open_search
from textsim.search.found import Found, Search
from textsim.search.keyed import KeyedSearch, Keys
from textsim.vectors.collection import Matrix, stack
from textsim.vectors.rows import take_rows, widened
from textsim.vectors.sides import Layout


class _Opened(NamedTuple):
    """A tile's search, and the row of the corpus for each of its own."""

    search: Search
    layout: Layout
    numbers: Positions

    def renumbered(self, found: Found) -> Found:
        return Found(self.numbers[found.left], self.numbers[found.right], found.score)


@dataclass(frozen=True)
class Join:
    """The one-machine search of a tile: some rows of one block, or of two."""

    metric: str
    floor: float
    both_ways: bool
    spans: list[slice]
    work: Work
    keys: Keys | None = None
    """Those of the tile's rows, if pairs must agree on any."""

    def batches(self, *blocks: NumberedRows) -> Iterator[Found]:
        """The tile's pairs, as rows of the corpus."""
        tile = self._open(*blocks)
        left, right = tile.layout.left_rows, tile.layout.right_rows
        yield from map(tile.renumbered, tile.search.pairs(left, right if tile.layout.crossed else None))
        if tile.layout.crossed and self.both_ways:
            yield from map(tile.renumbered, tile.search.pairs(right, left))

    def nearest(self, left: NumberedRows, right: NumberedRows, k: int) -> Found:
        """Each left row's ``k`` best among the right ones, as rows of the corpus."""
        tile = self._open(left, right)
        return tile.renumbered(tile.search.nearest(tile.layout.left_rows, tile.layout.right_rows, k))

    def _open(self, *blocks: NumberedRows) -> _Opened:
        numbers = [block.numbers[span] for block, span in zip(blocks, self.spans, strict=True)]
        matrix = _stacked([take_rows(block.matrix, span) for block, span in zip(blocks, self.spans, strict=True)])
        layout = Layout(np.zeros(matrix.shape[0], bool), len(numbers[0]), crossed=len(blocks) > 1)
        return _Opened(self._search(matrix, layout), layout, np.concatenate(numbers))

    def _search(self, matrix: Matrix, layout: Layout) -> Search:
        scorer = _scorer(self.metric, matrix, layout, self.work)
        if isinstance(scorer, VectorScorer):
            search = open_search(scorer.space, self.floor, is_ranked=True)
        else:
            search = scorer.search(self.floor)
        return search if self.keys is None else KeyedSearch(scorer, search, self.floor, self.keys)


def score_pairs(block: NumberedRows, *, metric: str, work: Work, left: Positions, right: Positions) -> Floats:
    """The scores of pairs of places in a block."""
    layout = Layout(np.zeros(len(block.numbers), bool), len(block.numbers), crossed=False)
    return _scorer(metric, block.matrix, layout, work).score(left, right)


def _scorer(metric: str, matrix: Matrix, layout: Layout, work: Work) -> Scorer:
    """The one-machine scorer, on rows that the workers have prepared already."""
    if metric in STRING_METRICS:
        return StringScorer(STRING_METRICS[metric], texts_of(matrix), layout, work)
    return VectorScorer(Space(METRICS[metric], formula_of(METRICS[metric]), matrix, layout, work))


def take_documents(partition: NumberedRows, *, pieces: list[Positions], start: int) -> list[NumberedRows]:
    """Several lots of rows of the corpus, from the partition that begins at ``start``."""
    return [NumberedRows(partition.matrix[partition.numbers[rows - start]], rows) for rows in pieces]


def merge(*pieces: NumberedRows) -> NumberedRows:
    """Pieces, one under another."""
    return NumberedRows(
        _stacked([piece.matrix for piece in pieces]), np.concatenate([piece.numbers for piece in pieces])
    )


def _stacked(matrices: list[Matrix]) -> Matrix:
    """A partition's matrix ends at its own last column."""
    width = max(matrix.shape[1] for matrix in matrices)
    return stack([widened(matrix, width) for matrix in matrices])
