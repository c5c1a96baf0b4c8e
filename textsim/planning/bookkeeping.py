"""The columns that say which row this is, or what an earlier run made of it, and nothing about the thing itself."""

import re
from collections.abc import Sequence

from textsim.tables.cells import cell_text
from textsim.tables.names import header_words
from textsim.tables.nested import sampled
from textsim.tables.table import Table, are_ids

OWN_ID, MARK = "the row's own id", "a mark of textsim's"
ID_WORDS = {"id", "uuid", "guid"}

_ROW_NUMBER = re.compile(r"(unique|record|rec|row)? ?(id|uuid|guid)|index|idx|row( number)?|unnamed 0|연번|순번")
_UNNAMED_OR_NUMBER = re.compile(r"column 1|no|번호|")
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_MARKS = [re.compile(rf"{name}(_\d+)?") for name in ("group", "kept", "score")]


def bookkeeping_columns(table: Table, *, guess_id: bool) -> dict[str, str]:
    """Each such column, with the reason. Only with ``guess_id`` does an id that has another name than ``id`` count."""
    names = list(table.stored)
    marks = mark_columns(table)
    ids = [name for name in names if name in (table.id_column, *table.index_columns) or _PANDAS_INDEX.fullmatch(name)]
    if guess_id:
        first = next((name for name in names if name not in ids and name not in marks), None)
        ids += [name for name in names if name not in ids and _is_own_id(table, name, leads=name == first and not ids)]
    found = dict.fromkeys(ids, OWN_ID) | dict.fromkeys(marks, MARK) | dict(table.set_aside)
    return found if len(found) < len(names) else {}


def own_id_column(table: Table) -> str | None:
    """The column that only says which row this is, if there is one."""
    return next((name for name, why in bookkeeping_columns(table, guess_id=True).items() if why == OWN_ID), None)


def mark_columns(table: Table) -> list[str]:
    """The columns ``group``, ``kept`` and ``score`` of every run that has marked the table, under their own names."""
    names = list(table.stored)
    marks: list[str] = []
    for three in zip(names, names[1:], names[2:], strict=False):
        are_named_so = all(pattern.fullmatch(name.lower()) for pattern, name in zip(_MARKS, three, strict=True))
        if are_named_so and len(set(map(cell_text, sampled(table.columns[three[1]])))) <= 3:  # true, false and blank
            marks += three
    return marks


def _is_own_id(table: Table, name: str, *, leads: bool) -> bool:
    """Distinct values are not enough: a year, a flat's number and a later column's foreign key describe the thing."""
    words = header_words(name)
    header = " ".join(words)
    if _ROW_NUMBER.fullmatch(header) or (leads and words and words[-1] in ID_WORDS):
        return are_ids(table.columns[name])
    return leads and bool(_UNNAMED_OR_NUMBER.fullmatch(header)) and _counts_rows(table.columns[name])


def _counts_rows(cells: Sequence[object]) -> bool:
    first = cell_text(cells[0]) if cells else ""
    return first in ("0", "1") and all(cell_text(cell) == str(at) for at, cell in enumerate(cells, int(first)))
