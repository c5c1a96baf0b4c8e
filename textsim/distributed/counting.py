"""What a worker does with one partition: count its terms and, once frequencies are known, weight its rows."""

from dataclasses import dataclass
from numbers import Integral
from sys import getsizeof
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from textsim.distributed.census import Keys
from textsim.errors import InputTypeError
from textsim.metrics.direction import Cosine
from textsim.metrics.formula import Formula
from textsim.results import Positions
from textsim.runtime.work import Work
from textsim.text.tokenizer import Splitter
from textsim.vectors.collection import Document, Matrix, Vectors, read_collection
from textsim.vectors.counting import count_terms
from textsim.vectors.model import PRUNED, Weighting, inverse_frequencies
from textsim.vectors.rows import map_values, move_columns, row_sizes, with_values


@dataclass(frozen=True)
class Rows:
    """A sparse matrix, and the number that goes with each document."""

    matrix: Matrix
    numbers: Positions

    def __sizeof__(self) -> int:  # Dask spills by it
        return sum(part.nbytes for part in (self.matrix.data, self.matrix.indices, self.matrix.indptr, self.numbers))


class Outline(NamedTuple):
    """All that the client learns from counting a partition."""

    lengths: Positions
    term_bytes: int
    text_bytes: int


class Counted(NamedTuple):
    """One row of counts for each distinct document; ``rows.numbers`` has the row of every document."""

    rows: Rows
    terms: Keys
    texts: Keys
    outline: Outline


def read_texts(docs: Any, name: str) -> list[Document]:
    """Check a collection or one of its partitions."""
    texts = read_collection(docs, name)
    if isinstance(texts, Vectors):
        raise InputTypeError(f"{name} holds vectors. A cluster takes text or tokens; search vectors on one machine.")
    return texts


def count_partition(partition: Any, *, name: str, tokenizer: Splitter, fits: bool, keyed: bool, work: Work) -> Counted:
    """Only a partition that ``fits`` adds to the frequencies, and only a ``keyed`` one can be searched for copies."""
    docs = read_texts(partition, name)
    seen: dict[Any, int] = {}
    row_of = np.array(
        [seen.setdefault(doc if isinstance(doc, str) else tuple(doc), len(seen)) for doc in docs], np.int64
    )
    counts, terms = count_terms([doc if isinstance(doc, str) else list(doc) for doc in seen], tokenizer, work)
    copies = np.bincount(row_of)
    frequencies = (copies * fits) @ with_values(counts, np.ones(counts.nnz, np.int8))
    term_keys, text_keys = Keys.of(terms, frequencies), Keys.of(seen, copies) if keyed else Keys.of([], copies[:0])
    outline = Outline(np.fromiter(map(len, docs), np.int64, len(docs)), getsizeof(term_keys), getsizeof(text_keys))
    return Counted(Rows(counts, row_of), term_keys, text_keys, outline)


@dataclass(frozen=True)
class Weigher:
    """Turns counts into the rows that a metric compares, as ``TermModel.transform`` does on one machine."""

    weighting: Weighting
    n_documents: int
    formula: Formula
    work: Work

    def stays(self, frequencies: Positions) -> Any:
        """Which terms count. One that fitting never saw does."""
        limits = self.weighting.min_df, self.weighting.max_df
        least, most = (n if isinstance(n, Integral) else n * self.n_documents for n in limits)
        return (frequencies == 0) | ((frequencies >= least) & (frequencies <= most))

    def prunes_all(self, census: Positions) -> tuple[bool, bool]:
        """Whether fitting saw any of a partition's terms, and whether it pruned all those."""
        seen = census[1][census[1] != 0]
        return len(seen) > 0, not self.stays(seen).any()

    def weigh(self, counts: Rows, census: Positions) -> Rows:
        """The rows, with each term in the column that it has in every partition."""
        numbers, frequencies = census
        order = np.flatnonzero(self.stays(frequencies))
        order = order[np.argsort(numbers[order])]
        columns = np.full(len(numbers), PRUNED)
        columns[order] = np.arange(len(order))
        matrix = move_columns(counts.matrix, columns, len(order), self.work)
        idf = inverse_frequencies(frequencies[order], self.n_documents)
        matrix = map_values(matrix, lambda block: self.weighting.weigh(block, idf), self.work, in_place=True)
        if not (type(self.formula) is Cosine and self.weighting.norm == "l2"):
            matrix = self.formula.prepare(matrix, self.work)
        width = int(numbers.max(initial=0)) + 1
        kind = np.int32 if max(width, matrix.nnz) < 1 << 31 else np.int64
        parts = matrix.data, numbers[order].astype(kind)[matrix.indices], matrix.indptr.astype(kind)
        return Rows(sparse.csr_array(parts, (matrix.shape[0], width)), counts.numbers)


def last_lone_term(census: Positions) -> int:
    """The highest number among a partition's terms that only one document has."""
    return int(census[0][census[1] == 1].max(initial=-1))


def document_sizes(rows: Rows) -> Any:
    """The number of terms in each document."""
    return row_sizes(rows.matrix)[rows.numbers]


def document_numbers(rows: Rows, census: Positions) -> Any:
    """For each document, a number that only identical documents share."""
    return census[0][rows.numbers]
