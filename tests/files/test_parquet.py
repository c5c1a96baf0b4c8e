import datetime
import decimal
import io
import json
import math
from contextlib import nullcontext

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import textsim
from textsim.errors import InputError
from textsim.files.formats.parquet import write_parquet
from textsim.files.records import read
from textsim.files.source.options import Reading

TABLE = pa.table(
    {
        "text": pa.array(["plum", None, "fig"], pa.large_string()),
        "n": pa.array([1, None, 3], pa.int8()),
        "at": pa.array([1, 2, 3], pa.timestamp("ns")),
        "price": [decimal.Decimal("1.10")] * 3,
        "tags": [["a"], [], ["b", "c"]],
        "kind": pa.array(["x", "y", "x"]).dictionary_encode(),
    },
    metadata={"made by": "a test"},
)


def test_kept_rows_keep_their_types_across_files(tmp_path, without):
    paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
    for path in paths:
        pq.write_table(TABLE, path)
    records = read(paths, Reading())
    assert records.texts() == ["plum", None, "fig"] * 2
    result = pq.read_table(io.BytesIO(without(records, 1, 3, 5)))
    assert result.schema.equals(pq.read_schema(paths[0]), check_metadata=True)
    assert result["at"].cast("int64").to_pylist() == [1, 3, 2]
    assert (
        without(records, 1, 2, 3, 4, 5, format="csv").splitlines()[1]
        == b"plum,1,1970-01-01 00:00:00.000000001,1.10,a,x"
    )


def test_columns_without_one_type_become_text():
    file = io.BytesIO()
    write_parquet(file, {"mixed": [1, "a"], "huge": [10**30, None], "bare": [{}, {}], "n": [1, 2]})
    assert pq.read_table(file).to_pydict() == {
        "mixed": ["1", "a"],
        "huge": [str(10**30), None],
        "bare": ["{}", "{}"],
        "n": [1, 2],
    }


def stored(table, **options):
    file = io.BytesIO()
    pq.write_table(table, file, **options)
    return file.getvalue()


@pytest.mark.parametrize("moment", [pa.scalar(datetime.datetime(9999, 12, 31)), pa.scalar(1, pa.timestamp("ns"))])
def test_int96_values_and_compression_stay(load, without, moment):
    table = pa.table({"text": ["plum", "gone"], "until": pa.repeat(moment, 2)})
    content = stored(table, use_deprecated_int96_timestamps=True, compression="zstd", store_schema=False)
    result = pq.ParquetFile(
        io.BytesIO(without(load("a.parquet", content), 1)), coerce_int96_timestamp_unit=moment.type.unit
    )
    column = result.metadata.row_group(0).column(1)
    assert (result.read()["until"][0], column.physical_type, column.compression) == (moment, "INT96", "ZSTD")


@pytest.mark.parametrize("index", [pd.RangeIndex(101, 105), pd.RangeIndex(0, 8, 2, name="no"), pd.Index(list("abcd"))])
def test_a_pandas_index_names_the_rows_and_stays(load, without, index):
    frame = pd.DataFrame({"text": ["plum", "gone", "pear", "fig"]}, index=index)
    records = load("a.parquet", frame.to_parquet())
    assert list(records.ids) == list(index)
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(without(records, 1))), frame.iloc[[0, 2, 3]])


def test_a_flipped_bit_is_caught_by_the_page_checksum(load):
    options = {"compression": "none", "write_page_checksum": True, "write_statistics": False}
    content = stored(pa.table({"text": ["a"], "note": ["plum"]}), **options)
    with pytest.raises(InputError, match="checksum"):
        load("a.parquet", content.replace(b"plum", b"plUm"))


def test_views_and_a_large_categorical(load, without):
    urls = [f"https://shop.example/{n}" for n in range(150_000)]
    table = pa.table({"text": pa.array(urls).cast(pa.string_view()), "url": pa.array(urls).dictionary_encode()})
    result = pq.read_table(io.BytesIO(without(load("a.parquet", stored(table)), 0)))
    assert (result.schema, result["text"].to_pylist(), result["url"][0].as_py()) == (table.schema, urls[1:], urls[1])


def test_a_partitioned_folder_keeps_its_columns_and_its_layout(tmp_path):
    table = pa.table({"text": ["plum", "fig", "plum"], "year": [2024, 2024, 2025], "lang": ["a/b", "a/b", "ko"]})
    pq.write_to_dataset(table, tmp_path / "in", partition_cols=["year", "lang"])
    (tmp_path / "in" / "_SUCCESS").touch()
    records = textsim.read(tmp_path / "in")
    for name in ("out", "out.parquet"):
        records.write(tmp_path / name, without=[1])
        assert pq.read_table(tmp_path / name).to_pylist() == table.take([0, 2]).to_pylist()


def test_converted_cells_are_their_value_or_their_text(load, without):
    frame = pd.DataFrame({"text": ["a"], "month": [pd.Period("2020-01")], "raw": [b"caf\xc3\xa9\xff"], "x": [math.inf]})
    frame["at"], frame["old"] = pd.Timestamp(1_000_000_001), datetime.date(1850, 1, 2)
    records = load("a.parquet", frame.to_parquet())
    expected = ["a", "2020-01", "café\\xff", "inf", "1970-01-01 00:00:01.000000001", "1850-01-02"]
    assert list(json.loads(without(records, format="jsonl")).values()) == expected
    assert list(list(openpyxl.load_workbook(io.BytesIO(without(records, format="xlsx"))).active.values)[1]) == expected


def test_arrow_is_not_left_to_retype_mixed_cells():
    file = io.BytesIO()
    write_parquet(
        file,
        {"a": [1.5, True], "b": [datetime.date(2024, 1, 5), 2024], "c": [[1.5, True], None], "d": [2**60 + 1, 0.5]},
    )
    assert pq.read_table(file).to_pydict() == {
        "a": ["1.5", "True"],
        "b": ["2024-01-05", "2024"],
        "c": ["[1.5, true]", None],
        "d": [str(2**60 + 1), "0.5"],
    }


@pytest.mark.parametrize("log", ["metadata/v1.metadata.json", ".hoodie/hoodie.properties", "_delta_log/0.json"])
@pytest.mark.parametrize("folder", ["", "table", "table/data"])
def test_a_table_whose_files_hold_deleted_rows_is_refused(tmp_path, log, folder):
    for name in (log, "data/a.parquet"):
        (tmp_path / "table" / name).parent.mkdir(parents=True)
        pq.write_table(pa.table({"text": ["plum"]}), tmp_path / "table" / name)
    with pytest.raises(InputError, match="deleted rows"):
        textsim.read(tmp_path / folder)


@pytest.mark.parametrize(
    ("value", "may_stay"),
    [
        ("'10:00:00+02'::TIMETZ", True),
        ("'10:00'::TIME", True),
        ("uuid()", True),
        ("[INTERVAL 3 DAY]", False),
        ("4::VARIANT", False),
    ],
)
def test_the_types_of_duckdb_stay_or_the_copy_is_refused(tmp_path, value, may_stay):
    duckdb = pytest.importorskip("duckdb")
    source, target = str(tmp_path / "a.parquet"), str(tmp_path / "b.parquet")
    duckdb.sql(f"SELECT 'plum' AS text, {value} AS cell").write_parquet(source)
    with nullcontext() if may_stay else pytest.raises(InputError, match="would change the type"):
        textsim.read(source, columns="text").write(target)
        assert duckdb.read_parquet(target).types == duckdb.read_parquet(source).types
