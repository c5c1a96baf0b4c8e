"""Parquet, through pyarrow."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, Self

import numpy as np

from textsim.errors import import_extra
from textsim.files.limits import check_bytes, check_shape
from textsim.files.part import Part, Reading
from textsim.files.raw import parsing
from textsim.tables.cells import ABSENT, Columns, cell_text
from textsim.tables.names import unique_names


@dataclass
class _Cells(Sequence[Any]):
    """An Arrow column that becomes Python objects only as far as it is used."""

    source: str
    column: Any

    @cached_property
    def _all(self) -> list[Any]:
        with parsing(self.source, "Parquet"):
            return list(self.column.to_pylist())

    def __len__(self) -> int:
        return len(self.column)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._all)

    def __getitem__(self, at: Any) -> Any:
        return _Cells(self.source, self.column[at]) if isinstance(at, slice) else self._all[at]


@dataclass(kw_only=True)
class _ArrowPart(Part):
    unit = "row"

    arrow: Any

    @property
    def layout(self) -> Hashable:
        return tuple(map(str, self.arrow.schema))

    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        kept = [table.arrow.filter(np.isin(np.arange(len(table)), removed, invert=True)) for table, removed in parts]
        whole = import_extra("pyarrow", "files").concat_tables(kept)
        import_extra("pyarrow.parquet", "files").write_table(whole, file)


def read_parquet(name: str, data: bytes, reading: Reading) -> Part:
    """Every column, with its type."""
    pa, parquet = import_extra("pyarrow", "files"), import_extra("pyarrow.parquet", "files")
    with parsing(name, "Parquet"):
        file = parquet.ParquetFile(pa.BufferReader(data))
        check_shape(name, file.metadata.num_rows, file.metadata.num_columns)
        check_bytes(name, sum(file.metadata.row_group(at).total_byte_size for at in range(file.num_row_groups)))
        batches, size = [], 0
        for batch in file.iter_batches(batch_size=1024):  # repeated values are stored once, so sizes can understate
            batches.append(batch)
            check_bytes(name, size := size + batch.nbytes)
        arrow = pa.Table.from_batches(batches, file.schema_arrow)

    def readable(column: Any) -> Any:
        """Python's times stop at microseconds."""
        is_fine = pa.types.is_timestamp(column.type) and column.type.unit == "ns"
        return column.cast(pa.timestamp("us", column.type.tz), safe=False) if is_fine else column

    cells = (_Cells(name, readable(column)) for column in arrow.columns)
    columns = dict(zip(unique_names(arrow.column_names), cells, strict=True))
    return _ArrowPart(name=name, columns=columns, places=range(1, len(arrow) + 1), arrow=arrow)


def write_parquet(file: BinaryIO, columns: Columns) -> None:
    """A table in which a column of mixed types becomes text."""
    pa, parquet = import_extra("pyarrow", "files"), import_extra("pyarrow.parquet", "files")

    def typed(cells: Sequence[Any]) -> Any:
        values = [None if cell is ABSENT else cell for cell in cells]
        try:
            array = pa.array(values)
            parquet.write_table(pa.table([array[:0]], ["probe"]), pa.BufferOutputStream())  # it has no empty struct
        except (pa.ArrowException, OverflowError, UnicodeEncodeError):
            texts = [None if cell is None else cell_text(cell).encode("utf-8", "backslashreplace") for cell in values]
            array = pa.array(texts, pa.string())
        return array

    parquet.write_table(pa.table({name: typed(cells) for name, cells in columns.items()}), file)
