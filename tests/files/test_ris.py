import pytest
import rispy

from textsim.errors import InputError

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
