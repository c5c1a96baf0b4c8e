"""Reads the arguments that are tables, with the columns that the user named in each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import replace
from typing import TypeAlias, TypeVar

from textsim.errors import InputError, InputTypeError
from textsim.planning.defaults import names_the_judge
from textsim.settings import CollectionLike, Settings
from textsim.tables.frames import as_table, read_names, with_columns
from textsim.tables.names import find_column
from textsim.tables.table import Table

Given = TypeVar("Given")
ColumnNames: TypeAlias = str | Sequence[str] | None
Same: TypeAlias = str | Iterable[object] | None
"""Names of columns, a mapping from those of one table to the other's, or a key for each row."""


def read_tables(
    given: Mapping[str, CollectionLike], settings: Settings, columns: ColumnNames, other_columns: ColumnNames
) -> list[Table | None]:
    """A table for each collection that is one. Calls other than dedup and match read a table only when asked to."""
    if other_columns is not None and len(given) == 1:
        raise InputError("other_columns names the columns of a second table, and there is none. Leave it out.")
    is_asked = columns is not None or other_columns is not None or names_the_judge(settings)
    reads_tables = is_asked or settings.purpose in ("dedup", "match")
    tables = [as_table(docs, name) if reads_tables or isinstance(docs, Table) else None for name, docs in given.items()]
    named = {"columns": columns, "other_columns": other_columns}
    for table, docs, (keyword, wanted) in zip(tables, given.values(), named.items(), strict=False):
        is_empty_list = isinstance(docs, list) and not docs
        if wanted is not None and table is None and not is_empty_list:
            raise InputTypeError(f"{keyword}= goes with a table: a data frame, an Arrow table or a list of dicts.")

    first, second = (*tables, None)[:2]
    if first is not None and columns is not None:
        first = with_columns(first, columns, "columns")
    if second is not None and other_columns is not None:
        second = with_columns(second, other_columns, "other_columns")
    elif second is not None and columns is not None and len(second.stored) > 1 and not second.is_chosen:
        second = with_columns(second, columns, "columns")
    return [first, second][: len(tables)]


def in_order_of(first: Table, second: Table) -> Table:
    """The second table with the first one's columns, if it has them all and has not been told its own."""
    if second.is_chosen or not all(map(second.reach, first.compared)):
        return second
    return replace(second, compared=list(map(second.require, first.compared)))


def key_columns(tables: Sequence[Table | None], same: Same) -> list[tuple[str, ...]]:
    """For each column that ``same=`` names, its name in each table that has rows; none if it holds the keys."""
    first, *rest = tables
    if first is None or same is None or not _are_names(same, first):
        return []
    names = list(map(first.require, read_names(same, "same")))
    if not rest or (second := rest[0]) is None or not len(second):
        return [(name,) for name in names]
    if isinstance(same, Mapping):
        other_names = read_names(list(same.values()), "same")
    else:
        are_paired = first.is_chosen and len(first.compared) == len(second.compared)
        partner_of = dict(zip(first.compared, second.compared, strict=True)) if are_paired else {}
        other_names = [find_column(second.columns, name) or partner_of.get(name, name) for name in names]
    return list(zip(names, map(second.require, other_names), strict=True))


def _are_names(same: object, table: Table) -> bool:
    """With a table, only an array or a series with an item for each row holds the keys themselves."""
    return isinstance(same, Sequence | Set | Mapping) or not isinstance(same, Sized) or len(same) != len(table)


def reusable(given: Given) -> Given | list[object]:
    """An iterator as a list, as it is read more than once. A stream of Arrow batches is a table, and stays."""
    return list(given) if isinstance(given, Iterator) and not hasattr(given, "schema") else given
