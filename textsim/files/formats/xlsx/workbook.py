"""A workbook's XML."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from textsim.files.formats.archive import Archive, attribute
from textsim.files.source.limits import MAX_BYTES, check_grid, check_size

MAX_ROWS, MAX_COLUMNS, MAX_CELL = 1_048_576, 16_384, 32_767  # Excel's own limits
_FAR_CELL = re.compile(rb"r=.(?:[A-Z]{3}|[A-Z]{2}\d{6}|[A-Z]\d{7})")  # without one, a grid is about within the limit
_FILLED_CELL = re.compile(rb"r=.([A-Z]+)(\d+)[^>]*(?<!/)>\s*<(?!/)")
_SHARED_TEXT = re.compile(rb"t=.s\W[^>]*>\s*<[\w:]+>(\d+)")
_TEXT_TYPES = ("str", "inlineStr")
_TRUE = ("1", "true")


class Workbook:
    """The members of an XLSX file."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.archive = Archive(name, data)
        self.read = lru_cache(maxsize=2)(self.archive.read)
        self.member = self.archive.main_member()
        self.root = self.archive.xml(self.member)
        self.relations = self.archive.relations(self.member)
        members = {relation.id: relation.member for relation in self.relations}
        sheet_ids = {sheet.get("name"): attribute(sheet, "id") for sheet in self.root.iterfind("{*}sheets/{*}sheet")}
        self.sheets = {title: members[id] for title, id in sheet_ids.items() if id in members}
        """The member of each sheet."""

    def check_room(self, title: str) -> None:
        """Refuse a sheet that calamine has no room for: it makes a full grid, and a copy of a text for each use."""
        sheet = self.read(self.sheets[title])
        filled = [(b"A", b"1"), *(_FILLED_CELL.findall(sheet) if _FAR_CELL.search(sheet) else ())]
        rows, columns = max(int(row) for _, row in filled), 1 + max(column_of(at.decode()) for at, _ in filled)
        check_grid(f'Sheet "{title}" of {self.name}, up to {address_of(rows, columns - 1)},', rows * columns)
        for member in (relation.member for relation in self.relations if relation.kind == "sharedStrings"):
            if max(map(len, self.archive.read(member).split(b"si>"))) * sheet.count(b"v>") > MAX_BYTES:
                sizes = [sum(map(len, text.itertext())) for text in self.archive.xml(member)]
                check_size(self.name, sum(sizes[int(number)] for number in _SHARED_TEXT.findall(sheet)))

    def says(self, tag: str, flag: str) -> bool:
        """Whether one of the workbook's own settings is on."""
        return any(element.get(flag) in _TRUE for element in self.root.iter(f"{{*}}{tag}"))

    def uncalculated(self, sheet: etree.Element) -> set[str]:
        """The addresses of the formulas whose saved result is missing, or only a placeholder.

        A program that writes formulas without calculating them saves 0 for all, and asks Excel to calculate on opening.
        """
        results = {formula.getparent().get("r"): _result(formula) for formula in cell_formulas(sheet)}
        unsaved = {address for address, result in results.items() if result is None}
        if not self.says("calcPr", "fullCalcOnLoad"):
            return unsaved
        calculated = {column_of(address) for address, result in results.items() if result not in (None, "", "0")}
        return unsaved | {address for address in results if column_of(address) not in calculated}


def _result(formula: etree.Element) -> str | None:
    saved = formula.getnext()
    if saved is None:
        return None
    return "".join(saved.itertext()) if formula.getparent().get("t") in _TEXT_TYPES else saved.text or None


def cell_formulas(sheet: etree.Element) -> Iterator[etree.Element]:
    """The formulas in a sheet's cells."""
    return (formula for data in sheet.iterfind("{*}sheetData") for formula in data.iter("{*}f"))


def addressed(sheet: etree.Element) -> etree.Element:
    """A sheet in which every row and cell states its place, as they need not."""
    if sheet.xpath("*[local-name()='sheetData']/*[not(@r) or *[not(@r)]]"):
        number = 0
        for row in sheet.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r", number + 1))
            row.set("r", str(number))
            column = -1
            for cell in row.iterfind("{*}c"):
                column = column_of(cell.get("r")) if cell.get("r") else column + 1
                cell.set("r", address_of(number, column))
    return sheet


def column_of(address: str) -> int:
    """The column of an address such as ``C7``, counted from 0."""
    return _column_at(address.rstrip("0123456789"))


def row_of(address: str) -> int:
    """The row of an address, counted from 1."""
    return int(re.sub(r"\D", "", address))


def address_of(row: int, column: int) -> str:
    """The reverse of ``row_of`` and ``column_of``."""
    return f"{xl_col_to_name(column)}{row}"


@cache
def _column_at(letters: str) -> int:
    return int(xl_cell_to_rowcol(f"{letters}1")[1])
