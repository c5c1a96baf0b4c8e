"""The sheets of an XLSX or ODS file, as calamine gives them."""

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from textsim.files.formats.sheets import Rows, numbered


def visible_sheets(book: CalamineWorkbook) -> dict[str, bool]:
    """Whether each sheet of cells is visible, by its title."""
    sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def calamine_rows(book: CalamineWorkbook, title: str) -> Rows:
    """The rows of one sheet."""
    sheet = book.get_sheet_by_name(title)
    return {} if sheet.start is None else numbered(sheet.to_python(skip_empty_area=False))
