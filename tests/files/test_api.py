import gzip
import json

import pytest

import textsim
from textsim.errors import InputError, InputTypeError
from textsim.files.formats.base import RowEdit
from textsim.files.formats.registry import FORMATS
from textsim.files.opening import open_readers
from textsim.files.source import content as raw
from textsim.files.source.options import Reading

TEXTS = ["plum jam", "Plum jam!", "engine oil"]


@pytest.fixture
def goods(tmp_path):
    (tmp_path / "goods.jsonl").write_text(
        "".join(json.dumps({"id": f"g{n}", "text": t}) + "\n" for n, t in enumerate(TEXTS))
    )
    return textsim.read(tmp_path / "goods.jsonl")


def test_dedup_and_match_take_what_was_read(goods):
    assert textsim.dedup(goods).removed.tolist() == [1]
    assert textsim.match(["oil for an engine"], goods).right.tolist() == [2]
    assert goods.ids == ["g0", "g1", "g2"]


def test_a_table_without_an_obvious_text_is_read_whole(tmp_path):
    (tmp_path / "a.csv").write_text("id,first,last\n1,Ana,Kim\n2,Ben,Lee\n")
    records = textsim.read(tmp_path / "a.csv")
    assert (records.compared, records.is_chosen) == (["first", "last"], False)
    assert textsim.read(tmp_path / "a.csv", columns="last").texts() == ["Kim", "Lee"]


@pytest.mark.parametrize(
    ("path", "options", "error"),
    [
        (7, {}, InputTypeError),
        ([], {}, InputError),
        ("a", {"columns": [1]}, InputTypeError),
        ("a", {"quotes": "x"}, InputError),
    ],
)
def test_bad_arguments(path, options, error):
    with pytest.raises(error):
        textsim.read(path, **options)


def test_the_input_is_never_written_over(goods, tmp_path):
    with pytest.raises(InputError, match="is an input"):
        goods.write(tmp_path / "goods.jsonl")


@pytest.mark.parametrize("packing", [".gz", ".zst"])
@pytest.mark.parametrize("format", [name for name in FORMATS if FORMATS[name].write])
def test_any_format_may_be_packed(goods, tmp_path, format, packing):
    goods.write(path := tmp_path / f"a.{format}{packing}")
    assert (gzip if packing == ".gz" else raw.zstd).decompress(path.read_bytes())
    assert textsim.read(path).texts() == TEXTS


@pytest.mark.parametrize("format", ["csv", "tsv", "jsonl", "json", "parquet", "xlsx"])
def test_columns_are_added_and_no_row_moves(goods, tmp_path, format):
    goods.write(tmp_path / f"a.{format}")
    textsim.read(tmp_path / f"a.{format}").write(tmp_path / f"b.{format}", added={"id": ["x,\ty", "한", "z"]})
    marked = textsim.read(tmp_path / f"b.{format}").columns
    assert {name: list(cells) for name, cells in marked.items()} == {**goods.columns, "id_2": ["x,\ty", "한", "z"]}


@pytest.mark.parametrize("format", ["csv", "jsonl", "json", "txt", "ris", "parquet"])
def test_batches_from_disk_are_the_whole_table(tmp_path, monkeypatch, format):
    texts = [f"한 {n}" for n in range(1100)]
    (tmp_path / "start.txt").write_text("\n".join(texts), "utf-8")
    textsim.read(tmp_path / "start.txt").write(path := tmp_path / f"a.{format}")
    monkeypatch.setattr(raw, "CHUNK_BYTES", 1001)
    [(_, reader)] = open_readers([path], Reading(), held=False)
    batches = [batch.columns.get(reader.text_column or "text", []) for batch in reader.batches()]
    assert len(batches) > 1
    assert [text for batch in batches for text in batch] == texts
    with (tmp_path / f"b.{format}").open("wb") as file:
        reader.copy(file, [(reader, RowEdit(range(0, 1100, 2)))])
    assert textsim.read(tmp_path / f"b.{format}").texts() == texts[1::2]
