import itertools

import pytest

from textsim.errors import InputError
from textsim.files.aliases import read_aliases
from textsim.files.formats.registry import FORMATS
from textsim.files.records import read
from textsim.files.source.options import Reading


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("title,Text\nA long and wordy title,b\n", "Text"),
        ("title,body\nA long and wordy title,b\n", "body"),
        ("sku,label,price\nK-17,steel kettle,3\n", "label"),
        ("url,label\nhttps://shop.example/kettles/steel,steel kettle\n", "label"),
        ("번호,상품명\n1,주전자\n", "상품명"),
    ],
)
def test_the_obvious_column_is_taken_and_named(load, content, column):
    records = load("a.csv", content)
    assert records.compared == [column]
    assert f'"{column}"' in records.notes[0]


def test_no_obvious_column_and_a_wrong_one_list_the_real_ones(load):
    content = "question,answer\nwhere is the lift,by the front door\n"
    with pytest.raises(InputError, match=r'no obvious text column.*"question", "answer"'):
        load("a.csv", content)
    with pytest.raises(InputError, match=r'no column "reply".*"question", "answer"'):
        load("a.csv", content, columns=["reply"])


def test_several_columns_apart_and_joined(load):
    records = load("a.csv", "a,b\nplum,jam\n,tart\n", columns=["B", "a"])
    assert records.documents() == [["jam", "tart"], ["plum", ""]]
    assert records.texts() == ["jam\nplum", "tart"]


def test_repeated_ids_give_way_to_lines_unless_they_are_asked_for(load):
    content = "id,text\n7,plum\n7,pear\n"
    assert list(load("a.csv", content).ids) == [2, 3]
    assert load("a.csv", content, id="ID").ids == ["7", "7"]


@pytest.mark.parametrize(
    ("content", "expected"), [('tags\n"a, b"\n', True), ("tags\na b\n", False), ('text\n"a, b"\n', False)]
)
def test_a_column_of_delimited_tags_is_recognised(load, content, expected):
    assert load("a.csv", content).holds_tags is expected


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a", '{"text": "plum"}\n', "jsonl"),
        ("a", '[\n"plum"]', "json"),
        ("a", "id,text\n1,plum\n", "csv"),
        ("a.log", "plum\n", "txt"),
        ("a.ndjson", '{"text": "plum"}\n', "jsonl"),
        ("a.txt", "id\ttext\n1\tplum\n".encode("utf-16"), "tsv"),
    ],
)
def test_the_format_is_found(load, name, content, format):
    records = load(name, content)
    assert (records.format, records.texts()) == (format, ["plum"])


def test_an_unsupported_type_says_what_to_do(load):
    with pytest.raises(InputError, match=r"Save it as \.xlsx"):
        load("a.xlsb", b"\xd0\xcf\x11\xe0")


@pytest.mark.parametrize(
    ("source", "target"), list(itertools.permutations([name for name in FORMATS if FORMATS[name].write], 2))
)
def test_every_format_converts_to_every_other(load, without, source, target):
    start = load("start.jsonl", '{"text": "01234"}\n{"text": "gone"}\n{"text": "똠양꿍, \\"hot\\""}\n')
    records = load(f"a.{source}", without(start, format=source))
    column = ["title"] if source == "ris" and target != "txt" else []
    assert load(f"b.{target}", without(records, 1, format=target), columns=column).texts() == ["01234", '똠양꿍, "hot"']


def several(tmp_path, **files):
    paths = [tmp_path / name.replace("_", ".") for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        path.write_bytes(content.encode())
    return read(paths, Reading())


def test_files_of_one_layout_are_joined_as_they_came(tmp_path, without):
    records = several(tmp_path, a_csv='n;text\r\n01;"plum"', e_csv="", b_csv="\ufeffn;text\r\n02;pear\r\n03;fig\r\n")
    assert records.ids == [f"{tmp_path / name}:{line}" for name, line in (("a.csv", 2), ("b.csv", 2), ("b.csv", 3))]
    assert without(records, 1) == b'n;text\r\n01;"plum"\r\n03;fig\r\n'


def test_files_of_different_layouts_are_converted(tmp_path, without):
    records = several(tmp_path, a_csv="n,text\n01,plum\n", b_jsonl='{"Text": "pear", "m": 2}\n')
    assert without(records) == b"n,text,m\r\n01,plum,\r\n,pear,2\r\n"


def test_each_file_must_have_the_column(tmp_path):
    with pytest.raises(InputError, match="have different columns"):
        several(tmp_path, a_csv="n,text\n1,plum\n", b_csv="n,label\n2,pear\n")


@pytest.mark.parametrize(
    "content",
    ['{"js": "java script"}', "alias,tag\r\njs,java script\r\n", "js = java script\n\n", '\ufeffjs;"java script"'],
)
def test_aliases(tmp_path, content):
    (tmp_path / "a").write_bytes(content.encode())
    assert read_aliases(tmp_path / "a") == {"js": "java script"}


@pytest.mark.parametrize(("content", "message"), [("a,b\njs\n", "line 2"), ('{"js": 1}', "one tag"), ("{", "JSON")])
def test_bad_aliases(tmp_path, content, message):
    (tmp_path / "a").write_bytes(content.encode())
    with pytest.raises(InputError, match=message):
        read_aliases(tmp_path / "a")


def table(**columns):
    return "".join(",".join(row) + "\n" for row in [columns, *zip(*columns.values(), strict=True)])


FRUIT = ["red plum", "ripe pear", "dry fig", "old date", "sour lime", "big kiwi"]
STORY = "a long account of how the fruit was picked and packed and shipped to the shops of the town " * 3


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (table(code="123456", about=[STORY, STORY + "again", *["NONE"] * 4]), 'often holds only "NONE"'),
        (table(code="123456", about=["NONE"] * 6), 'often holds only "NONE"'),
        (table(name=[""] * 3, price=["12 EUR", "12 EUR", "9 EUR"]), "holds amounts"),
        (table(name=[""] * 3, price=["cheap", "cheap", "dear"]), '"name" is blank'),
        (table(name=[""] * 3, price=["12", "12", "9"]), "no obvious text column"),
        (table(name=FRUIT, licence=[STORY] * 6), '"name" varies more'),
    ],
    ids=range(6),
)
def test_a_guess_that_would_remove_unrelated_rows_stops(load, content, reason):
    with pytest.raises(InputError, match=f"{reason}.*Choose with --column from"):
        load("a.csv", content)


def test_a_column_with_many_true_copies_is_still_guessed(load):
    content = table(sku=[f"K-{n}" for n in range(6)], about=[STORY] * 5 + ["plum jam in a jar"])
    assert load("a.csv", content).compared == ["about"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((f"a.{extension}", "plum\nplum\n") for extension in ("xml", "yaml", "srt", "xml.gz")),
        ("a.txt", "WEBVTT\nplum\n"),
    ],
)
def test_records_of_several_lines_are_never_cut_up_unasked(load, name, content):
    with pytest.raises(InputError, match="span several lines"):
        load(name, content)
    assert len(load(name, content, format="txt")) == 2


def test_a_column_that_is_mostly_blank_is_still_guessed(load):
    assert load("a.csv", table(name=FRUIT, about=[STORY, STORY + "again", *[""] * 4])).compared == ["about"]
