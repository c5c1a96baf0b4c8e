"""Generated cells of every type are written, deduplicated and read back by each format's own library."""

import csv
import datetime
import io
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import rispy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import textsim

seeded = settings(derandomize=True, max_examples=20, deadline=None, suppress_health_check=list(HealthCheck))
TEXTS = ["plum jam", "Plum jam!", "engine oil", "plum jam", "steel kettle"]
KEPT = [0, 2, 4]

odd_texts = st.sampled_from(["=1+1", "007", " a ", 'a"b', "a,b\r\nc", "\\", "NA", "_x000D_", "<r>a</r>", "한😀"])
texts = odd_texts | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
floats = st.floats(allow_nan=False, allow_infinity=False)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | floats | texts,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=3,
)
moments = st.datetimes(datetime.datetime(1900, 3, 1)).map(lambda moment: moment.replace(microsecond=0))
sheet_texts = odd_texts.filter(lambda text: "\r" not in text and "_x" not in text)  # openpyxl changes those itself
sheet_values = st.none() | st.booleans() | st.integers(-(10**14), 10**14) | floats | moments | sheet_texts
int64s = st.integers(-(2**63), 2**63 - 1)
ARROW_VALUES = {
    pa.bool_(): st.booleans(),
    pa.int8(): st.integers(-128, 127),
    pa.uint64(): st.integers(0, 2**64 - 1),
    pa.float32(): st.floats(width=32, allow_nan=False),
    pa.decimal128(30, 4): st.decimals(-(10**20), 10**20, places=4),
    pa.string_view(): texts,
    pa.dictionary(pa.int32(), pa.string()): texts,
    pa.binary(): st.binary(max_size=4),
    pa.date32(): st.dates(),
    pa.time64("ns"): st.integers(0, 10**13),
    pa.timestamp("ns", "Asia/Seoul"): int64s,
    pa.timestamp("us"): st.datetimes(),
    pa.duration("ns"): int64s,
    pa.list_(pa.int64()): st.lists(int64s, max_size=2),
    pa.struct({"a": pa.string()}): st.fixed_dictionaries({"a": texts}),
    pa.map_(pa.string(), pa.int8()): st.dictionaries(texts, st.integers(0, 9), max_size=2),
}


def column_of(values):
    return st.lists(values, min_size=len(TEXTS), max_size=len(TEXTS))


def kept(cells):
    return [cells[row] for row in KEPT]


@pytest.fixture
def deduplicated(tmp_path):
    def deduplicated(name, content, target=None, **options):
        source, target = tmp_path / name, tmp_path / (target or f"clean-{name}")
        source.write_bytes(content.encode() if isinstance(content, str) else content)
        records = textsim.read(source)
        result = textsim.dedup(records, columns="title" if name == "a.ris" else "text", metric="cosine")
        records.write(target, without=result.removed, **options)
        return target.read_bytes()

    return deduplicated


def sheet_cells(data):
    return [row[1] for row in openpyxl.load_workbook(io.BytesIO(data)).active.iter_rows(2, values_only=True)]


def typed(cells):
    """True equals 1, so equality alone would not do."""
    return [(cell, isinstance(cell, bool)) for cell in cells]


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
@seeded
@given(cells=column_of(texts))
def test_delimited(deduplicated, name, delimiter, cells):
    rows, file = list(map(list, zip(TEXTS, cells, strict=True))), io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([["text", "cell"], *rows])
    result = io.StringIO(deduplicated(name, file.getvalue()).decode(), newline="")
    assert list(csv.reader(result, delimiter=delimiter))[1:] == kept(rows)
    converted = json.loads(deduplicated(name, file.getvalue(), "b.json"))
    assert [record["cell"] for record in converted] == kept(cells)


@seeded
@given(cells=column_of(json_values))
def test_json(deduplicated, cells):
    records = [{"text": text, "cell": cell} for text, cell in zip(TEXTS, cells, strict=True)]
    lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
    assert deduplicated("a.jsonl", "".join(lines)).decode() == "".join(kept(lines))
    assert deduplicated("a.json", json.dumps(records)).decode() == json.dumps(kept(records))
    assert repr(json.loads(deduplicated("a.jsonl", "".join(lines), "b.json"))) == repr(kept(records))


@seeded
@given(data=st.data())
def test_parquet(deduplicated, data):
    columns = {
        str(kind): pa.array(data.draw(column_of(st.none() | cells)), kind) for kind, cells in ARROW_VALUES.items()
    }
    file = io.BytesIO()
    pq.write_table(pa.table({"text": TEXTS, **columns}), file, row_group_size=3)
    before, after = pq.read_table(file), pq.read_table(io.BytesIO(deduplicated("a.parquet", file.getvalue())))
    assert after.schema == before.schema
    assert repr(after.to_pylist()) == repr(kept(before.to_pylist()))
    assert len(json.loads(deduplicated("a.parquet", file.getvalue(), "b.json"))) == len(KEPT)


@seeded
@given(cells=column_of(sheet_values))
def test_xlsx(deduplicated, cells):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("text", "cell"), *zip(TEXTS, cells, strict=True)]:
        book.active.append(row)
    book.save(file)
    assert typed(sheet_cells(deduplicated("a.xlsx", file.getvalue()))) == typed(kept(sheet_cells(file.getvalue())))


@seeded
@given(cells=column_of(st.none() | st.booleans() | st.integers(-(10**14), 10**14) | floats | texts.filter(bool)))
def test_json_through_xlsx_and_back(deduplicated, cells):
    content = json.dumps([{"text": text, "cell": cell} for text, cell in zip(TEXTS, cells, strict=True)])
    records = json.loads(deduplicated("b.xlsx", deduplicated("a.json", content, "a.xlsx"), "c.json"))
    assert typed(record["cell"] for record in records) == typed(kept(cells))


@seeded
@given(cells=column_of(st.lists(texts.filter(str.isprintable), max_size=2)))
def test_ris(deduplicated, cells):
    content = rispy.dumps([{"title": text, "keywords": cell} for text, cell in zip(TEXTS, cells, strict=True)])
    assert rispy.loads(deduplicated("a.ris", content).decode()) == kept(rispy.loads(content))


RECORD_FORMATS = {
    "a.nbib": ("", "PMID- {n}\nTI  - {text}\nAB  - {cell}\n      {cell}\n", ""),
    "a.ciw": ("FN Clarivate\nVR 1.0\n", "PT J\nTI {text}\nAB {cell}\n   {cell}\nER\n", "\nEF"),
    "a.txt": ("PT\tTI\tAB\tUT\n", "J\t{text}\t{cell} {cell}\t{n}\t\n", ""),
    "a.bib": ("% mine\n", "@misc{{k{n},\n title = {{{text}}},\n abstract = {{{cell}\n {cell}}}\n}}", "\n"),
    "a.vcf": ("", "BEGIN:VCARD\nVERSION:3.0\nFN:{text}\nNOTE:{cell}\n  {cell}\nEND:VCARD\n", ""),
}
words = st.text(
    st.characters(codec="utf-8", categories=["L", "N", "P", "S"], exclude_characters="\\{}"), min_size=1, max_size=8
)


@pytest.mark.parametrize("name", RECORD_FORMATS)
@seeded
@given(
    cells=column_of(words),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-16"]),
    mark=texts,
)
def test_records_of_several_lines(tmp_path, name, cells, line_end, encoding, mark):
    head, pattern, tail = RECORD_FORMATS[name]
    blocks = [pattern.format(n=n, text=TEXTS[n], cell=cell) for n, cell in enumerate(cells)]
    source, target = tmp_path / name, tmp_path / f"clean-{name}"
    source.write_text("".join([head, *blocks, tail]), encoding, newline=line_end)
    records = textsim.read(source)
    column = "note" if name == "a.vcf" else "abstract"
    assert records.columns[column] == [f"{cell} {cell}" for cell in cells]
    records.write(target, without=[1, 3])
    assert target.read_bytes() == "".join([head, *kept(blocks), tail]).replace("\n", line_end).encode(encoding)
    records.write(target, added={"mark": [mark] * len(TEXTS)})
    assert textsim.read(target).columns[column] == records.columns[column]
