"""Writes a table that is made of the inputs' cells, but is no copy of one input: merged rows, or several sources."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import BinaryIO

from textsim.files.formats.optional import optional
from textsim.files.formats.registry import writer_of
from textsim.files.formats.ris import in_one_cell
from textsim.files.table import FileTable
from textsim.files.writing.outputs import formula_guard
from textsim.tables.cells import Columns


def write_composed(file: BinaryIO, format: str, columns: Columns, inputs: Sequence[FileTable]) -> None:
    """Each cell keeps its value and, in Parquet, each column its type."""
    parts = [part for table in inputs for part in table.parts]
    if format == "parquet":
        types = {name: kind for part in reversed(parts) for name, kind in part.reader.arrow_types.items()}
        optional("parquet", "write_parquet")(file, columns, types)
        return
    if format in ("csv", "tsv", "xlsx") and inputs[0].holds_citations:
        columns = {name: list(map(in_one_cell, cells)) for name, cells in columns.items()}
    # These cells stood in such a file as they are, and an apostrophe would change every phone number with a plus.
    were_delimited = all(part.format in ("csv", "tsv") for part in parts)
    with formula_guard(False) if were_delimited else nullcontext():
        writer_of(format)(file, columns)
