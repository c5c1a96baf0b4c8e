"""What the readers of all kinds of workbook share: choosing a sheet, finding its header, and typing its cells."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import cast

from textsim.errors import InputError
from textsim.files.detect.header import SAMPLE_ROWS, filled, find_header, header_notes, names_text
from textsim.files.formats.base import Batch, Reader
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns, is_blank
from textsim.tables.names import find_column, listed, unique_names

MIDNIGHT = datetime.time()
Rows = dict[int, list[object]]
"""The cells of each row that is not blank, from column A on, by the row's number."""


class SheetReader(Reader):
    """One sheet, which is held whole. A formula gives its saved result."""

    unit = "row"

    def __init__(
        self, name: str, reading: Reading, is_visible: Mapping[str, bool], rows_of: Callable[[str], Rows]
    ) -> None:
        """``is_visible`` has the title of each sheet, and ``rows_of`` reads one."""
        self.name = name
        self._notes: list[str] = []
        self.title, rows = self._choose(reading, is_visible, rows_of)
        numbers = sorted(rows)
        sample = [(number, rows[number]) for number in numbers[: SAMPLE_ROWS + (reading.header_row or 0)]]
        header = find_header(sample, reading)
        self._notes += header_notes(self.name, self.unit, sample, header, reading)
        self.header_row = None if header is None else numbers[header]
        places = numbers if header is None else numbers[header + 1 :]
        names = [] if header is None else rows[numbers[header]]
        self._rows = Batch(_columns([names, *map(rows.__getitem__, places)]), places)

    def _choose(
        self, reading: Reading, is_visible: Mapping[str, bool], rows_of: Callable[[str], Rows]
    ) -> tuple[str, Rows]:
        """The sheet asked for; else the first that has the text column; else the first of the fullest."""
        if reading.sheet is not None:
            if (title := find_column(is_visible, reading.sheet)) is None:
                raise InputError(f'{self.name} has no sheet "{reading.sheet}". Its sheets are {listed(is_visible)}.')
            return title, rows_of(title)
        with_rows = []

        def promise(sheet: tuple[str, Rows]) -> tuple[bool, bool, int]:
            title, rows = sheet
            with_rows.extend([title] if rows else [])
            sample = list(islice(rows.items(), SAMPLE_ROWS))
            header = find_header(sample, reading)
            is_named = header is not None and names_text(sample[header][1], reading)
            return is_visible[title], is_named, 0 if is_named else sum(filled(cells) for _, cells in sample)

        title, rows = max(((title, rows_of(title)) for title in is_visible), key=promise)
        if others := [other for other in with_rows if other != title]:
            self._notes.append(f'Read sheet "{title}" of {self.name}, not {listed(others)}; see --sheet.')
        return title, rows

    @property
    def notes(self) -> list[str]:
        return self._notes

    def batches(self) -> Iterator[Batch]:
        yield self._rows

    def whole(self) -> Batch:
        return self._rows


def numbered(grid: Iterable[Sequence[object]]) -> Rows:
    """The rows of a grid that starts at A1, and has an empty text for each blank cell."""
    return {number: cast(list[object], cells) for number, cells in enumerate(grid, 1) if _is_filled(cells)}


def _is_filled(cells: Sequence[object]) -> bool:
    return cells.count("") < len(cells) and not all(map(is_blank, cells))  # the first test is the quick one


def _columns(rows: Sequence[list[object]]) -> Columns:
    """The columns that have a name, in the first row, or a value."""
    width = max(map(len, rows))
    grid = list(chain.from_iterable(cells + [""] * (width - len(cells)) for cells in rows))
    columns: dict[str, list[object]] = {}
    for at, title in enumerate(unique_names(map(_value, grid[:width]))):
        cells = grid[at::width]
        if _is_filled(cells):
            columns[title] = _with_one_kind_of_date(list(map(_value, cells[1:])))
    return columns


def _value(cell: object) -> object:
    """A sheet has only floats."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 1e16 else cell
    return None if cell == "" else cell


def _with_one_kind_of_date(cells: list[object]) -> list[object]:
    """A sheet does not tell a date from its midnight. A column holds dates, unless one of them has a time of day."""
    if {datetime.date, datetime.datetime}.isdisjoint(map(type, cells)):
        return cells
    if any(isinstance(cell, datetime.datetime) and cell.time() != MIDNIGHT for cell in cells):
        return [datetime.datetime.combine(cell, MIDNIGHT) if type(cell) is datetime.date else cell for cell in cells]
    return [cell.date() if isinstance(cell, datetime.datetime) else cell for cell in cells]
