import pyarrow as pa
import pyarrow.parquet as pq

from textsim.distributed.shards import find_shards
from textsim.files.formats.base import RowEdit
from textsim.files.source.options import Reading


def test_shards_have_their_folders_columns_and_a_natural_order(tmp_path):
    pq.write_to_dataset(pa.table({"text": ["plum", "fig"], "week": [10, 9]}), tmp_path / "in", ["week"])
    shards = find_shards([tmp_path / "in/*/*.parquet"], Reading())
    assert [list(shard.records().columns["week"]) for shard in shards] == [[9], [10]]
    shards[0].write(RowEdit(), target=tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {"text": ["fig"]}
