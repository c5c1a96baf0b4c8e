"""Values inside nested records, by dotted path, as in ``doc.text`` or ``messages.content``.

In a chat, a role's name reaches the turns of that role, as in ``messages.user``.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import TypeVar

from textsim.tables.cells import ABSENT, Columns, cell_text, is_empty
from textsim.tables.names import find_column
from textsim.tables.spooled import stored_like

Cell = TypeVar("Cell")

ROLE_KEYS = ("role", "from", "speaker")
_TURN_KEYS = ("content", "value", "text")
_SAMPLE_CELLS = 200
_MAX_PATHS = 100
"""How many paths of one column are looked at unasked. Some records use ids as keys, and have no end of paths."""
_MAX_DEPTH = 30


def sampled(cells: Sequence[Cell]) -> Sequence[Cell]:
    """Some cells from all over a column."""
    return cells[:: len(cells) // _SAMPLE_CELLS + 1]


def paths_in(name: str, cells: Sequence[object]) -> list[str]:
    """The paths to the plain values in a column of records; none for any other column.

    >>> paths_in("turns", [[{"role": "user", "content": "hi"}]])
    ['turns.role', 'turns.content']
    """
    paths = Counter(path for cell in sampled(cells) for path in _paths(cell, name, _MAX_DEPTH))
    common = {path for path, _ in paths.most_common(_MAX_PATHS)}
    return [] if name in paths else [path for path in paths if path in common]


def flattened(columns: Columns) -> dict[str, Sequence[object]]:
    """The columns, with those inside a column of records in its place."""
    flat: dict[str, Sequence[object]] = {}
    for name, cells in columns.items():
        inner = {path: _reach_all(cells, path[len(name) + 1 :]) for path in paths_in(name, cells)}
        flat |= inner if inner else {name: cells}
    return flat


def at_path(columns: Columns, path: str) -> tuple[str, Sequence[object]] | None:
    """A path as the file spells it, and its value in each row; None if no row has it.

    >>> at_path({"turns": [[{"content": "hi"}, {"content": "bye"}], []]}, "Turns.Content")
    ('turns.content', ['hi\\nbye', None])
    """
    for head, _ in _splits(path):
        if (name := find_column(columns, head)) is not None:
            spelled = find_column(paths_in(name, columns[name]), path) or name + path[len(head) :]
            cells = _reach_all(columns[name], spelled[len(name) + 1 :])
            if any(cell is not ABSENT and cell is not None for cell in cells):
                return spelled, cells
    return None


def _paths(value: object, path: str, depth: int) -> Iterator[str]:
    if isinstance(value, dict) and depth:
        for key, inner in value.items():
            yield from _paths(inner, f"{path}.{key}", depth - 1)
    elif isinstance(value, list) and depth and not {dict, list}.isdisjoint(map(type, value)):
        yield from dict.fromkeys(chain.from_iterable(_paths(item, path, depth - 1) for item in value))
    elif not is_empty(value):
        yield path


def _splits(path: str) -> list[tuple[str, str]]:
    """Each way to part a path at a dot, as a key may hold dots of its own."""
    return [(path[:at], path[at + 1 :]) for at, character in enumerate(path) if character == "."]


def _reach_all(cells: Sequence[object], path: str) -> Sequence[object]:
    return stored_like(cells, (_reach(cell, path, _MAX_DEPTH) for cell in cells))


def _reach(value: object, path: str, depth: int) -> object:
    """The value at a path. Those reached through a list are joined as one text."""
    if value is None or (isinstance(value, list) and not value):
        return None
    if isinstance(value, list) and depth:
        found = [inner for item in value if (inner := _reach(item, path, depth - 1)) is not ABSENT]
        if found:
            return "\n".join(filter(None, map(_item_text, found)))
        return None if all(map(_role_of, value)) else ABSENT  # a chat may have no turn of some role
    if not isinstance(value, dict):
        return ABSENT
    if path in value:
        return value[path]
    if _role_of(value) == path:
        return next((value[key] for key in _TURN_KEYS if key in value), None)
    return next((_reach(value[key], rest, depth - 1) for key, rest in _splits(path) if key in value), ABSENT)


def _role_of(turn: object) -> object:
    return next((turn[key] for key in ROLE_KEYS if key in turn), None) if isinstance(turn, dict) else None


def _item_text(value: object) -> str:
    """A chat message may be a list of parts, such as ``{"type": "text", "text": ...}`` and pictures."""
    parts = value if isinstance(value, list) else [value]
    return "\n".join(cell_text(part.get("text") or part if isinstance(part, dict) else part) for part in parts)
