import pytest
import rispy

import textsim
from textsim.errors import InputError
from textsim.files.formats.citations import WORK_COLUMNS

PLUMS = "TY  - JOUR\r\nAU  - Kim, A.\r\nAU  - Lee, B.\r\nTI  - On plums\r\n  and jam\r\nPY  - 2020\r\nER  - \r\n"
FIGS = "TY  - JOUR\r\nA1  - Kim, A.\r\nT1  - On figs\r\nZZ  - odd\r\nER  -\r\n"


@pytest.mark.parametrize("name", ["a.ris", "a.txt"])
def test_records_are_read_and_copied_whole(load, without, name):
    records = load(name, f"\ufeffProvider: a library\r\n\r\n{PLUMS}\r\n{FIGS}")
    assert records.texts() == ["On plums and jam", "On figs"]
    assert records.columns["authors"] == [["Kim, A.", "Lee, B."], ["Kim, A."]]
    assert without(records, 0).decode() == f"\ufeffProvider: a library\r\n\r\n\r\n{FIGS}"


def test_a_table_becomes_records_that_rispy_reads(load, without):
    records = load("a.jsonl", '{"text": "On plums\\nER  - ", "authors": ["Kim, A."], "shelf": 7}\n')
    [entry] = rispy.loads(without(records, format="ris").decode())
    assert (entry["title"], entry["authors"], entry["notes"]) == ("On plums ER  -", ["Kim, A."], ["shelf: 7"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLUMS + "TY  - JOUR\nTI  - cut", "line 8: the record has no end"),
        ("TY  - JOUR\n" + PLUMS, "line 1: the record has no end"),
        (PLUMS + "TI  - stray\n", "line 8: a field outside"),
        ("plum\n", "no RIS record"),
    ],
)
def test_a_broken_export_is_named(load, content, message):
    with pytest.raises(InputError, match=message):
        load("a.ris", content)


EXPORTS = {
    "a.ris": "TY  - JOUR\nTI  - \nT1  - On 5% plums\n and jam\nAU  - Müller,\n  Ana\nAU  - Lee, Bo\nPY  - 2021/03//\n"
    "T2  - Fruit\nVL  - 4\nIS  - 2\nSP  - 101-108\nDO  - https://doi.org/10.1000/a_b\nAB  - Ripe.\nER  - \n",
    "pubmed.txt": "\nPMID- 17\nVI  - 4\nIP  - 2\nDP  - 2021 Mar\nTI  - On 5% plums\n      and jam\n"
    "PG  - 101-8\nLID - S01 [pii]\nLID - 10.1000/a_b [doi]\nAB  - Ripe.\nFAU - Müller, Ana\nAU  - Müller A\n"
    "FAU - Lee, Bo\nAU  - Lee B\nTA  - Fr\nJT  - Fruit\n",
    "savedrecs.txt": "\ufeffFN Clarivate\nVR 1.0\nPT J\nAU Muller, A\n   Lee, B\nAF Müller, Ana\n   Lee, Bo\n"
    "TI On 5% plums\n   and jam\nSO Fruit\nAB Ripe.\nPY 2021\nVL 4\nIS 2\nBP 101\nEP 108\nDI 10.1000/a_b\nER\n\nEF",
    "tabbed.txt": "PT\tAF\tTI\tSO\tAB\tPY\tVL\tIS\tBP\tEP\tDI\tFX\r\n"
    'J\tMüller, Ana; Lee, Bo\tOn 5% plums and jam\tFruit\tRipe.\t2021\t4\t2\t101\t108\t10.1000/a_b\t"Odd\t\r\n',
    "a.bib": '@string{fr = "Fru"}\n@Article{k, Title = {On 5% \\emph{plums}\n and {jam}}, journal = fr # "it", '
    'year = 2021,\n% volume = 3,\n author = "M{\\"u}ller, Ana and Lee, Bo", '
    "volume = 4, number = 2, pages = {101--108},\n"
    " doi = {10.1000/a\\_b}, abstract = {Ripe.}}\n%@book{gone,\n%  title = {Figs}\n%}\n",
}
WORK = [
    "On 5% plums and jam",
    ["Müller, Ana", "Lee, Bo"],
    "2021",
    "Fruit",
    "4",
    "2",
    "101",
    "108",
    "10.1000/a_b",
    "Ripe.",
]


def works(records):
    return list(map(list, zip(*(records.columns[name] for name in WORK_COLUMNS), strict=True)))


def saved(folder, contents):
    for name, content in contents.items():
        (folder / name).write_bytes(content.encode())
    return [folder / name for name in contents]


@pytest.mark.parametrize("name", EXPORTS)
def test_every_source_gives_the_same_columns_and_is_copied_as_it_came(load, without, name):
    records = load(name, EXPORTS[name])
    assert works(records) == [WORK]
    assert without(records).decode() == EXPORTS[name]


def test_exports_of_several_databases_become_one_ris_file(tmp_path):
    records = textsim.read(saved(tmp_path, EXPORTS))
    assert records.piped_format == "ris"
    records.write(tmp_path / "all.ris")
    assert works(textsim.read(tmp_path / "all.ris")) == [WORK] * len(EXPORTS)
    with pytest.raises(InputError, match=r"writes no bib files, except.*\.ris"):
        records.write(tmp_path / "all.bib")


@pytest.mark.parametrize("through", ["csv", "xlsx", "jsonl"])
def test_ris_through_a_table_and_back(load, without, through):
    content = PLUMS.replace("PY ", "JF  - Fruit\r\nKW  - jam; jelly\r\nKW  - figs, dried\r\nPY ")
    table = load(f"b.{through}", without(load("a.ris", content), format=through), columns=["title"])
    assert rispy.loads(without(table, format="ris").decode()) == rispy.loads(content, newline="\r\n")


def test_a_whole_book_has_its_title_under_bt(load):
    records = load("a.ris", "TY  - BOOK\nBT  - Plums\nER  - \nTY  - CHAP\nTI  - Jam\nBT  - Plums\nER  - \n")
    assert (records.columns["title"], records.columns["journal"]) == (["Plums", "Jam"], [None, "Plums"])


@pytest.mark.parametrize(
    ("name", "seam"), [("savedrecs.txt", "ER\n\nPT J"), ("pubmed.txt", "Fruit\n\n\nPMID"), ("a.bib", "%}\n\n@string")]
)
def test_several_exports_of_one_database_join_into_one(tmp_path, name, seam):
    textsim.read(saved(tmp_path, {f"1{name}": EXPORTS[name], f"2{name}": EXPORTS[name]})).write(tmp_path / name)
    assert seam in (tmp_path / name).read_text("utf-8")
    assert works(textsim.read(tmp_path / name)) == [WORK] * 2


def test_bibtex_entries_may_share_a_key_and_a_line(load, without):
    records = load("a.bib", "@misc{k,title={Plums}}@misc{k,title={Figs},title={No}}@misc{k,title={Plums}} % end")
    assert records.columns["title"] == ["Plums", "Figs", "Plums"]
    assert without(records, 0) == b"@misc{k,title={Figs},title={No}}@misc{k,title={Plums}} % end"


def test_a_bibtex_entry_that_others_inherit_from_is_not_removed(load, without):
    records = load("a.bib", "@inbook{a,title={Jam},crossref={B}}\n@book{b,title={Plums}}\n")
    assert without(records, 0, 1) == b"\n\n"
    with pytest.raises(InputError, match=r'"b".*crossref'):
        without(records, 1)


def test_a_broken_bibtex_entry_is_named(load):
    with pytest.raises(InputError, match="line 2: the entry lacks"):
        load("a.bib", "\n@misc{a,title={Plums}\n@misc{b,title={Figs}}\n")


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.hwp", "", "hwpx"),
        ("a.xml", '<?xml version="1.0"?><xml><records>', "EndNote XML.*RIS"),
        ("a.mbox", "", "mail program"),
        ("Inbox", "From ana@example.org Mon Mar  3 10:00:00 2025\nSubject: plums\n", "mailboxes"),
    ],
)
def test_other_formats_are_refused_with_the_way_to_export_them(load, name, content, advice):
    with pytest.raises(InputError, match=advice):
        load(name, content)
