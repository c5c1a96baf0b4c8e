"""A damaged file gives a result or one plain error. To search on, set ``FUZZ_ROUNDS`` and ``FUZZ_SEED``."""

import datetime
import io
import os
import random

import pandas as pd
import pytest
import xlsxwriter
from packed_files import (
    BOX,
    arrow_file,
    hangul_file,
    ods_file,
    ods_row,
    pdf_form,
    run,
    sqlite_file,
    unzipped,
    word_file,
    xls_file,
    zipped,
)

from textsim.errors import TextsimError
from textsim.files.formats.base import RowEdit
from textsim.files.formats.registry import FORMATS
from textsim.files.writing.kept import write_edited

MARKS = '" "" \\" \\ , ; | { } [ ] : . null 1e999 -1 99999999999 \\ud800 < > / $ ! XFD é \ufeff text "text":'
PIECES = [*MARKS.encode().split(), *b"\n,\r,\r\n,\t, ,\0,\xff,\xff\xfe,ER  - \n,TY  - ".split(b","), b"[" * 1500]


def workbook():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Goods")
        for row, cells in enumerate([["text", "n"], ["plum", 1.5], ["pear", True], ["fig", "=SUM(B2:B3)"]]):
            sheet.write_row(row, 0, cells)
        sheet.write_formula("B4", "=SUM(B2:B3)", None, 2)
        sheet.write_row("C2", [45000, -3, 1e9], book.add_format({"num_format": "yyyy-mm-dd"}))
        sheet.merge_range("F2:F3", "merged")
        sheet.write_comment("A4", "ripe")
        book.define_name("Last", "=Goods!$B$4")
    return file.getvalue()


SAMPLES = {
    "csv": lambda: 'Prices\nid,text,n\n1,"plum, ""ripe""\njam",2\n2,café,\n3,"a \\"b\\"",4\n'.encode(),
    "tsv": lambda: b'id\ttext\r\n1\t"plum\r\n2\tfig"\r\n3\tpear\r\n',
    "txt": lambda: "\ufeffplum\n\n똠양꿍\r\nfig".encode("utf-16-le"),
    "jsonl": lambda: b'{"id": 1, "m": [{"role": "a", "content": "hi"}], "v": [1, 2]}\n{"m": [{"content": ["b"]}]}\n',
    "json": lambda: b'{"n": 2, "d": {"items": [{"text": "plum", "a": {"b": [1.5]}},\n {"text": null}, "fig"]}}',
    "ris": lambda: (
        b"TY  - JOUR\nAU  - Kim\nTI  - plum\n jam\nZZ  - odd\nER  - \n\nTY  - BOOK\nT1  - fig\nUR  - a;b\nER  - \n"
    ),
    "nbib": lambda: (
        b"PMID- 1\nTI  - plum\n      jam\nFAU - Kim, A\nPG  - 11-9\nLID - 10.1000/a [doi]\n\nPMID- 2\nDP  - 2021 Mar\n"
    ),
    "wos": lambda: b"FN a\nVR 1.0\nPT J\nAU Kim\n   Lee\nTI plum\n   jam\nBP 1\nER\n\nPT B\nTI fig\nUT WOS:1\nER\n\nEF",
    "txt.wos": lambda: b"PT\tAU\tTI\tPY\r\nJ\tKim; Lee\tplum\t2021\t\r\nB\t\tfig\t\t\r\n",
    "bib": lambda: (
        b'@string{a="b"}\n% c\n@article{k,title={pl\\"um {J}},author="A and B",journal=a#"c"}\n@book(j,crossref={k})'
    ),
    "vcf": lambda: (
        b"BEGIN:VCARD\nN;QUOTED-PRINTABLE:=41;B\nADR:;;a,b\nORG:a;b\nEND:VCARD\nBEGIN:VCARD\nFN:a\n b\nEND:VCARD"
    ),
    "statement.csv": lambda: b"Account,1\n\nDate,Text,Out\n3/3/2025,CARD,6.40\n,Grocer\n4/3/2025,CASH,30\n,Kiosk\n",
    "xls": lambda: xls_file([["text", "n"], ["plum", 1.5], ["fig", datetime.date(2024, 1, 5)]]),
    "ods": lambda: ods_file(ods_row("text") + ods_row("plum", rows=2, columns=2)),
    "sqlite": lambda: sqlite_file(
        "PRAGMA page_size = 512; CREATE TABLE a(id PRIMARY KEY, text); INSERT INTO a VALUES (1, 'plum')"
    ),
    "arrow": lambda: arrow_file({"text": ["plum", None], "tags": [["a"], []]}),
    "xhtml": lambda: (
        b'<?xml version="1.0"?><title/><p a="b/">c<![CDATA[d]]><template shadowrootmode="open">e</template>'
    ),
    "html": lambda: "<meta charset=cp1251><p hidden>a<p style='display:none'>мир<table><td>b<wbr>c".encode("cp1251"),
    "parquet": lambda: pd.DataFrame(
        {"text": ["a", "b"], "at": [pd.Timestamp(1)] * 2}, pd.RangeIndex(5, 7)
    ).to_parquet(),
    "xlsx": workbook,
    "docx": lambda: word_file(f"<w:ins>{run('plum')}</w:ins>{BOX}", note=run("ripe")),
    "hwpx": lambda: hangul_file({0: "<hp:t>똠양꿍<hp:tab/>맛집</hp:t><hp:switch><hp:case/></hp:switch>"}),
    "pdf": lambda: pdf_form("Ana Kim"),
}


def damaged(data, chance):
    if data.startswith(b"PK") and chance.random() < 0.9:
        members = unzipped(data)
        name = chance.choice([*members, *(name for name in members if "sheet1.xml" in name)])
        return zipped({**members, name: damaged(members[name], chance)})
    keeps_length = data.startswith((b"PAR1", b"%PDF", b"ARROW", b"SQLite", b"\xd0\xcf"))
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = chance.randrange(len(data) + 1), chance.randrange(len(data) + 1)
        piece = chance.choice(
            [b"", chance.choice(PIECES), chance.choice(PIECES), chance.randbytes(1), data[other : other + 20]]
        )
        data = data[:at] + piece + data[at + (len(piece) if keeps_length else chance.choice([0, 0, 1, 8])) :]
    return data


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_result_or_one_plain_error(load, kind):
    chance, sample = random.Random(os.environ.get("FUZZ_SEED", "0")), SAMPLES[kind]()
    for _ in range(int(os.environ.get("FUZZ_ROUNDS", "25"))):
        options = chance.choice([{}, {}, {"every_column": True}, {"header_row": 0}, {"columns": ["text"]}])
        message = ""
        try:
            records = load(f"a.{kind}", damaged(sample, chance), **options)
            assert len(records.texts()) == len(records)
            format = records.format if records.files or FORMATS[records.format].is_copied else "jsonl"
            write_edited(records, io.BytesIO(), format, RowEdit(range(len(records))[:1]))
            write_edited(records, io.BytesIO(), format, RowEdit(added={"kept": [True] * len(records)}))
            other = chance.choice([name for name in FORMATS if FORMATS[name].write])
            write_edited(records, io.BytesIO(), other, RowEdit())
        except TextsimError as error:
            message = str(error)
        assert len(message) < 3000
