"""Takes a data frame of any library, or a list of dicts, as a ``Table``."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from textsim.errors import InputError, InputTypeError
from textsim.tables.cells import Columns
from textsim.tables.names import find_column, require_column, unique_names
from textsim.tables.table import Table, all_but_the_id, are_ids
from textsim.text.tokenizer import is_missing


class _OnDemand(Mapping[str, Sequence[Any]]):
    """Columns that become Python objects only when they are used."""

    def __init__(self, names: Iterable[object], readers: Iterable[Callable[[], list[Any]]]) -> None:
        self._readers = dict(zip(unique_names(names), readers, strict=True))
        self._cells: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self._cells:
            cells = self._readers[name]()
            self._cells[name] = cells if set(map(type, cells)) <= {str} else list(map(_plain_cell, cells))
        return self._cells[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)


def as_table(given: object, name: str) -> Table | None:
    """The table that ``given`` is, if it is one. An iterator would lose its first item here, so list it first."""
    if isinstance(given, Table):
        return given
    if hasattr(type(given), "columns"):
        return _from_frame(given, name)
    if isinstance(given, Iterable) and not sparse.issparse(given) and not isinstance(given, np.ndarray | Mapping):
        records: list[Any] = list(given) if isinstance(next(iter(given), None), Mapping) else []
        return _from_records(records, name) if records else None
    return None


def with_columns(table: Table, wanted: object, keyword: str) -> Table:
    """The table, comparing the columns that the user named with ``keyword``."""
    names = [require_column(table.name, table.columns, name) for name in read_names(wanted, keyword)]
    if not names:
        raise InputError(f"{keyword} names no column. Name at least one, or leave it out.")
    chosen = list(dict.fromkeys(names))
    return replace(table, compared=chosen, fields=chosen)


def read_names(wanted: object, keyword: str) -> list[str]:
    """One column name or several, as a list. pandas numbers the columns that have no name."""
    names = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes) else [wanted]
    if not all(isinstance(name, str | int | np.integer) for name in names):
        raise InputTypeError(f"{keyword} must be the name of a column, or a list of names, not {wanted!r:.60}.")
    return list(map(str, names))


def may_be_numbers(given: Any) -> bool:
    """Whether something is a frame, and the types of its columns leave it open that all its cells are numbers."""
    if not hasattr(type(given), "columns"):
        return False
    import narwhals

    try:
        frame = narwhals.from_native(given, eager_only=True, pass_through=True)
    except narwhals.exceptions.DuplicateError:
        return True
    if not isinstance(frame, narwhals.DataFrame):
        return True
    open_types = narwhals.Boolean, narwhals.Object, narwhals.Unknown, narwhals.Categorical
    return all(dtype.is_numeric() or dtype in open_types for dtype in frame.schema.values())


def has_only_integers(frame: Any) -> bool:
    """Whether every column of a frame of numbers has a type of integer."""
    import narwhals

    try:
        return all(dtype.is_integer() for dtype in narwhals.from_native(frame).collect_schema().values())
    except (TypeError, narwhals.exceptions.DuplicateError):
        return False


def index_labels(given: Any) -> Sequence[Any] | None:
    """The labels of a pandas series or frame, unless they are only its positions."""
    if not hasattr(type(given), "iloc"):
        return None
    index = given.index
    if index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index))):
        return None
    labels: list[Any] = index.to_list()
    return labels


def _from_frame(native: Any, name: str) -> Table | None:
    import narwhals

    try:
        frame = narwhals.from_native(native, pass_through=True)
    except narwhals.exceptions.DuplicateError as error:
        raise InputError(f"{name} has two columns of one name. Rename one of them.") from error
    if isinstance(frame, narwhals.LazyFrame):
        raise InputTypeError(f"{name} is a lazy frame. Collect or compute it first.")
    if not isinstance(frame, narwhals.DataFrame):
        return None
    columns = _OnDemand(frame.columns, (column.to_list for column in frame.iter_columns()))
    return _table(name, columns, len(frame), index_labels(native))


def _from_records(records: list[Any], name: str) -> Table:
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise InputTypeError(f"{name}[{row}] is of type {type(record).__name__}, but the first row is a dict.")

    def cells(key: object) -> list[Any]:
        return [record.get(key) for record in records]

    keys = dict.fromkeys(key for record in records for key in record)
    return _table(name, _OnDemand(keys, (partial(cells, key) for key in keys)), len(records), None)


def _table(name: str, columns: Columns, size: int, labels: Sequence[Any] | None) -> Table:
    if not columns:
        columns = {"text": [None] * size}
    id_column = find_column(columns, "id")
    fields = all_but_the_id(columns, id_column if id_column and are_ids(columns[id_column]) else None)
    return Table(name=name, columns=columns, size=size, compared=fields, fields=fields, labels=labels)


def _plain_cell(cell: Any) -> Any:
    """A cell as a file's reader would give it."""
    if is_missing(cell):
        return None
    if isinstance(cell, float) and cell.is_integer():  # one blank turns a pandas column of years into floats
        return int(cell)
    if isinstance(cell, np.ndarray):
        return cell.tolist()
    if isinstance(cell, set | frozenset):
        return sorted(cell, key=str)
    return list(cell) if isinstance(cell, tuple) else cell
