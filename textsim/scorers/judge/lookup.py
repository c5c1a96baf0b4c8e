"""The probabilities of the judged pairs of distinct rows, looked up and searched by the rows of the call."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import weighed_slices
from textsim.search.found import Found, Search, best_of, joined
from textsim.vectors.collection import Sparse

PAIRS_A_BATCH = 1 << 20


@dataclass(frozen=True, eq=False)
class Lookup:
    """A pair that was not judged scores 0, and two copies of one distinct row score 1."""

    judged: Found
    distinct_row: Positions
    n_distinct: int

    @cached_property
    def matrix(self) -> Sparse:
        every_row = np.arange(self.n_distinct)
        cells = joined([self.judged, self.judged.swapped(), Found(every_row, every_row, np.ones(self.n_distinct))])
        return sparse.csr_array((cells.score, (cells.left, cells.right)), shape=(self.n_distinct,) * 2)

    def score(self, left: Positions, right: Positions) -> Floats:
        if not len(left):
            return np.empty(0)
        return np.asarray(self.matrix[self.distinct_row[left], self.distinct_row[right]])

    def grid(self, left: Positions, right: Positions) -> Floats:
        partners = self.matrix[self.distinct_row[left]].tocoo()
        wanted, column_of = np.unique(self.distinct_row[right], return_inverse=True)
        is_wanted = np.isin(partners.col, wanted)
        grid = np.zeros((len(left), len(wanted)))
        grid[partners.row[is_wanted], np.searchsorted(wanted, partners.col[is_wanted])] = partners.data[is_wanted]
        return grid[:, column_of]


class LookupSearch(Search):
    """Every pair of copies of a judged pair that reaches the floor."""

    def __init__(self, lookup: Lookup, floor: float) -> None:
        self.distinct_row, self.matrix = lookup.distinct_row, lookup.matrix.copy()
        self.matrix.data[self.matrix.data < floor] = 0
        self.matrix.eliminate_zeros()

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        partners = left if right is None else right
        marks = np.ones(len(partners)), (self.distinct_row[partners], partners)
        copies = sparse.csr_array(marks, shape=(self.matrix.shape[0], len(self.distinct_row)))
        links = self.matrix[self.distinct_row[left]]
        pairs_before = np.r_[0, np.cumsum(np.diff(copies.indptr)[links.indices], dtype=np.int64)][links.indptr]
        for part in weighed_slices(pairs_before, PAIRS_A_BATCH):
            cells = (links[part] @ copies).tocoo()
            found = Found(left[part][cells.row], cells.col.astype(np.int64), cells.data)
            yield found.once_each() if right is None else found.without_self()

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """Ties go to the earlier row, so only the first few copies of a row can be among the best."""
        by_kind = np.argsort(self.distinct_row[right], kind="stable")
        kinds = self.distinct_row[right[by_kind]]
        copies_before = np.arange(len(right)) - np.searchsorted(kinds, kinds)
        return best_of(self.pairs(left, np.sort(right[by_kind[copies_before <= k]])), k)
