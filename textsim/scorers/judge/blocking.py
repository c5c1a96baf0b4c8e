"""The pairs worth judging: each row with its nearest rows, and with all that are very near."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.jit import SparseRows, compiled_if_large
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.search_kernels import shortlist
from textsim.search.found import Found, joined, top
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import row_sums

NEAREST = 8
"""How many partners every row gets."""
NEAREST_BACKWARD = 2
"""The same for a row of the second table, which only shows who else wants it."""
LISTED = 24
NEAR = 0.35
"""The cosine from which the rest of the listed rows are partners too."""
VERY_NEAR = 0.5
"""The cosine from which a row is a partner however many there are, within ``MOST_PAIRS``."""
MOST_PAIRS = 4_000_000
LARGEST_GROUP = 1000
LEAST_BUDGET, ALL_BUDGETS = 6000, 2e8
"""How many entries of the terms' lists a row may read, and all rows of a small table together."""
COMPILE_FROM_ENTRIES = 1_000_000
"""Asking rows times stored terms. Below this, plain Python is done before Numba has loaded."""


class Context(NamedTuple):
    """For each row, the cosines of its best, second and last regular partner, and of the nearest in its own table."""

    best: Floats
    second: Floats
    last: Floats
    own_table: Floats

    def are_near(self, left: Positions, right: Positions, cosine: Floats) -> Mask:
        """Whether each pair is the best or the second best of one of its rows."""
        return cosine + 1e-6 >= np.minimum(self.second[left], self.second[right])


class Candidates(NamedTuple):
    """Pairs with their cosines, ordered by left row and then by right, the left being the lower."""

    pairs: Found
    nearest: Found
    """Each asking row with its best partner."""
    context: Context
    vectors: Sparse

    def with_cosines(self, left: Positions, right: Positions) -> Found:
        """Some other pairs, as candidates."""
        return Found(left, right, row_sums(self.vectors[left].multiply(self.vectors[right])))


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Searches some of the rows of a matrix of unit vectors."""

    vectors: Sparse
    among: Positions
    work: Work

    def nearest(self, asking: Positions, k: int, always: int, floor: float) -> tuple[Found, Floats]:
        """Of each row's ``k`` nearest, the first ``always`` and those from ``floor`` up; and all the ``k`` cosines."""
        vectors, lists = _parts(self.vectors), self._lists()
        budget = int(max(LEAST_BUDGET, ALL_BUDGETS / max(1, self.vectors.shape[0]), 4 * k))

        def search(part: slice) -> tuple[Found, Floats]:
            shape = part.stop - part.start, k + 2 * LISTED
            # Chosen here, since this may run on a worker, and compiled code does not travel.
            kernel = compiled_if_large(shortlist, shape[0] * len(vectors[2]), COMPILE_FROM_ENTRIES)
            partners, cosines = np.zeros(shape, np.int32), np.zeros(shape)
            kernel(vectors, lists, asking[part], budget, partners, cosines)
            best_first = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
            partners, cosines = (np.take_along_axis(each, best_first, axis=1) for each in (partners, cosines))
            wanted = (cosines > 0) & ((np.arange(k) < always) | (cosines >= floor))
            rows = np.repeat(asking[part], wanted.sum(axis=1))
            return Found(rows, partners[wanted].astype(np.int64), cosines[wanted]), cosines[:, :LISTED]

        steps = list(self.work.share(search, even_slices(len(asking), 1 + 2**24 // budget), "Finding candidates"))
        all_cosines = np.concatenate([np.empty((0, min(k, LISTED))), *(cosines for _, cosines in steps)])
        return joined(found for found, _ in steps), all_cosines

    def _lists(self) -> SparseRows:
        whole = len(self.among) == self.vectors.shape[0]
        starts, places, weights = _parts((self.vectors if whole else self.vectors[self.among]).T.tocsr())
        return starts, places if whole else self.among.astype(np.uint32)[places], weights


def block(records: Records, work: Work, asking: Positions | None = None) -> Candidates:
    """The candidates of every row or, within one table, of only the ``asking`` rows."""
    vectors, asking = records.vectors(), records.left if asking is None else asking
    lefts, rights = Neighbours(vectors, records.left, work), Neighbours(vectors, records.right, work)
    cosines, own_table = np.zeros((len(records), LISTED), np.float32), np.zeros(len(records))
    found, cosines[asking] = rights.nearest(asking, LISTED, NEAREST, NEAR)
    nearest = found.where(np.diff(found.left, prepend=-1) != 0)
    if records.crossed:
        backward, cosines[records.right] = lefts.nearest(records.right, LISTED, NEAREST_BACKWARD, np.inf)
        found = joined([found, backward])
        own_table = np.concatenate([side.nearest(side.among, 1, 0, np.inf)[1][:, 0] for side in (lefts, rights)])
    else:
        found = joined([found, _in_large_groups(rights, np.flatnonzero(cosines[:, -1] >= VERY_NEAR))])
        if len(asking) < len(records):  # a row that did not ask is taken to have the neighbours of its nearest that did
            to_silent = top(found.where(cosines[found.right, 0] == 0).swapped(), 1)
            cosines[to_silent.left] = cosines[to_silent.right]
    best, second, last = cosines[:, [0, 1, NEAREST - 1]].T.astype(float)
    context = Context(best, second, last, own_table)
    return Candidates(distinct_pairs(found.upward()), nearest, context, vectors)


def _in_large_groups(neighbours: Neighbours, crowded: Positions) -> Found:
    """A few neighbours do not span a group of hundreds, so a row whose list was full of very near ones asks again."""
    k = min(LARGEST_GROUP, MOST_PAIRS // max(1, len(crowded)))
    return neighbours.nearest(crowded, k, 0, VERY_NEAR)[0] if len(crowded) and k > LISTED else joined([])


def distinct_pairs(found: Found) -> Found:
    """The first of each pair, in order of their rows."""
    return found.where(np.unique(found.left << 32 | found.right, return_index=True)[1])


def _parts(matrix: Sparse) -> SparseRows:
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32).view(np.uint32), matrix.data
