"""Cells of any type, and their text."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

Columns = Mapping[str, Sequence[Any]]

ABSENT: Any = type("Absent", (), {"__repr__": lambda self: "ABSENT"})()
"""The cell of a record that lacks the field, as opposed to holding null."""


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
