"""An inverted index: ranks documents by the dot product of their weights with a query's. All weights are positive.

It skips documents by upper bounds on what common terms can add, as MaxScore does (Turtle and Flood, "Query
Evaluation: Strategies and Optimizations", 1995), but a block of documents at a time.
"""

from collections.abc import Iterator
from functools import cached_property
from math import ceil
from threading import local
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Array, Floats, Positions
from textsim.runtime.jit import SparseRows, csr_parts
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.search.found import Found, best_of
from textsim.search.maxscore_kernels import BLOCK, LEVELS_AN_ENTRY, TOP_LEVEL, Levels, rank_documents
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import spread, take_rows

COMPILE_FROM_ENTRIES = 5_000_000
"""Until queries have read this many entries of the lists, SciPy is done before Numba has loaded."""
QUERIES_A_TASK = 64


class DocumentWeights(Protocol):
    """A formula for the documents' weights. Two that are equal give the same weights."""

    def weights(self, counts: Sparse, work: Work) -> Sparse: ...


class Queries(NamedTuple):
    """The parts of a sparse matrix with a row for each query. Making SciPy's own takes longer than a search."""

    starts: Positions
    terms: Positions
    weights: Floats

    @classmethod
    def of(cls, matrix: Sparse) -> Self:
        return cls(matrix.indptr, matrix.indices, matrix.data)

    @property
    def size(self) -> int:
        return len(self.starts) - 1


class Postings:
    """The documents' rows of ``weights``, and for each term the list of the documents that have it.

    In results, ``left`` numbers the queries and ``right`` the documents. ``left_out`` has, for each query, a document
    that it must not find, or -1.
    """

    def __init__(self, weights: Sparse) -> None:
        self.weights = weights
        self._lists = sparse.csr_array(weights.T)
        self._lengths = np.diff(self._lists.indptr)
        self._entries_read = 0

    def __reduce__(self) -> tuple[type["Postings"], tuple[Sparse]]:
        return Postings, (self.weights,)

    def reaching(self, queries: Queries, left_out: Positions, floor: float) -> Iterator[Found]:
        """Every pair of a query and a document that scores ``floor`` or more, in batches of whole queries."""
        columns, starts = (part.astype(self._lists.indptr.dtype) for part in (queries.terms, queries.starts))
        matrix = sparse.csr_array((queries.weights, columns, starts), (queries.size, len(self._lengths)))
        entries_before = np.r_[0, np.cumsum(self._lengths[columns])][starts]
        for part in weighed_slices(entries_before, 2 * tuning.step_size):
            scores = take_rows(matrix, part) @ self._lists
            left = spread(scores, np.arange(part.start, part.stop))
            found = Found(left, scores.indices.astype(np.int64), scores.data)
            yield found.where((found.score >= floor) & (found.right != left_out[left]))

    def best(self, queries: Queries, left_out: Positions, floor: float, k: int, work: Work) -> Found:
        """Each query's ``k`` best documents that score ``floor`` or more, in the order of ``top``."""
        if self._entries_read < tuning.compile_delay * COMPILE_FROM_ENTRIES:
            self._entries_read += int(self._lengths[queries.terms].sum())
        if self._entries_read < tuning.compile_delay * COMPILE_FROM_ENTRIES or not self.weights.nnz:
            return best_of(self.reaching(queries, left_out, floor), k)
        return self._best_compiled(queries, left_out, floor, min(k, self.weights.shape[0]), work)

    def _best_compiled(self, queries: Queries, left_out: Positions, floor: float, k: int, work: Work) -> Found:
        rows = queries.starts.astype(np.int64), queries.terms.astype(np.uint32), queries.weights.astype(np.float64)
        documents, lists, levels = self._for_kernel
        right, scores = np.empty((queries.size, k), np.int64), np.empty((queries.size, k))

        def step(part: slice) -> tuple[None, slice | None]:
            span, scratch = (part.start, part.stop), self._scratch()
            done = rank_documents(rows, left_out, span, documents, lists, levels, floor, scratch, (right, scores))
            return None, slice(done, part.stop) if done < part.stop else None

        for _ in work.resume(step, even_slices(queries.size, QUERIES_A_TASK), "Searching"):
            pass
        taken = scores > 0
        return Found(taken.nonzero()[0], right[taken], scores[taken])

    @cached_property
    def _for_kernel(self) -> tuple[SparseRows, SparseRows, Levels]:
        """The documents' rows, the lists with float32 weights, and the common terms' levels."""
        starts, listed, values = csr_parts(self._lists)
        return csr_parts(self.weights), (starts, listed, values.astype(np.float32)), self._levels()

    def _levels(self) -> Levels:
        """A term is common if its levels are added sooner than its list."""
        width = self._padded_documents()
        common = np.flatnonzero(self._lengths >= width / LEVELS_AN_ENTRY)
        row_of = np.full(len(self._lengths), -1)
        row_of[common] = np.arange(len(common))
        peaks, levels = np.empty(len(common)), np.zeros((len(common), width), np.uint8)
        for row, term in enumerate(common.tolist()):
            entries = slice(*self._lists.indptr[term : term + 2])
            weights = self._lists.data[entries]
            peaks[row] = weights.max()
            levels[row, self._lists.indices[entries]] = np.ceil(weights / peaks[row] * TOP_LEVEL)
        return row_of, peaks / TOP_LEVEL, levels

    def _padded_documents(self) -> int:
        return ceil(int(self.weights.shape[0]) / BLOCK) * BLOCK

    @cached_property
    def _of_thread(self) -> local:
        return local()

    def _scratch(self) -> tuple[Array, Array]:
        """This thread's working arrays. They are kept, since fresh memory would cost more than a query."""
        if not hasattr(self._of_thread, "scratch"):
            self._of_thread.scratch = np.zeros(self._padded_documents(), np.float32), np.zeros(len(self._lengths))
        scratch: tuple[Array, Array] = self._of_thread.scratch
        return scratch
