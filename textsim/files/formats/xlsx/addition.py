"""More columns in a sheet, to the right of all that it has. No other cell is touched."""

import re
from collections.abc import Iterable, Sequence

from lxml import etree

from textsim.errors import LimitError
from textsim.files.formats.xlsx.workbook import MAX_COLUMNS, address_of, column_of
from textsim.files.formats.xlsx.writer import storable
from textsim.tables.cells import Columns

_NEEDS_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def add_columns(sheet: etree.Element, header_row: int | None, places: Sequence[int], added: Columns) -> None:
    """Put the names into the header's row, if there is one, and the cells into the rows numbered ``places``."""
    rows = {int(row.get("r")): row for row in sheet.iterfind("{*}sheetData/{*}row")}
    filled = (cell.get("r") for row in rows.values() for cell in row.iterfind("{*}c") if len(cell))
    merged = (area.get("ref").rpartition(":")[2] for area in sheet.iter("{*}mergeCell"))
    first = 1 + max(map(column_of, [*filled, *merged]), default=-1)
    if first + len(added) > MAX_COLUMNS:
        raise LimitError(f"A sheet holds {MAX_COLUMNS:,} columns, and this one has no room for more. Write .csv.")
    if header_row:
        styles = [cell.get("s") for cell in rows[header_row] if len(cell)]
        _extend(rows[header_row], first, added, styles[-1])
    for number, cells in zip(places, zip(*added.values(), strict=True), strict=True):
        _extend(rows[number], first, cells)
    for dimension in sheet.iterfind("{*}dimension"):
        start, _, end = dimension.get("ref").partition(":")
        last_column = max(column_of(end or start), first + len(added) - 1)
        dimension.set("ref", f"{start}:{address_of(max(rows, default=1), last_column)}")


def _extend(row: etree.Element, first: int, cells: Iterable[object], style: str | None = None) -> None:
    namespace = row.tag.removesuffix("row")
    row.attrib.pop("spans", None)  # a hint at the row's width
    styled = {column_of(cell.get("r")): cell for cell in row.iterfind("{*}c") if column_of(cell.get("r")) >= first}
    for column, value in enumerate(map(storable, cells), first):
        if value is None:
            continue
        if column not in styled:
            styled[column] = etree.SubElement(row, f"{namespace}c", r=address_of(int(row.get("r")), column))
        cell = styled[column]
        if style:
            cell.set("s", style)
        if isinstance(value, int | float):
            cell.set("t", "b" if isinstance(value, bool) else "n")
            etree.SubElement(cell, f"{namespace}v").text = str(int(value) if isinstance(value, int) else value)
        else:
            cell.set("t", "inlineStr")
            text = etree.SubElement(etree.SubElement(cell, f"{namespace}is"), f"{namespace}t")
            text.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
            text.text = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value))
    row.extend(styled[column] for column in sorted(styled))  # a row's cells must be in order
