"""What every reader gives: columns of cells, and a way to copy rows out as they came."""

import json
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, ClassVar, Self

Columns = Mapping[str, Sequence[Any]]

ABSENT: Any = type("Absent", (), {"__repr__": lambda self: "ABSENT"})()
"""The cell of a record that lacks the field, as opposed to holding null."""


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
    second: bool = False
    """Whether these options were given for another input, so that a lone column or an extension overrules them."""


@dataclass(kw_only=True)
class Table(ABC):
    """The rows of one input."""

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


def is_blank(cell: Any) -> bool:
    """Whether a cell holds nothing."""
    return not cell.strip() if isinstance(cell, str) else cell is None or cell is ABSENT or cell != cell


def cell_text(cell: Any) -> str:
    """A cell of any type as text.

    >>> cell_text(None), cell_text(1.5), cell_text(["plum", "jam"])
    ('', '1.5', 'plum, jam')
    """
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list) and all(isinstance(item, str) and "," not in item for item in cell):
        return ", ".join(cell)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    return "" if is_blank(cell) else str(cell)


def unique_names(names: Iterable[Any]) -> list[str]:
    """Column names, trimmed, with blank and repeated ones numbered.

    >>> unique_names(["id ", "", "text", "text"])
    ['id', 'column 2', 'text', 'text (4)']
    """
    unique: dict[str, None] = {}
    for number, cell in enumerate(names, 1):
        name = cell_text(cell).strip() or f"column {number}"
        while name in unique:
            name = f"{name} ({number})"
        unique[name] = None
    return list(unique)


def listed(names: Iterable[str], most: int = 30) -> str:
    """Names for a message.

    >>> listed(["id", "name", "price"], most=2)
    '"id", "name" and 1 more'
    """
    quoted = [f'"{name[:60]}"' for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")
