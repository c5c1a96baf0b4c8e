"""All of a command's input as one list of rows, with their ids and the documents to compare."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, repeat
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from textsim.errors import InputError
from textsim.files.columns import TAG_NAMES, find_column, fold, obvious_column, require_column
from textsim.files.documents import EXTRACTORS, FileTable, extension, read_documents
from textsim.files.formats import FORMATS, WHOLE_FILES, input_format, named_format
from textsim.files.raw import name_of, read_bytes
from textsim.files.table import ABSENT, Columns, Reading, Table, cell_text, is_blank, listed

_TAG_SEPARATOR = re.compile("[,;|]")


def are_documents(paths: Sequence[Path], reading: Reading) -> bool:
    """Whether each file is one document: so in folders, and beside Markdown, HTML, PDF or DOCX files."""
    whole = [path.is_dir() or (extension(path) in EXTRACTORS and not named_format(path)) for path in paths]
    if reading.format and not any(path.is_dir() for path in paths):
        return reading.format == WHOLE_FILES
    tables = [path for path in paths if not path.is_dir() and named_format(path) not in (None, "txt")]
    if any(whole) and tables:
        raise InputError(f"{tables[0]} is a table, and {paths[whole.index(True)]} is not. Give one kind at a time.")
    return any(whole)


def read(paths: Sequence[Path], reading: Reading) -> "Records":
    """Read files, folders or standard input (``-``)."""
    if are_documents(paths, reading):
        return Records([read_documents(paths, reading)], WHOLE_FILES, reading)
    tables, formats = [], []
    for path in paths:
        name, data = name_of(path), read_bytes(path)
        formats.append(format := input_format(path, name, data, reading))
        tables.append(FORMATS[format].read(name, data, reading))
        if format == "txt" and not (reading.format or named_format(path)):
            tables[-1].notes.append(f"Read {name} as one document a line; see --format.")
    return Records(tables, formats[0], reading, alike=len(set(formats)) == 1)


@dataclass
class Records:
    """The rows of one or more tables, end to end."""

    tables: Sequence[Table]
    format: str
    reading: Reading
    alike: bool = True
    """Whether all the tables are in ``format``."""

    def __post_init__(self) -> None:
        self._starts = [0, *accumulate(map(len, self.tables))]
        self.notes = [note for table in self.tables for note in table.notes]
        self.compared = self._choose_columns()
        self._id_column = self._choose_id()
        if self.format in ("csv", "tsv", "xlsx"):
            self._note_rows_without_text()

    def __len__(self) -> int:
        return self._starts[-1]

    @property
    def name(self) -> str:
        """What messages call this input."""
        return self.tables[0].name if len(self.tables) == 1 else f"{len(self.tables):,} files"

    @property
    def files(self) -> FileTable | None:
        """The table, if its rows are whole files."""
        return self.tables[0] if isinstance(self.tables[0], FileTable) else None

    @cached_property
    def columns(self) -> Columns:
        """Every table's columns; names that differ in letter case alone are one column."""
        if len(self.tables) == 1:
            return self.tables[0].columns
        names: list[str] = []
        for table in self.tables:
            names += [name for name in table.columns if find_column(names, name) is None]

        def cells(table: Table, name: str) -> Iterable[Any]:
            own = find_column(table.columns, name)
            return repeat(ABSENT, len(table)) if own is None else table.columns[own]

        return {name: list(chain.from_iterable(cells(table, name) for table in self.tables)) for name in names}

    def _choose_columns(self) -> list[str]:
        wanted = self.reading.columns
        if self.files and (self.reading.second or not wanted):
            return ["text"]
        if self.reading.second and len(self.columns) == 1:
            wanted = ()
        if not wanted and len(self):
            wanted = [obvious_column(self.name, self.columns)]
            if len(self.columns) > 1 and wanted != ["text"]:
                self.notes.append(f'Comparing the column "{wanted[0]}" of {self.name}; see --column.')
        for table in self.tables:
            for name in wanted if table.columns else ():
                require_column(table.name, table.columns, name)
        names = list(dict.fromkeys(find_column(self.columns, name) or name for name in wanted))
        if len(self) and ABSENT in self.columns[names[0]]:
            for row, cells in enumerate(zip(*(self.columns[name] for name in names), strict=True)):
                if all(cell is ABSENT for cell in cells):
                    raise InputError(
                        f"{self._where(row)}: the record has no field {listed(names)}. "
                        "Add it (null is an empty document), or choose another with --column."
                    )
        return names or ["text"]

    def _choose_id(self) -> str | None:
        if self.files:
            return "path"
        wanted = self.reading.id
        if wanted is not None and len(self) and (not self.reading.second or find_column(self.columns, wanted)):
            return require_column(self.name, self.columns, wanted)
        name = find_column(self.columns, "id")
        if name is not None and len(set(map(cell_text, self.columns[name])) - {""}) < len(self):
            self.notes.append(f"{self.name} has blank or repeated ids, so rows go by {self.tables[0].unit}; see --id.")
            return None
        return name

    def _note_rows_without_text(self) -> None:
        """In a spreadsheet, these are often totals or units, not records."""
        blank: Sequence[int] = range(len(self))
        for name in self.compared if blank else ():
            cells = self.columns[name]
            blank = [row for row in blank if is_blank(cells[row])]
        if blank:
            self.notes.append(f"Rows without text are empty documents: {len(blank):,}, from {self._where(blank[0])}.")

    def _where(self, row: int) -> str:
        at = bisect_right(self._starts, row) - 1
        table = self.tables[at]
        return f"{table.name}, {table.unit} {table.places[row - self._starts[at]]:,}"

    @cached_property
    def ids(self) -> Sequence[str | int]:
        """Each row's id: its cell in the id column, or its place in its file."""
        if self._id_column is not None:
            return [cell if type(cell) is int else cell_text(cell) for cell in self.columns[self._id_column]]
        if len(self.tables) == 1:
            return self.tables[0].places
        return [f"{table.name}:{place}" for table in self.tables for place in table.places]

    @cached_property
    def holds_tags(self) -> bool:
        """Whether every compared column has lists of text, or is named like tags and has separators."""

        def is_tags(name: str) -> bool:
            cells = self.columns[name]
            first = next((cell for cell in cells if not is_blank(cell) and cell != []), None)
            if isinstance(first, list):
                return not _is_vector(first) or fold(name) in TAG_NAMES
            return fold(name) in TAG_NAMES and any(_TAG_SEPARATOR.search(cell_text(cell)) for cell in cells)

        return len(self) > 0 and all(map(is_tags, self.compared))

    def documents(self, *, tags: bool = False) -> list[list[Any]]:
        """One list of documents for each compared column. Lists of numbers are vectors, unless they are ``tags``."""
        return [self._documents(name, tags) for name in self.compared]

    def _documents(self, name: str, tags: bool) -> list[Any]:
        cells = list(self.columns.get(name, ()))
        vector: list[float] = []
        for row, cell in enumerate(cells if set(map(type, cells)) != {str} else ()):
            if isinstance(cell, dict) or (isinstance(cell, list) and {list, dict} & set(map(type, cell))):
                raise InputError(
                    f'{self._where(row)}: "{name}" holds nested records, not text. '
                    "Choose another field with --column, or flatten the file."
                )
            if not isinstance(cell, list) or not cell:
                cells[row] = cell_text(cell) or None
            elif tags:
                cells[row] = list(map(cell_text, cell))
            elif not _is_vector(cell):
                cells[row] = "\n".join(map(cell_text, cell))
            else:
                cells[row] = np.array(cell, float)
                vector = vector or cell
        for row, cell in enumerate(cells if vector else ()):
            if cell is not None and not (np.shape(cell) == (len(vector),) and np.isfinite(cell).all()):
                raise InputError(
                    f'{self._where(row)}: "{name}" is not a list of {len(vector)} finite numbers, as the first '
                    "vector is. If the lists hold ids, pass --tokenizer tags."
                )
        return cells

    def texts(self, *, tags: bool = False) -> list[Any]:
        """One document for each row: the compared columns, joined."""
        columns = self.documents(tags=tags)
        if len(columns) == 1:
            return columns[0]
        if any(isinstance(cell, np.ndarray) for cells in columns for cell in cells):
            raise InputError(f"Vectors in {self.name} cannot be joined with other columns. Name one --column.")
        return ["\n".join(filter(None, map(cell_text, cells))) for cells in zip(*columns, strict=True)]

    def shown(self, rows: Iterable[int]) -> list[str]:
        """The compared text of some rows, for people to read."""
        columns = [self.columns.get(name, ()) for name in self.compared]
        return [" | ".join(filter(None, (cell_text(cells[row]) for cells in columns))) for row in rows]

    def take(self, rows: Sequence[int | None], *, with_ids: bool = False) -> dict[str, Sequence[Any]]:
        """Every column at some rows, where None gives a blank row; ``with_ids`` adds ids if no column has them."""
        columns = self.columns
        if with_ids and self._id_column is None:
            columns = {self.tables[0].unit if "id" in columns else "id": self.ids, **columns}
        return {name: [None if row is None else cells[row] for row in rows] for name, cells in columns.items()}

    def keeps_form(self, format: str) -> bool:
        """Whether rows written in ``format`` come out as they came in."""
        layouts = {table.layout for table in self.tables if table.columns}
        return self.alike and format == self.format and len(layouts) <= 1

    def write_without(self, file: BinaryIO, format: str, removed: Sequence[int]) -> None:
        """Write every row but the ascending ``removed`` ones: as they came if ``keeps_form``, else converted."""
        if self.keeps_form(format):
            cuts = [bisect_left(removed, start) for start in self._starts]
            parts = [
                (table, [row - start for row in removed[first:last]])
                for table, start, first, last in zip(self.tables, self._starts, cuts, cuts[1:], strict=False)
            ]
            parts = [part for part in parts if part[0].columns] or parts[:1]
            parts[0][0].copy(file, parts)
            return
        gone = set(removed)
        kept = [row for row in range(len(self)) if row not in gone]
        FORMATS[format].write(file, {"text": self.shown(kept)} if format == "txt" else self.take(kept))


def _is_vector(cell: list[Any]) -> bool:
    return set(map(type, cell)) <= {int, float}
