"""What a dedup's groups must obey whatever the scores say: the user's decisions, and keys that must agree."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import Self

import numpy as np
from scipy import sparse

from textsim.constraints.decisions import Decisions, check_positions, row_name
from textsim.errors import InputError
from textsim.runtime.arrays import Mask, Positions, inverse_order
from textsim.search.graph import connect, earliest_with_label
from textsim.search.keyed import BLANK, Keys
from textsim.vectors.sides import Layout, Sides


@dataclass(frozen=True, eq=False)
class Constraints:
    """Rows that must share a group, and rows that must not."""

    leader: Positions
    """For each row, the one that stands for all that it must share a group with; mostly itself."""
    keys: Keys
    """Rows that must share a group have the same here, since a decision outranks a key."""
    apart: Positions
    """Pairs of leaders that must not share a group, one pair a row."""
    staying: Positions = field(default_factory=lambda: np.empty(0, np.int64))
    """The rows that no answer may remove: those that the user keeps, and all of a second collection."""
    earlier_leader: Positions | None = None
    """The leaders by the groups of an earlier run alone."""

    @classmethod
    def of_keys(cls, keys: Keys | None, n_rows: int) -> Self:
        """Those of a dedup without decisions."""
        keys = np.empty((n_rows, 0), np.int64) if keys is None else keys
        return cls(np.arange(n_rows), keys, np.empty((0, 2), np.int64))

    @classmethod
    def of(cls, keys: Keys | None, decisions: Decisions, sides: Sides, layout: Layout, turns: Positions) -> Self:
        """Those of any dedup. Decisions that cannot all hold are an error."""
        plain = cls.of_keys(keys, len(layout))
        if not len(decisions) and sides.earlier_groups is None:
            return plain
        earlier = _earlier_leaders(sides.earlier_groups, turns)
        check_positions(decisions, sides)
        pairs = np.column_stack([decisions.left, decisions.right + layout.others.start])
        followers = np.flatnonzero(earlier != plain.leader)
        same = np.vstack([pairs[decisions.same], np.column_stack([followers, earlier[followers]])])
        different = pairs[~decisions.same]
        claims = claims_to_stay(turns, layout) if sides.earlier_groups is None else turns  # old keepers stay
        leader = earliest_with_label(connect(plain.leader, *same.T), claims)
        staying = np.union1d(decisions.kept, np.arange(layout.n_docs, len(layout)))
        _refuse_contradictions(leader, same, different, staying, sides)
        return cls(leader, _shared_keys(plain.keys, leader, turns), leader[different], staying, earlier)

    def without_joins(self) -> "Constraints":
        """What the scores must obey before any rows are joined: a row differs from all that its equals differ from."""
        leader = np.arange(len(self.leader)) if self.earlier_leader is None else self.earlier_leader
        members: defaultdict[int, list[int]] = defaultdict(list)
        for row in np.unique(leader[np.isin(self.leader, self.apart)]).tolist():
            members[int(self.leader[row])].append(row)
        bans = np.unique(self.apart, axis=0).tolist()
        apart = [pair for one, other in bans for pair in product(members[one], members[other])]
        return Constraints(leader, self.keys, np.array(apart, np.int64).reshape(-1, 2))

    @property
    def leads(self) -> Mask:
        """Whether each row is its own leader."""
        return np.asarray(self.leader == np.arange(len(self.leader)))

    @property
    def decided(self) -> Mask:
        """Whether a decision names each row."""
        decided = ~self.leads
        decided[self.leader[decided]] = decided[self.apart] = True
        return decided

    @property
    def go_by_pairs(self) -> bool:
        """Whether rows that may each join a third may always join each other too."""
        return not len(self.apart) and not (self.keys == BLANK).any()

    def adds_nothing(self, rows: Positions, keepers: Positions, keys: Keys) -> Mask:
        """Whether each row can join its keeper, whose group has these keys, without limiting who else can."""
        own = self.keys[rows]
        return np.asarray(((own == BLANK) | (own == keys[keepers])).all(axis=1) & ~np.isin(rows, self.apart))

    def broken_in(self, labels: Positions) -> Mask:
        """For each row, whether the group that its label names breaks a constraint."""
        broken = np.zeros(len(labels), bool)
        one, other = labels[self.apart.T]
        broken[one[one == other]] = True
        for values in self.keys.T:
            highest = np.full(len(labels), BLANK)
            np.maximum.at(highest, labels, values)
            broken[labels[(values != BLANK) & (values != highest[labels])]] = True
        return broken[labels]


class Groups:
    """Groups that grow by one merge at a time. A group takes on the keys and the bans of all that join it."""

    def __init__(self, constraints: Constraints) -> None:
        self.keys = constraints.keys.copy()
        self._bans: defaultdict[int, set[int]] = defaultdict(set)
        for number, pair in enumerate(constraints.apart.tolist()):
            for leader in pair:
                self._bans[leader].add(number)

    def merge(self, goes: int, stays: int) -> bool:
        """Merge two groups, each named by one row, unless that breaks a constraint."""
        ours, theirs = self.keys[goes].tolist(), self.keys[stays].tolist()
        if any(one != other and BLANK not in (one, other) for one, other in zip(ours, theirs, strict=True)):
            return False
        if goes in self._bans:
            if not self._bans[goes].isdisjoint(self._bans[stays]):
                return False
            self._bans[stays] |= self._bans.pop(goes)
        self.keys[stays] = list(map(max, ours, theirs))
        return True


def claims_to_stay(turns: Positions, layout: Layout) -> Positions:
    """The turns, with empty rows last: one that is decided to be the same as a text must not stay in its place."""
    yields_place = layout.empty & (np.arange(len(layout)) < layout.n_docs)
    return inverse_order(np.lexsort((turns, yields_place)))


def _earlier_leaders(groups: Positions | None, turns: Positions) -> Positions:
    rows = np.arange(len(turns))
    return rows if groups is None else np.where(groups < 0, rows, earliest_with_label(groups, turns))


def _shared_keys(keys: Keys, leader: Positions, turns: Positions) -> Keys:
    """Give all the rows of one leader the first value that any of them has."""
    shared = keys.copy()
    for column, values in enumerate(keys.T):
        blanks_last = np.where(values == BLANK, len(turns), turns)
        shared[:, column] = values[earliest_with_label(leader, blanks_last)]
    return shared


def _refuse_contradictions(
    leader: Positions, same: Positions, different: Positions, staying: Positions, sides: Sides
) -> None:
    n_docs = len(sides.docs)

    def name(row: int) -> str:
        return row_name(sides.docs, row) if row < n_docs else row_name(sides.partners, row - n_docs)

    def chain(start: int, end: int) -> str:
        links = [f"{name(one)} is the same as {name(other)}" for one, other in pairwise(_path(same, start, end))]
        return ", and ".join(links) or "that is one row"

    for one, other in different[leader[different[:, 0]] == leader[different[:, 1]]][:1].tolist():
        raise InputError(
            f"The decisions contradict each other: {name(one)} differs from {name(other)}, but {chain(one, other)}."
            " Change one of them."
        )
    by_leader = staying[np.argsort(leader[staying], kind="stable")]
    for at in np.flatnonzero(np.diff(leader[by_leader]) == 0)[:1]:
        one, other = by_leader[at : at + 2].tolist()
        raise InputError(
            f"Both {name(one)} and {name(other)} must stay, but by the decisions {chain(one, other)}."
            " Change one of them."
        )


def _path(edges: Positions, start: int, end: int) -> list[int]:
    """The shortest chain of edges between two rows that some chain connects."""
    from scipy.sparse.csgraph import breadth_first_order

    size = max(int(edges.max(initial=0)), end) + 1
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(size, size))
    towards_end = breadth_first_order(graph, end, directed=False)[1]
    path = [start]
    while path[-1] != end:
        path.append(int(towards_end[path[-1]]))
    return path
