"""What refers to a sheet's rows follows them when others go, or the copy is refused."""

import base64
import datetime
import io

import openpyxl
import pytest
import xlsxwriter
from lxml import etree
from packed_files import unzipped, zipped

from textsim.errors import InputError, LimitError

DOT = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
SHEET = "xl/worksheets/sheet1.xml"


def goods(change=lambda book, sheet: None, texts=("plum", "gone", "pear", "fig")):
    """Rows 2 to 5 hold the texts, and the prices 1 to 4."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Goods")
        sheet.write_column("A1", ["text", *texts])
        sheet.write_column("B1", ["price", 1, 2, 3, 4])
        change(book, sheet)
    return file.getvalue()


def with_xml(data, old, new):
    members = unzipped(data)
    assert old in members[SHEET]
    return zipped({**members, SHEET: members[SHEET].replace(old, new)})


@pytest.fixture
def cleaned(load, without):
    """The workbook without its row 3, as openpyxl reads it."""
    return lambda data, **options: openpyxl.load_workbook(io.BytesIO(without(load("a.xlsx", data), 1)), **options)


def test_placeholders_are_refused_where_their_values_are_needed(load, without):
    data = goods(texts=['="plum"', '="pear"', '="fig"', '="date"'])
    with pytest.raises(InputError, match=r"cell A2 .* never calculated"):
        load("a.xlsx", data)
    records = load("a.xlsx", goods(lambda book, sheet: sheet.write_column("C1", ["twice", "=B2*2"])))
    with pytest.raises(InputError, match=r"cell C2 .* never calculated"):
        without(records, format="csv")


@pytest.mark.parametrize(
    ("formula", "moved"),
    [
        ("=B5*$B$2+$B$4", "=B4*$B$2+$B$3"),
        ('=SUM(B2:B5)&"B5"&LOG10(B:B)', '=SUM(B2:B4)&"B5"&LOG10(B:B)'),
        ("=b5*2+sum($b$4:b5)", "=B4*2+sum($B$3:B4)"),
        ("=Other!B5+Goods!B5", "=Other!B5+Goods!B4"),
    ],
)
def test_formulas_follow_their_cells(cleaned, formula, moved):
    assert cleaned(goods(lambda book, sheet: sheet.write("C5", formula)))["Goods"]["C4"].value == moved


def test_a_formula_on_a_removed_cell_keeps_its_result_or_is_refused(cleaned):
    assert cleaned(goods(lambda book, sheet: sheet.write_formula("C5", "=B3", None, 2)))["Goods"]["C4"].value == 2
    with pytest.raises(InputError, match=r"formula in C5.*--mark"):
        cleaned(goods(lambda book, sheet: sheet.write("C5", "=B3")))


def test_a_shared_formula_outlives_its_first_cell(cleaned):
    data = goods(lambda book, sheet: [sheet.write_formula(f"C{row}", f"=B{row}*2", None, 9) for row in (3, 4)])
    data = with_xml(data, b"<f>B3*2</f>", b'<f t="shared" ref="C3:C4" si="0">B3*2</f>')
    assert cleaned(with_xml(data, b"<f>B4*2</f>", b'<f t="shared" si="0"/>'))["Goods"]["C3"].value == "=B3*2"


def test_names_rules_comments_and_other_sheets_follow(cleaned):
    def change(book, sheet):
        book.define_name("Last", "=Goods!$B$5")
        book.add_worksheet("Sums").write("A1", "=Goods!B5+B5")
        sheet.write_comment("A3", "goes")
        sheet.write_comment("A5", "ripe")
        sheet.data_validation("B4:B5", {"validate": "integer", "criteria": ">", "value": 0})
        sheet.conditional_format("A3:A5", {"type": "formula", "criteria": "=B3>1", "format": book.add_format()})

    book = cleaned(goods(change))
    sheet = book["Goods"]
    [rules] = sheet.conditional_formatting
    assert (book.defined_names["Last"].attr_text, book["Sums"]["A1"].value) == ("Goods!$B$4", "=Goods!B4+B5")
    assert [cell.comment and cell.comment.text for cell in sheet["A"]] == [None, None, None, "ripe"]
    assert str(sheet.data_validations.dataValidation[0].sqref) == "B3:B4"
    assert (str(rules.sqref), rules.rules[0].formula) == ("A3:A4", ["B3>1"])


@pytest.mark.parametrize("row", [0, 1, 3])
@pytest.mark.parametrize("rule", ["$B2=$B3", "$B2=$B1", "COUNTIF($A$2:$A2,$A2)>1", "SUM(B2:C2)>1"])
def test_a_rule_keeps_its_meaning_for_each_row(load, without, rule, row):
    data = goods(lambda book, sheet: sheet.conditional_format("A2:A5", {"type": "formula", "criteria": f"={rule}"}))
    [rules] = openpyxl.load_workbook(io.BytesIO(without(load("a.xlsx", data), row))).active.conditional_formatting
    assert (str(rules.sqref), rules.rules[0].formula) == ("A2:A4", [rule])


def test_a_rule_that_pairs_the_rows_of_two_sheets_is_refused(cleaned):
    with pytest.raises(InputError, match="--mark"):
        cleaned(
            goods(lambda book, sheet: sheet.conditional_format("A2:A5", {"type": "formula", "criteria": "=A2=Old!A2"}))
        )


def test_a_sparkline_goes_with_its_row(load, without):
    data = goods(lambda book, sheet: [sheet.add_sparkline(f"D{row}", {"range": f"B{row}:C{row}"}) for row in (3, 5)])
    [group] = etree.fromstring(unzipped(without(load("a.xlsx", data), 1))[SHEET]).iter("{*}sparklineGroup")
    assert list(group.itertext()) == ["Goods!B4:C4", "D4"]


def test_a_table_keeps_its_totals_row(load, without):
    columns = [{"header": "text", "total_string": "Total"}, {"header": "price"}]
    records = load(
        "a.xlsx", goods(lambda book, sheet: sheet.add_table("A1:B6", {"total_row": True, "columns": columns}))
    )
    assert openpyxl.load_workbook(io.BytesIO(without(records, 1))).active.tables["Table1"].ref == "A1:B5"
    for rows in ([4], range(4)):
        with pytest.raises(InputError, match=r"totals.*--mark"):
            without(records, *rows)


def test_dates_convert_as_dates(load, without):
    def change(book, sheet):
        style = book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write_column("C1", ["day", 45000], style)
        sheet.write_column("D1", ["moment", 45000, 45000.5], style)

    assert b"plum,1,2023-03-15,2023-03-15 00:00:00\r" in without(load("a.xlsx", goods(change)), format="csv")


def test_a_name_for_a_removed_cell_is_refused(cleaned):
    with pytest.raises(InputError, match=r"Rate.*--mark"):
        cleaned(goods(lambda book, sheet: book.define_name("Rate", "=Goods!$B$3")))


def test_pictures_stay_with_their_rows(load, without):
    def change(book, sheet):
        for cell in ("C2", "C3", "C5"):
            sheet.insert_image(cell, "dot.png", {"image_data": io.BytesIO(DOT)})

    drawing = etree.fromstring(unzipped(without(load("a.xlsx", goods(change)), 1))["xl/drawings/drawing1.xml"])
    assert [int(row.text) + 1 for row in drawing.iterfind(".//{*}from/{*}row")] == [2, 4]


def test_text_that_heads_a_merged_range_stays_text(cleaned):
    def change(book, sheet):
        sheet.merge_range("C3:C5", "")
        sheet.write_string("C3", "=1+1")

    cell = cleaned(goods(change))["Goods"]["C3"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_errors_and_early_dates_are_read(load):
    def change(book, sheet):
        sheet.write_row("C1", ["note", "day"])
        sheet.write_formula("C2", "=1/0", None, "#DIV/0!")
        sheet.write_number("D2", -364, book.add_format({"num_format": "yyyy-mm-dd"}))

    columns = load("a.xlsx", goods(change)).columns
    assert (columns["note"][0], columns["day"][0]) == ("#DIV/0!", datetime.date(1898, 12, 31))


def with_last_cell(cell):
    return with_xml(goods(), b"</sheetData>", b'<row r="1048576"><c r="XFD1048576" %s</c></row></sheetData>' % cell)


def test_a_fill_in_the_last_column_is_no_cell(load):
    assert list(load("a.xlsx", with_last_cell(b's="0">')).columns) == ["text", "price"]


def test_a_value_in_the_last_cell_is_refused_before_the_grid_is_made(load):
    with pytest.raises(LimitError, match="XFD1048576"):
        load("a.xlsx", with_last_cell(b"><v>1</v>"))


def test_a_long_text_in_very_many_cells_is_refused_before_it_is_copied(load):
    rows = b'<row><c t="s"><v>1</v></c></row>' * 80_000
    with pytest.raises(LimitError, match="2,048 MiB"):
        load("a.xlsx", with_xml(goods(texts=["plum " * 6000]), b"</sheetData>", rows + b"</sheetData>"))
