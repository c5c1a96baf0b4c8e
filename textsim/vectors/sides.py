"""The one or two collections of a call. Their rows are numbered through: those of ``docs``, then the others'."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textsim.errors import EmptyDocumentError, InputTypeError
from textsim.runtime.arrays import Mask, Positions
from textsim.tables.spooled import in_memory, types_in
from textsim.vectors.collection import ONLY_SOME_STREAM, Collection, Vectors

UNNAMED = ""
"""The name of the only column of a collection that is not a table."""


@dataclass(frozen=True, eq=False)
class Side:
    """One collection, as the documents of each compared column."""

    name: str
    """The parameter that it came by, which is what errors call it."""
    columns: Mapping[str, Collection]
    labels: Sequence[Any] | None = None
    has_ids: bool = False
    """Whether the rows have ids that are not compared, so that two equal rows may yet be two things."""
    earlier_groups: Positions | None = None
    """For each row that an earlier run has grouped, a number for its group; -1 for a new row."""
    sources: Positions | None = None
    """For each row, a number for the table that it came from, if there were several."""
    prose: Sequence[str] = ()
    """In a table of records, the columns whose cells must be copies of each other."""

    def __len__(self) -> int:
        return len(self.documents)

    @property
    def documents(self) -> Collection:
        """The first column, which for most scorers is the only one."""
        return next(iter(self.columns.values()))

    def shown(self, position: int) -> str:
        """A row's text, for people to read. A vector has none."""
        cells = (column[position] for column in self.columns.values() if not isinstance(column, Vectors))
        return " | ".join(cell if isinstance(cell, str) else ", ".join(map(str, cell)) for cell in cells if cell)


@dataclass(frozen=True, eq=False)
class Sides:
    """``docs``, and the collection that it is compared with, if that is not ``docs`` itself."""

    docs: Side
    others: Side | None = None

    def __iter__(self) -> Iterator[Side]:
        yield self.docs
        if self.others is not None:
            yield self.others

    @property
    def partners(self) -> Side:
        """The collection that the right row of a pair comes from."""
        return self.docs if self.others is None else self.others

    @property
    def earlier_groups(self) -> Positions | None:
        return self.docs.earlier_groups

    @property
    def sources(self) -> Positions | None:
        return self.docs.sources

    def in_memory(self, what: str) -> "Sides":
        """These sides, with any texts that lie in a scratch file read back, if they fit."""

        def held(docs: Collection) -> Collection:
            return (
                docs
                if isinstance(docs, Vectors)
                else in_memory(docs, f"{what}, which holds every text,", ONLY_SOME_STREAM)
            )

        return Sides(
            *(replace(side, columns={name: held(docs) for name, docs in side.columns.items()}) for side in self)
        )

    def by_column(self) -> list["Sides"]:
        """The first column of each side, then the second, and so on."""
        split = [[replace(side, columns={name: docs}) for name, docs in side.columns.items()] for side in self]
        return [Sides(*sides) for sides in zip(*split, strict=True)]

    def texts(self, metric: str) -> list[str]:
        """The text of every row, for a metric that takes nothing else."""
        texts: list[Any] = []
        for side in self:
            docs = side.documents
            if isinstance(docs, Vectors):
                raise InputTypeError(f"{metric} compares texts, but {side.name} holds vectors. Choose another metric.")
            are_texts = types_in(docs) <= {str}
            if not are_texts and any(doc and not isinstance(doc, str) for doc in docs):
                raise InputTypeError(f"{metric} compares texts, but {side.name} holds tokens or tags. Join them.")
            texts += docs if are_texts else [doc or "" for doc in docs]
        return texts

    def layout(self, empty: Mask) -> "Layout":
        """The layout of these sides, given which of their rows are empty."""
        return Layout(empty, len(self.docs), crossed=self.others is not None)


@dataclass(frozen=True, eq=False)
class Layout:
    """Which rows belong to which collection, and which are empty."""

    empty: Mask
    n_docs: int
    crossed: bool
    """Whether there is a second collection."""

    def __len__(self) -> int:
        return len(self.empty)

    @property
    def docs(self) -> slice:
        """The rows of the first collection."""
        return slice(0, self.n_docs)

    @property
    def others(self) -> slice:
        """The rows that the first collection is compared with: the second one's, or else its own."""
        return slice(self.n_docs, len(self)) if self.crossed else self.docs

    @property
    def left_rows(self) -> Positions:
        """Those of ``docs`` that are not empty."""
        return np.flatnonzero(~self.empty[self.docs])

    @property
    def right_rows(self) -> Positions:
        """Those of ``others`` that are not empty."""
        return np.asarray(self.others.start + np.flatnonzero(~self.empty[self.others]))

    def refuse_empty(self, names: Sequence[str], lone_pair: bool = False) -> None:
        """Carry out ``on_empty="raise"``, naming the first few places in the collections of these names."""
        if not self.empty.any():
            return
        places = [
            name if lone_pair else f"{name}[{position}]"
            for name, empty in zip(names, np.split(self.empty, [self.n_docs]), strict=False)
            for position in np.flatnonzero(empty)[:10]
        ]
        unnamed = np.count_nonzero(self.empty) - len(places)
        more = f" and {unnamed:,} more" if unnamed else ""
        raise EmptyDocumentError(f"Empty documents: {', '.join(places)}{more}. Remove them, or pass on_empty='zero'.")
