"""CSV and TSV, as spreadsheets and scripts save them."""

import codecs
import csv
import io
import re
import sys
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO

import numpy as np

from textsim.errors import InputError
from textsim.files.columns import SAMPLE_ROWS, Row, find_header, header_notes
from textsim.files.limits import check_shape
from textsim.files.lines import LinePart
from textsim.files.part import Part, Reading
from textsim.files.raw import Text
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import unique_names

_DELIMITERS = "\t;,|"  # a tie goes to the one that is rarer inside text
_ONE_COLUMN = "\uffff"  # a noncharacter, so that no line is split
_FORMULA = re.compile(r"(?!-\d+([.,]\d+)?\Z)(\s*[-=+@]|[\t\r])")


class _QuoteError(InputError):
    """A row's quotation marks do not follow the rules of CSV."""


def read_delimited(name: str, data: bytes, reading: Reading) -> Part:
    """A table with any common delimiter, whatever the file's extension says."""
    csv.field_size_limit(2**31 - 1)
    text = Text.of(name, data, reading.encoding)
    delimiter = reading.delimiter or _find_delimiter(text, reading)
    if delimiter != "\t":
        return _read(text, reading, delimiter)
    # Many programs write TSV without quoting. A stray quote in such a file breaks a row, or swallows several.
    with suppress(_QuoteError):
        table = _read(text, reading, delimiter)
        if table.places == table.ends or not _has_tabs_on_every_line(table):
            return table
    return _read(text, reading, delimiter, quoting=csv.QUOTE_NONE)


def _has_tabs_on_every_line(table: LinePart) -> bool:
    lines = islice(table.text.lines(), table.header_end, None)
    return len(table.columns) > 1 and all(line.count("\t") >= len(table.columns) - 1 for line in lines if line.strip())


def _rows(text: Text, **dialect: Any) -> Iterator[tuple[int, int, list[str]]]:
    """The first line, last line and cells of each row that is not blank."""
    reader = csv.reader(text.lines(), **dialect)
    start = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield start, reader.line_num, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise _QuoteError(
            f"{text.name}, line {start:,}: a quotation mark is not closed, or text follows the closing one. "
            'Put the whole cell in quotes and double the ones inside it ("").'
        ) from error


def _sample(text: Text, delimiter: str, reading: Reading, **dialect: Any) -> list[Row]:
    rows = _rows(text, delimiter=delimiter, skipinitialspace=True, **dialect)
    return [(start, cells) for start, _, cells in islice(rows, SAMPLE_ROWS + (reading.header_row or 0))]


def _find_delimiter(text: Text, reading: Reading) -> str:
    """The delimiter that gives most rows as many cells as the header. ``csv.Sniffer`` is misled by titles."""

    def fit(delimiter: str) -> tuple[float, int]:
        rows = _sample(text, delimiter, reading)
        header = find_header(rows, reading) or 0
        widths = [len(cells) for _, cells in rows[header:]]
        if not widths or widths[0] == 1:
            return 0.0, 0
        share = widths.count(widths[0]) / len(widths)
        # Commas in a lone column of prose must not pass for a table below a title.
        return (share, widths[0]) if header == 0 or (share >= 0.8 and len(widths) > 1) else (0.0, 0)

    return max(
        _ONE_COLUMN + _DELIMITERS, key=lambda delimiter: (0.0, 1) if delimiter == _ONE_COLUMN else fit(delimiter)
    )


def _read(text: Text, reading: Reading, delimiter: str, quoting: int = csv.QUOTE_MINIMAL) -> LinePart:
    sample = _sample(text, delimiter, reading, quoting=quoting)
    header = find_header(sample, reading)
    top_line = next(islice(text.lines(), sample[header or 0][0] - 1, None)) if sample else ""
    spaced = delimiter + " " in top_line
    rows = _rows(text, delimiter=delimiter, skipinitialspace=spaced, quoting=quoting, strict=True)
    if header is None:
        header_end, names = 0, [""] * max((len(cells) for _, cells in sample), default=0)
    else:
        _, header_end, names = next(islice(rows, header, None))

    width = len(names)
    cells: list[str] = []
    starts, ends, short = array("q"), array("q"), array("q")
    for start, end, row in rows:
        if len(row) != width:
            if any(map(str.strip, row[width:])):
                raise InputError(
                    f"{text.name}, line {start:,}: {len(row)} cells, but the header has {width}. Put quotes around "
                    f"cells that hold {delimiter!r}, or pass --delimiter or --header-row."
                )
            if len(row) < width:
                short.append(start)
                check_shape(text.name, len(starts), width)
            row = list(islice(chain(row, [""] * width), width))
        cells += row
        starts.append(start)
        ends.append(end)
    check_shape(text.name, len(starts), width)

    notes = text.notes + header_notes(text.name, "line", sample, header, reading)
    if short:
        notes.append(f"{text.name} has rows with fewer cells than its header: {len(short):,}, from line {short[0]:,}.")
    return LinePart(
        name=text.name,
        columns={name: cells[at::width] for at, name in enumerate(unique_names(names))},
        places=starts,
        ends=ends,
        text=text,
        header_end=header_end,
        dialect=(delimiter, quoting, spaced, tuple(names)),
        notes=notes,
    )


def write_delimited(file: BinaryIO, columns: Columns, delimiter: str = ",") -> None:
    """A table in UTF-8 whose text stays text in a spreadsheet. A NumPy column holds scores."""
    texts = [list(columns), *(cells for cells in columns.values() if not isinstance(cells, np.ndarray))]
    if file is not getattr(sys.stdout, "buffer", None) and not all(map(_is_ascii, texts)):
        file.write(codecs.BOM_UTF8)  # or Excel reads a saved file in the local code page
    out = io.TextIOWrapper(file, "utf-8", "backslashreplace", newline="")
    writer = csv.writer(out, delimiter=delimiter)
    writer.writerow(map(_inert, columns))
    safe = (map(float, cells) if isinstance(cells, np.ndarray) else map(_inert, cells) for cells in columns.values())
    writer.writerows(zip(*safe, strict=True))
    out.detach()


def _is_ascii(cells: Sequence[Any]) -> bool:
    return all(cell_text(cell).isascii() for cell in cells if isinstance(cell, str | list | dict))


def _inert(cell: Any) -> str:
    """A cell's text, behind an apostrophe if a spreadsheet would run it as a formula.

    >>> _inert("=1+1"), _inert("-3.5"), _inert("- item")
    ("'=1+1", '-3.5', "'- item")
    """
    text = cell_text(cell)
    return f"'{text}" if not isinstance(cell, int | float) and _FORMULA.match(text) else text
