"""Gives the columns of several tables one set of names: equal headers pair first, and the rest by their content."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from textsim.errors import InputError
from textsim.planning.bookkeeping import own_id_column
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import find_column, listed
from textsim.tables.table import Table

Renaming: TypeAlias = Mapping[str, str]

ALIGNED_ROWS = 50_000
"""The rows of each table that are read to align its columns."""


def align_tables(tables: Mapping[str, Table]) -> dict[str, Renaming]:
    """For each table, the name that each of its columns takes. A column with no partner keeps its own."""
    id_column = next(filter(None, map(own_id_column, tables.values())), None)
    known: dict[str, list[object]] = {}
    renamed: dict[str, Renaming] = {}
    for name, table in tables.items():
        own_id = own_id_column(table)
        partners = {own: partner for own in table.stored if (partner := find_column(known, own))}
        describing = [own for own in table.stored if own != own_id and own not in table.set_aside]
        theirs = {column: cells for column, cells in known.items() if column != id_column}
        if own_id and id_column and id_column not in partners.values():
            partners[own_id] = id_column
        if theirs and len(table):
            shares_a_header = not partners.keys().isdisjoint(describing)
            partners |= _by_content({own: table.stored[own] for own in describing}, theirs, partners)
            n_paired = len(partners.keys() & set(describing))
            if 2 * n_paired <= min(len(describing), len(theirs)) and not shares_a_header:
                raise InputError(
                    f"The columns of {name} ({listed(table.stored)}) cannot be aligned with those before it"
                    f" ({listed(known)}): no header is the same, and too few hold the same values. Give the"
                    " columns that belong together the same headers."
                )
        renamed[name] = {own: partners.get(own, own) for own in table.stored}
        n_known = len(next(iter(known.values()), ()))
        rows = {new: table.stored[own][:ALIGNED_ROWS] for own, new in renamed[name].items()}
        blank = [None] * min(len(table), ALIGNED_ROWS)
        known = {new: [*known.get(new, [None] * n_known), *rows.get(new, blank)] for new in known | rows}
    return renamed


def _by_content(ours: Columns, theirs: Columns, by_header: Renaming) -> Renaming:
    """The partners of the columns that have none by their headers. All columns help to find the likely matches."""
    if ours.keys() <= by_header.keys() or theirs.keys() <= set(by_header.values()):
        return {}
    from textsim.scorers.judge.fields import align_columns  # here, since it loads the judge

    fields = align_columns([_as_texts(ours), _as_texts(theirs)], at_least_one=False)
    pairs = ((field.left, field.right) for field in fields)
    return {own: new for own, new in pairs if own and new and own not in by_header and new not in by_header.values()}


def _as_texts(columns: Columns) -> dict[str, Sequence[str]]:
    return {name: list(map(cell_text, cells[: 4 * ALIGNED_ROWS])) for name, cells in columns.items()}
