"""Parquet, through pyarrow."""

import io
import json
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, BinaryIO, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from textsim.errors import InputError
from textsim.files.formats.arrow_cells import ArrowCells, arrow_array, converter_for, interval_texts
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.files.source import limits
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_growth, check_shape, check_size
from textsim.files.source.options import Reading
from textsim.runtime.scratch import Scratch, ScratchFile
from textsim.tables.cells import Columns, Unknown
from textsim.tables.names import unique_names

_BATCH_ROWS = 1024  # repeated values are stored once, so a few rows may unpack to very much
_CATEGORICAL_BATCH_ROWS = 1 << 20  # each batch has its own copy of all the categories
_GROUP_ROWS, _GROUP_BYTES = 1 << 20, 128 << 20
_FRAGILE_TYPE = re.compile(r"(\S+) \((Variant|Interval|Enum|BSON|Geometry|Geography|Time\(isAdjustedToUTC=true)")
"""In a printed schema, a column of a type that Arrow has no like of, and that pyarrow may write as another."""
_UNNAMED_INDEX = "__index_level_0__"


class ParquetReader(Reader):
    """Every column, with its type. ``partition`` has the columns that only the names of the file's folders hold."""

    unit = "row"

    def __init__(self, source: Input, reading: Reading, partition: Mapping[str, pa.Scalar] | None = None) -> None:
        self.name = source.name
        self._source = source
        self._stored = source.seekable()
        with parsing(self.name, "Parquet"):
            self._int96_unit = self._finest_int96_unit()
            with self._open(self._int96_unit) as file:
                self._schema, self._metadata = file.schema_arrow, file.metadata
            self._fragile_types = _FRAGILE_TYPE.findall(str(self._metadata.schema))
            self._pandas = self._schema.pandas_metadata or {}
            self._find_index()
        self.partition = {name: value for name, value in (partition or {}).items() if name not in self._schema.names}

    def _open(self, int96_unit: str) -> pq.ParquetFile:
        source = pa.BufferReader(self._stored) if isinstance(self._stored, bytes) else self._stored
        if isinstance(source, Scratch):
            source = ScratchFile(source)
        return pq.ParquetFile(
            source,
            coerce_int96_timestamp_unit=int96_unit,
            page_checksum_verification=True,
            pre_buffer=False,
            buffer_size=1 << 20,
        )

    def _finest_int96_unit(self) -> str:
        """INT96 timestamps have both nanoseconds and any year. Arrow's have one or the other, and wrap silently."""
        has_nanoseconds = has_far_years = False
        with self._open("us") as coarse, self._open("ns") as fine:
            for path in (column.path for column in coarse.schema if column.physical_type == "INT96"):
                for both in zip(coarse.iter_batches(columns=[path]), fine.iter_batches(columns=[path]), strict=True):
                    microseconds, nanoseconds = (_innermost(batch[0]) for batch in both)
                    has_nanoseconds |= bool((nanoseconds != microseconds * 1000).any())
                    has_far_years |= bool((abs(microseconds) > np.iinfo(np.int64).max // 1000).any())
        if has_nanoseconds and has_far_years:
            raise InputError(
                f"{self.name} has INT96 timestamps with nanoseconds, and some outside the years 1678 to 2261. "
                "Both cannot be kept. Save it with timestamps in microseconds."
            )
        return "ns" if has_nanoseconds else "us"

    def _find_index(self) -> None:
        """pandas stores an index that counts evenly as its two ends alone."""
        self.range: range | None = None
        [index] = indexes if len(indexes := self._pandas.get("index_columns", ())) == 1 else [None]
        self.index_columns = [name for name in indexes if isinstance(name, str)]
        if isinstance(index, str):
            self.id_column = index
        elif index and len(numbers := range(index["start"], index["stop"], index["step"])) == self._metadata.num_rows:
            self.range = numbers
            if index["name"] is not None or numbers != range(len(numbers)):
                self.id_column = _UNNAMED_INDEX if index["name"] in (None, *self._schema.names) else str(index["name"])

    @property
    def arrow_types(self) -> Mapping[str, pa.DataType]:
        return dict(zip(unique_names(self._schema.names), self._schema.types, strict=True))

    @property
    def layout(self) -> Hashable:
        partition = [(name, value.type) for name, value in self.partition.items()]
        return *map(str, self._schema), *self._fragile_types, *partition

    def is_large(self) -> bool:
        # Repeated values are stored once, so only reading shows how much a small file holds.
        sizes = accumulate(table.get_total_buffer_size() for table in self._stored_tables())
        return self._source.content is None or any(size > 4 * limits.HELD_BYTES for size in sizes)

    def batches(self) -> Iterator[Batch]:
        check_shape(self.name, self._metadata.num_rows)
        first, size = 1, 0
        for table in self.tables(self.id_column, self.partition):
            size += table.get_total_buffer_size()
            if size > limits.MAX_BYTES:
                check_growth(self.name, size, self._source.stored_size)
            yield self._batch(table, first)
            first += len(table)

    def whole(self) -> Batch:
        check_shape(self.name, self._metadata.num_rows, self._metadata.num_columns)
        tables, size = [], 0
        for table in self.tables(self.id_column, self.partition):
            tables.append(table)
            size += table.get_total_buffer_size()
            check_size(self.name, size)
        return self._batch(pa.concat_tables(tables), 1)

    def _batch(self, table: pa.Table, first: int) -> Batch:
        stored = zip(unique_names(table.column_names), table.column_names, table.columns, strict=True)
        columns = {name: ArrowCells(self.name, column, self._converter(own)) for name, own, column in stored}
        return Batch(columns, range(first, first + len(table)))

    def _converter(self, name: str) -> Callable[[pa.Array], list[object]]:
        if (name, "Interval") in self._fragile_types:
            return interval_texts
        if (name, "Variant") in self._fragile_types:
            unknown = Unknown(f'{self.name}: textsim cannot read the VARIANT column "{name}". Save it as JSON or text.')
            return lambda array: [unknown] * len(array)
        return converter_for(self._pandas, name)

    def tables(self, index_name: str | None, partition: Mapping[str, pa.Scalar]) -> Iterator[pa.Table]:
        """The rows a batch at a time, and at least one batch, with the columns that the file only implies."""
        start = 0
        for table in self._stored_tables():
            for name, value in partition.items():
                table = table.append_column(name, pa.repeat(value, len(table)))
            if index_name and self.range:
                table = table.append_column(index_name, pa.array(self.range[start : start + len(table)], pa.int64()))
            start += len(table)
            yield table

    def _stored_tables(self) -> Iterator[pa.Table]:
        self._source.check_unchanged()
        has_categories = any(map(pa.types.is_dictionary, self._schema.types))
        with parsing(self.name, "Parquet"):
            file = self._open(self._int96_unit)
        with file:
            rows = 0
            for group in range(file.num_row_groups):
                with parsing(self.name, "Parquet"):
                    batches = file.iter_batches(_CATEGORICAL_BATCH_ROWS if has_categories else _BATCH_ROWS, [group])
                while (table := self._next_table(batches)) is not None:
                    rows += len(table)
                    yield table
        if rows != self._metadata.num_rows:
            raise InputError(f"{self.name} has {rows:,} of its {self._metadata.num_rows:,} rows. Get a fresh copy.")
        if not rows:
            yield pa.Table.from_batches([], self._schema)
        self._source.check_unchanged()

    def _next_table(self, batches: Iterator[pa.RecordBatch]) -> pa.Table | None:
        with parsing(self.name, "Parquet"):
            batch = next(batches, None)
            return None if batch is None else pa.Table.from_batches([batch])

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]], *, with_partition: bool = True) -> None:
        self._check_types_stay()
        index_name = None
        if all(reader.range for reader, _ in edits) and (len(edits) > 1 or edits[0][1].removed):
            index_name = next(filter(None, (reader.id_column for reader, _ in edits)), None)
        # Whole columns, so that every batch gets the same types.
        added = {
            name: arrow_array([cell for _, edit in edits for cell in edit.added[name]]) for name in edits[0][1].added
        }

        def tables() -> Iterator[pa.Table]:
            written = 0
            for reader, edit in edits:
                start = 0
                for table in reader.tables(index_name, reader.partition if with_partition else {}):
                    for name, cells in added.items():
                        table = table.append_column(name, cells.slice(written, len(table)))
                    own = RowEdit(edit.removed, changed=edit.changed).within(start, start + len(table))
                    yield _without(_changed(table, own.changed), own.removed)
                    start += len(table)
                    written += len(table)

        _write_groups(file, tables(), self._schema_metadata(index_name), self._writer_options())

    def copy_alone(self, file: BinaryIO, edit: RowEdit) -> None:
        self.copy(file, [(self, edit)], with_partition=False)

    def _check_types_stay(self) -> None:
        trial = io.BytesIO()
        _write_groups(trial, iter([pa.Table.from_batches([], self._schema)]), {}, self._writer_options())
        for name, kind in set(self._fragile_types) ^ set(_FRAGILE_TYPE.findall(str(pq.read_metadata(trial).schema))):
            raise InputError(
                f'Cannot copy {self.name}: pyarrow would change the type of "{name}" ({kind.partition("(")[0]}). '
                "Save that column as text, or write .csv or .jsonl."
            )

    def _schema_metadata(self, index_name: str | None) -> dict[bytes, bytes]:
        """The file's own, but that pandas is told of an index that has become a column."""
        metadata = dict(self._schema.metadata or {})
        if index_name:
            label = self._pandas["index_columns"][0].get("name")
            column = {"name": label, "field_name": index_name, "pandas_type": "int64", "numpy_type": "int64"}
            changes = {
                "index_columns": [index_name],
                "columns": [*self._pandas["columns"], {**column, "metadata": None}],
            }
            metadata[b"pandas"] = json.dumps(self._pandas | changes).encode()
        return metadata

    def _writer_options(self) -> dict[str, Any]:
        """How the file was stored, as far as pyarrow can be told so."""
        chunks = self._metadata.row_group(0).to_dict()["columns"] if self._metadata.num_row_groups else []
        codecs = {chunk["path_in_schema"]: chunk["compression"].replace("UNCOMPRESSED", "NONE") for chunk in chunks}
        compression: str | dict[str, str] = (
            codecs if len(set(codecs.values())) > 1 else next(iter(codecs.values()), "SNAPPY")
        )
        types = {(column.physical_type, column.logical_type.type) for column in self._metadata.schema}
        return {
            "compression": compression,
            # pyarrow writes all timestamps as INT96, or none.
            "use_deprecated_int96_timestamps": ("INT96", "NONE") in types and ("INT64", "TIMESTAMP") not in types,
            "store_decimal_as_integer": not types.isdisjoint({("INT32", "DECIMAL"), ("INT64", "DECIMAL")}),
            "write_time_adjusted_to_utc": any(kind.startswith("Time") for _, kind in self._fragile_types),
            "use_compliant_nested_type": not any(".list.item" in path for path in codecs),
        }


def _innermost(array: pa.Array) -> "np.ndarray[Any, np.dtype[np.int64]]":
    """The timestamps, as counts, inside the lists and records of a column that was read by its path."""
    while not pa.types.is_timestamp(array.type):
        array = array.field(-1) if pa.types.is_struct(array.type) else array.values
    return np.asarray(array.drop_null().cast(pa.int64()))


def _changed(table: pa.Table, changed: Columns) -> pa.Table:
    """A table with some new cells, in the types that its columns have."""
    names = unique_names(table.column_names)
    for name, cells in changed.items():
        at = names.index(name)
        values = [old if new is None else new for old, new in zip(table.column(at).to_pylist(), cells, strict=True)]
        table = table.set_column(at, table.field(at), pa.array(values, table.field(at).type))
    return table


def _without(table: pa.Table, removed: Sequence[int]) -> pa.Table:
    if not removed:
        return table
    try:
        return table.filter(np.isin(np.arange(len(table)), removed, invert=True))
    except pa.ArrowNotImplementedError:  # for view types, which can still be sliced
        runs = [table.slice(gone + 1, next_gone - gone - 1) for gone, next_gone in pairwise([-1, *removed, len(table)])]
        return pa.concat_tables(runs).combine_chunks()


def _write_groups(
    file: BinaryIO, tables: Iterator[pa.Table], metadata: Mapping[bytes, bytes], options: Mapping[str, Any]
) -> None:
    """Write tables as they come, gathered into row groups of a useful size."""
    group = [next(tables)]
    schema = group[0].schema.with_metadata(metadata) if metadata else group[0].schema
    rows = size = 0
    with pq.ParquetWriter(file, schema, write_page_checksum=True, data_page_version="1.0", **options) as writer:
        for table in tables:
            if rows >= _GROUP_ROWS or size >= _GROUP_BYTES:
                writer.write_table(pa.concat_tables(group))
                group, rows, size = [], 0, 0
            group.append(table)
            rows += len(table)
            size += table.get_total_buffer_size()
        writer.write_table(pa.concat_tables(group))


def open_partitioned(
    sources: Iterable[Input], reading: Reading, partitions: Sequence[Mapping[str, object]]
) -> list[ParquetReader]:
    """A reader for each file of one data set, in which a partition column has one type."""
    names = dict.fromkeys(name for partition in partitions for name in partition)
    columns = {name: pa.array([partition.get(name) for partition in partitions]) for name in names}
    return [
        ParquetReader(source, reading, {name: values[at] for name, values in columns.items()})
        for at, source in enumerate(sources)
    ]


def write_parquet(file: BinaryIO, columns: Columns, types: Mapping[str, pa.DataType] | None = None) -> None:
    """A table in which a column of mixed types becomes text. One keeps the type that it had, if its cells fit."""
    names = [name.encode("utf-8", "backslashreplace").decode() for name in columns]
    arrays = [arrow_array(cells, (types or {}).get(name)) for name, cells in columns.items()]
    _write_groups(file, iter([pa.table(arrays, names)]), {}, {})
