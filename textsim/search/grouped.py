"""The search of rows that are too many to hold at once: the prefilter finds groups, and each is loaded and searched."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from textsim.metrics.space import Space
from textsim.runtime.arrays import Mask, Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.search.engines import open_search
from textsim.search.found import NOTHING, Found, Search, best_of
from textsim.tuning import tuning
from textsim.vectors.sides import Layout

SMALL_GROUP = 12
"""Up to this many rows, scoring all of a group's pairs is quicker than a search."""


class Stored(Protocol):
    """Rows that can be prefiltered, and loaded some at a time."""

    layout: Layout
    work: Work

    @property
    def symmetric(self) -> bool: ...

    @property
    def sizes(self) -> Positions:
        """The number of terms in each row."""

    def groups(self, floor: float, crossed: bool, n_pairs: int) -> Positions:
        """Each row's group, or a negative number if it has no partner, for a search of ``n_pairs`` pairs.

        If ``crossed``, a partner must be in the other collection.
        """

    def load(self, rows: Positions, work: Work) -> Space:
        """Some ascending rows, numbered from 0."""

    def room(self) -> int:
        """How many terms may be loaded and searched at once."""


class _Part(NamedTuple):
    """Some rows that are loaded, and their search."""

    rows: Positions
    search: Search

    def places(self, rows: Positions) -> Positions:
        return np.searchsorted(self.rows, rows)

    def renumbered(self, found: Found) -> Found:
        return Found(self.rows[found.left], self.rows[found.right], found.score)


class _Asked(NamedTuple):
    """The rows of one call, and for every row its group and whether it is on the left and on the right."""

    rows: Positions
    groups: Positions
    is_left: Mask
    is_right: Mask


class GroupSearch(Search):
    """Gives the pairs and scores of the ordinary engines, which it runs on a few groups at a time."""

    def __init__(self, stored: Stored, floor: float) -> None:
        self.stored, self.floor = stored, floor
        self._held: _Part | None = None
        """The latest part. Dedup asks about the same large group again and again."""

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        halved = right is None and self.stored.symmetric
        small, large = self._ask(left, left if right is None else right)
        yield from self._scored(small, halved)
        for part, some_left, some_right in self._parts(large, halved):
            is_within = right is None and np.array_equal(some_left, some_right)
            for found in part.search.pairs(some_left, None if is_within else some_right):
                yield part.renumbered(found)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        def offers() -> Iterator[Found]:
            yield from self._scored(small, halved=False)
            for part, some_left, some_right in self._parts(large, halved=False):
                yield part.renumbered(part.search.nearest(some_left, some_right, k))

        small, large = self._ask(left, right)
        return best_of(offers(), k)

    def candidates(self, left: Positions, right: Positions) -> tuple[Positions, Positions]:
        """Those of each side that may have a partner on the other."""
        rows = np.concatenate([asked.rows for asked in self._ask(left, right)])
        return np.intersect1d(left, rows, assume_unique=True), np.intersect1d(right, rows, assume_unique=True)

    def _ask(self, left: Positions, right: Positions) -> tuple[_Asked, _Asked]:
        """The rows whose group has a pair to look at, group by group: of small groups, and of large ones."""
        layout = self.stored.layout
        is_left, is_right = np.zeros((2, len(layout)), bool)
        is_left[left] = is_right[right] = True
        crossed = layout.crossed and not (is_left[layout.others].any() or is_right[layout.docs].any())
        groups = self.stored.groups(self.floor, crossed, len(left) * len(right))

        rows = rows_with_pairs(groups, is_left, is_right)
        is_small = np.bincount(groups[rows])[groups[rows]] <= SMALL_GROUP
        small, large = rows[is_small], rows[~is_small]
        return _Asked(small, groups, is_left, is_right), _Asked(large, groups, is_left, is_right)

    def _batches(self, asked: _Asked, size: int) -> list[Positions]:
        return whole_groups(asked.rows, asked.groups, self.stored.sizes, size)

    def _scored(self, asked: _Asked, halved: bool) -> Iterator[Found]:
        """Every pair of each small group."""

        def score(rows: Positions) -> Found:
            groups = asked.groups[rows]
            by_gap = [(np.flatnonzero(groups[gap:] == groups[:-gap]), gap) for gap in range(1, SMALL_GROUP)]
            left = np.concatenate([rows[places] for places, _ in by_gap])
            right = np.concatenate([rows[places + gap] for places, gap in by_gap])
            if not halved:
                left, right = np.concatenate([left, right]), np.concatenate([right, left])
            wanted = asked.is_left[left] & asked.is_right[right]
            left, right, loaded = left[wanted], right[wanted], np.sort(rows)
            scores = self.stored.load(loaded, Work()).score(
                np.searchsorted(loaded, left), np.searchsorted(loaded, right)
            )
            return Found(left, right, scores).at_least(self.floor)

        return self.stored.work.map(score, self._batches(asked, tuning.step_size // 4), "Comparing")

    def _parts(self, asked: _Asked, halved: bool) -> Iterator[tuple[_Part, Positions, Positions]]:
        """Loaded rows, with the places in them of the left and right rows to search."""
        for batch in map(np.sort, self._batches(asked, 4 * tuning.step_size)):
            left, right = batch[asked.is_left[batch]], batch[asked.is_right[batch]]
            for some_left, some_right in self._tiles(batch, left, right, halved):
                part = self._part(np.union1d(some_left, some_right))
                yield part, part.places(some_left), part.places(some_right)

    def _tiles(
        self, batch: Positions, left: Positions, right: Positions, halved: bool
    ) -> list[tuple[Positions, Positions]]:
        """Both sides whole if they fit in memory, and else each piece of one with each piece of the other."""
        sizes = self.stored.sizes
        if self._holds(batch):
            return [(left, right)]
        self._held = None
        room = max(self.stored.room(), 4 * tuning.step_size)
        if sizes[batch].sum() <= room:
            return [(left, right)]
        lefts, rights = (
            [rows[piece] for piece in weighed_slices(np.concatenate([[0], np.cumsum(sizes[rows])]), room / 2)]
            for rows in (left, right)
        )
        return [(some, others) for at, some in enumerate(lefts) for others in rights[at if halved else 0 :]]

    def _holds(self, rows: Positions) -> bool:
        return self._held is not None and bool(np.isin(rows, self._held.rows, assume_unique=True).all())

    def _part(self, rows: Positions) -> _Part:
        if self._held is None or not self._holds(rows):
            self._held = None  # so that two are never in memory
            self._held = _Part(rows, open_search(self.stored.load(rows, self.stored.work), self.floor))
        return self._held


class NarrowedSearch(Search):
    """Any search at the same floor, asked only about the rows that the prefilter lets through."""

    def __init__(self, prefilter: GroupSearch, search: Search) -> None:
        self.prefilter, self.search = prefilter, search

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        some_left, some_right = self.prefilter.candidates(left, left if right is None else right)
        if len(some_left):
            yield from self.search.pairs(some_left, None if right is None else some_right)

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        some_left, some_right = self.prefilter.candidates(left, right)
        return self.search.nearest(some_left, some_right, k) if len(some_left) else NOTHING


def rows_with_pairs(groups: Positions, is_left: Mask, is_right: Mask) -> Positions:
    """The left and right rows whose group holds a pair of a left row and another right one, group by group."""
    rows = np.flatnonzero((is_left | is_right) & (groups >= 0))
    rows = rows[np.argsort(groups[rows], kind="stable")]
    group_of = groups[rows]
    n_left, n_right = (np.bincount(group_of, side[rows])[group_of] for side in (is_left, is_right))
    n_rows = np.bincount(group_of)[group_of]
    return np.asarray(rows[(n_left > 0) & (n_right > 0) & (n_rows > 1)])


def whole_groups(rows: Positions, groups: Positions, sizes: Positions, size: float) -> list[Positions]:
    """Rows that stand group by group, in batches of whole groups with about ``size`` terms. A larger group is alone."""
    firsts = np.append(np.flatnonzero(np.diff(groups[rows], prepend=-1)), len(rows))
    offsets = np.concatenate([[0], np.cumsum(sizes[rows])])[firsts]
    large = np.flatnonzero(np.diff(offsets) > size)
    stops = sorted({0, *large.tolist(), *(part.stop for part in weighed_slices(offsets, size))})
    return np.split(rows, firsts[stops])[1:-1]
