"""Removes rows from a sheet as Excel would: whatever refers to the rows below them follows. What cannot is refused."""

import copy
from collections.abc import Sequence

from lxml import etree

from textsim.errors import InputError
from textsim.files.formats.archive import local_name
from textsim.files.formats.xlsx.references import LostReferenceError, RowShift, filled_from, rows_of
from textsim.files.formats.xlsx.workbook import Workbook, address_of, addressed, cell_formulas, column_of, row_of

_ATTACHED = ("table", "comments", "threadedComment", "drawing", "vmlDrawing", "pivotTable")
_FORMULAS = ("f", "definedName", "totalsRowFormula", "formula", "formula1", "formula2", "calculatedColumnFormula")
_MAY_BE_EMPTY = ("commentList", "ThreadedComments", "worksheet", "table", "autoFilter", "sortState")


class _StuckError(Exception):
    """Names what cannot follow its rows."""


def remove_rows(
    workbook: Workbook, title: str, sheet: etree.Element, numbers: Sequence[int]
) -> dict[str, etree.Element | None]:
    """Change a sheet in place, and return the other members that change with it."""
    shift, archive, member = RowShift(title, numbers), workbook.archive, workbook.sheets[title]
    attached = {link.member: archive.xml(link.member) for link in archive.relations(member) if link.kind in _ATTACHED}
    changed: dict[str, etree.Element | None] = {**attached, workbook.member: workbook.root}
    try:
        _unshare_formulas(sheet)
        _pass_on_merged_cells(sheet, shift)
        _shift_formulas(sheet, shift, workbook, is_home=True)
        _shift_rows(sheet, shift)
        for root in attached.values():
            _shift_formulas(root, shift, workbook, is_home=True)
        for root in (sheet, *attached.values()):
            _shift_areas(root, shift)
            _shift_anchors(root, shift)
        _shift_formulas(workbook.root, shift, workbook, is_home=False)
        for other in archive.members:
            if (
                other != member
                and other not in changed
                and (root := _shifted_member(workbook, other, shift)) is not None
            ):
                changed[other] = root
    except _StuckError as error:
        raise InputError(
            f'Cannot remove rows from sheet "{title}" of {workbook.name}: {error} cannot follow them. '
            "Use --mark, which moves no row, or write .csv."
        ) from error
    return changed | _ask_to_recalculate(workbook)


def _shifted_member(workbook: Workbook, member: str, shift: RowShift) -> etree.Element | None:
    """Another sheet, a chart or a pivot table's source; None if it stays as it is."""
    content = workbook.archive.read(member) if member.endswith(".xml") else b""
    if b"!" not in content and b"worksheetSource" not in content:
        return None
    root = addressed(workbook.archive.xml(member))
    _unshare_formulas(root)
    before = etree.tostring(root)
    _shift_formulas(root, shift, workbook, is_home=False)
    for source in root.iter("{*}worksheetSource"):
        if source.get("sheet") == shift.title and source.get("ref"):
            source.set("ref", shift.area(source.get("ref")) or source.get("ref"))
    return None if etree.tostring(root) == before else root


def _unshare_formulas(sheet: etree.Element) -> None:
    """Excel stores a filled-down formula once, in a cell that may be about to go."""
    originals: dict[str, tuple[str, str]] = {}
    for formula in cell_formulas(sheet):
        address = formula.getparent().get("r")
        if formula.get("t") == "shared":
            text, origin = originals.setdefault(formula.get("si"), (formula.text, address))
            rows, columns = row_of(address) - row_of(origin), column_of(address) - column_of(origin)
            formula.text = formula.text or filled_from(text, rows, columns)
            etree.strip_attributes(formula, "t", "si", "ref")


def _pass_on_merged_cells(sheet: etree.Element, shift: RowShift) -> None:
    """A merged range shows its first cell, so that moves to the first of its rows that stays."""
    rows = {int(row.get("r")): row for row in sheet.iterfind("{*}sheetData/{*}row")}
    for area in sheet.iter("{*}mergeCell"):
        first, _, last = area.get("ref").partition(":")
        top, column = row_of(first), column_of(first)
        heir = next((number for number in range(top, row_of(last or first) + 1) if number not in shift.removed), top)
        if heir != top and heir in rows and (shown := rows[top].find(f"*[@r='{first}']")) is not None:
            cells = {column_of(cell.get("r")): cell for cell in rows[heir].iterfind("{*}c")}
            cells[column] = copy.deepcopy(shown)
            cells[column].set("r", address_of(heir, column))
            rows[heir][:] = [cells[at] for at in sorted(cells)]


def _shift_formulas(root: etree.Element, shift: RowShift, workbook: Workbook, *, is_home: bool) -> None:
    """A cell whose formula cannot follow keeps its saved result."""
    uncalculated = workbook.uncalculated(root)
    for formula in list(root.iter(*(f"{{*}}{tag}" for tag in _FORMULAS))):
        owner = formula.getparent()
        address = owner.get("r") if local_name(owner) == "c" else None
        if is_home and formula.get("ref", address) != address and shift.cuts(formula.get("ref")):
            raise _StuckError(f"the array formula in {formula.get('ref')}")
        if is_home and formula.get("t") == "dataTable":
            raise _StuckError(f"the data table in {formula.get('ref')}")
        if not formula.text or (is_home and address and row_of(address) in shift.removed):
            continue
        place = None if address else _place_of(formula)
        if is_home and place and not shift.areas(place):
            continue
        try:
            rule_area = None if local_name(owner) == "sparkline" else place
            formula.text = shift.formula(formula.text, is_home=is_home, rule_area=rule_area)
        except LostReferenceError as error:
            if not address or address in uncalculated:
                what = f"the formula in {address}" if address else formula.get("name", "a chart or a rule")
                raise _StuckError(f"{what}, ={formula.text[:80]},") from error
            owner.remove(formula)
            owner.attrib.pop("cm", None)  # marks a formula that spills
    for link in root.iter("{*}hyperlink"):
        if link.get("location") and not (is_home and link.get("ref") and not shift.areas(link.get("ref"))):
            try:
                link.set("location", shift.formula(link.get("location"), is_home=is_home))
            except LostReferenceError as error:
                raise _StuckError(f"the link to {link.get('location')}") from error


def _place_of(formula: etree.Element) -> str | None:
    """The cells to which a rule, a sparkline or the formula of a table's column applies."""
    for owner in formula.iterancestors():
        if place := owner.get("sqref") or owner.findtext("{*}sqref"):
            return str(place)
        if local_name(owner) == "table" and local_name(formula) == "calculatedColumnFormula":
            top, bottom = rows_of(owner.get("ref"))
            return f"A{top + int(owner.get('headerRowCount', 1))}:A{bottom}"
    return None


def _shift_rows(sheet: etree.Element, shift: RowShift) -> None:
    for row in sheet.findall("{*}sheetData/{*}row"):
        number = int(row.get("r"))
        if number in shift.removed:
            row.getparent().remove(row)
        elif (moved := shift.row(number)) != number:
            row.set("r", str(moved))
            for cell in row.iterfind("{*}c"):
                cell.set("r", address_of(moved, column_of(cell.get("r"))))
    for page_break in sheet.iterfind("{*}rowBreaks/{*}brk"):
        page_break.set("id", str(shift.row(int(page_break.get("id", 0)) + 1) - 1))


def _shift_areas(root: etree.Element, shift: RowShift) -> None:
    """Merged cells, links, comments, filters, tables and rules. One that has no row left goes."""
    for element in root.xpath("//*[@ref or @sqref][not(ancestor::*[local-name()='sheetViews'])]"):
        tag, key = local_name(element), "ref" if element.get("ref") else "sqref"
        old = element.get(key)
        new = shift.areas(old)
        if tag == "table" and element.get("totalsRowCount", "0") != "0" and _loses_totals(old, shift):
            raise _StuckError(f"the totals of the table in {old}")
        if tag == "table" and not shift.cuts(old.partition(":")[0]):  # a table has at least one row below its header
            first, _, last = new.partition(":")
            new = f"{first}:{address_of(max(row_of(last), row_of(first) + 1), column_of(last))}"
        elif tag in ("table", "location") and shift.cuts(old):
            raise _StuckError(f"the table in {old}")
        if new and not (tag == "mergeCell" and len(set(new.split(":"))) == 1):
            element.set(key, new)
        else:
            _drop(element)
    for element in list(root.iter("{*}sqref")):  # as Excel 2010 and later state the cells of a rule
        element.text = shift.areas(element.text)
        if not element.text:
            _drop(element.getparent())


def _loses_totals(table: str, shift: RowShift) -> bool:
    """Whether a table's last row goes, or all the rows that it adds up."""
    top, bottom = rows_of(table)
    return bottom in shift.removed or shift.row(bottom) - shift.row(top) < 2


def _drop(element: etree.Element) -> None:
    parent = element.getparent()
    parent.remove(element)
    parent.attrib.pop("count", None)
    if not len(parent) and local_name(parent) not in _MAY_BE_EMPTY:
        _drop(parent.getparent() if local_name(parent) == "sparklines" else parent)  # their group needs some


def _shift_anchors(root: etree.Element, shift: RowShift) -> None:
    """Pictures, charts and the boxes of comments keep their size. A picture on a removed row goes with it."""
    for start in list(root.iterfind(".//{*}from/{*}row")):
        anchor = start.getparent().getparent()
        ends = [start, *anchor.iterfind("{*}to/{*}row")]
        top, bottom = int(start.text) + 1, int(ends[-1].text) + 1
        if top in shift.removed and anchor.find("{*}pic") is not None:
            if bottom > top + 1:
                raise _StuckError(f"the picture over rows {top} to {bottom}")
            anchor.getparent().remove(anchor)
        for end in ends:
            end.text = str(int(end.text) + shift.row(top) - top)
    for box in list(root.iterfind(".//{*}shape/{*}ClientData")):
        row, anchor = box.find("{*}Row"), box.find("{*}Anchor")
        corners = [] if anchor is None else list(map(int, anchor.text.split(",")))  # column, offset, row, offset, twice
        top = 1 + (int(row.text) if row is not None else corners[2] if corners else 0)
        lift = top - shift.row(top)
        if row is not None and top in shift.removed:
            root.remove(box.getparent())
        elif row is not None:
            row.text = str(top - 1 - lift)
        if corners:
            corners[2], corners[6] = max(0, corners[2] - lift), max(0, corners[6] - lift)
            anchor.text = ", ".join(map(str, corners))


def _ask_to_recalculate(workbook: Workbook) -> dict[str, etree.Element | None]:
    """Totals now cover fewer rows. Excel calculates a file of an older version anew, and relists its formulas."""
    for settings in workbook.root.iter("{*}calcPr"):
        settings.set("calcId", "0")
    changed: dict[str, etree.Element | None] = {}
    for chain in (relation for relation in workbook.relations if relation.kind == "calcChain"):
        changed[chain.member] = None
        for listing in ("[Content_Types].xml", workbook.archive.relations_member(workbook.member)):
            changed[listing] = root = workbook.archive.xml(listing)
            root[:] = [entry for entry in root if "calcChain" not in entry.get("Type", entry.get("ContentType", ""))]
    return changed
