import datetime
import io
import zipfile

import openpyxl
import pytest
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table

from textsim.errors import InputError, LimitError
from textsim.files.formats.xlsx import write_xlsx

DAY = datetime.datetime(2024, 1, 5)
ROWS = [["id", "text", "price", "day"], ["01", "plum", 1.5, DAY], ["02", "pear", 2, None], ["03", "fig", True, DAY]]


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def opened(data):
    return openpyxl.load_workbook(io.BytesIO(data))


def test_kept_rows_keep_their_types_styles_links_and_heights(load, without):
    book = workbook([["Price list"], [], *ROWS])
    sheet = book.active
    sheet.merge_cells("A1:D1")
    sheet["B6"].font, sheet["B6"].hyperlink, sheet["C4"].number_format = Font(bold=True), "fig.html", "0.00"
    sheet.row_dimensions[6].height = 40
    sheet.add_table(Table(displayName="Goods", ref="A3:D6"))
    book.create_sheet("Notes")["A1"] = "kept too"

    records = load("a.xlsx", saved(book))
    assert records.texts() == ["plum", "pear", "fig"]
    result = opened(without(records, 1))
    sheet = result.active
    assert [list(row) for row in sheet.iter_rows(min_row=3, values_only=True)] == [ROWS[0], ROWS[1], ROWS[3]]
    assert (sheet["B5"].font.b, sheet["B5"].hyperlink.target, sheet["C4"].number_format) == (True, "fig.html", "0.00")
    assert (sheet.row_dimensions[5].height, sheet.tables["Goods"].ref) == (40, "A3:D5")
    assert str(sheet.merged_cells) == "A1:D1"
    assert result["Notes"]["A1"].value == "kept too"


def test_a_merged_label_outlives_its_first_row(load, without):
    book = workbook([["kind", "text"], ["fruit", "plum"], [None, "pear"], [None, "fig"]])
    book.active.merge_cells("A2:A4")
    sheet = opened(without(load("a.xlsx", saved(book)), 0)).active
    assert (list(sheet.values)[1:], str(sheet.merged_cells)) == ([("fruit", "pear"), (None, "fig")], "A2:A3")


def test_formulas_give_their_saved_results_or_move_with_their_rows(load, without):
    data, file = saved(workbook([["text", "n"], ["plum", 1], ["pear", "=B2+1"], ["fig", "=LEN(A4)"]])), io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"B2+1</f>", b"B2+1</f><v>2</v>"))
    sheet = opened(without(load("a.xlsx", file.getvalue()), 0)).active
    assert list(sheet.values)[1:] == [("pear", 2), ("fig", "=LEN(A3)")]


def test_the_sheet_with_the_text_is_found_or_named(load):
    book = workbook([[], *([None, *row] for row in ROWS)])
    book.create_sheet("Notes", 0).append(["Read me first"])
    records = load("a.xlsx", saved(book))
    assert list(records.columns) == ROWS[0]
    assert '"Notes"; see --sheet' in records.notes[0]
    assert list(load("a.xlsx", saved(book), sheet="notes").columns) == ["Read me first"]
    with pytest.raises(InputError, match='Its sheets are "Notes", "Sheet"'):
        load("a.xlsx", saved(book), sheet="Data")


def test_composed_text_is_no_formula_and_loses_nothing(load):
    file, texts = io.BytesIO(), ["=1+1", "#N/A", "bell\x07", "007"]
    write_xlsx(file, {"text": texts, "n": [1.5, 10**17 + 1, float("nan"), DAY]})
    assert {cell.data_type for cell in opened(file.getvalue()).active["A"]} == {"s"}
    records = load("a.xlsx", file.getvalue())
    assert records.texts() == texts
    assert list(records.columns["n"]) == [1.5, str(10**17 + 1), None, DAY.date()]


def test_a_text_too_long_for_a_cell_is_refused_not_cut():
    with pytest.raises(LimitError, match="32,767"):
        write_xlsx(io.BytesIO(), {"text": ["a" * 40_000]})


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet"])
@pytest.mark.parametrize("content", [b"", b"id,text\n1,plum\n", b"PK\x03\x04 cut off"])
def test_a_damaged_file(load, name, content):
    with pytest.raises(InputError, match="cannot be read as"):
        load(name, content)
