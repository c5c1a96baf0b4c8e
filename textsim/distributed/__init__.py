"""The same searches on Dask, for a corpus that one machine's memory cannot hold."""

from textsim.distributed.api import dedup, pairs
from textsim.distributed.parquet import pairs_to_parquet
from textsim.distributed.shard_job import dedup_shards

__all__ = ["dedup", "dedup_shards", "pairs", "pairs_to_parquet"]
