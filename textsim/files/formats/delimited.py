"""CSV and TSV, as spreadsheets and scripts save them."""

import codecs
import csv
import io
import re
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import replace
from itertools import chain, islice
from numbers import Number
from typing import BinaryIO

import numpy as np

from textsim.errors import InputError
from textsim.files.detect.dialect import UNSPLIT, Row, find_dialect, overflows
from textsim.files.detect.encoding import LineBlock, Text
from textsim.files.detect.header import continued_column, filled, find_header, header_notes
from textsim.files.formats.lines import LineReader, RowLines
from textsim.files.source.content import Input
from textsim.files.source.limits import check_shape
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import unique_names

FORMULA_GUARD = ContextVar("formula_guard", default=True)
"""Whether new CSV and TSV tables put an apostrophe before text that a spreadsheet would run."""

FORMULA = re.compile(r"(?!-\d+([.,]\d+)?\Z)(\s*[-=+@]|[\t\r])")
"""The start of a cell that a spreadsheet would run. The report's script uses it too."""


class _Continued(list[str]):
    """The cells of a row, one of which runs on in the lines below it."""

    def __init__(self, own: list[str]) -> None:
        super().__init__(own)
        self.lines_below = 0


class DelimitedReader(LineReader[list[str]]):
    """A table with any common delimiter, whatever the file's extension says."""

    def __init__(self, source: Input, reading: Reading, usual_delimiter: str = ",") -> None:
        super().__init__(Text(source, reading.encoding))
        self._dialect = find_dialect(self.text, reading, usual_delimiter)
        self._usual_delimiter = usual_delimiter
        sample = self._dialect.sample(self.text, reading)
        header = find_header(sample, reading)
        self._header_notes = header_notes(self.name, self.unit, sample, header, reading)
        self._header = [""] * max((len(cells) for _, cells in sample), default=0)
        self._header_start = 0
        if header is not None:
            rows = self._dialect.rows(self.name, self.text.lines())
            self._header_start, self.header_end, self._header = next(islice(rows, header, None))
        self._names = unique_names(self._header)
        self._continued = None if header is None else continued_column([cells for _, cells in sample[header + 1 :]])
        self._short_rows, self._first_short_row = 0, 0

    @property
    def notes(self) -> list[str]:
        notes = self.text.notes + self._header_notes
        if self._dialect.quotes == "none" and len(self._names) == 1:
            notes.append(f"Took the quotation marks in {self.name} as text, and each line as a row; see --quotes.")
        if self._continued is not None:
            notes.append(f"Joined each row of {self.name} that only continues a text to the dated row above it.")
        if self._short_rows:
            short = f"{self._short_rows:,}, from line {self._first_short_row:,}"
            notes.append(f"{self.name} has rows with fewer cells than its header: {short}.")
        return notes

    @property
    def layout(self) -> Hashable:
        return self.text.file_codec, self._dialect, tuple(self._header)

    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[list[str]]]:
        block_end = 0

        def decoded(block: LineBlock) -> list[str]:
            nonlocal block_end
            block_end = block.first + len(block.lines) - 1
            return self.text.decoded(block)

        self._short_rows = 0
        starts: list[int] = []
        ends: list[int] = []
        rows: list[list[str]] = []
        batch_end = 0
        found = self._dialect.rows(self.name, chain.from_iterable(map(decoded, blocks)))
        for start, end, cells in found if self._continued is None else self._joined_rows(found, self._continued):
            if end > batch_end:
                if rows:
                    yield RowLines(starts, ends, rows)
                starts, ends, rows, batch_end = [], [], [], block_end
            if start > self.header_end:
                starts.append(start)
                ends.append(end)
                rows.append(cells)
        yield RowLines(starts, ends, rows)

    def _joined_rows(self, rows: Iterator[Row], column: int) -> Iterator[Row]:
        start, end, held = next(rows)
        for first, last, cells in rows:
            only_continues = filled(cells) == filled(cells[column : column + 1]) == 1
            if only_continues and start > self.header_end and len(held) > column:
                held = held if isinstance(held, _Continued) else _Continued(held)
                held[column] = f"{held[column]} {cells[column]}".strip()
                held.lines_below += last - end
                end = last
            else:
                yield start, end, held
                start, end, held = first, last, cells
        yield start, end, held

    def columns_of(self, spans: RowLines[list[str]]) -> Columns:
        width = len(self._names)
        check_shape(self.name, len(spans.contents), width)
        rows = spans.contents
        if set(map(len, rows)) != {width}:
            rows = list(map(self._fitted, spans.starts, rows))
        cells = list(chain.from_iterable(rows))
        return {name: cells[at::width] for at, name in enumerate(self._names)}

    def _fitted(self, line: int, cells: list[str]) -> list[str]:
        width = len(self._names)
        if overflows(cells, width):
            raise InputError(
                f"{self.name}, line {line:,}: {len(cells)} cells, but the header has {width}. Put quotes around "
                f"cells that hold {self._dialect.delimiter!r}, or pass --delimiter or --header-row."
            )
        if len(cells) < width:
            self._short_rows += 1
            self._first_short_row = self._first_short_row or line
        return cells[:width] + [""] * (width - len(cells))

    def extended(self, row: bytes, content: list[str], added: Mapping[str, object]) -> bytes:
        if isinstance(content, _Continued):
            own = b"".join(row.splitlines(keepends=True)[: -content.lines_below]).rstrip(b"\r\n")
            return self.extended(own, list(content), added) + row[len(own) :]
        new_cells = list(map(_guarded, added.values()))
        if self._dialect.delimiter == UNSPLIT:  # the lone cell may need quotes, now that it has neighbours
            dialect = replace(self._dialect, delimiter=self._usual_delimiter, quotes="doubled")
            return self.text.encoded(dialect.line([*content, *new_cells]))
        missing = len(self._names) - len(content)
        if missing < 0:  # blank cells past the header
            row = row.rsplit(self.text.encoded(self._dialect.delimiter), -missing)[0]
        padding = [""] * max(0, missing)
        return row + self.text.encoded(self._dialect.line(["", *padding, *new_cells]))

    def changed(self, content: list[str], cells: Mapping[str, object]) -> str:
        new = {self._names.index(name): _guarded(cell) for name, cell in cells.items()}
        return self._dialect.line(new.get(at, cell) for at, cell in enumerate(content))

    def extended_header(self, header: bytes, names: Sequence[str]) -> bytes:
        lines = header.splitlines(keepends=True)
        title, own = lines[: self._header_start - 1], lines[self._header_start - 1 :]
        return b"".join(title) + self.extended(b"".join(own), self._header, {name: name for name in names})


def write_delimited(file: BinaryIO, columns: Columns, delimiter: str = ",") -> None:
    """A table in UTF-8 whose text stays text in a spreadsheet. A NumPy column holds scores."""
    texts = [list(columns), *(cells for cells in columns.values() if not isinstance(cells, np.ndarray))]
    if file is not getattr(sys.stdout, "buffer", None) and not all(map(_is_ascii, texts)):
        file.write(codecs.BOM_UTF8)  # or Excel reads a saved file in the local code page
    out = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    writer = csv.writer(out, delimiter=delimiter)
    safe = (map(float if isinstance(cells, np.ndarray) else _guarded, cells) for cells in columns.values())
    try:
        writer.writerow(map(_guarded, columns))
        writer.writerows(zip(*safe, strict=True))
    finally:
        out.detach()  # or it closes the file


def _is_ascii(cells: Sequence[object]) -> bool:
    return all(cell_text(cell).isascii() for cell in cells if not isinstance(cell, int | float))


def _guarded(cell: object) -> str:
    """A cell's text, behind an apostrophe if a spreadsheet would run it as a formula.

    >>> _guarded("=1+1"), _guarded("-3.5"), _guarded("- item")
    ("'=1+1", '-3.5', "'- item")
    """
    text = cell_text(cell)
    is_formula = FORMULA.match(text) and not isinstance(cell, Number)
    return f"'{text}" if is_formula and FORMULA_GUARD.get() else text
