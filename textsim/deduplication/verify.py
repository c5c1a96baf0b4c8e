"""The stage that turns candidates down. A row whose best candidate is turned down still has its others."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from textsim.planning.plan import Plan
from textsim.runtime.arrays import Mask, Positions
from textsim.scorers.fitting import Fitted
from textsim.search.found import NOTHING, Found, Search, joined, top


class LookAlike(NamedTuple):
    """A row that stayed, the row that it is like, their score, and what tells them apart."""

    row: int
    other: int
    score: float
    reason: str


class Verifier(Protocol):
    """Reads the differences between a row and its possible keeper."""

    def accepts(self, pairs: Found) -> Mask:
        """Whether each left row is a copy of its right one."""

    def reason_apart(self, left: int, right: int) -> tuple[str, str]:
        """For a pair that it turned down: the kind of difference, and a sentence on it."""


def verifier_for(plan: Plan, fitted: Fitted) -> Verifier | None:
    """What verifies the candidates of rows in memory or in a scratch file, if the plan asks for that."""
    return None


class VerifiedSearch(Search):
    """The candidates that a verifier accepts. It remembers the best that it turned down for each row."""

    def __init__(self, candidates: Search, verifier: Verifier, turns: Positions, *, symmetric: bool) -> None:
        self.candidates, self.verifier, self.turns, self.symmetric = candidates, verifier, turns, symmetric
        self.turned_down = NOTHING

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        for found in self.candidates.pairs(left, right):
            asked = later_on_the_left(found, self.turns) if self.symmetric else found
            is_copy = self.verifier.accepts(asked)
            self.turned_down = top(joined([self.turned_down, asked.where(~is_copy)]), 1)
            yield found.where(is_copy)


def later_on_the_left(found: Found, turns: Positions) -> Found:
    """The pairs as removals would have them."""
    is_later = turns[found.left] > turns[found.right]
    return Found(np.where(is_later, found.left, found.right), np.where(is_later, found.right, found.left), found.score)


@dataclass(frozen=True, eq=False)
class LookAlikes:
    """For each row that was alike enough and stayed, its best such pair of rows. Reasons are read when asked for."""

    pairs: Found = NOTHING
    reason_apart: Callable[[int, int], tuple[str, str]] | None = None

    @cached_property
    def reasons(self) -> list[tuple[str, str]]:
        """The kind of each pair's difference, and a sentence on it."""
        if self.reason_apart is None:
            return []
        return list(map(self.reason_apart, self.pairs.left.tolist(), self.pairs.right.tolist()))

    def listed(self, others_start: int) -> list[LookAlike]:
        """With ``other`` as a position in its own collection."""
        columns = self.pairs.left.tolist(), (self.pairs.right - others_start).tolist(), self.pairs.score.tolist()
        return list(map(LookAlike, *columns, (reason for _, reason in self.reasons)))
