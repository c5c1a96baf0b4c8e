"""The pairs worth judging: each row with its nearest rows, and with all that are very near."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.jit import SparseRows, compiled_if_large
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.pair_keys import distinct_keys, keys_of, rows_of
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.row_products import row_products, single_parts
from textsim.scorers.judge.search_kernels import UNIT, shortlist
from textsim.search.found import Found, top
from textsim.tuning import tuning
from textsim.vectors.collection import Sparse
from textsim.vectors.rows import with_values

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
LARGEST_GROUP, GROWTH = 1000, 7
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

    def fill(self, nearest: "Nearest") -> None:
        for of_row, rank in ((self.best, 0), (self.second, 1), (self.last, NEAREST - 1)):
            of_row[nearest.rows] = nearest.cosines[:, rank]

    def are_near(self, left: Positions, right: Positions, cosine: Floats) -> Mask:
        """Whether each pair is the best or the second best of one of its rows."""
        return cosine + 1e-6 >= np.minimum(self.second[left], self.second[right])


class Candidates(NamedTuple):
    """Pairs of rows, with what gives their cosines."""

    keys: Positions
    """See ``pair_keys``."""
    nearest: Found
    """Each asking row with its best partner."""
    context: Context
    vectors: Sparse


class Nearest(NamedTuple):
    """For some rows, their nearest rows and the cosines, best first. A cosine of 0 stands for none."""

    rows: Positions
    partners: NDArray[np.int32]
    cosines: NDArray[np.float32]

    def keys(self, always: int, floor: float) -> Positions:
        """The pairs of each row with its first few partners, and with the others from a cosine up."""
        wanted = (self.cosines > 0) & ((np.arange(self.cosines.shape[1]) < always) | (self.cosines >= floor))
        return keys_of(np.repeat(self.rows.astype(np.int32), wanted.sum(axis=1)), self.partners[wanted])

    def pairs(self, ranks: int) -> Found:
        """Each row with its first few partners."""
        places, rank = np.nonzero(self.cosines[:, :ranks])
        partners, cosines = self.partners[places, rank], self.cosines[places, rank]
        return Found(self.rows[places], partners.astype(np.int64), cosines.astype(float))


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Searches some of the rows of a matrix of unit vectors."""

    vectors: Sparse
    among: Positions
    work: Work

    def nearest(self, asking: Positions, k: int) -> Nearest:
        vectors, lists = single_parts(self.vectors), self._lists
        budget = int(max(LEAST_BUDGET, ALL_BUDGETS / max(1, self.vectors.shape[0]), 4 * k))

        def search(part: slice) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
            rows = asking[part]
            # Chosen here, since this may run on a worker, and compiled code does not travel.
            kernel = compiled_if_large(shortlist, len(rows) * len(vectors[2]), COMPILE_FROM_ENTRIES)
            found = np.zeros((len(rows), k), np.int32), np.zeros((len(rows), k), np.float32)
            kernel(vectors, lists, rows, budget, *found)
            return found

        nearest = Nearest(asking, np.empty((len(asking), k), np.int32), np.empty((len(asking), k), np.float32))
        parts = even_slices(len(asking), 1 + 16 * tuning.step_size // (budget + 100 * k))
        steps = self.work.share(search, parts, "Finding candidates")
        for part, found in zip(parts, steps, strict=True):
            nearest.partners[part], nearest.cosines[part] = found
        return nearest

    @cached_property
    def _lists(self) -> SparseRows:
        whole = len(self.among) == self.vectors.shape[0]
        searched = self.vectors if whole else self.vectors[self.among]
        in_units = sparse.csr_array(with_values(searched, (UNIT * searched.data + 1).astype(np.uint16)))
        starts, places, weights = single_parts(in_units.T.tocsr())
        return starts, places if whole else self.among.astype(np.uint32)[places], weights


def block(records: Records, work: Work, asking: Positions | None = None) -> Candidates:
    """The candidates of every row or, within one table, of only the ``asking`` rows."""
    vectors, asking = records.vectors(work), records.left if asking is None else asking
    lefts, rights = Neighbours(vectors, records.left, work), Neighbours(vectors, records.right, work)
    context = Context(*np.zeros((4, len(records))))
    forward = rights.nearest(asking, LISTED)
    context.fill(forward)
    if records.crossed:
        backward = lefts.nearest(records.right, NEAREST)
        context.fill(backward)
        more = [backward.keys(NEAREST_BACKWARD, np.inf)]
        context.own_table[:] = np.concatenate([side.nearest(side.among, 1).cosines[:, 0] for side in (lefts, rights)])
    else:
        more = list(_in_large_groups(rights, forward))
        if len(asking) < len(records):  # a row that did not ask is taken to have the neighbours of its nearest that did
            found = forward.pairs(LISTED)
            to_silent = top(found.where(context.best[found.right] == 0).swapped(), 1)
            for of_row in context:
                of_row[to_silent.left] = of_row[to_silent.right]
    del lefts, rights
    return Candidates(distinct_keys(forward.keys(NEAREST, NEAR), *more), forward.pairs(1), context, vectors)


def with_cosines(vectors: Sparse, keys: Positions) -> Found:
    """Some pairs, with their cosines."""
    left, right = rows_of(keys)
    return Found(left, right, row_products(single_parts(vectors), vectors.shape[1], left, right)[0])


def _in_large_groups(neighbours: Neighbours, nearest: Nearest) -> Iterator[Positions]:
    """A few neighbours do not span a group of hundreds, so a row whose list is full of very near ones asks again."""
    while len(crowded := nearest.rows[nearest.cosines[:, -1] >= VERY_NEAR]):
        listed = nearest.cosines.shape[1]
        k = min(GROWTH * listed, LARGEST_GROUP, MOST_PAIRS // len(crowded))
        if k < 2 * listed:
            return
        nearest = neighbours.nearest(crowded, k)
        yield nearest.keys(0, VERY_NEAR)
