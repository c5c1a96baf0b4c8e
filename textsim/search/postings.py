"""An inverted index: ranks documents by the dot product of their weights with a query's. All weights are positive."""

from collections.abc import Iterator
from functools import cached_property
from math import ceil
from threading import local
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work, even_slices, weighed_slices
from textsim.search.found import Found, best_of, top
from textsim.vectors.collection import Matrix
from textsim.vectors.rows import row_peaks, spread, take_rows

if TYPE_CHECKING:
    from textsim.runtime.jit import Array

COMPILE_FROM_ENTRIES = 5_000_000
"""Until queries have read this many entries of the lists, SciPy is done before Numba has loaded."""
ENTRIES_A_BLOCK = 1 << 20
QUERIES_A_TASK = 256


class Postings:
    """The documents' rows of ``weights``, and for each term the list of the documents that have it.

    In results, ``left`` numbers the queries and ``right`` the documents. ``left_out`` has, for each query, a document
    that it must not find, or -1.
    """

    def __init__(self, weights: Matrix) -> None:
        self.weights = weights
        self._lists = sparse.csr_array(weights.T)
        self._lengths = np.diff(self._lists.indptr)
        self._entries_read = 0

    def __reduce__(self) -> tuple[type["Postings"], tuple[Matrix]]:
        return Postings, (self.weights,)

    def reaching(self, queries: Matrix, left_out: Positions, floor: float) -> Iterator[Found]:
        """Every pair of a query and a document that scores ``floor`` or more, in batches of whole queries."""
        entries_before = np.r_[0, np.cumsum(self._lengths[queries.indices])][queries.indptr]
        for part in weighed_slices(entries_before, ENTRIES_A_BLOCK):
            scores = take_rows(queries, part) @ self._lists
            left = spread(scores, np.arange(part.start, part.stop))
            found = Found(left, scores.indices.astype(np.int64), scores.data)
            yield found.where((found.score >= floor) & (found.right != left_out[left]))

    def best(self, queries: Matrix, left_out: Positions, floor: float, k: int, work: Work) -> Found:
        """Each query's ``k`` best documents that score ``floor`` or more, in the order of ``top``."""
        self._entries_read += int(self._lengths[queries.indices].sum())
        if self._entries_read < COMPILE_FROM_ENTRIES or not self.weights.nnz:
            return best_of(self.reaching(queries, left_out, floor), k)
        return top(self._best_compiled(queries, left_out, floor, min(k, self.weights.shape[0]), work), k)

    def _best_compiled(self, queries: Matrix, left_out: Positions, floor: float, k: int, work: Work) -> Found:
        from textsim.runtime.jit import csr_parts
        from textsim.search.posting_kernels import rank_documents

        n_queries, (starts, terms, weights) = queries.shape[0], csr_parts(queries)
        documents, lists, peaks = self._for_kernel
        ceilings = weights * peaks[terms]
        order = np.lexsort((-ceilings, spread(queries, np.arange(n_queries))))
        ordered, ceilings = (starts, terms[order], weights[order]), ceilings[order]
        right, scores = np.zeros((n_queries, k), np.int64), np.zeros((n_queries, k))

        def step(part: slice) -> tuple[None, slice | None]:
            bounds, scratch = (part.start, part.stop), self._scratch()
            done = rank_documents(
                ordered, ceilings, left_out, bounds, documents, lists, floor, scratch, (right, scores)
            )
            return None, slice(done, part.stop) if done < part.stop else None

        size = min(QUERIES_A_TASK, ceil(n_queries / work.threads))
        for _ in work.resume(step, even_slices(n_queries, max(size, 16)), "Searching"):
            pass
        found = Found(np.repeat(np.arange(n_queries), k), right.ravel(), scores.ravel())
        return found.where(found.score > 0)

    @cached_property
    def _for_kernel(self) -> tuple[tuple["Array", "Array", "Array"], tuple["Array", "Array", "Array"], "Array"]:
        """The documents' rows, the lists with float32 weights, and each term's highest weight."""
        from textsim.runtime.jit import csr_parts

        starts, listed, values = csr_parts(self._lists)
        return csr_parts(self.weights), (starts, listed, values.astype(np.float32)), row_peaks(self._lists)

    @cached_property
    def _of_thread(self) -> local:
        return local()

    def _scratch(self) -> tuple["Array", "Array", "Array"]:
        """This thread's working arrays. They are kept, since fresh memory would cost more than a query."""
        if not hasattr(self._of_thread, "scratch"):
            n_documents, n_terms = self.weights.shape
            partial, named = np.zeros(n_documents, np.float32), np.zeros(n_documents + 1, np.uint32)
            self._of_thread.scratch = partial, named, np.zeros(n_terms)
        scratch: tuple[Array, Array, Array] = self._of_thread.scratch
        return scratch
