"""Carries cuts in a row's compared text back to the cells that the text was joined from."""

from collections.abc import Callable, Sequence

from textsim.files.formats.base import RowEdit
from textsim.files.table import FileTable
from textsim.tables.cells import cell_text
from textsim.text.cuts import Cuts, Span, without_spans


def shortening_edit(records: FileTable, texts: Sequence[str], cuts: Cuts) -> RowEdit:
    """The edit that makes some cuts in ``texts``, which are the rows' compared columns. Only strings are cut."""
    paths = [_column_and_path(records, name) for name in records.compared] if cuts else []
    changed: dict[str, list[object]] = {column: [None] * len(records) for column, _ in paths}
    for row, spans in cuts.items():
        cutter = _Cutter(texts[row], spans)
        for column, path in paths:
            cell = records.stored[column][row] if changed[column][row] is None else changed[column][row]
            if (shorter := _changed_at(cell, path, cutter)) != cell:
                changed[column][row] = shorter
    return RowEdit(changed=changed)


def _column_and_path(records: FileTable, name: str) -> tuple[str, str]:
    """The stored column that a compared one lies in, and the dotted path within its cells."""
    column = name if name in records.stored else next(each for each in records.stored if name.startswith(f"{each}."))
    return column, name[len(column) + 1 :]


class _Cutter:
    """Is shown the values of a joined text in their order, and gives each back without its part of the cuts."""

    def __init__(self, text: str, spans: Sequence[Span]) -> None:
        self._text, self._spans, self._done = text, spans, 0

    def __call__(self, value: object) -> object:
        part = cell_text(value)
        first = self._text.find(part, self._done)
        if first < 0 or not part:
            return value
        last = first + len(part)
        self._done = last + 1  # past the line break that joins it to the next
        own = [(max(start, first) - first, end - first) for start, end in self._spans if start < last and end > first]
        return without_spans(value, own) if isinstance(value, str) else value


def _changed_at(value: object, path: str, change: Callable[[object], object]) -> object:
    """A copy of a cell, with ``change`` applied to each plain value that ``nested.at_path`` reaches.

    >>> _changed_at([{"role": "user", "content": "hi"}], "content", lambda text: text.upper())
    [{'role': 'user', 'content': 'HI'}]
    """
    if isinstance(value, list):
        return [_changed_at(item, path, change) for item in value]
    if not isinstance(value, dict):
        return value if path else change(value)
    path = path or "text"  # one part of a chat message
    key = path if path in value else next((key for key in value if path.startswith(f"{key}.")), None)
    return value if key is None else {**value, key: _changed_at(value[key], path[len(key) + 1 :], change)}
