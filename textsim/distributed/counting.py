"""What a worker does with one partition: count its terms and, once frequencies are known, weight its rows."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from sys import getsizeof
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from textsim.distributed.census import KeyCounts
from textsim.distributed.spelling import spelt_out
from textsim.errors import InputTypeError
from textsim.metrics.formula import Formula
from textsim.runtime.arrays import Mask, Positions
from textsim.runtime.work import Work
from textsim.text.tokenizer import Splitter
from textsim.vectors.collection import Document, Sparse, Vectors, has_ready_tokens, read_collection
from textsim.vectors.counting import count_terms
from textsim.vectors.rows import row_sizes, with_values
from textsim.vectors.sides import UNNAMED, Side, Sides
from textsim.vectors.weights import Weighting, columns_for, inverse_frequencies, weigh


@dataclass(frozen=True)
class NumberedRows:
    """A sparse matrix, and the number that goes with each document."""

    matrix: Sparse
    numbers: Positions

    def __sizeof__(self) -> int:  # Dask spills by it
        return sum(part.nbytes for part in (self.matrix.data, self.matrix.indices, self.matrix.indptr, self.numbers))


class Outline(NamedTuple):
    """All that the client learns from counting a partition."""

    lengths: Positions
    row_of: Positions
    """Which of the distinct documents each one is."""
    term_bytes: int
    text_bytes: int
    has_ready_tokens: bool


class Counted(NamedTuple):
    """One row of counts for each distinct document; ``rows.numbers`` has the row of every document."""

    rows: NumberedRows
    terms: KeyCounts
    texts: KeyCounts
    outline: Outline


def read_texts(docs: Any, name: str) -> list[Document]:
    """Check a collection or one of its partitions."""
    texts = read_collection(docs, name)
    if isinstance(texts, Vectors):
        raise InputTypeError(f"{name} holds vectors. A cluster takes text or tokens; search vectors on one machine.")
    return texts


@dataclass(frozen=True)
class Counter:
    """Counts the terms of each distinct document of a partition."""

    tokenizer: Splitter
    work: Work
    fits: bool
    """Whether the documents add to the frequencies."""
    keyed: bool
    """Whether identical documents are to be found across partitions."""

    def __call__(self, partition: object, *, name: str) -> Counted:
        docs = read_texts(partition, name)
        distinct, row_of = _distinct(docs)
        as_documents: list[Document] = [doc if isinstance(doc, str) else list(doc) for doc in distinct]
        counts, terms = count_terms(as_documents, self.tokenizer, self.work)
        copies = np.bincount(row_of) if self.fits else np.zeros(len(distinct), np.int64)
        frequencies = copies @ with_values(counts, np.ones(counts.nnz, np.int8))
        counts = with_values(counts, counts.data.astype(np.min_scalar_type(counts.data.max(initial=0))))
        return _counted(
            docs, NumberedRows(counts, row_of), KeyCounts.of(terms, frequencies), distinct if self.keyed else []
        )


@dataclass(frozen=True)
class Speller:
    """In place of a ``Counter`` for a metric of strings, which has no terms."""

    metric: str
    normalise: Callable[[str], str]
    keyed: bool

    def __call__(self, partition: object, *, name: str) -> Counted:
        texts = Sides(Side(name, {UNNAMED: read_texts(partition, name)})).texts(self.metric)
        distinct, row_of = _distinct(list(map(self.normalise, texts)))
        rows = NumberedRows(spelt_out(distinct), row_of)
        return _counted(texts, rows, KeyCounts.of([], np.empty(0, np.int64)), distinct if self.keyed else [])


def _distinct(docs: Sequence[Document]) -> tuple[list[Any], Positions]:
    """The distinct documents, token lists as tuples, and which of them each document is."""
    numbers: dict[Hashable, int] = {}
    row_of = [numbers.setdefault(doc if isinstance(doc, str) else tuple(doc), len(numbers)) for doc in docs]
    return list(numbers), np.array(row_of, np.int64)


def _counted(docs: Sequence[Document], rows: NumberedRows, terms: KeyCounts, keyed: list[Any]) -> Counted:
    texts = KeyCounts.of(keyed, np.ones(len(keyed), np.int64))
    lengths = np.fromiter(map(len, docs), np.int64, len(docs))
    outline = Outline(lengths, rows.numbers, getsizeof(terms), getsizeof(texts), has_ready_tokens(docs))
    return Counted(rows, terms, texts, outline)


@dataclass(frozen=True)
class Weigher:
    """Turns a partition's counts into the rows that a metric compares, given the census of its terms."""

    weighting: Weighting
    n_documents: int
    formula: Formula
    work: Work

    def stays(self, frequencies: Positions) -> Mask:
        """Which terms count. One that fitting never saw does."""
        return np.asarray((frequencies == 0) | self.weighting.admits(frequencies, self.n_documents))

    def prunes_all(self, census: Positions) -> tuple[bool, bool]:
        """Whether fitting saw any of a partition's terms, and whether it pruned all those."""
        _, frequencies = census
        seen = frequencies[frequencies != 0]
        return len(seen) > 0, not self.stays(seen).any()

    def weigh(self, counts: NumberedRows, census: Positions) -> NumberedRows:
        """The rows, with each term in the column that it has in every partition."""
        numbers, frequencies = census
        staying = np.flatnonzero(self.stays(frequencies))
        order = staying[np.argsort(numbers[staying])]
        idf = inverse_frequencies(frequencies[order], self.n_documents)
        matrix: Sparse = weigh(counts.matrix, columns_for(order, len(numbers)), idf, self.weighting, self.work)
        prepare = self.formula.prepare_unit_rows if self.weighting.norm == "l2" else self.formula.prepare
        matrix = prepare(matrix, self.work)

        width = int(numbers.max(initial=0)) + 1
        kind = np.int32 if max(width, matrix.nnz) < 1 << 31 else np.int64
        shared_columns = numbers[order].astype(kind)[matrix.indices]
        matrix = sparse.csr_array((matrix.data, shared_columns, matrix.indptr.astype(kind)), (matrix.shape[0], width))
        return NumberedRows(matrix, counts.numbers)


def last_lone_term(census: Positions) -> int:
    """The highest number among a partition's terms that only one document has."""
    numbers, frequencies = census
    return int(numbers[frequencies == 1].max(initial=-1))


def document_sizes(rows: NumberedRows) -> Positions:
    """The number of terms in each document."""
    return row_sizes(rows.matrix)[rows.numbers]
