"""Ranks an index as BM25 does: the documents are weighed once for each state of it, and a query only reads that."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

import numpy as np

from textsim.index import tables
from textsim.index.snapshot import Snapshot
from textsim.runtime.work import Work
from textsim.search.found import Found, best_of
from textsim.search.maxscore import DocumentWeights, Postings, Queries
from textsim.vectors.collection import Term
from textsim.vectors.rows import CountedBlock


@dataclass(frozen=True, eq=False)
class Ranking:
    """One state of an index, weighted by one formula."""

    state: tables.State
    formula: DocumentWeights
    postings: Postings

    @classmethod
    def of(cls, stored: Snapshot, formula: DocumentWeights, work: Work, last: Self | None) -> Self:
        """The ``last`` ranking if it still holds, and else a new one."""
        if last is not None and (last.state, last.formula) == (stored.state, formula):
            return last
        return cls(stored.state, formula, Postings(formula.weights(stored.counts, work)))

    def search(self, queries: Queries, floor: float, k: int | None, work: Work) -> Found:
        """The queries' best stored rows; all that reach the floor if ``k`` is None."""
        none_left_out = np.full(queries.size, -1)
        if k is None:
            return best_of(self.postings.reaching(queries, none_left_out, floor), self.postings.weights.shape[0])
        return self.postings.best(queries, none_left_out, floor, k, work)


def stored_terms_only(sql: Connection, stored: Snapshot, counted: CountedBlock, terms: Sequence[Term]) -> Queries:
    """The counts of some queries in the stored columns. A term that no document has adds nothing to any score."""
    sizes, columns, counts = counted
    numbers = stored.term_numbers(sql, terms)[columns]
    known = (numbers != tables.ABSENT).nonzero()[0]
    starts = np.zeros(len(sizes) + 1, np.int64)
    starts[1:] = known.searchsorted(sizes.cumsum())
    return Queries(starts, numbers[known], counts[known])
