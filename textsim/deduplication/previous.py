"""The rows of an earlier run keep their groups. New rows may join them, but only an answer merges two."""

import numpy as np

from textsim.planning.earlier import EarlierRun
from textsim.runtime.arrays import Mask, Positions
from textsim.search.found import Found, Search, joined, top
from textsim.search.keyed import BLANK, Keys


def with_groups_as_keys(keys: Keys | None, groups: Positions | None) -> Keys | None:
    """A last key, which keeps old groups apart and is blank in new rows."""
    if groups is None:
        return keys
    own = np.where(groups < 0, BLANK, groups)[:, None]
    return own if keys is None else np.hstack([keys, own])


def with_earlier_removals(removals: Found, earlier: EarlierRun, n_new: int) -> Found:
    """The removals of new rows, and then those of the old rows with the scores that they had."""
    gone = np.flatnonzero(earlier.keeper != np.arange(len(earlier)))
    return joined([removals, Found(gone + n_new, earlier.keeper[gone] + n_new, earlier.scores[gone])])


def find_bridges(edges: Search, keeper: Positions, n_new: int, is_empty: Mask) -> Found:
    """For each new row that has joined an old group, its best pair with another old group."""
    rows = np.flatnonzero(~is_empty)
    joiners, old = rows[(rows < n_new) & (keeper[rows] >= n_new)], rows[rows >= n_new]
    batches = edges.pairs(joiners, old) if len(joiners) and len(old) else ()
    return top(joined(found.where(keeper[found.left] != keeper[found.right]) for found in batches), 1)
