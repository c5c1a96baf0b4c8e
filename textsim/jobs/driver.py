"""The one driver of dedup, for rows in memory, in an index or on a cluster."""

import numpy as np

from textsim.deduplication.greedy import Keepers
from textsim.runtime.arrays import Positions, inverse_order
from textsim.scorers.scorer import Searchable
from textsim.search.found import Search, joined, rank


def find_keepers(rows: Searchable, floor: float, turns: Positions, *, within_too: bool = False) -> Keepers:
    """The keeper of each row of ``docs`` that goes, given their turns.

    A second collection stays whole and comes first in turn. ``docs`` is then compared with it alone, unless
    ``within_too``.
    """
    layout, search = rows.layout, rows.search(floor)
    keepers = Keepers(turns_through(turns, len(layout)))
    original = _originals(rows, keepers.turns)
    is_original = original == np.arange(len(layout))
    left, right = layout.left_rows, layout.right_rows
    firsts, copies = left[is_original[left]], left[~is_original[left]]

    if layout.crossed:
        keepers.offer([search.nearest(firsts, right[is_original[right]], 1)])
    if layout.crossed and not within_too:
        _follow_originals(keepers, copies, original)
        return keepers

    cleared = keepers.keeper[firsts] >= 0
    kept = keepers.walk(search, firsts[~cleared], rows.symmetric)
    if cleared.any():  # a copy of a row in the second collection may be closer still to an earlier row of its own
        keepers.offer_earlier(search.pairs(firsts[cleared], kept))
    if len(copies):
        _settle_copies(keepers, search, copies, original, kept)
    return keepers


def turns_through(turns: Positions, n_rows: int) -> Positions:
    """The turns of all rows, from those of ``docs``."""
    n_others = n_rows - len(turns)
    return np.concatenate([n_others + turns, np.arange(n_others)])


def _originals(rows: Searchable, turns: Positions) -> Positions:
    """For each row, the identical one in its own collection that has the earliest turn. Only those are searched."""
    identities = rows.identities()
    if identities is None:
        return np.arange(len(turns))
    side = np.where(np.arange(len(turns)) < rows.layout.n_docs, 0, 1)
    kinds = 2 * identities + side
    in_turn = inverse_order(turns)
    distinct_kinds, first_turns = np.unique(kinds[in_turn], return_index=True)
    first_of_kind = in_turn[first_turns]
    return np.asarray(first_of_kind[np.searchsorted(distinct_kinds, kinds)])


def _follow_originals(keepers: Keepers, copies: Positions, original: Positions) -> None:
    keepers.keeper[copies] = keepers.keeper[original[copies]]
    keepers.score[copies] = keepers.score[original[copies]]


def _settle_copies(keepers: Keepers, search: Search, copies: Positions, original: Positions, kept: Positions) -> None:
    """A copy goes to its original if that stays, and else to its original's keeper or a better one."""
    _follow_originals(keepers, copies, original)
    of_kept = copies[keepers.keeper[copies] < 0]
    keepers.keeper[of_kept], keepers.score[of_kept] = original[of_kept], 1.0

    # A copy has a later turn than its original, so more keepers stand before it.
    improvable = copies[keepers.score[copies] < 1]
    batches = search.pairs(np.unique(original[improvable]), kept)
    better = joined(found.where(rank(found.score) > rank(keepers.score[found.left])) for found in batches)
    hopeful = improvable[np.isin(original[improvable], better.left)]
    keepers.offer_earlier(search.pairs(hopeful, np.unique(better.right)))
