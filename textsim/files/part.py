"""What every reader gives: columns of cells, and a way to copy rows out as they came."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, ClassVar, Self

from textsim.tables.cells import Columns


@dataclass(frozen=True)
class Reading:
    """What the user has said about the input. Whatever is left out is worked out from the file."""

    columns: Sequence[str] = ()
    id: str | None = None
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    every_column: bool = False
    """Whether all columns but the id are compared when none is named, in place of the one that holds the text."""
    second: bool = False
    """Whether these options were given for another input, so that a lone column or an extension overrules them."""


@dataclass(kw_only=True)
class Part(ABC):
    """The rows of one file or folder of a command's input."""

    unit: ClassVar[str] = "line"

    name: str
    columns: Columns
    places: Sequence[int]
    """Where each row is in the file, in ``unit``s counted from 1."""
    notes: list[str] = field(default_factory=list)
    """Each choice that the reader made for the user."""

    def __len__(self) -> int:
        return len(self.places)

    @property
    def layout(self) -> Hashable:
        """Rows of tables with equal layouts can be copied into one file."""
        return id(self)

    @abstractmethod
    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        """Write the tables in ``parts``, this one first, each without the rows at its ascending positions."""
