import codecs
import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from textsim.errors import InputError
from textsim.files.formats.delimited import write_delimited

TEXTS = ["plum jam, sweet", "crème brûlée à la café", "plum jam; sour"]
ROWS = ['01234,"plum jam, sweet",NA', "2,crème brûlée à la café,1.10", "3,plum jam; sour,2024-1-5"]
BODY = "".join(f"{row}\n" for row in ROWS)
CLEAN = f"id,text,price\n{BODY}"
SEMICOLONS = 'id;text;price\n01234;plum jam, sweet;1,5\n2;crème brûlée à la café;1,1\n3;"plum jam; sour";2,5\n'
TABS = "id\ttext\n01234\tplum jam, sweet\n2\tcrème brûlée à la café\n3\tplum jam; sour\n"

AS_PEOPLE_SAVE = {
    "clean": (CLEAN, "utf-8"),
    "bom": ("\ufeff" + CLEAN, "utf-8"),
    "utf-16": ("\ufeff" + TABS, "utf-16-le"),
    "utf-16 big-endian": ("\ufeff" + CLEAN, "utf-16-be"),
    "utf-32": ("\ufeff" + CLEAN, "utf-32-le"),
    "windows": (CLEAN.replace("\n", "\r\n"), "cp1252"),
    "old mac": (CLEAN.replace("\n", "\r"), "utf-8"),
    "no final line end": (CLEAN.rstrip(), "utf-8"),
    "semicolons": (SEMICOLONS, "utf-8"),
    "tabs": (TABS, "utf-8"),
    "bars": (TABS.replace("\t", "|"), "utf-8"),
    "sep line": ("sep=;\n" + SEMICOLONS, "utf-8"),
    "title": ("Price list\n\n" + CLEAN, "utf-8"),
    "padded title": ("Price list,,\n,,\n" + CLEAN, "utf-8"),
    "title with a comma": ("Prices, May\n" + SEMICOLONS, "utf-8"),
    "export details": ("Source,shop\nExported,2024-01-05\n" + CLEAN, "utf-8"),
    "group names": ("Goods,,Money\n" + CLEAN, "utf-8"),
    "blank rows": (f"\nid,text,price\n\n,,\n{BODY}  \n,,\n", "utf-8"),
    "header case and spaces": (f"ID ,Text ,Price \n{BODY}", "utf-8"),
    "trailing delimiters": (CLEAN.replace("\n", ",\n"), "utf-8"),
    "spaces after delimiters": (
        'id, text\n01234, "plum jam, sweet"\n2, crème brûlée à la café\n3, plum jam; sour\n',
        "utf-8",
    ),
}


@pytest.mark.parametrize(("content", "encoding"), AS_PEOPLE_SAVE.values(), ids=AS_PEOPLE_SAVE)
def test_a_table_reads_the_same_and_is_copied_as_it_came(load, without, content, encoding):
    records = load("a.csv", content.encode(encoding))
    assert records.texts() == TEXTS
    assert records.ids == ["01234", "2", "3"]
    rest = "".join(line for line in content.splitlines(keepends=True) if "crème" not in line)
    assert without(records, 1) == rest.encode(encoding)


def test_korean_excel_csv_is_written_back_in_cp949(load, without):
    records = load("a.csv", "메뉴,가격\r\n똠양꿍,9000\r\n똠양꿍,9500\r\n".encode("cp949"))
    assert records.texts() == ["똠양꿍", "똠양꿍"]
    assert without(records, 1) == "메뉴,가격\r\n똠양꿍,9000\r\n".encode("cp949")
    assert any("cp949" in note for note in records.notes)


def test_bytes_that_do_not_survive_decoding_are_still_copied(load, without):
    content = b"text\n\xee\xef\xfa\x40\n"  # two spellings of one character
    assert content.decode("cp932").encode("cp932") != content
    assert without(load("a.csv", content, encoding="cp932")) == content


def test_line_ends_inside_cells_and_very_long_cells(load, without):
    long = "word " * 100_000
    records = load("a.csv", f'id,text\n1,"two\r\n\r\nlines"\n2,{long}\n3,end\n')
    assert records.texts() == ["two\r\n\r\nlines", long, "end"]
    assert without(records, 0, 1) == b"id,text\n3,end\n"


@pytest.mark.parametrize("name", ["text", "Remarks"])
def test_one_column_with_unquoted_commas_is_not_split(load, name):
    lines = ["good, but slow", "fine", "cheap, light, loud", "good, and fast"]
    assert load("a.csv", "\n".join([name, *lines])).texts() == lines


def test_a_pandas_index_has_no_name(load):
    assert load("a.csv", ",remark\n0,plum jam\n1,pear tart\n").columns == {
        "column 1": ["0", "1"],
        "remark": ["plum jam", "pear tart"],
    }


def test_a_cell_that_says_text_is_not_a_header(load):
    assert load("a.csv", "kind,remark\ntext,plum jam\nreview,pear tart\n", columns=["remark"]).texts() == [
        "plum jam",
        "pear tart",
    ]


@pytest.mark.parametrize("texts", [['"great" film', "dull"], ['"open', "middle", 'close"'], ['"never closed', "end"]])
def test_tsv_without_quoting_keeps_its_stray_quotes(load, texts):
    assert load("a.tsv", "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))).texts() == texts


def test_tsv_with_quoting_keeps_its_line_ends(load):
    assert load("a.tsv", 'id\ttext\n1\t"two\nlines"\n').texts() == ["two\nlines"]


def test_a_missing_header_is_pointed_out_and_can_be_stated(load):
    content = "1,plum jam\n2,pear tart\n"
    assert any("--header-row 0" in note for note in load("a.csv", content).notes)
    assert load("a.csv", content, header_row=0).texts() == ["plum jam", "pear tart"]


def test_a_stated_header_row_and_delimiter(load):
    records = load("a.csv", "made:today\nsku:label\n7:plum jam\n", header_row=2, delimiter=":")
    assert records.columns == {"sku": ["7"], "label": ["plum jam"]}


def test_short_rows_are_padded_and_pointed_out(load):
    records = load("a.csv", "id,text\n1,plum\n2\n")
    assert records.texts() == ["plum", ""]
    assert "line 3" in records.notes[0]


def test_a_totals_row_is_pointed_out(load):
    [note] = load("a.csv", "id,text,price\n1,plum,2\nTotal,,2\n").notes
    assert note.endswith("a.csv, line 3.")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,plum\n2,pear, ripe\n", "line 3: 3 cells, but the header has 2"),
        ('id,text\n1,plum\n2,"pear\n3,fig\n', "line 3: a quotation mark is not closed"),
    ],
)
def test_a_broken_row_is_named(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.csv", content)


@pytest.mark.parametrize("content", ["", "id,text\n", "\n\n"])
def test_a_table_without_rows(load, without, content):
    records = load("a.csv", content)
    assert records.texts() == []
    assert without(records) == content.encode()


@settings(
    derandomize=True, max_examples=150, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(st.lists(st.text(',;"\n\r |aé한', max_size=6), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_the_csv_module_writes_is_read_back(load, cells, delimiter, quoting):
    rows = [[f"r{number}", *row] for number, row in enumerate(cells)]
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows([["key", "first", "second"], *rows])
    table = load("a.csv", text.getvalue(), every_column=True)
    assert list(map(list, zip(*table.columns.values(), strict=True))) == rows


def test_composed_text_is_not_a_formula_and_numbers_stay_numbers():
    file = io.BytesIO()
    write_delimited(file, {"=a": ["=1+1", "+82 2", "-x", "@sum", "\t=1", " =1", "-3.5", -1e-7, None, "한"]})
    assert file.getvalue().startswith(codecs.BOM_UTF8)
    cells = [row[0] for row in csv.reader(io.StringIO(file.getvalue().decode("utf-8-sig")))]
    assert cells == ["'=a", "'=1+1", "'+82 2", "'-x", "'@sum", "'\t=1", "' =1", "-3.5", "-1e-07", "", "한"]


@pytest.mark.parametrize(
    ("name", "header", "lines"),
    [
        ("a.csv", "headline", ["Plum jam | BBC", "Pear tart | BBC", "Fig roll | CNN"]),
        ("a.csv", "text", ["Plum jam | BBC", "Pear tart | BBC"]),
        ("a.csv", "headline", ["Plum jam|BBC", "Pear tart|BBC", "Fig roll|BBC"]),
        ("a.csv", "place", ["Oslo, Norway", "Lyon, France", "Bern, Switzerland"]),
        ("a.tsv", "remark", ["good,slow", "cheap,loud", "fine,fast"]),
        ("a.tsv", "text", ['"open', "middle", 'close"']),
        ("a.tsv", "text", ['"great" film', "dull"]),
        ("a.tsv", "text", ['"never closed', "dull"]),
    ],
)
def test_one_column_stays_one_column_of_whole_lines(load, name, header, lines):
    assert load(name, "\n".join([header, *lines, ""])).columns == {header: lines}


def test_backslash_escapes_as_spark_writes_them(load, without):
    lines = ["id,text\n", '1,"a \\"ripe\\", sweet plum"\n', "2,C:\\new\n", '3,"ends in \\\\"\n']
    records = load("a.csv", "".join(lines))
    assert records.texts() == ['a "ripe", sweet plum', "C:\\new", "ends in \\"]
    assert without(records, 1).decode() == lines[0] + lines[1] + lines[3]


def test_a_backslash_before_a_closing_quote_is_text_unless_told(load):
    assert load("a.csv", 'id,text\n1,"C:\\new,\\"\n').texts() == ["C:\\new,\\"]
    assert load("a.csv", 'id,text\n1,"a\\"\\"b"\n', quotes="backslash").texts() == ['a""b']


STATEMENT = (
    'Account,Everyday\nAvailable,"1,204.10"\nLedger,"1,250.00"\n\nHistory\nDate,Description,Out,In\n'
    "03/03/2025,CARD PAYMENT,61.40,\n,Northside Grocer\n,Bala\n04/03/2025,SALARY,,2100.00\n,Corvid Freight\n"
)


def test_a_statement_with_details_above_it_and_continued_rows(load, without, tmp_path):
    records = load("a.csv", STATEMENT, columns=["Description"])
    assert records.texts() == ["CARD PAYMENT Northside Grocer Bala", "SALARY Corvid Freight"]
    assert without(records, 1).decode() == STATEMENT.partition("04/03")[0]
    assert list(load("a.csv", STATEMENT, every_column=True).columns) == ["Date", "Description", "Out", "In"]
    records.write(tmp_path / "b.csv", added={"group": [7, 8]})
    assert "61.40,,7\n,Northside Grocer\n,Bala\n04" in (tmp_path / "b.csv").read_text()
