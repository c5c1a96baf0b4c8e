"""The formats that are read and converted, but not written."""

import datetime
import gzip
import json
import sqlite3
from contextlib import closing

import pyarrow as pa
import pytest
from packed_files import arrow_file, ods_file, ods_row, sqlite_file, xls_file

import textsim
from textsim.errors import InputError

GOODS = 'CREATE TABLE "a ""b"(sku TEXT PRIMARY KEY, text); INSERT INTO "a ""b" VALUES (2, 4.5), (1, "plum");'


def test_xls(load, without):
    day = datetime.date(2024, 1, 5)
    records = load("a.xls", xls_file([["Prices"], ["text", "n", "day"], ["plum", 2, day], ["007", True, day]]))
    assert without(records, format="csv") == b"text,n,day\r\nplum,2,2024-01-05\r\n007,True,2024-01-05\r\n"


def test_text_that_is_named_xls(load):
    assert load("a.xls", "text\tn\nplum\t2\n").columns["text"] == ["plum"]
    with pytest.raises(InputError, match="web page"):
        load("a.xls", "<html><table>")


def test_ods(load):
    records = load("a.ods", ods_file(ods_row("text") + ods_row("plum", rows=2) + ods_row('fig<text:s text:c="2"/>jam')))
    assert records.columns == {"text": ["plum", "plum", "fig  jam"]}


@pytest.mark.parametrize(("name", "pack"), [("a #1?.db", bytes), ("a.sqlite.gz", gzip.compress), ("a", bytes)])
def test_sqlite(load, name, pack):
    records = load(name, pack(sqlite_file(GOODS)))
    assert (records.ids, records.columns["text"]) == (["2", "1"], [4.5, "plum"])


def test_one_of_several_tables_must_be_chosen(load):
    content = sqlite_file(GOODS + "CREATE TABLE notes(text);")
    assert len(load("a.db", content, sheet="Notes")) == 0
    with pytest.raises(InputError, match=r'--sheet.*"notes"'):
        load("a.db", content)


def test_rows_that_are_still_in_the_log_of_a_database_are_read(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript("PRAGMA journal_mode = WAL;" + GOODS)
        assert len(textsim.read(tmp_path / "a.db")) == 2


@pytest.mark.parametrize("new", [pa.ipc.new_file, pa.ipc.new_stream])
@pytest.mark.parametrize("compression", [None, "lz4", "zstd"])
def test_arrow(load, new, compression):
    columns = {"text": ["plum", None], "tags": [["a"], []]}
    assert load("a.arrow", arrow_file(columns, new, compression)).columns == columns


def test_a_saved_data_set_is_read_without_its_caches(tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "dataset_dict.json").write_text(json.dumps({"splits": ["train", "test"]}))
    for split in ("train", "test"):
        (folder / split).mkdir()
        (folder / split / "dataset_info.json").write_text("{}")
        (folder / split / "state.json").write_text(json.dumps({"_data_files": [{"filename": "data.arrow"}]}))
        for name in ("data.arrow", "cache-1.arrow"):
            (folder / split / name).write_bytes(arrow_file({"text": [split]}, pa.ipc.new_stream))
    assert textsim.read(folder).columns["text"] == ["train", "test"]
    for name in ("clean", "clean.arrow"):
        with pytest.raises(InputError, match=r"writes no arrow files.*\.parquet"):
            textsim.read(folder / "train").write(tmp_path / name)
