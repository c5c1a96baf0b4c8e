"""The stages of a dedup, for rows in memory, in a scratch file, in an index or on a cluster."""

from typing import NamedTuple

import numpy as np

from textsim.constraints.blocking_keys import keyed_search
from textsim.constraints.cannot_link import Constraints
from textsim.constraints.exact_copies import identities_in, originals
from textsim.deduplication.copies import CopySearch, verified_originals
from textsim.deduplication.greedy import GreedyGrouping, Keepers
from textsim.deduplication.linkage.average import AverageLinkage
from textsim.deduplication.linkage.connected import connected_groups
from textsim.deduplication.look_alikes import LookAlikes
from textsim.deduplication.verify import RowVerifier, VerifiedSearch, later_on_the_left
from textsim.errors import InputError
from textsim.planning.defaults import THRESHOLDS
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Positions
from textsim.scorers.fitting import Fitted
from textsim.scorers.scorer import Searchable
from textsim.search.floors import check_threshold
from textsim.search.found import Found, KnownPairs, Search, best_of, joined, rank, top
from textsim.search.graph import earliest_with_label


class Rows(NamedTuple):
    """What each way in supplies: its rows, their turns, and what their groups must obey."""

    searchable: Searchable
    turns: Positions
    """Each row's rank under ``keep``. Those of a second collection come first, as they all stay."""
    constraints: Constraints
    verifier: RowVerifier | None = None
    fitted: Fitted | None = None
    """The scorer of any pair, if all rows are in one place."""
    within_too: bool = False
    """Whether rows that are checked against a second collection are also compared with each other."""


class Duplicates(NamedTuple):
    """Each row that goes, in order, with its keeper and score; and the rows that were alike and stay."""

    removals: Found
    look_alikes: LookAlikes


def find_duplicates(plan: Plan, rows: Rows) -> Duplicates:
    """Search for candidates, verify them, and group the pairs that are left."""
    if plan.search == "sketches" and rows.verifier is not None:
        return _find_copies(plan, rows, rows.verifier)
    edges = edges_of(plan, rows)
    if plan.linkage == "keeper" or rows.searchable.layout.crossed:
        keepers = _group_greedily(edges, rows, _originals(rows), symmetric=rows.searchable.symmetric)
    else:
        keepers = _group_by_linkage(edges, rows, plan)
    return Duplicates(keepers.removals, _look_alikes(edges, keepers, rows))


def edges_of(plan: Plan, rows: Rows) -> Search:
    """The search for the pairs that may be joined."""
    edges = keyed_search(rows.searchable, _floor(plan), rows.constraints.keys)
    if rows.verifier is None:
        return edges
    return VerifiedSearch(edges, rows.verifier, rows.turns, symmetric=rows.searchable.symmetric)


def _floor(plan: Plan) -> float:
    """Verified copies need no threshold, and their look-alikes take the usual one."""
    return check_threshold(plan.threshold or THRESHOLDS["dedup"])


def _find_copies(plan: Plan, rows: Rows, verifier: RowVerifier) -> Duplicates:
    """Verifying and grouping alternate, so that a row which has a keeper is read no further."""
    layout, constraints = rows.searchable.layout, rows.constraints
    original = verified_originals(verifier, layout, constraints, rows.turns)
    old_groups = None if rows.fitted is None else rows.fitted.sides.earlier_groups
    search = CopySearch(verifier, rows.searchable, plan.threshold, rows.turns, old_groups)
    search.find_candidates((original == np.arange(len(layout))) & constraints.leads, constraints.keys, rows.within_too)

    def group() -> Keepers:
        return _group_greedily(KnownPairs(search.edges), rows._replace(turns=search.turns), original, symmetric=False)

    search.read_next(Keepers(rows.turns).keeper)
    keepers = group()
    while search.read_next(keepers.keeper):
        keepers = group()
    alike = search.turned_down(keepers.keeper, original, _floor(plan))
    return Duplicates(keepers.removals, LookAlikes(alike, verifier.differences))


def _originals(rows: Rows) -> Positions:
    """For each row, the earliest of its exact copies, if the scorer would rather not search them all."""
    layout, constraints = rows.searchable.layout, rows.constraints
    may_skip = rows.verifier is None and constraints.go_by_pairs and constraints.leads.all()
    if may_skip and (identities := rows.searchable.identities()) is not None:
        return originals(identities, layout, constraints.keys, constraints.decided, rows.turns)
    return np.arange(len(layout))


def _group_greedily(edges: Search, rows: Rows, original: Positions, *, symmetric: bool) -> Keepers:
    """Of an earlier run's group only the keeper takes part, and of exact copies only the original."""
    layout, constraints = rows.searchable.layout, rows.constraints
    grouping = GreedyGrouping(edges, rows.turns, constraints, symmetric=symmetric)
    is_original = original == np.arange(len(layout))
    left = layout.left_rows[(is_original & constraints.leads)[layout.left_rows]]
    right = layout.right_rows[is_original[layout.right_rows]]

    kept = None
    if not layout.crossed:
        kept = grouping.within(left)
    elif rows.within_too:
        kept = grouping.within(left, edges.nearest(left, right, 1))
    else:
        grouping.against(left, right)
    _place_copies(grouping.keepers, edges, np.flatnonzero(~is_original[layout.docs]), original, kept)
    return grouping.keepers


def _place_copies(
    keepers: Keepers, edges: Search, copies: Positions, original: Positions, kept: Positions | None
) -> None:
    """A copy goes where its original does. If that is one of ``kept``, the copy goes for it."""
    keepers.take(Found(copies, keepers.keeper[original[copies]], keepers.score[original[copies]]))
    if kept is None or not len(copies):
        return
    of_kept = copies[keepers.keeper[copies] < 0]
    keepers.take(Found(of_kept, original[of_kept], np.ones(len(of_kept))))

    # A copy has a later turn than its original, so more keepers stand before it, and one may score higher.
    improvable = copies[keepers.score[copies] < 1]
    batches = edges.pairs(np.unique(original[improvable]), kept)
    better = joined(found.where(rank(found.score) > rank(keepers.score[found.left])) for found in batches)
    hopeful = improvable[np.isin(original[improvable], better.left)]
    keepers.offer(map(keepers.backward, edges.pairs(hopeful, np.unique(better.right))))


def _group_by_linkage(edges: Search, rows: Rows, plan: Plan) -> Keepers:
    """Make whole groups first, and then keep the earliest row of each."""
    if (fitted := rows.fitted) is None:
        raise InputError(f"The linkage {plan.linkage!r} needs every row in one place. Leave it out.")
    layout, constraints = fitted.scorer.layout, rows.constraints
    original = originals(identities_in(fitted), layout, constraints.keys, constraints.decided)
    weights = np.bincount(original, minlength=len(original))
    distinct = np.flatnonzero((weights > 0) & ~layout.empty)
    if plan.linkage == "connected":
        labels = connected_groups(edges, distinct, constraints)
    else:
        labels = AverageLinkage(fitted.scorer, check_threshold(plan.threshold), constraints, weights).labels(
            edges, distinct
        )

    keeper = earliest_with_label(labels[constraints.leader][original], rows.turns)
    going, keepers = np.flatnonzero((keeper != np.arange(len(keeper))) & constraints.leads), Keepers(rows.turns)
    keepers.take(Found(going, keeper[going], fitted.score(going, keeper[going]) if len(going) else np.empty(0)))
    return keepers


def _look_alikes(edges: Search, keepers: Keepers, rows: Rows) -> LookAlikes:
    def stayed(pairs: Found) -> Found:
        is_kept = (keepers.keeper[pairs.left] < 0) & rows.constraints.leads[pairs.left]
        return pairs.where(is_kept & (keepers.keeper[pairs.right] != pairs.left))

    if isinstance(edges, VerifiedSearch) and edges.turned_down.size:
        return LookAlikes(top(stayed(edges.turned_down), 1), edges.verifier.differences)
    if rows.fitted is None:
        return LookAlikes()
    batches = (stayed(later_on_the_left(found, rows.turns)) for found in rows.fitted.scorer.look_alikes())
    return LookAlikes(best_of(batches, 1), rows.fitted.scorer.reasons_apart)
