"""The workbooks of Excel 97 to 2003, through xlrd."""

import datetime
import io
import re

import xlrd

from textsim.files.formats.sheets import Rows, SheetReader, numbered
from textsim.files.source.content import Input, parsing
from textsim.files.source.options import Reading

_DURATION = re.compile(r"\[[hms]+]", re.IGNORECASE)
_DAYS_TO_YEAR_9999 = 2_958_466


def open_xls(source: Input, reading: Reading) -> SheetReader:
    """A reader of one sheet."""
    with parsing(source.name, "XLS"):
        book = xlrd.open_workbook(
            file_contents=source.read(), logfile=io.StringIO(), ragged_rows=True, formatting_info=True
        )

        def rows_of(title: str) -> Rows:
            return numbered([_value(cell, book) for cell in row] for row in book.sheet_by_name(title))

        return SheetReader(source.name, reading, {sheet.name: not sheet.visibility for sheet in book}, rows_of)


def _value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and cell.value < _DAYS_TO_YEAR_9999:
        if _DURATION.search(book.format_map[book.xf_list[cell.xf_index].format_key].format_str):
            return datetime.timedelta(milliseconds=round(cell.value * 86_400_000))
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
