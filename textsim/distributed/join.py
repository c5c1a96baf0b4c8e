"""What a worker does with blocks of rows: deal them out by term, and search one or two of them.

Terms are numbered from rare to common. A row whose terms from ``f`` onward are too few or too light to reach the
threshold is in no pair whose first shared term is ``f``. So a share of the terms needs only the rows that list one of
them before that point, and each pair is reported by the one share that has its first shared term.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textsim.distributed.counting import NumberedRows
from textsim.distributed.spelling import texts_of
from textsim.metrics.sets import SetFormula
from textsim.metrics.space import Space
from textsim.metrics.table import METRICS, formula_of
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.scorers.strings import STRING_METRICS, StringScorer
from textsim.search.engines import open_search
from textsim.search.found import Found, Search
from textsim.vectors.collection import Matrix, stack
from textsim.vectors.rows import (
    BLOCK_VALUES,
    row_blocks,
    row_sizes,
    row_squares,
    spread,
    take_rows,
    widened,
    with_values,
)
from textsim.vectors.sides import Layout

SLACK = 1e-7
"""More than the rounding of a running sum over one block of values."""


@dataclass(frozen=True)
class Join:
    """A tile's search: some rows of one or two blocks, under the terms that are ``part`` modulo ``parts``."""

    metric: str
    floor: float
    both_ways: bool
    spans: list[slice]
    part: int
    parts: int
    work: Work

    def batches(self, *blocks: NumberedRows) -> Iterator[Found]:
        """The tile's pairs, as rows of the corpus."""
        numbers = [block.numbers[span] for block, span in zip(blocks, self.spans, strict=True)]
        matrix = _stacked([take_rows(block.matrix, span) for block, span in zip(blocks, self.spans, strict=True)])
        names = np.concatenate(numbers)
        layout = Layout(np.zeros(len(names), bool), len(numbers[0]), crossed=len(blocks) > 1)
        search, left, right = self._search(matrix, layout), layout.left_rows, layout.right_rows
        sides: list[tuple[Positions, Positions | None]] = [(left, right if layout.crossed else None)]
        if layout.crossed and self.both_ways:
            sides.append((right, left))
        for side in sides:
            for found in search.pairs(*side):
                if self.parts > 1 and found.size:
                    found = found.where(_first_shared_terms(matrix, found) % self.parts == self.part)
                yield Found(names[found.left], names[found.right], found.score)

    def _search(self, matrix: Matrix, layout: Layout) -> Search:
        from textsim.search.ranked import Share

        if self.metric in STRING_METRICS:
            return StringScorer(STRING_METRICS[self.metric], texts_of(matrix), layout, self.work).search(self.floor)
        metric = METRICS[self.metric]
        space = Space(metric, formula_of(metric), matrix, layout, self.work)
        return open_search(space, self.floor, Share(self.part, self.parts))


def _first_shared_terms(matrix: Matrix, found: Found) -> Positions:
    sizes = sum(matrix.indptr[rows + 1] - matrix.indptr[rows] for rows in (found.left, found.right))
    parts = weighed_slices(np.r_[0, np.cumsum(sizes)], BLOCK_VALUES)
    products = (matrix[found.left[part]].multiply(matrix[found.right[part]]) for part in parts)
    return np.concatenate([product.indices[product.indptr[:-1]] for product in products])


def least_tail(metric: str, floor: float) -> float | None:
    """The part of its sum of squares that each row of a pair has from their first shared term on; None if unbounded."""
    if metric == "cosine":
        return floor**2
    formula = formula_of(METRICS[metric]) if metric in METRICS else None
    if not isinstance(formula, SetFormula) or not (ratio := formula.ratio).b:
        return None
    return floor * ratio.a / (1 - floor * (ratio.b + ratio.shared))  # as the other set is no smaller than the overlap


def listed_terms(block: NumberedRows, *, tail: float, first_shared: int) -> NumberedRows:
    """For each row, the terms that can be the first that it shares with a partner; its number is its size."""

    def listed(matrix: Matrix) -> Matrix:
        squares = matrix.data**2 / spread(matrix, row_squares(matrix))
        sums = np.cumsum(squares)
        tails = spread(matrix, sums[matrix.indptr[1:] - 1]) - sums + squares
        terms = with_values(matrix, (tails >= tail - SLACK) & (matrix.indices >= first_shared)).copy()
        terms.eliminate_zeros()
        return terms

    return NumberedRows(
        stack([listed(take_rows(block.matrix, rows)) for rows in row_blocks(block.matrix)]), row_sizes(block.matrix)
    )


def dealt_values(listed: NumberedRows) -> int:
    """The most values that dealing out a block can copy."""
    return int(row_sizes(listed.matrix).astype(np.int64) @ listed.numbers)


def deal(listed: NumberedRows, *, parts: int) -> NumberedRows:
    """A matrix with a row for each share of the terms, whose columns are the rows that it needs; and their values."""
    terms = listed.matrix
    shares = sparse.csr_array((terms.data, terms.indices % parts, terms.indptr), (terms.shape[0], parts)).T.tocsr()
    shares.sum_duplicates()
    return NumberedRows(shares, shares @ listed.numbers.astype(np.int64))


def take_share(block: NumberedRows, dealt: NumberedRows, *, part: int) -> NumberedRows:
    """The rows of a block that one share of the terms needs."""
    rows = take_rows(dealt.matrix, slice(part, part + 1)).indices
    return NumberedRows(block.matrix[rows], block.numbers[rows])


def take_documents(partition: NumberedRows, *, rows: Positions, start: int) -> NumberedRows:
    """Some rows of the corpus, from the partition that begins at ``start``."""
    return NumberedRows(partition.matrix[partition.numbers[rows - start]], rows)


def merge(*pieces: NumberedRows) -> NumberedRows:
    """Pieces, one under another."""
    return NumberedRows(
        _stacked([piece.matrix for piece in pieces]), np.concatenate([piece.numbers for piece in pieces])
    )


def _stacked(matrices: list[Matrix]) -> Matrix:
    """A partition's matrix ends at its own last column."""
    width = max(matrix.shape[1] for matrix in matrices)
    return stack([widened(matrix, width) for matrix in matrices])
