import decimal
import io

import pyarrow as pa
import pyarrow.parquet as pq

from textsim.files.parquet import write_parquet
from textsim.files.part import Reading
from textsim.files.records import read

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
