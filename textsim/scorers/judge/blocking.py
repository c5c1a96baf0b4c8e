"""The pairs worth judging: each row with its nearest rows, and with all that are very near."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.jit import SparseRows
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.rows import DistinctRows
from textsim.scorers.judge.search_kernels import shortlist
from textsim.search.found import Found, joined
from textsim.vectors.collection import Matrix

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


class Context(NamedTuple):
    """For each row, the cosines of its best, second and last regular partner, and of the nearest in its own table."""

    best: Floats
    second: Floats
    last: Floats
    own_table: Floats


class Candidates(NamedTuple):
    """Pairs with their cosines, ordered by left row and then by right, the left being the lower."""

    pairs: Found
    context: Context


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Searches some of the rows of a matrix of unit vectors."""

    vectors: Matrix
    among: Positions
    work: Work

    def nearest(self, asking: Positions, k: int, always: int, floor: float) -> tuple[Found, Floats]:
        """Of each row's ``k`` nearest, the first ``always`` and those from ``floor`` up; and all the ``k`` cosines."""
        vectors, lists = _parts(self.vectors), self._lists()
        budget = int(max(LEAST_BUDGET, ALL_BUDGETS / max(1, self.vectors.shape[0]), 4 * k))

        def search(part: slice) -> tuple[Found, Floats]:
            shape = part.stop - part.start, k + 2 * LISTED
            partners, cosines = np.zeros(shape, np.int32), np.zeros(shape)
            shortlist(vectors, lists, asking[part], budget, partners, cosines)
            best_first = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
            partners, cosines = (np.take_along_axis(each, best_first, axis=1) for each in (partners, cosines))
            wanted = (cosines > 0) & ((np.arange(k) < always) | (cosines >= floor))
            rows = np.repeat(asking[part], wanted.sum(axis=1))
            return Found(rows, partners[wanted].astype(np.int64), cosines[wanted]), cosines[:, :LISTED]

        steps = list(self.work.map(search, even_slices(len(asking), 1 + 2**24 // budget), "Finding candidates"))
        all_cosines = np.concatenate([np.empty((0, min(k, LISTED))), *(cosines for _, cosines in steps)])
        return joined(found for found, _ in steps), all_cosines

    def _lists(self) -> SparseRows:
        whole = len(self.among) == self.vectors.shape[0]
        starts, places, weights = _parts((self.vectors if whole else self.vectors[self.among]).T.tocsr())
        return starts, places if whole else self.among.astype(np.uint32)[places], weights


def find_candidates(rows: DistinctRows, work: Work) -> Candidates:
    """Search the rows."""
    vectors = rows.vectors()
    lefts, rights = Neighbours(vectors, rows.left, work), Neighbours(vectors, rows.right, work)
    found, cosines = rights.nearest(rows.left, LISTED, NEAREST, NEAR)
    own_table = np.zeros(len(rows))
    if rows.crossed:
        backward, backward_cosines = lefts.nearest(rows.right, LISTED, NEAREST_BACKWARD, np.inf)
        found, cosines = joined([found, backward]), np.r_[cosines, backward_cosines]
        own_table = np.concatenate([side.nearest(side.among, 1, 0, np.inf)[1][:, 0] for side in (lefts, rights)])
    else:
        found = joined([found, _in_large_groups(rights, np.flatnonzero(cosines[:, -1] >= VERY_NEAR))])
    best, second, last = cosines[:, [0, 1, NEAREST - 1]].T
    return Candidates(_distinct(found.upward(), len(rows)), Context(best, second, last, own_table))


def _in_large_groups(neighbours: Neighbours, crowded: Positions) -> Found:
    """A few neighbours do not span a group of hundreds, so a row whose list was full of very near ones asks again."""
    k = min(LARGEST_GROUP, MOST_PAIRS // max(1, len(crowded)))
    return neighbours.nearest(crowded, k, 0, VERY_NEAR)[0] if len(crowded) and k > LISTED else joined([])


def _distinct(found: Found, n_rows: int) -> Found:
    return found.where(np.unique(found.left * n_rows + found.right, return_index=True)[1])


def _parts(matrix: Matrix) -> SparseRows:
    return matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32).view(np.uint32), matrix.data
