"""Writes the input again: without the rows that a dedup removes, or with columns that mark them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

import numpy as np

from textsim.errors import InputError
from textsim.files.detect.format import WHOLE_FILES, named_format
from textsim.files.formats.base import Part, RowEdit
from textsim.files.formats.registry import FORMATS, writer_of
from textsim.files.formats.ris import in_one_cell
from textsim.files.opening import are_documents
from textsim.files.source.content import extension, packing
from textsim.files.source.folders import place_in, relative_names
from textsim.files.source.options import Reading
from textsim.files.table import FileTable
from textsim.files.writing.outputs import Outputs, is_stream, table_format
from textsim.runtime.memory import require_memory
from textsim.tables.cells import Columns
from textsim.tables.names import unused_name
from textsim.tables.spooled import SpooledCells

FOLDER = "folder"
"""In place of a format: the output is a folder, laid out as the input is."""


def claim_kept(
    outputs: Outputs, path: Path, inputs: Sequence[Path], reading: Reading, *, marks: bool = False
) -> str | None:
    """Claim the place of the rows, before they are read. Return the format to convert to, or FOLDER, or None."""
    are_files = are_documents(inputs, reading)
    has_folder = are_files or any(source.is_dir() for source in inputs)
    if has_folder and named_format(path) is None and not is_stream(path):
        if are_files and marks:
            raise InputError(f"Files cannot hold added columns. Name a table in place of {path}, as in groups.csv.")
        outputs.claim(path, folder=True)
        return FOLDER
    format = None
    if (own := named_format(inputs[0])) and own == named_format(path) and not _can_copy(own):
        writer_of(own)  # which refuses
    if extension(path) not in ("", extension(inputs[0])) or (are_files and named_format(path)):
        named = named_format(path)
        format = named if named and FORMATS[named].is_text else table_format(path)  # pubmed.txt may be copied to .nbib
    outputs.claim(path)
    return format


def write_kept(outputs: Outputs, path: Path, format: str | None, records: FileTable, edit: RowEdit) -> None:
    """Write to the place that ``claim_kept`` claimed, in the format that it returned."""
    if format != FOLDER:
        with outputs.file(path) as file:
            write_edited(records, file, format or records.format, edit)
        return
    with outputs.folder(path) as folder:
        if records.files:
            records.files.copy_files(folder, edit)
            return
        if not _can_copy(records.format):
            writer_of(records.format)  # which refuses
        names = relative_names([Path(part.reader.name) for part in records.parts], records.paths)
        for name, (part, own) in zip(names, _by_part(records, _with_unused_names(records, edit)), strict=True):
            target = place_in(folder, name)
            with target.open("wb") as plain, packing(target, plain) as file:
                part.reader.copy_alone(file, own)


def write_edited(records: FileTable, file: BinaryIO, format: str, edit: RowEdit) -> None:
    """Write the rows with an edit: as they came if the format allows, else converted."""
    edit = _with_unused_names(records, edit)
    edits = _by_part(records, edit)
    edits = [(part, own) for part, own in edits if part.rows.columns] or edits[:1]  # an empty file fits any layout
    first = edits[0][0].reader
    has_one_layout = {(part.format, part.reader.layout) for part, _ in edits} == {(format, first.layout)}
    if has_one_layout and _can_copy(format) and (first.changes_cells or not edit.changed):
        first.copy(file, [(part.reader, own) for part, own in edits])
        return
    write = writer_of(format)
    records = _with_changed_cells(records, edit.changed) if edit.changed else records
    if format in ("txt", "ris", "parquet", "xlsx"):  # their writers hold whole columns
        size = sum(cells.bytes_in_memory for cells in records.stored.values() if isinstance(cells, SpooledCells))
        require_memory(3 * size, f"Converting {records.name} to {format}", "Write its own format, CSV or JSON Lines.")
    kept = edit.kept(len(records))
    columns: Columns = {"text": records.shown(kept)} if format == "txt" else records.take(kept)
    added = {name: [cells[row] for row in kept] for name, cells in edit.added.items()}
    if format in ("csv", "tsv", "xlsx") and records.holds_citations:
        columns = {name: list(map(in_one_cell, cells)) for name, cells in columns.items()}
    write(file, {**columns, **added})


def _can_copy(format: str) -> bool:
    return format == WHOLE_FILES or FORMATS[format].is_copied


def _with_changed_cells(records: FileTable, changed: Columns) -> FileTable:
    stored = dict(records.stored)
    for name, cells in changed.items():
        stored[name] = [old if new is None else new for old, new in zip(stored[name], cells, strict=True)]
    edited = replace(records, stored=stored, reached={})
    for name in edited.compared:
        edited.reach(name)
    return edited


def _with_unused_names(records: FileTable, edit: RowEdit) -> RowEdit:
    added: dict[str, Sequence[object]] = {}
    for name, cells in edit.added.items():
        if len(cells) != len(records):
            raise InputError(f'The added column "{name}" has {len(cells):,} cells, for {len(records):,} rows.')
        values = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
        added[unused_name(name, [*records.stored, *added])] = values
    return RowEdit(list(edit.removed), added, edit.changed)


def _by_part(records: FileTable, edit: RowEdit) -> list[tuple[Part, RowEdit]]:
    return [(part, edit.within(*rows)) for part, rows in zip(records.parts, pairwise(records.starts), strict=True)]
