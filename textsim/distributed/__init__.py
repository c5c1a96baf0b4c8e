"""The same calls on Dask, for more rows than one machine can hold or has the time for."""

from textsim.distributed.api import dedup, match, pairs
from textsim.distributed.parquet import pairs_to_parquet
from textsim.distributed.shard_job import dedup_shards

__all__ = ["dedup", "dedup_shards", "match", "pairs", "pairs_to_parquet"]
