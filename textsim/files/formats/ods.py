"""OpenDocument spreadsheets, through calamine."""

import io
from functools import partial

from python_calamine import CalamineWorkbook

from textsim.files.formats.archive import Archive, attribute
from textsim.files.formats.calamine import calamine_rows, visible_sheets
from textsim.files.formats.sheets import SheetReader
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_grid, check_growth
from textsim.files.source.options import Reading


def open_ods(source: Input, reading: Reading) -> SheetReader:
    """A reader of one sheet."""
    data = source.read()
    with parsing(source.name, "ODS"):
        archive = Archive(source.name, data)
        archive.check()
        _check_room(source.name, archive, len(data))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return SheetReader(source.name, reading, visible_sheets(book), partial(calamine_rows, book))


def _check_room(name: str, archive: Archive, packed: int) -> None:
    """A row, a cell or a space is stored once with its count, and calamine repeats those of all sheets on opening."""
    grid = size = 0
    for sheet in archive.xml("content.xml").iter("{*}table"):
        row_number = height = width = 0
        for row in sheet.iter("{*}table-row"):
            rows, column_number = int(attribute(row, "number-rows-repeated") or 1), 0
            row_number += rows
            for cell in row:
                columns = int(attribute(cell, "number-columns-repeated") or 1)
                column_number += columns
                if len(cell) or attribute(cell, "value-type"):
                    height, width = row_number, max(width, column_number)
                    spaces = sum(int(attribute(run, "c") or 1) for run in cell.iter("{*}s"))
                    size += rows * columns * (spaces + sum(map(len, cell.itertext())))
        grid += height * width
    check_grid(name, grid)
    check_growth(name, size, packed)
