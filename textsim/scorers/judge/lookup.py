"""The probabilities of the judged pairs of distinct rows, looked up and searched by the rows of the call."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import even_slices, weighed_slices
from textsim.search.found import Found, Search, best_of
from textsim.search.graph import both_ways
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import spread

ROWS_A_BATCH, PAIRS_A_BATCH = 1 << 16, 1 << 20


@dataclass(frozen=True, eq=False)
class Lookup:
    """A pair that was not judged scores 0, and two copies of one distinct row score 1."""

    judged: Found
    distinct_row: Positions
    n_distinct: int

    @cached_property
    def upward(self) -> Sparse:
        """Each pair once, in its lower row."""
        ends = tuple(np.asarray(end, np.int32) for end in self.judged[:2])
        return sparse.csr_array((self.judged.score, ends), shape=(self.n_distinct,) * 2)

    def score(self, left: Positions, right: Positions) -> Floats:
        if not len(left):
            return np.empty(0)
        a, b = self.distinct_row[left], self.distinct_row[right]
        return np.asarray(self.upward[np.minimum(a, b), np.maximum(a, b)] + (a == b))

    def grid(self, left: Positions, right: Positions) -> Floats:
        a, b = self.distinct_row[left], self.distinct_row[right]
        return np.asarray(self._from_lower(a, b) + self._from_lower(b, a).T + (a[:, None] == b))

    def _from_lower(self, rows: Positions, columns: Positions) -> Floats:
        """SciPy's own choice of columns takes a step for each column of the matrix."""
        partners = self.upward[rows]
        wanted, column_of = np.unique(columns, return_inverse=True)
        is_wanted = np.isin(partners.indices, wanted)
        down = spread(partners, np.arange(len(rows)))[is_wanted]
        grid = np.zeros((len(rows), len(wanted)))
        grid[down, np.searchsorted(wanted, partners.indices[is_wanted])] = partners.data[is_wanted]
        return grid[:, column_of]


class LookupSearch(Search):
    """Every pair of copies of a judged pair that reaches the floor."""

    def __init__(self, lookup: Lookup, floor: float) -> None:
        self.lookup, self.floor, self.distinct_row = lookup, floor, lookup.distinct_row

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        if right is not None:
            return (found.without_self() for found in self._of_copies(self._both_ways, left, right))
        return (
            found.where((found.left < found.right) | np.not_equal(*self.distinct_row[np.array(found[:2])])).upward()
            for found in self._of_copies(self.lookup.upward, left, left)
        )

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        """Ties go to the earlier row, so only the first few copies of a row can be among the best."""
        by_kind = np.argsort(self.distinct_row[right], kind="stable")
        kinds = self.distinct_row[right[by_kind]]
        copies_before = np.arange(len(right)) - np.searchsorted(kinds, kinds)
        return best_of(self.pairs(left, np.sort(right[by_kind[copies_before <= k]])), k)

    @cached_property
    def _both_ways(self) -> Sparse:
        return both_ways(self.lookup.judged, self.floor, self.lookup.n_distinct)

    def _of_copies(self, judged: Sparse, left: Positions, right: Positions) -> Iterator[Found]:
        """The pairs whose distinct rows are the same, or have an entry in ``judged``."""
        marks = np.ones(len(right)), (self.distinct_row[right], right)
        copies = sparse.csr_array(marks, shape=(self.lookup.n_distinct, len(self.distinct_row)))
        for rows in (left[some] for some in even_slices(len(left), ROWS_A_BATCH)):
            own = self.distinct_row[rows]
            links = judged[own]
            links.data[links.data < self.floor] = 0
            links += sparse.csr_array((np.ones(len(own)), own, np.arange(len(own) + 1)), links.shape)
            pairs_before = np.r_[0, np.cumsum(np.diff(copies.indptr)[links.indices], dtype=np.int64)][links.indptr]
            for part in weighed_slices(pairs_before, PAIRS_A_BATCH):
                cells = (links[part] @ copies).tocoo()
                yield Found(rows[part][cells.row], cells.col.astype(np.int64), cells.data)
