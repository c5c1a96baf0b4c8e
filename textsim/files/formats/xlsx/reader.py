"""The values of one sheet."""

import datetime
import io
import re
from collections.abc import Sequence
from typing import BinaryIO, Self

from python_calamine import CalamineWorkbook

from textsim.files.formats.base import RowEdit
from textsim.files.formats.calamine import calamine_rows, visible_sheets
from textsim.files.formats.sheets import MIDNIGHT, Rows, SheetReader
from textsim.files.formats.xlsx.addition import add_columns
from textsim.files.formats.xlsx.removal import remove_rows
from textsim.files.formats.xlsx.workbook import Workbook, addressed, column_of, row_of
from textsim.files.source.content import Input, parsing
from textsim.files.source.options import Reading
from textsim.tables.cells import Unknown

_ERROR = re.compile(rb"""t=["']e["']""")
_FORMULA_END = rb"f(?<=[</:]f)(?:(?<!<f)>|[ /][^>]*(?<=/)>)"  # </f> or <f .../>, sought by its rarest character
_WITHOUT_RESULT = re.compile(_FORMULA_END + rb"(?!<v>[^<])")
_WITH_ZERO = re.compile(_FORMULA_END + rb"<v>0<")


class XlsxReader(SheetReader):
    """A sheet that can be copied with its workbook."""

    changes_cells = False

    def __init__(self, source: Input, reading: Reading) -> None:
        self._data = source.read()
        with parsing(source.name, "XLSX"):
            workbook = Workbook(source.name, self._data)
            workbook.archive.check()
            book = CalamineWorkbook.from_filelike(io.BytesIO(self._data))

            def rows_of(title: str) -> Rows:
                workbook.check_room(title)
                rows = calamine_rows(book, title)
                _restore_lost_cells(rows, workbook, title)
                return rows

            super().__init__(source.name, reading, visible_sheets(book), rows_of)

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        [(_, edit)] = edits
        places = self.whole().places
        with parsing(self.name, "XLSX"):
            workbook = Workbook(self.name, self._data)
            member = workbook.sheets[self.title]
            sheet = addressed(workbook.archive.xml(member))
            if edit.added:
                add_columns(sheet, self.header_row, places, edit.added)
            removed = [places[row] for row in edit.removed]
            changed = remove_rows(workbook, self.title, sheet, removed) if removed else {}
            content = workbook.archive.with_changes({**changed, member: sheet})
        file.write(content)


def _restore_lost_cells(rows: Rows, workbook: Workbook, title: str) -> None:
    """calamine gives errors as blanks, dates before 1900 as midnight, and no sign that a value is a placeholder."""
    member = workbook.sheets[title]
    content = workbook.read(member)
    has_early_dates = b"v>-" in content and any(MIDNIGHT in cells for cells in rows.values())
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
