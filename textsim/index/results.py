"""What an index returns. It speaks in ids, where the rest of the library speaks in positions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from textsim.results import data_frame

Id: TypeAlias = str | int


class Hit(NamedTuple):
    """A stored document's id, and its similarity to the query."""

    id: Id
    score: float


class Hits(list[Hit]):
    """One query's hits, best first."""

    def to_pandas(self) -> Any:
        """A data frame with one row for each hit."""
        return data_frame({name: [getattr(hit, name) for hit in self] for name in Hit._fields})


class Rejection(NamedTuple):
    """A document that ``add_new`` left out. Its ``id`` is None if the batch came without ids."""

    position: int
    id: Id | None
    duplicate_of: Id
    score: float


@dataclass(frozen=True, repr=False)
class Intake:
    """The ids that ``add_new`` ``added``, and the documents it ``rejected``. Length and iteration go over those."""

    added: list[Id]
    rejected: list[Rejection]

    def __len__(self) -> int:
        return len(self.rejected)

    def __iter__(self) -> Iterator[Rejection]:
        return iter(self.rejected)

    def __repr__(self) -> str:
        return f"<Intake: {len(self.added):,} added, {len(self):,} rejected>"

    def to_pandas(self) -> Any:
        """A data frame with one row for each rejection."""
        return data_frame({name: [getattr(each, name) for each in self] for name in Rejection._fields})
