"""Cells of any type, and their text."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from textsim.errors import InputError

Columns = Mapping[str, Sequence[Any]]


class _Absent(Enum):
    ABSENT = "absent"


ABSENT = _Absent.ABSENT
"""The cell of a record that lacks the field, as opposed to holding null."""


@dataclass(frozen=True)
class Unknown:
    """A cell whose value cannot be had, such as a formula that was never calculated. To ask its text is an error."""

    reason: str


def is_blank(cell: object) -> bool:
    """Whether a cell holds nothing."""
    return not cell.strip() if isinstance(cell, str) else cell is None or cell is ABSENT or cell != cell


def is_empty(cell: object) -> bool:
    """Whether a cell is blank, or a list of nothing."""
    return not cell if isinstance(cell, list) else is_blank(cell)


def is_vector(cell: object) -> bool:
    """Whether a cell is a list of numbers."""
    return isinstance(cell, list) and set(map(type, cell)) <= {int, float}


def cell_text(cell: object) -> str:
    """A cell of any type as text.

    >>> cell_text(None), cell_text(1.5), cell_text(["plum", "jam"])
    ('', '1.5', 'plum, jam')
    """
    if isinstance(cell, str):
        return cell
    if isinstance(cell, int):  # spares a column of ids the tests below
        return str(cell)
    if isinstance(cell, list) and all(isinstance(item, str) and "," not in item for item in cell):
        return ", ".join(cell)
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=cell_text)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    if isinstance(cell, Unknown):
        raise InputError(cell.reason)
    return "" if is_blank(cell) else str(cell)


def cell_texts(cells: list[Any]) -> list[Any]:
    """A column as texts. One that holds nothing else is not copied."""
    return cells if set(map(type, cells)) <= {str} else list(map(cell_text, cells))
