"""The workbooks of Excel 97 to 2003, through xlrd."""

import io

import xlrd

from textsim.files.formats.sheets import Rows, SheetReader, numbered
from textsim.files.source.content import Input, parsing
from textsim.files.source.options import Reading

_DAYS_TO_YEAR_9999 = 2_958_466


def open_xls(source: Input, reading: Reading) -> SheetReader:
    """A reader of one sheet."""
    with parsing(source.name, "XLS"):
        book = xlrd.open_workbook(file_contents=source.read(), logfile=io.StringIO(), ragged_rows=True)

        def rows_of(title: str) -> Rows:
            return numbered([_value(cell, book.datemode) for cell in row] for row in book.sheet_by_name(title))

        return SheetReader(source.name, reading, {sheet.name: not sheet.visibility for sheet in book}, rows_of)


def _value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and cell.value < _DAYS_TO_YEAR_9999:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
