"""BM25 (Robertson and Zaragoza, "The Probabilistic Relevance Framework", 2009), with Lucene's IDF.

The left row of a pair is a query, and the right one a document that it may find.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import nan
from numbers import Real
from typing import Self

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.metrics.explanation import Contribution, Explanation
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Work
from textsim.scorers.scorer import Scorer
from textsim.search.found import Found, Search
from textsim.search.maxscore import Postings, Queries
from textsim.settings import Settings, check_share
from textsim.text.tokenizer import as_tokenizer
from textsim.vectors import rows
from textsim.vectors.collection import Document, Sparse, Term, Vectors, warn_of_ready_tokens
from textsim.vectors.counting import count_terms
from textsim.vectors.sides import Layout, Sides

LARGEST_K1 = 1e6
"""Counts have long stopped saturating by then, and no weight is too small for float32."""


@dataclass(frozen=True)
class Bm25:
    """``k1`` sets how soon a term's repeats stop counting, and ``b`` how much a long document is discounted."""

    k1: float = 1.5
    b: float = 0.75

    def __post_init__(self) -> None:
        if isinstance(self.k1, bool) or not isinstance(self.k1, Real) or not 0 <= float(self.k1) <= LARGEST_K1:
            raise InputError(f"k1 must be a number from 0 to {LARGEST_K1:,.0f}, such as 1.5, not {self.k1!r}.")
        check_share("b", self.b)

    @classmethod
    def of(cls, settings: Settings) -> Self:
        """The parameters that a call was given, and the usual ones for the rest."""
        return cls(cls.k1 if settings.k1 is None else settings.k1, cls.b if settings.b is None else settings.b)

    def weights(self, counts: Sparse, work: Work) -> Sparse:
        """What each term of each document adds to the score, each time that a query has it."""
        n_documents, frequencies = counts.shape[0], rows.document_frequencies(counts)
        idf = np.log1p((n_documents - frequencies + 0.5) / (frequencies + 0.5))
        mean_length = counts.data.sum(dtype=np.int64) / max(1, n_documents) or 1
        k1, b = float(self.k1), float(self.b)

        def weigh(block: Sparse) -> Sparse:
            half_saturation = k1 * (1 - b + b * rows.row_sums(block) / mean_length)
            saturation = block.data / (block.data + rows.spread(block, half_saturation))
            return rows.with_values(block, idf.take(block.indices) * saturation)

        return rows.map_values(counts, weigh, work)


class Bm25Scorer(Scorer):
    """``counts`` has every row. ``weights`` has those of ``layout.others``, from which alone the statistics come."""

    def __init__(self, counts: Sparse, terms: Sequence[Term], formula: Bm25, layout: Layout, work: Work) -> None:
        self.counts, self.terms, self.layout, self.work = counts, terms, layout, work
        self.weights = formula.weights(rows.take_rows(counts, layout.others), work)

    @property
    def symmetric(self) -> bool:
        return False

    @cached_property
    def postings(self) -> Postings:
        return Postings(self.weights)

    def score(self, left: Positions, right: Positions) -> Floats:
        return rows.row_sums(self._parts(left, right))

    def search(self, floor: float) -> Search:
        return Bm25Search(self, floor)

    def explain(self, left: int, right: int) -> Explanation:
        query, document = self.counts[[left]], self.weights[[right - self.layout.others.start]]
        parts = self._parts(np.array([left]), np.array([right]))
        shared, only_a, only_b = (self._ranked(row) for row in (parts, query, document))
        in_both = {term for term, _ in shared}
        return Explanation(
            "bm25",
            score=float(parts.sum()),
            distance=nan,
            shared=shared,
            only_a=tuple(part for part in only_a if part.term not in in_both),
            only_b=tuple(part for part in only_b if part.term not in in_both),
        )

    def _parts(self, left: Positions, right: Positions) -> Sparse:
        return self.counts[left] * self.weights[right - self.layout.others.start]

    def _ranked(self, row: Sparse) -> tuple[Contribution, ...]:
        terms = (self.terms[column] for column in row.indices.tolist())
        parts = map(Contribution, terms, map(float, row.data))
        return tuple(sorted(parts, key=lambda part: (-part.weight, str(part.term))))


@dataclass(frozen=True, eq=False)
class Bm25Search(Search):
    """The postings' search, in the scorer's numbering of rows."""

    rows: Bm25Scorer
    floor: float

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        for found in self.rows.postings.reaching(self._queries(left), self._themselves(left), self.floor):
            found = self._renumbered(found, left)
            yield found.where(np.isin(found.right, left if right is None else right))

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        scorer = self.rows
        if len(right) < len(scorer.layout.right_rows):
            return super().nearest(left, right, k)
        found = scorer.postings.best(self._queries(left), self._themselves(left), self.floor, k, scorer.work)
        return self._renumbered(found, left)

    def _queries(self, left: Positions) -> Queries:
        return Queries.of(self.rows.counts[left])

    def _themselves(self, left: Positions) -> Positions:
        return np.full(len(left), -1) if self.rows.layout.crossed else left

    def _renumbered(self, found: Found, left: Positions) -> Found:
        return Found(left[found.left], found.right + self.rows.layout.others.start, found.score)


def fit_bm25(sides: Sides, settings: Settings) -> Bm25Scorer:
    """Count the terms of the queries and the documents, and weigh the documents'."""
    formula, tokenizer = Bm25.of(settings), as_tokenizer("auto" if settings.tokenizer is None else settings.tokenizer)
    docs: list[Document] = []
    for side in sides:
        if isinstance(side.documents, Vectors):
            raise InputTypeError(f"bm25 counts words, but {side.name} holds vectors. Choose another metric.")
        docs += side.documents
    warn_of_ready_tokens(docs, tokenizer)
    counts, terms = count_terms(docs, tokenizer, settings.work)
    return Bm25Scorer(counts, terms, formula, sides.layout(rows.stored_sizes(counts) == 0), settings.work)
