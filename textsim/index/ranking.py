"""BM25 on an index. The documents' weights are worked out once for each state of it, so a query only reads them."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

import numpy as np

from textsim.index import tables
from textsim.index.snapshot import Snapshot
from textsim.runtime.work import Work
from textsim.scorers.bm25 import Bm25
from textsim.search.found import Found, best_of
from textsim.search.postings import Postings
from textsim.vectors.collection import Matrix
from textsim.vectors.counting import Counts


@dataclass(frozen=True, eq=False)
class Ranking:
    """One state of an index, weighted by one formula."""

    state: tables.State
    formula: Bm25
    postings: Postings

    @classmethod
    def of(cls, stored: Snapshot, formula: Bm25, work: Work, last: Self | None) -> Self:
        """The ``last`` ranking if it still holds, and else a new one."""
        if last is not None and (last.state, last.formula) == (stored.state, formula):
            return last
        return cls(stored.state, formula, Postings(formula.weights(stored.counts, work)))

    def search(self, queries: Matrix, floor: float, k: int | None, work: Work) -> Found:
        """The queries' best stored rows; all that reach the floor if ``k`` is None."""
        none_left_out = np.full(queries.shape[0], -1)
        if k is None:
            return best_of(self.postings.reaching(queries, none_left_out, floor), self.postings.weights.shape[0])
        return self.postings.best(queries, none_left_out, floor, k, work)


def stored_terms_only(sql: Connection, stored: Snapshot, counts: Counts) -> Matrix:
    """The counts of some queries in the stored columns. A term that no document has adds nothing to any score."""
    aligned, width = stored.align(sql, counts), stored.counts.shape[1]
    return aligned if aligned.shape[1] == width else aligned[:, :width]
