"""A new workbook."""

import datetime
import io
import math
from decimal import Decimal
from itertools import chain
from typing import BinaryIO

import xlsxwriter

from textsim.errors import LimitError
from textsim.files.formats.xlsx.workbook import MAX_CELL, MAX_COLUMNS, MAX_ROWS
from textsim.tables.cells import Columns, cell_text

_TIME_FORMATS = {datetime.datetime: "yyyy-mm-dd h:mm:ss", datetime.date: "yyyy-mm-dd", datetime.time: "h:mm:ss"}
_FIRST_SURE_DAY = datetime.date(1900, 3, 1)  # Excel has no day before 1900, and takes 1900 for a leap year


class _ExactFloat(float):
    """XlsxWriter prints 16 digits, and some floats need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")


def write_xlsx(file: BinaryIO, columns: Columns) -> None:
    """A workbook in which no text is a formula."""
    if len(columns) > MAX_COLUMNS or any(len(cells) >= MAX_ROWS for cells in columns.values()):
        raise LimitError(f"A sheet holds {MAX_ROWS:,} rows of {MAX_COLUMNS:,} columns. Write .csv or .parquet.")
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True, "use_zip64": True})
    sheet = book.add_worksheet()
    time_formats = {kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()}
    for row, cells in enumerate(chain([columns], zip(*columns.values(), strict=True))):
        for column, value in enumerate(map(storable, cells)):
            if not isinstance(value, str):
                sheet.write(row, column, value, time_formats.get(type(value)))
            elif value.startswith("<r>") and value.endswith("</r>"):  # it would take this for its own markup
                sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
            else:
                sheet.write_string(row, column, value)
    book.close()
    file.write(packed.getbuffer())


def storable(cell: object) -> object:
    """A value that a sheet holds without loss; text if it has no other way."""
    if isinstance(cell, int) and abs(cell) < 10**15:  # Excel shows 15 digits
        return cell
    if isinstance(cell, float) and math.isfinite(cell):
        return _ExactFloat(cell)
    if isinstance(cell, Decimal) and abs(cell) < 10**15 and Decimal(f"{float(cell):.15g}") == cell:
        return _ExactFloat(cell)
    if type(cell) in _TIME_FORMATS and _is_on_the_calendar(cell):
        return cell
    text = cell_text(cell).encode("utf-8", "backslashreplace").decode()
    if len(text) > MAX_CELL:
        raise LimitError(f"A sheet's cell holds {MAX_CELL:,} characters, and one text has more. Write .csv or .jsonl.")
    return text or None


def _is_on_the_calendar(moment: object) -> bool:
    """A sheet's times have no zone, and stop at milliseconds."""
    if isinstance(moment, datetime.datetime | datetime.time) and (moment.tzinfo or moment.microsecond % 1000):
        return False
    return not isinstance(moment, datetime.date) or moment.toordinal() >= _FIRST_SURE_DAY.toordinal()
