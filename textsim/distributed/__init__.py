"""The same searches on Dask, for a corpus that one machine's memory cannot hold."""

from textsim.distributed.api import dedup, pairs
from textsim.distributed.parquet import pairs_to_parquet

__all__ = ["dedup", "pairs", "pairs_to_parquet"]
