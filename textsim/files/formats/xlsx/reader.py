"""The values of one sheet."""

import datetime
import io
import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import BinaryIO, Self, cast

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from textsim.errors import InputError
from textsim.files.detect.header import SAMPLE_ROWS, NumberedRow, filled, find_header, header_notes, names_text
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.files.formats.xlsx.addition import add_columns
from textsim.files.formats.xlsx.removal import remove_rows
from textsim.files.formats.xlsx.workbook import Workbook, addressed, column_of, row_of
from textsim.files.source.content import Input, parsing
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns, Unknown, is_blank
from textsim.tables.names import find_column, listed, unique_names

_ERROR = re.compile(rb"""t=["']e["']""")
_FORMULA_END = rb"f(?<=[</:]f)(?:(?<!<f)>|[ /][^>]*(?<=/)>)"  # </f> or <f .../>, sought by its rarest character
_WITHOUT_RESULT = re.compile(_FORMULA_END + rb"(?!<v>[^<])")
_WITH_ZERO = re.compile(_FORMULA_END + rb"<v>0<")
_MIDNIGHT = datetime.time()


class SheetReader(Reader):
    """One sheet, which is held whole. A formula gives its saved result."""

    unit = "row"
    changes_cells = False

    def __init__(self, source: Input, reading: Reading) -> None:
        self.name = source.name
        self._data = source.read()
        with parsing(self.name, "XLSX"):
            workbook = Workbook(self.name, self._data)
            workbook.archive.check()
            sheet, self._notes = _choose_sheet(workbook, self._data, reading)
            self._title = sheet.name
            rows = _rows(sheet)
            _restore_lost_cells(rows, workbook, sheet.name)
        numbers = sorted(rows)
        sample = [(number, rows[number]) for number in numbers[: SAMPLE_ROWS + (reading.header_row or 0)]]
        header = find_header(sample, reading)
        self._notes += header_notes(self.name, self.unit, sample, header, reading)
        self._header_row = None if header is None else numbers[header]
        places = numbers if header is None else numbers[header + 1 :]
        names = [] if header is None else rows[numbers[header]]
        self._rows = Batch(_columns([names, *map(rows.__getitem__, places)]), places)

    @property
    def notes(self) -> list[str]:
        return self._notes

    def batches(self) -> Iterator[Batch]:
        yield self._rows

    def whole(self) -> Batch:
        return self._rows

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        [(_, edit)] = edits
        places = self._rows.places
        with parsing(self.name, "XLSX"):
            workbook = Workbook(self.name, self._data)
            member = workbook.sheets[self._title]
            sheet = addressed(workbook.archive.xml(member))
            if edit.added:
                add_columns(sheet, self._header_row, places, edit.added)
            removed = [places[row] for row in edit.removed]
            changed = remove_rows(workbook, self._title, sheet, removed) if removed else {}
            content = workbook.archive.with_changes({**changed, member: sheet})
        file.write(content)


def _choose_sheet(workbook: Workbook, data: bytes, reading: Reading) -> tuple[CalamineSheet, list[str]]:
    """The sheet asked for; else the first that has the text column; else the first of the fullest."""
    name, book = workbook.name, CalamineWorkbook.from_filelike(io.BytesIO(data))

    def loaded(title: str) -> CalamineSheet:
        workbook.check_room(title)
        return book.get_sheet_by_name(title)

    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    is_visible = {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in worksheets}
    titles = list(is_visible)
    if reading.sheet is not None or len(titles) == 1:
        if (title := find_column(titles, titles[0] if reading.sheet is None else reading.sheet)) is None:
            raise InputError(f'{name} has no sheet "{reading.sheet}". Its sheets are {listed(titles)}.')
        return loaded(title), []
    sheets = {title: loaded(title) for title in titles}
    samples: dict[str, list[NumberedRow]] = {title: list(_rows(sheets[title], SAMPLE_ROWS).items()) for title in titles}

    def promise(title: str) -> tuple[bool, bool, int]:
        rows = samples[title]
        header = find_header(rows, reading)
        is_named = header is not None and names_text(rows[header][1], reading)
        return is_visible[title], is_named, 0 if is_named else sum(filled(cells) for _, cells in rows)

    title = max(titles, key=promise)
    others = [other for other in titles if other != title and samples[other]]
    return sheets[title], [f'Read sheet "{title}" of {name}, not {listed(others)}; see --sheet.'] if others else []


def _rows(sheet: CalamineSheet, most: int | None = None) -> dict[int, list[object]]:
    """The cells of each row that is not blank, from column A on, by the row's number."""
    if sheet.start is None:
        return {}
    grid = cast(list[list[object]], sheet.to_python(skip_empty_area=False, nrows=most and sheet.start[0] + most))
    return {number: cells for number, cells in enumerate(grid, 1) if _is_filled(cells)}


def _is_filled(cells: list[object]) -> bool:
    return cells.count("") < len(cells) and not all(map(is_blank, cells))  # the first test is the quick one


def _restore_lost_cells(rows: dict[int, list[object]], workbook: Workbook, title: str) -> None:
    """calamine gives errors as blanks, dates before 1900 as midnight, and no sign that a value is a placeholder."""
    member = workbook.sheets[title]
    content = workbook.read(member)
    has_early_dates = b"v>-" in content and any(_MIDNIGHT in cells for cells in rows.values())
    has_placeholders = workbook.says("calcPr", "fullCalcOnLoad") and _WITH_ZERO.search(content)
    if not (has_early_dates or has_placeholders or _WITHOUT_RESULT.search(content) or _ERROR.search(content)):
        return  # parsing the sheet here takes as long as all the rest
    sheet = addressed(workbook.archive.xml(member))

    def cells_through(address: str) -> list[object]:
        cells = rows.setdefault(row_of(address), [])
        cells += [""] * (column_of(address) + 1 - len(cells))
        return cells

    for cell in sheet.xpath("*[local-name()='sheetData']/*/*[@t='e']") if _ERROR.search(content) else ():
        cells_through(cell.get("r"))[column_of(cell.get("r"))] = cell.findtext("{*}v") or "#N/A"
    epoch = (
        datetime.datetime(1904, 1, 1) if workbook.says("workbookPr", "date1904") else datetime.datetime(1899, 12, 30)
    )
    for cell in sheet.xpath("*[local-name()='sheetData']/*/*[not(@t) or @t='n'][* < 0]") if has_early_dates else ():
        cells, column = cells_through(cell.get("r")), column_of(cell.get("r"))
        if isinstance(cells[column], datetime.time):
            cells[column] = epoch + datetime.timedelta(milliseconds=round(float(cell.findtext("{*}v")) * 86_400_000))
    for address in workbook.uncalculated(sheet):
        cells_through(address)[column_of(address)] = Unknown(
            f'{workbook.name}, cell {address} of sheet "{title}": the formula was never calculated, so its saved '
            "result is only a placeholder. Open the file in Excel or LibreOffice, recalculate, and save it."
        )


def _columns(rows: Sequence[list[object]]) -> Columns:
    """The columns that have a name, in the first row, or a value."""
    width = max(map(len, rows))
    grid = list(chain.from_iterable(cells + [""] * (width - len(cells)) for cells in rows))
    columns: dict[str, list[object]] = {}
    for at, title in enumerate(unique_names(map(_value, grid[:width]))):
        cells = grid[at::width]
        if _is_filled(cells):
            columns[title] = list(map(_value, cells[1:]))
    return columns


def _value(cell: object) -> object:
    """A sheet has only floats, and calamine gives a date or a datetime by the hour; a column should have one type."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 1e16 else cell
    if type(cell) is datetime.date:
        return datetime.datetime.combine(cell, _MIDNIGHT)
    return None if cell == "" else cell
