"""Excel workbooks, through openpyxl."""

import datetime
import io
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain, islice, zip_longest
from typing import Any, BinaryIO, Self

from textsim.errors import InputError, LimitError, import_extra
from textsim.files.columns import SAMPLE_ROWS, Row, filled, find_header, header_notes, names_text
from textsim.files.limits import check_archive, check_shape
from textsim.files.part import Part, Reading
from textsim.files.raw import parsing
from textsim.tables.cells import Columns, cell_text, is_blank
from textsim.tables.names import find_column, listed, unique_names

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_ESCAPED_CONTROL = re.compile("_x(00[01][0-9A-Fa-f])_")


def _open(data: bytes, **options: bool) -> Any:
    return import_extra("openpyxl", "files").load_workbook(io.BytesIO(data), **options)


@dataclass(kw_only=True)
class _SheetPart(Part):
    unit = "row"

    data: bytes
    sheet: str

    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        with parsing(self.name, "XLSX"):
            book = _open(self.data, rich_text=True)
            _freeze_formulas(book, _open(self.data, read_only=True, data_only=True))
            _delete_rows(book[self.sheet], [self.places[row] for row in parts[0][1]])
        _save(book, file)


def _freeze_formulas(book: Any, values: Any) -> None:
    """Put saved results in place of formulas: openpyxl drops the results, and references would miss moved rows."""
    for sheet in book.worksheets:
        formulas = {place: cell for place, cell in sheet._cells.items() if cell.data_type == "f"}
        for number, results in _rows(values[sheet.title]) if formulas else ():
            for column, result in enumerate(results, 1):
                if result is not None and (cell := formulas.get((number, column))):
                    cell.value = result
                    cell.data_type = "s" if cell.data_type == "f" else cell.data_type


def _delete_rows(sheet: Any, numbers: list[int]) -> None:
    """Close the gaps in one pass. ``Worksheet.delete_rows`` takes a pass for each, and moves nothing but cells."""
    gone = set(numbers)

    def shrunk(area: Any) -> Any:
        """Move a range to its new rows; None if it has none left."""
        top, bottom = area.min_row - bisect_left(numbers, area.min_row), area.max_row
        bottom -= bisect_right(numbers, bottom)
        return None if bottom < top else cell_range(None, area.min_col, top, area.max_col, bottom).coord

    cell_range = import_extra("openpyxl.worksheet.cell_range", "files").CellRange
    merged = list(sheet.merged_cells.ranges)
    for area in merged:
        sheet.unmerge_cells(area.coord)
        if area.min_row in gone and (heir := next((n for n, _ in area.left if n not in gone), None)):
            sheet.cell(heir, area.min_col).value = sheet.cell(area.min_row, area.min_col).value
    for number, column in sorted(sheet._cells):
        cell = sheet._cells[number, column]
        if number in gone:
            del sheet._cells[number, column]
        elif shift := bisect_left(numbers, number):
            sheet._move_cell(number, column, -shift, 0, translate=isinstance(cell.value, str))
            if cell.hyperlink:
                cell.hyperlink.ref = cell.coordinate
    for number, height in sorted(sheet.row_dimensions.items()):
        del sheet.row_dimensions[number]
        if number not in gone:
            height.index = number - bisect_left(numbers, number)
            sheet.row_dimensions[height.index] = height
    for coordinates in filter(None, map(shrunk, merged)):
        sheet.merge_cells(coordinates)
    tables = list(sheet.tables.values())
    for part in (sheet.auto_filter, *tables, *(table.autoFilter for table in tables)):
        if part is not None and part.ref and re.search(r"\d", part.ref):
            part.ref = shrunk(cell_range(part.ref))


def _rows(sheet: Any) -> Iterator[Row]:
    """The rows that are not blank."""
    sheet.reset_dimensions()  # some programs state a wrong size
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        check_shape(sheet.title, number, len(cells))
        if filled(cells):
            yield number, [_unescaped(cell) if isinstance(cell, str) else cell for cell in cells]


def _unescaped(text: str) -> str:
    """Excel stores a carriage return as ``_x000D_``, and openpyxl leaves it so."""
    return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), text)


def _choose_sheet(name: str, book: Any, reading: Reading) -> tuple[Any, list[str]]:
    """The sheet asked for; else the first that has the text column; else the first of the fullest."""
    titles = [sheet.title for sheet in book.worksheets]
    if reading.sheet is not None:
        if (title := find_column(titles, reading.sheet)) is None:
            raise InputError(f'{name} has no sheet "{reading.sheet}". Its sheets are {listed(titles)}.')
        return book[title], []
    samples = {title: list(islice(_rows(book[title]), SAMPLE_ROWS)) for title in titles}

    def promise(title: str) -> tuple[bool, bool, int]:
        rows = samples[title]
        named = (header := find_header(rows, reading)) is not None and names_text(rows[header][1], reading)
        return book[title].sheet_state == "visible", named, 0 if named else sum(filled(cells) for _, cells in rows)

    title = max(titles, key=promise)
    others = [other for other in titles if other != title and samples[other]]
    return book[title], [f'Read sheet "{title}" of {name}, not {listed(others)}; see --sheet.'] if others else []


def read_xlsx(name: str, data: bytes, reading: Reading) -> Part:
    """One sheet's values; a formula gives its saved result."""
    with parsing(name, "XLSX"):
        check_archive(name, io.BytesIO(data))
        sheet, notes = _choose_sheet(name, _open(data, read_only=True, data_only=True), reading)
        rows = list(_rows(sheet))
    sample = rows[: SAMPLE_ROWS + (reading.header_row or 0)]
    header = find_header(sample, reading)
    names, body = ((), rows) if header is None else (rows[header][1], rows[header + 1 :])
    check_shape(name, len(rows), max((len(cells) for _, cells in rows), default=0))
    grid = list(zip_longest(names, *(cells for _, cells in body)))
    columns = zip(unique_names(cells[0] for cells in grid), grid, strict=True)
    return _SheetPart(
        name=name,
        columns={title: cells[1:] for title, cells in columns if not all(map(is_blank, cells))},
        places=array("q", (number for number, _ in body)),
        notes=notes + header_notes(name, "row", sample, header, reading),
        data=data,
        sheet=sheet.title,
    )


def write_xlsx(file: BinaryIO, columns: Columns) -> None:
    """A workbook in which no text is a formula."""
    openpyxl = import_extra("openpyxl", "files")
    if len(columns) > _MAX_COLUMNS or any(len(cells) >= _MAX_ROWS for cells in columns.values()):
        raise LimitError(f"A sheet holds {_MAX_ROWS:,} rows of {_MAX_COLUMNS:,} columns. Write .csv or .parquet.")
    rows = [list(map(_storable, row)) for row in chain([columns], zip(*columns.values(), strict=True))]
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def text_cell(text: str) -> Any:
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text_cell(value) if isinstance(value, str) else value for value in row])
    _save(book, file)


def _storable(cell: Any) -> Any:
    """A value that a sheet holds without loss; text if it has no other way."""
    if isinstance(cell, int | float | Decimal) and not is_blank(cell) and -1e15 < cell < 1e15:  # Excel has 15 digits
        return cell
    if isinstance(cell, datetime.date | datetime.time) and getattr(cell, "tzinfo", None) is None:
        return cell
    text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", cell_text(cell))
    if len(text) > _MAX_CELL:
        raise LimitError(f"A sheet's cell holds {_MAX_CELL:,} characters, and one text has more. Write .csv or .jsonl.")
    return text or None


def _save(book: Any, file: BinaryIO) -> None:
    packed = io.BytesIO()  # a failed write would leave openpyxl's archive open, to complain at exit
    book.save(packed)
    file.write(packed.getbuffer())
