"""Between Arrow's arrays and Python's values. What the other side cannot hold exactly becomes its text."""

import datetime
import re
import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from textsim.files.source.content import parsing
from textsim.tables.cells import ABSENT, Unknown, cell_text

_LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType, pa.ListViewType, pa.LargeListViewType)


@dataclass
class ArrowCells(Sequence[object]):
    """An Arrow column that becomes Python objects only as far as it is used."""

    source: str
    column: pa.ChunkedArray
    convert: Callable[[pa.Array], list[object]]

    @cached_property
    def _all(self) -> list[object]:
        with parsing(self.source, "a table"):
            return list(chain.from_iterable(map(self.convert, self.column.chunks)))

    def __len__(self) -> int:
        return len(self.column)

    def __iter__(self) -> Iterator[object]:
        return iter(self._all)

    def __getitem__(self, at: Any) -> Any:
        if not isinstance(at, slice):
            return self._all[at]
        # Arrow's own stepped slice has no kernel for view types.
        pieces = [chunk for row in range(len(self))[at] for chunk in self.column.slice(row, 1).chunks]
        return list(ArrowCells(self.source, pa.chunked_array(pieces, self.column.type), self.convert))


def python_values(array: pa.Array) -> list[object]:
    """An array's values."""
    kind = array.type
    if pa.types.is_dictionary(kind) and len(array) >= len(array.dictionary):
        values = python_values(array.dictionary)  # one object for each category, not for each row
        return [None if at is None else values[at] for at in array.indices.to_pylist()]
    if pa.types.is_temporal(kind):
        return _times(array)
    if pa.types.is_struct(kind) and kind.num_fields:
        rows = zip(*map(python_values, array.flatten()), strict=True)
        records = (dict(zip(kind.names, row, strict=True)) for row in rows)
        return [
            record if is_valid else None for record, is_valid in zip(records, array.is_valid().to_pylist(), strict=True)
        ]
    if isinstance(kind, _LISTS) and not pa.types.is_map(kind) and _holds_times(kind):
        items = iter(python_values(array.flatten()))
        return [None if size is None else list(islice(items, size)) for size in array.value_lengths().to_pylist()]
    return list(array.to_pylist())


def _holds_times(kind: pa.DataType) -> bool:
    return pa.types.is_temporal(kind) or any(_holds_times(kind.field(at).type) for at in range(kind.num_fields))


def _times(array: pa.Array) -> list[object]:
    """Python's times stop at microseconds, and its years at 9999."""
    kind = array.type
    coarse = kind
    if getattr(kind, "unit", None) == "ns":
        if pa.types.is_timestamp(kind):
            coarse = pa.timestamp("us", kind.tz)
        else:
            coarse = pa.time64("us") if pa.types.is_time(kind) else pa.duration("us")
    try:
        return list(array.cast(coarse).to_pylist())
    except (pa.ArrowInvalid, OverflowError):
        pass
    texts = array.cast(pa.string()).to_pylist()
    unit = f" {kind.unit}" if pa.types.is_duration(kind) else ""

    def exact(row: int) -> object:
        try:
            return array[row].cast(coarse).as_py()
        except (pa.ArrowInvalid, OverflowError):
            return texts[row] + unit

    return list(map(exact, range(len(array))))


def converter_for(pandas_metadata: Mapping[str, Any], name: str) -> Callable[[pa.Array], list[object]]:
    """How a column becomes Python values, given what pandas has noted about a file."""
    for column in pandas_metadata.get("columns", ()):
        if column.get("field_name") == name and (
            period := re.fullmatch(r"period\[(.+)]", str(column.get("numpy_type")))
        ):
            return partial(_period_texts, frequency=period[1])
    return python_values


def interval_texts(array: pa.Array) -> list[object]:
    """Parquet's intervals, which are counts of months, days and milliseconds, as ISO 8601 writes them."""
    counts = (cell and struct.unpack("<3I", cell) for cell in array.to_pylist())
    return [count and f"P{count[0]}M{count[1]}DT{count[2] / 1000}S" for count in counts]


def _period_texts(array: pa.Array, frequency: str) -> list[object]:
    """The periods of pandas, which it stores as counts of months or days that only it can read."""
    try:
        import pandas
    except ImportError:
        return [Unknown("A column holds pandas periods, which need pandas. Run: pip install pandas")] * len(array)
    counts = getattr(array, "storage", array).to_pylist()
    return [None if count is None else str(pandas.Period(ordinal=count, freq=frequency)) for count in counts]


def arrow_array(cells: Sequence[object], kind: pa.DataType | None = None) -> pa.Array:
    """Cells as ``kind`` if that changes none; else cells of one type as that type, and any others as text."""
    values = [None if cell is ABSENT else cell for cell in cells]
    with suppress(pa.ArrowException, OverflowError, TypeError):
        if kind is not None and all(map(_are_equal, python_values(typed := pa.array(values, kind)), values)):
            return typed
    try:
        if _are_alike(values):
            return pa.array(values)
    except (pa.ArrowException, OverflowError, UnicodeEncodeError, RecursionError):
        pass
    texts = [None if cell is None else cell_text(cell).encode("utf-8", "backslashreplace") for cell in values]
    return pa.array(texts, pa.string())


def _are_equal(one: object, other: object) -> bool:
    return one == other or (one != one and other != other)  # NaN


def _are_alike(values: Sequence[Any]) -> bool:
    """Arrow would turn True among floats into 1.0, and 2024 among dates into a day of 1975."""
    present = [value for value in values if value is not None]
    kinds = set(map(type, present))
    if kinds == {list}:
        return _are_alike(list(chain.from_iterable(present)))
    if kinds == {dict}:
        keys = set(chain.from_iterable(present))
        return bool(keys) and all(_are_alike([record.get(key) for record in present]) for key in keys)
    if kinds == {datetime.datetime}:
        return len({value.tzinfo for value in present}) == 1
    return (len(kinds) <= 1 and tuple not in kinds) or kinds == {int, float}
