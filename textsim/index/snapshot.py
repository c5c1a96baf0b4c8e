"""The stored counts in memory, as they were at one moment. Weights are worked out from them, and never stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from sqlite3 import Connection
from typing import Self

import numpy as np
from scipy import sparse

from textsim.index import tables
from textsim.index.database import DamageError
from textsim.index.results import Id
from textsim.metrics.formula import SetRatio
from textsim.runtime.arrays import Floats, Positions
from textsim.vectors import rows
from textsim.vectors.collection import Sparse, Term, stack
from textsim.vectors.counting import Counts
from textsim.vectors.weights import inverse_frequencies


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It never changes, so a search needs no lock."""

    state: tables.State
    numbers: Positions
    ids: list[Id]
    counts: Sparse

    @classmethod
    def empty(cls) -> Self:
        return cls(tables.State(0, 0, 0), np.empty(0, np.int64), [], sparse.csr_array((0, 0), dtype=np.int32))

    def refreshed(self, sql: Connection) -> Self:
        """The index as it is now. Only the documents added since are read."""
        state = tables.read_state(sql)
        if state == self.state:
            return self
        new = tables.read_rows(sql, self.state.next_number)
        numbers, ids, counts = self.numbers, self.ids, self.counts
        if len(ids) + len(new.ids) != state.size:
            stays = np.isin(numbers, tables.all_numbers(sql))
            numbers, ids, counts = numbers[stays], list(compress(ids, stays.tolist())), counts[stays]
        if len(ids) + len(new.ids) != state.size:
            raise DamageError("documents are missing")
        counts = stack([rows.widened(counts, new.counts.shape[1]), new.counts]) if ids else new.counts
        return type(self)(state, np.r_[numbers, new.numbers], ids + new.ids, counts)

    def term_numbers(self, sql: Connection, terms: Sequence[Term]) -> Positions:
        """As ``tables.term_numbers``, but a stored term is looked up only once, since queries repeat their words."""
        known = self._known_terms
        if new := [term for term in terms if term not in known]:
            numbers = tables.term_numbers(sql, new).tolist()
            known.update((term, number) for term, number in zip(new, numbers, strict=True) if number != tables.ABSENT)
        return np.array([known.get(term, tables.ABSENT) for term in terms], np.int64)

    @cached_property
    def _known_terms(self) -> dict[Term, int]:
        return {}

    def align(self, sql: Connection, counts: Counts) -> Sparse:
        """A batch's counts in the stored columns, followed by a column for each term that the index lacks."""
        numbers, width = tables.term_numbers(sql, counts.terms), self.counts.shape[1]
        unseen = np.flatnonzero(numbers == tables.ABSENT)
        numbers[unseen] = width + np.arange(len(unseen))
        return tables.renumbered(counts.matrix, numbers, width + len(unseen))

    @cached_property
    def frequencies(self) -> Positions:
        return rows.document_frequencies(self.counts)

    @cached_property
    def sizes(self) -> Positions:
        return np.asarray(np.diff(self.counts.indptr))

    def idf(self, width: int) -> Floats:
        """The IDF of that many columns; those past the stored ones are in no document."""
        return np.concatenate(
            [self._idf, inverse_frequencies(np.zeros(width - len(self._idf), np.int64), len(self.ids))]
        )

    def scores(self, query: Sparse, ratio: SetRatio | None) -> Floats:
        """Every document's cosine with one unit row of weights, or its ``ratio`` with one set of terms."""
        known = query.indices < self.counts.shape[1]
        terms = query.indices[known]
        postings = self._postings[:, terms]
        if ratio is None:
            return np.asarray(postings @ (query.data[known] * self._idf[terms]) / self._lengths)
        shared = np.bincount(postings.indices, minlength=len(self.ids)).astype(np.float64)
        return ratio.score(shared, query.nnz, self.sizes)

    @cached_property
    def _idf(self) -> Floats:
        return inverse_frequencies(self.frequencies, len(self.ids))

    @cached_property
    def _postings(self) -> Sparse:
        return self.counts.tocsc()

    @cached_property
    def _lengths(self) -> Floats:
        """The norm of each row of weights; 1 for an empty one."""
        squares, idf_squares = np.zeros(len(self.ids)), self._idf**2
        for part in rows.row_blocks(self.counts):
            block = rows.take_rows(self.counts, part)
            squares[part] = rows.with_values(block, np.square(block.data, dtype=np.float64)) @ idf_squares
        return np.sqrt(np.maximum(squares, 1))
