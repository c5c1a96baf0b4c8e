"""The rows that were alike enough to go, and stayed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.search.found import NOTHING, Found


class LookAlike(NamedTuple):
    """A row that stayed, the row that it is like, their score, and what tells them apart."""

    row: int
    other: int
    score: float
    reason: str


class Apart(NamedTuple):
    """What tells two rows apart: its kind, a sentence on it, and its column if several were compared."""

    kind: str
    reason: str
    column: str = ""


@dataclass(frozen=True, eq=False)
class LookAlikes:
    """For each row that was alike enough and stayed, its best such pair of rows. Reasons are read when asked for."""

    pairs: Found = NOTHING
    read: Callable[[Positions, Positions], Sequence[tuple[str, ...]]] = lambda left, right: []
    """The fields of ``Apart`` for each of some of the pairs."""

    def reason_apart(self, left: int, right: int) -> Apart:
        """That of one of the pairs."""
        return Apart(*self.read(np.array([left]), np.array([right]))[0])

    @cached_property
    def reasons(self) -> list[Apart]:
        """Those of all the pairs."""
        return [Apart(*each) for each in self.read(self.pairs.left, self.pairs.right)]

    def with_reasons_read(self) -> Self:
        """The same, no longer in need of the rows."""
        return replace(self, read=partial(_look_up, self.pairs.left, self.reasons))

    def sample(self, size: int) -> Self:
        """At most this many of the pairs, from all over."""
        step = -(-self.pairs.size // size)
        return self if step <= 1 else replace(self, pairs=self.pairs.where(slice(None, None, step)))

    def listed(self, others_start: int) -> list[LookAlike]:
        """With ``other`` as a position in its own collection."""
        columns = self.pairs.left.tolist(), (self.pairs.right - others_start).tolist(), self.pairs.score.tolist()
        return list(map(LookAlike, *columns, (apart.reason for apart in self.reasons)))


def _look_up(rows: Positions, reasons: list[Apart], left: Positions, _: Positions) -> list[Apart]:
    return [reasons[at] for at in np.searchsorted(rows, left).tolist()]
