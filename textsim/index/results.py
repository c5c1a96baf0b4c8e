"""What an index returns. It speaks in ids, where the rest of the library speaks in positions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from textsim.planning.plan import Plan
from textsim.tables.tabular import Tabular, Values

Id: TypeAlias = str | int


class Hit(NamedTuple):
    """A stored document's id, and its similarity to the query."""

    id: Id
    score: float


class Hits(list[Hit], Tabular):
    """One query's hits, best first."""

    def _columns(self, rows: slice) -> Values:
        return {name: [getattr(hit, name) for hit in self[rows]] for name in Hit._fields}

    def _caption(self) -> str:
        return f"Hits: {len(self):,}"


class Rejection(NamedTuple):
    """A document that ``add_new`` left out. Its ``id`` is None if the batch came without ids."""

    position: int
    id: Id | None
    duplicate_of: Id
    score: float


@dataclass(frozen=True, repr=False)
class Intake(Tabular):
    """The ids that ``add_new`` ``added``, and the documents it ``rejected``. Length and iteration go over those."""

    added: list[Id]
    rejected: list[Rejection]
    plan: Plan

    def __len__(self) -> int:
        return len(self.rejected)

    def __iter__(self) -> Iterator[Rejection]:
        return iter(self.rejected)

    def __repr__(self) -> str:
        return f"<Intake: {len(self.added):,} added, {len(self):,} rejected>"

    def _columns(self, rows: slice) -> Values:
        return {name: [getattr(each, name) for each in self.rejected[rows]] for name in Rejection._fields}
