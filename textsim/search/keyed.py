"""A search among rows whose keys agree, which never looks at the other pairs.

Rows with equal keys form a block, and one with no pair is dropped. A search by lists takes all the rest at once.
Otherwise the pairs of tiny blocks are scored one by one, small ones are packed into grids, and each large one goes to
the scorer's own search. A blank key agrees with all, so rows are first split by which keys they have, and two such sets
form blocks by the keys that both have.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple, Protocol, TypeAlias, runtime_checkable

import numpy as np

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.runs import numbered_rows, run_bounds, spread
from textsim.runtime.work import weighed_slices
from textsim.search.blocks import Tiled
from textsim.search.found import Found, Search, best_of
from textsim.tuning import tuning

Keys: TypeAlias = Positions
"""For each row, a number for its value in each column that must agree."""
BLANK = -1

LISTED_FROM_PAIRS_A_ROW = 0.25
"""Fewer pairs are scored sooner than all rows are prepared for their lists."""
TINY_PAIRS_A_ROW = 2


class Scored(Tiled, Protocol):
    """Rows that can also be scored pair by pair."""

    def score(self, left: Positions, right: Positions) -> Floats: ...


@runtime_checkable
class JoinsByBlock(Protocol):
    """A search by lists of terms, which can keep a list for each block and so take all blocks in one pass."""

    def pairs_in_blocks(
        self, left: Positions, right: Positions | None, block: Positions, n_pairs: int
    ) -> Iterator[Found] | None:
        """The pairs whose rows share a ``block``, and perhaps others; None if lists would cost more than they save.

        ``n_pairs`` is the number of pairs that the blocks hold.
        """


def agree(keys: Keys, left: Positions, right: Positions) -> Mask:
    """For each pair, whether no column holds two different values."""
    ours, theirs = keys[left], keys[right]
    return np.asarray(((ours == theirs) | (ours == BLANK) | (theirs == BLANK)).all(axis=1))


@dataclass(frozen=True, eq=False)
class SiftedSearch(Search):
    """Drops the pairs that disagree once ``search`` has found them. That suits one which only looks its pairs up."""

    search: Search
    keys: Keys

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        return (found.where(agree(self.keys, found.left, found.right)) for found in self.search.pairs(left, right))


class _Side(NamedTuple):
    """Rows in the order of their blocks, and ascending within each."""

    rows: Positions
    block: Positions

    @classmethod
    def of(cls, rows: Positions, block: Positions) -> "_Side":
        order = np.argsort(block, kind="stable")
        return cls(rows[order], block[order])

    def among(self, blocks: Mask) -> "_Side":
        chosen = blocks[self.block]
        return _Side(self.rows[chosen], self.block[chosen])

    def between(self, first: int, last: int) -> "_Side":
        span = slice(*np.searchsorted(self.block, [first, last + 1]))
        return _Side(self.rows[span], self.block[span])


class _Blocks(NamedTuple):
    """Two sets of rows, of which only those in one block may pair; or one set, whose own pairs are wanted."""

    left: _Side
    right: _Side
    within: bool

    def among(self, blocks: Mask) -> "_Blocks":
        return _Blocks(self.left.among(blocks), self.right.among(blocks), self.within)

    def sizes(self) -> tuple[Positions, Positions]:
        """The number of rows in each block, and of pairs."""
        n_blocks = max(self.left.block[-1], self.right.block[-1]) + 1
        n_left, n_right = (np.bincount(side.block, minlength=n_blocks) for side in (self.left, self.right))
        return (n_left, n_left * (n_left - 1) // 2) if self.within else (n_left + n_right, n_left * n_right)

    def each(self) -> Iterator[tuple[Positions, Positions]]:
        for block in np.unique(self.left.block).tolist():
            yield self.left.between(block, block).rows, self.right.between(block, block).rows


@dataclass(frozen=True, eq=False)
class KeyedSearch(Search):
    """``search`` is the rows' own, at the same floor."""

    rows: Scored
    search: Search
    floor: float
    keys: Keys

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        halved = right is None and self.rows.symmetric
        for blocks in self._blocks(left, right):
            for found in self._in(blocks, self.search.pairs):
                yield found.upward() if halved else found

    def nearest(self, left: Positions, right: Positions, k: int) -> Found:
        def nearest_in_block(ours: Positions, theirs: Positions | None) -> list[Found]:
            return [self.search.nearest(ours, ours if theirs is None else theirs, k)]

        return best_of(
            (found for blocks in self._blocks(left, right) for found in self._in(blocks, nearest_in_block)), k
        )

    def _in(self, blocks: _Blocks, search: Callable[[Positions, Positions | None], Iterable[Found]]) -> Iterator[Found]:
        """The pairs of some blocks; of a large one, those that ``search`` gives."""
        n_rows, n_pairs = blocks.sizes()
        is_tiny, has_pairs = n_pairs <= TINY_PAIRS_A_ROW * n_rows, n_pairs > 0
        are_many = np.count_nonzero(has_pairs) > 1 and n_pairs.sum() > LISTED_FROM_PAIRS_A_ROW * len(self.keys)
        if are_many and (listed := self._by_lists(blocks.among(has_pairs), int(n_pairs.sum()))) is not None:
            yield from listed
            return
        yield from self._one_by_one(blocks.among(is_tiny & has_pairs))
        yield from self._by_grids(blocks.among(~is_tiny & (n_rows <= tuning.small_block_rows)))
        for ours, theirs in blocks.among(~is_tiny & (n_rows > tuning.small_block_rows)).each():
            yield from search(ours, None if blocks.within else theirs)

    def _by_lists(self, blocks: _Blocks, n_pairs: int) -> Iterator[Found] | None:
        if not isinstance(self.search, JoinsByBlock):
            return None
        block = np.zeros(len(self.keys), np.int64)
        block[blocks.left.rows], block[blocks.right.rows] = blocks.left.block, blocks.right.block
        left, right = np.sort(blocks.left.rows), None if blocks.within else np.sort(blocks.right.rows)
        listed = self.search.pairs_in_blocks(left, right, block, n_pairs)
        return None if listed is None else (found.where(block[found.left] == block[found.right]) for found in listed)

    def _blocks(self, left: Positions, right: Positions | None) -> Iterator[_Blocks]:
        ours = self._by_blanks(left)
        if right is not None:
            yield from (self._crossed(*sets) for sets in product(ours, self._by_blanks(right)))
            return
        for rows in ours:
            side = _Side.of(rows, numbered_rows(self.keys[rows]))
            yield _Blocks(side, side, within=True)
        for one, other in combinations(ours, 2):
            yield (blocks := self._crossed(one, other))
            if not self.rows.symmetric:
                yield _Blocks(blocks.right, blocks.left, within=False)

    def _by_blanks(self, rows: Positions) -> list[Positions]:
        """The rows, split by which of their keys are blank."""
        pattern = numbered_rows(np.minimum(self.keys[rows], 0))
        return [rows[pattern == each] for each in range(pattern.max(initial=-1) + 1)]

    def _crossed(self, left: Positions, right: Positions) -> _Blocks:
        both_have = (self.keys[left[0]] != BLANK) & (self.keys[right[0]] != BLANK)
        block = numbered_rows(self.keys[np.concatenate([left, right])][:, both_have])
        return _Blocks(_Side.of(left, block[: len(left)]), _Side.of(right, block[len(left) :]), within=False)

    def _one_by_one(self, blocks: _Blocks) -> Iterator[Found]:
        left, right, halved = blocks.left, blocks.right, blocks.within and self.rows.symmetric
        starts = np.arange(1, len(left.rows) + 1) if halved else np.searchsorted(right.block, left.block)
        counts = np.searchsorted(right.block, left.block, "right") - starts
        for part in weighed_slices(np.r_[0, np.cumsum(counts)], tuning.step_size / 2):
            down, across = spread(starts[part], counts[part])
            ours, theirs = left.rows[part][down], right.rows[across]
            yield Found(ours, theirs, self.rows.score(ours, theirs)).at_least(self.floor).without_self()

    def _by_grids(self, blocks: _Blocks) -> Iterator[Found]:
        bounds = run_bounds(blocks.left.block)
        numbers = blocks.left.block[bounds[:-1]]
        right_rows_before = np.r_[np.searchsorted(blocks.right.block, numbers), len(blocks.right.rows)]

        def search_grid(pack: slice) -> Found:
            left, right = (side.between(numbers[pack.start], numbers[pack.stop - 1]) for side in blocks[:2])
            scores = self.rows.grid(left.rows, right.rows)
            down, across = np.nonzero((scores >= self.floor) & (left.block[:, None] == right.block))
            found = Found(left.rows[down], right.rows[across], scores[down, across])
            return found.once_each() if blocks.within and self.rows.symmetric else found.without_self()

        return self.rows.work.map(
            search_grid, weighed_slices(bounds + right_rows_before, 1 + tuning.small_block_rows / 1.5), "Searching"
        )
