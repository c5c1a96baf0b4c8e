"""Takes a data frame of any library, or a list of dicts, as a ``Table``."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from types import NoneType
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from textsim.errors import InputError, InputTypeError, import_extra
from textsim.runtime.arrays import Floats, Positions
from textsim.tables.cells import ABSENT, Columns, cell_text
from textsim.tables.names import find_column, unique_names
from textsim.tables.picked import Picked
from textsim.tables.table import Table, all_but_the_id, are_ids
from textsim.text.tokenizer import is_missing

if TYPE_CHECKING:
    from narwhals import DataFrame, Series


class _OnDemand(Mapping[str, Sequence[Any]]):
    """Columns that become Python objects only when they are used."""

    def __init__(self, names: Iterable[object], readers: Iterable[Callable[[], list[Any]]]) -> None:
        self._readers = dict(zip(unique_names(names), readers, strict=True))
        self._cells: dict[str, list[Any]] = {}

    def __getitem__(self, name: str) -> list[Any]:
        if name not in self._cells:
            cells = self._readers[name]()
            if set(map(type, cells)) <= {str, NoneType}:
                shared: dict[str | None, str | None] = {}  # a town that is named a thousand times is then held once
                self._cells[name] = list(map(shared.setdefault, cells, cells))
            else:
                self._cells[name] = list(map(_plain_cell, cells))
        return self._cells[name]

    def __contains__(self, name: object) -> bool:
        return name in self._readers

    def __iter__(self) -> Iterator[str]:
        return iter(self._readers)

    def __len__(self) -> int:
        return len(self._readers)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (list(self.items()),)


@dataclass(kw_only=True, eq=False, repr=False)
class FrameTable(Table):
    """A table that came as a data frame."""

    frame: "DataFrame[Any]"

    def numbers(self, names: Sequence[str], *, parse: bool) -> Floats | None:
        """Columns that are typed as numbers never become Python objects."""
        wanted = set(names)
        chosen = self.frame[:, [at for at, name in enumerate(self.stored) if name in wanted]]
        if self.size and all(dtype.is_numeric() for dtype in chosen.schema.values()):
            with suppress(TypeError):  # pandas marks a blank among integers by an object of its own
                return np.asarray(chosen.to_numpy(), float)
        return super().numbers(names, parse=parse)

    def compose(self, rows: Positions, changed: Columns) -> Any:
        columns = [self._series(name, cells) for name, cells in changed.items()]
        return self.frame[rows].with_columns(columns).to_native()

    def built_from(self, columns: Columns) -> Any:
        import narwhals

        series = [self._series(name, cells) for name, cells in columns.items()]
        return narwhals.from_dict({each.name: each for each in series}, backend=self.frame.implementation).to_native()

    def _series(self, name: str, cells: Sequence[Any]) -> "Series[Any]":
        """A column in the type of the frame's own of that name, if that holds its cells unchanged."""
        import narwhals

        own = self.frame.get_column(self.frame.columns[list(self.stored).index(name)]) if name in self.stored else None
        if own is not None and isinstance(cells, Picked) and cells.cells is self.stored[name]:
            return own[cells.positions]
        values = [None if cell is ABSENT else cell for cell in cells]
        kinds = set(map(type, values)) - {type(None)}
        if len(kinds) > 1 and not self.frame.implementation.is_pandas_like():
            convert = float if kinds == {int, float} else cell_text
            values = [None if value is None else convert(value) for value in values]
        series = narwhals.new_series(name if own is None else own.name, values, backend=self.frame.implementation)
        with suppress(Exception):  # each library has errors of its own for a value that a type cannot hold
            if own is not None and list(map(_plain_cell, (typed := series.cast(own.dtype)).to_list())) == values:
                return typed
        return series


def is_frame(given: object) -> bool:
    """Whether something is a table with named columns, as opposed to a row or a list of dicts."""
    return isinstance(given, Table) or hasattr(type(given), "columns")


def as_table(given: object, name: str) -> Table | None:
    """The table that ``given`` is, if it is one. An iterator would lose its first item here, so list it first."""
    if isinstance(given, Table):
        return given
    given = _collected(given, name)
    if hasattr(type(given), "columns"):
        return _from_frame(given, name)
    if not isinstance(given, Iterable) or sparse.issparse(given) or isinstance(given, np.ndarray | Mapping | str):
        return None
    first = _plain_cell(_first_item(given))
    if isinstance(first, Mapping):
        return _from_records(as_list(given) or [], name, index_labels(given))
    if isinstance(first, list) and first and isinstance(first[0], Mapping):
        return _from_records([{"messages": chat} for chat in as_list(given) or []], name, index_labels(given))
    return None


def as_list(items: Any) -> list[Any] | None:
    """The items of a column or any other iterable as Python objects; None for what is one value."""
    for method in ("to_pylist", "to_list", "tolist"):  # Arrow, pandas and Polars, NumPy
        if hasattr(items, method):
            items = getattr(items, method)()
            break
    is_iterable = isinstance(items, Iterable) or (isinstance(items, Sized) and hasattr(items, "__getitem__"))
    return list(items) if is_iterable and not isinstance(items, str | bytes | Mapping) else None


def with_columns(table: Table, wanted: object, keyword: str) -> Table:
    """The table, comparing the columns that the user named with ``keyword``."""
    names = list(map(table.require, read_names(wanted, keyword)))
    if not names:
        raise InputError(f"{keyword} names no column. Name at least one, or leave it out.")
    return replace(table, compared=list(dict.fromkeys(table.flatten(names))), is_chosen=True)


def read_names(wanted: object, keyword: str) -> list[str]:
    """One column name or several, as a list. pandas numbers the columns that have no name."""
    names = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes) else [wanted]
    if not all(isinstance(name, str | int | np.integer) for name in names):
        raise InputTypeError(f"{keyword} must be the name of a column, or a list of names, not {wanted!r:.60}.")
    return list(map(str, names))


def index_labels(given: Any) -> Sequence[Any] | None:
    """The labels of a pandas series or frame, unless they are only its positions."""
    if not hasattr(type(given), "iloc"):
        return None
    index = given.index
    if index.dtype.kind == "i" and np.array_equal(index, np.arange(len(index))):
        return None
    labels: list[Any] = index.to_list()
    return labels


def _collected(given: Any, name: str) -> object:
    """A frame in memory, for a query, a stream of Arrow batches or a Hugging Face ``Dataset``."""
    kind = type(given)
    if hasattr(kind, "to_delayed"):
        raise InputTypeError(f"{name} is a Dask collection. Compute it first, or use textsim.distributed.")
    if hasattr(kind, "collect_schema") and hasattr(kind, "collect"):
        return given.collect()
    if hasattr(kind, "with_format") and hasattr(kind, "column_names") and hasattr(kind, "__len__"):
        return given.with_format("arrow")[:]
    is_frame = hasattr(kind, "iloc") or hasattr(kind, "get_column")  # pandas and Polars, which need no Arrow
    if hasattr(kind, "__arrow_c_stream__") and (hasattr(kind, "columns") or hasattr(kind, "schema")) and not is_frame:
        return import_extra("pyarrow", "files").table(given)
    return given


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
    table = FrameTable(name=name, stored=columns, size=len(frame), labels=index_labels(native), frame=frame)
    if hasattr(native, "iloc"):
        table.has_index = any(native.index.names) and native.index.is_unique
    elif pandas_metadata := getattr(getattr(native, "schema", None), "pandas_metadata", None):
        table.index_columns = [index for index in pandas_metadata["index_columns"] if isinstance(index, str)]
    return _with_id(table)


def _first_item(items: Any) -> object:
    """The series of Arrow and Polars wrap the items that they are asked for one by one."""
    return next(iter(as_list(items.slice(0, 1)) or () if hasattr(items, "slice") else items), None)


def _from_records(records: list[Any], name: str, labels: Sequence[Any] | None) -> Table:
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise InputTypeError(f"{name}[{row}] is of type {type(record).__name__}, but the first row is a dict.")

    def cells(key: object) -> list[Any]:
        return [record.get(key) for record in records]

    keys = dict.fromkeys(key for record in records for key in record)
    columns = _OnDemand(keys, (partial(cells, key) for key in keys))
    return _with_id(Table(name=name, stored=columns, size=len(records), labels=labels))


def _with_id(table: Table) -> Table:
    if not table.stored:
        return Table(name=table.name, stored={"text": [None] * len(table)}, size=len(table), compared=["text"])
    if (name := find_column(table.stored, "id")) and are_ids(table.stored[name]):
        table.id_column = name
    table.compared = all_but_the_id(table.stored, table.id_column)
    return table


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
