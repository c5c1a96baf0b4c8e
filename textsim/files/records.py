"""Reads all of a command's input as one table."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, repeat
from pathlib import Path
from typing import Any

from textsim.errors import InputError
from textsim.files.columns import obvious_column
from textsim.files.documents import EXTRACTORS, FolderPart, extension, read_documents
from textsim.files.formats import FORMATS, WHOLE_FILES, input_format, named_format
from textsim.files.part import Part, Reading
from textsim.files.raw import name_of, read_bytes
from textsim.tables.cells import ABSENT, Columns, cell_text, is_blank
from textsim.tables.names import find_column, listed, require_column
from textsim.tables.table import Table, all_but_the_id, are_ids


@dataclass(kw_only=True, eq=False, repr=False)
class Records(Table):
    """A table that was read from files: the rows of its ``parts``, end to end."""

    parts: Sequence[Part]
    formats: Sequence[str]
    """The format of each part."""
    id_column: str | None
    notes: list[str]
    """Each choice that was made for the user."""

    @property
    def format(self) -> str:
        """The format that the kept rows are written in, unless another is asked for."""
        return self.formats[0]

    @property
    def files(self) -> FolderPart | None:
        """The only part, if the rows are whole files."""
        return self.parts[0] if isinstance(self.parts[0], FolderPart) else None

    @property
    def starts(self) -> list[int]:
        """The first row of each part, and the end of the last."""
        return [0, *accumulate(map(len, self.parts))]

    @property
    def ids(self) -> Sequence[Any]:
        """Each row's id: its cell in the id column, or its place in its file."""
        return self.labels or ()

    def where(self, row: int) -> str:
        starts = self.starts
        at = bisect_right(starts, row) - 1
        part = self.parts[at]
        return f"{part.name}, {part.unit} {part.places[row - starts[at]]:,}"

    def take(self, rows: Sequence[int | None], *, with_ids: bool = False) -> dict[str, Sequence[Any]]:
        """Every column at some rows, where None gives a blank row; ``with_ids`` adds ids if no column has them."""
        columns = self.columns
        if with_ids and self.id_column is None:
            columns = {self.parts[0].unit if "id" in columns else "id": self.ids, **columns}
        return {name: [None if row is None else cells[row] for row in rows] for name, cells in columns.items()}


def are_documents(paths: Sequence[Path], reading: Reading) -> bool:
    """Whether each file is one document: so in folders, and beside Markdown, HTML, PDF or DOCX files."""
    whole = [path.is_dir() or (extension(path) in EXTRACTORS and not named_format(path)) for path in paths]
    if reading.format and not any(path.is_dir() for path in paths):
        return reading.format == WHOLE_FILES
    tables = [path for path in paths if not path.is_dir() and named_format(path) not in (None, "txt")]
    if any(whole) and tables:
        raise InputError(f"{tables[0]} is a table, and {paths[whole.index(True)]} is not. Give one kind at a time.")
    return any(whole)


def read(paths: Sequence[Path], reading: Reading) -> Records:
    """Read files, folders or standard input (``-``)."""
    if are_documents(paths, reading):
        return join_parts([read_documents(paths, reading)], [WHOLE_FILES], reading)
    parts, formats = [], []
    for path in paths:
        name, data = name_of(path), read_bytes(path)
        formats.append(format := input_format(path, name, data, reading))
        parts.append(FORMATS[format].read(name, data, reading))
        if format == "txt" and not (reading.format or named_format(path)):
            parts[-1].notes.append(f"Read {name} as one document a line; see --format.")
    return join_parts(parts, formats, reading)


def join_parts(parts: Sequence[Part], formats: Sequence[str], reading: Reading) -> Records:
    """The parts as one table, with its ids and the columns to compare settled."""
    records = Records(
        name=parts[0].name if len(parts) == 1 else f"{len(parts):,} files",
        columns=_joined_columns(parts),
        size=sum(map(len, parts)),
        compared=(),
        fields=(),
        is_text=not reading.every_column,
        parts=parts,
        formats=formats,
        id_column=None,
        notes=[note for part in parts for note in part.notes],
    )
    records.id_column = _choose_id(records, reading)
    records.labels = _ids(records)
    records.compared = _choose_columns(records, reading)
    named = reading.columns or records.files
    records.fields = records.compared if named else all_but_the_id(records.columns, records.id_column)
    _require_a_field(records)
    if records.format in ("csv", "tsv", "xlsx"):
        _note_rows_without_text(records)
    return records


def _joined_columns(parts: Sequence[Part]) -> Columns:
    """Every part's columns; names that differ in letter case alone are one column."""
    if len(parts) == 1:
        return parts[0].columns
    names: list[str] = []
    for part in parts:
        names += [name for name in part.columns if find_column(names, name) is None]

    def cells(part: Part, name: str) -> Iterable[Any]:
        own = find_column(part.columns, name)
        return repeat(ABSENT, len(part)) if own is None else part.columns[own]

    return {name: list(chain.from_iterable(cells(part, name) for part in parts)) for name in names}


def _choose_id(records: Records, reading: Reading) -> str | None:
    if records.files:
        return "path"
    wanted = reading.id
    if wanted is not None and len(records) and (not reading.second or find_column(records.columns, wanted)):
        return require_column(records.name, records.columns, wanted)
    name = find_column(records.columns, "id")
    if name is not None and not are_ids(records.columns[name]):
        unit = records.parts[0].unit
        records.notes.append(f"{records.name} has blank or repeated ids, so rows go by {unit}; see --id.")
        return None
    return name


def _ids(records: Records) -> Sequence[Any]:
    if records.id_column is not None:
        return [cell if type(cell) is int else cell_text(cell) for cell in records.columns[records.id_column]]
    if len(records.parts) == 1:
        return records.parts[0].places
    return [f"{part.name}:{place}" for part in records.parts for place in part.places]


def _choose_columns(records: Records, reading: Reading) -> list[str]:
    wanted = reading.columns
    if records.files and (reading.second or not wanted):
        return ["text"]
    if reading.second and len(records.columns) == 1:
        wanted = ()
    if not wanted and reading.every_column:
        return all_but_the_id(records.columns, records.id_column) or ["text"]
    if not wanted and len(records):
        wanted = [obvious_column(records.name, records.columns)]
        if len(records.columns) > 1 and wanted != ["text"]:
            records.notes.append(f'Comparing the column "{wanted[0]}" of {records.name}; see --column.')
    for part in records.parts:
        for name in wanted if part.columns else ():
            require_column(part.name, part.columns, name)
    return list(dict.fromkeys(find_column(records.columns, name) or name for name in wanted)) or ["text"]


def _require_a_field(records: Records) -> None:
    """Refuse a record that has none of the compared fields: it is more likely misnamed than empty."""
    if not len(records) or ABSENT not in records.columns[records.compared[0]]:
        return
    for row, cells in enumerate(zip(*(records.columns[name] for name in records.compared), strict=True)):
        if all(cell is ABSENT for cell in cells):
            raise InputError(
                f"{records.where(row)}: the record has no field {listed(records.compared)}. "
                "Add it (null is an empty document), or choose another with --column."
            )


def _note_rows_without_text(records: Records) -> None:
    """In a spreadsheet, these are often totals or units, not records."""
    blank: Sequence[int] = range(len(records))
    for name in records.compared if blank else ():
        cells = records.columns[name]
        blank = [row for row in blank if is_blank(cells[row])]
    if blank:
        records.notes.append(f"Rows without text are empty documents: {len(blank):,}, from {records.where(blank[0])}.")
