import gzip
import io
import itertools
import zipfile
from types import SimpleNamespace

import pytest

from textsim.errors import InputError, LimitError
from textsim.files.records import read
from textsim.files.source import limits
from textsim.files.source.content import STDIN
from textsim.files.source.options import Reading


@pytest.mark.parametrize(("text", "encoding"), [("café", "utf-8"), ("café", "cp1252"), ("똠양꿍 맛집", "cp949")])
def test_a_file_whose_first_foreign_letter_comes_late(load, text, encoding):
    assert load("a.txt", ("plain line\n" * 120_000 + f"{text}\n").encode(encoding)).texts()[-1] == text


def test_a_long_file_is_cut_between_lines_not_inside_crlf(load, without):
    lines = [f"{'한' * (number % 7)}{number}" for number in range(200_000)]
    records = load("a.txt", "".join(f"{line}\r\n" for line in lines))
    assert records.texts() == lines
    assert without(records, *range(199_999)) == f"{lines[-1]}\r\n".encode()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("café crème", "cp1252"),
        ("it’s “fine” – €5", "cp1252"),
        ("Łukasz Wiśniewski, Łódź", "cp1250"),
        ("Příliš žluťoučký kůň", "cp1250"),
        ("Καλημέρα από την Αθήνα", "cp1253"),
        ("我們明天去圖書館看書", "big5"),
        ("Bugün hava çok güzel, yarın yağmur yağacak", "cp1254"),
        ("Война и мир", "koi8-r"),
        ("Zażółć gęślą jaźń, powiedział żółw", "cp852"),
        ("ذهب الولد إلى المدرسة في الصباح", "iso8859-6"),
        ("東京の天気は晴れです", "iso2022_jp"),
        ("東京の天気は晴れです", "euc-jp"),
        ("€5", "cp1252"),
        ("2×3", "cp1252"),
        ("Müller", "cp1252"),
        ("Москва", "cp1251"),
        ("Її єдина пісня про Україну", "cp1251"),
        ("똠양꿍 맛집", "cp949"),
        ("東京の天気は晴れです", "cp932"),
        ("我们明天去图书馆", "gbk"),
        ("crème brûlée à la café", "cp1252"),
        ("\x1b[31mred\x07\x00", "ascii"),
        ("1+AGE-x ~{ab~}", "ascii"),
    ],
)
def test_detected_encodings(load, text, encoding):
    assert load("a.txt", f"{text}\n".encode(encoding)).texts() == [text]


def test_a_named_encoding_wins_and_its_mark_is_not_text(load):
    assert load("a.txt", "gęślą".encode("cp1250"), encoding="cp1250").texts() == ["gęślą"]
    assert load("a.txt", "\ufeffplum", encoding="UTF8").texts() == ["plum"]
    assert load("a.txt", "plum".encode("utf-16-le"), encoding="utf-16").texts() == ["plum"]


def test_a_wrong_encoding_names_the_line(load):
    with pytest.raises(InputError, match=r"line 2: this is not utf-8 text.*--encoding"):
        load("a.txt", "tea\ncafé\n".encode("cp1252"), encoding="utf-8")


def test_utf_16_needs_no_mark(load):
    assert load("a.txt", "plum jam\nfig tart\n".encode("utf-16-le")).texts() == ["plum jam", "fig tart"]


def test_only_line_ends_end_lines_and_inner_blank_lines_are_documents(load, without):
    records = load("a.txt", "a\u2028b\x0cc\r\n\nd\re\n\n\n")
    assert records.texts() == ["a\u2028b\x0cc", "", "d", "e"]
    assert without(records, 2) == "a\u2028b\x0cc\r\n\ne\n\n\n".encode()


def test_gzip_is_known_by_its_content(load):
    assert load("a.CSV.gz", gzip.compress(b"id,text\n1,plum\n")).texts() == ["plum"]
    assert load("a.txt", gzip.compress(b"plum\n")).texts() == ["plum"]


def test_a_cut_off_gzip(load):
    with pytest.raises(InputError, match="cut-off gzip"):
        load("a.txt.gz", gzip.compress(b"plum\n" * 100)[:-9])


def test_a_gzip_that_expands_without_end_is_refused(load):
    with pytest.raises(LimitError, match="unpacks to more than 200 times"):
        load("a.txt.gz", gzip.compress(bytes(1 << 24)) * 16)


def test_an_endless_gzip_on_standard_input_is_refused(monkeypatch):
    member = itertools.cycle(gzip.compress(bytes(1 << 24)))
    endless = SimpleNamespace(read=lambda size: bytes(itertools.islice(member, size)))
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=endless))
    with pytest.raises(LimitError, match="standard input unpacks"):
        read([STDIN], Reading())


@pytest.mark.parametrize(
    ("limit", "name", "content"),
    [
        ("MAX_BYTES", "a.md", "plum jam and pear tart\n"),
        ("MAX_BYTES", "a.json", '["plum jam and pear tart"]'),
        ("MAX_ROWS", "a.txt", "a\n" * 11),
        ("MAX_CELLS", "a.csv", "text,b,c,d\n" + "1,2,3,4\n" * 3),
        ("MAX_CELLS", "a.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(4))),
    ],
)
def test_limits(load, monkeypatch, limit, name, content):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(LimitError, match="the limit for one file"):
        load(name, content)


def test_a_workbook_that_unpacks_too_far_is_refused(load, monkeypatch):
    monkeypatch.setattr(limits, "FREE_GROWTH_BYTES", 1000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(1 << 22))
    with pytest.raises(LimitError, match="unpacks"):
        load("a.xlsx", file.getvalue())


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder named .*gone\.csv"):
        read([tmp_path / "gone.csv"], Reading())
