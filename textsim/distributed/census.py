"""Numbers the distinct keys of many partitions, and totals a count for each, with no process seeing them all.

A hash only picks the bucket in which a key meets its equals. Within a bucket keys are compared byte for byte, so a
collision never merges two terms or two documents.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from operator import getitem
from typing import Any, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from textsim.distributed.cluster import Cluster, Future
from textsim.results import Positions


@dataclass(frozen=True)
class Keys:
    """One partition's distinct terms or documents as an Arrow array of bytes, with a count for each."""

    values: Any
    hashes: NDArray[np.uint32]
    counts: Positions

    @classmethod
    def of(cls, items: Iterable[Any], counts: Positions) -> Self:
        import pyarrow

        values = [item.encode("utf-8", "surrogatepass") if isinstance(item, str) else _spelled(item) for item in items]
        hashes = np.fromiter(map(crc32, values), np.uint32, len(values))
        return cls(pyarrow.array(values, pyarrow.large_binary()), hashes, counts)

    def __sizeof__(self) -> int:  # Dask spills by it
        return int(self.values.nbytes + self.hashes.nbytes + self.counts.nbytes)


def _spelled(item: Any) -> bytes:
    """An id or a tuple of tokens, behind a byte that no text has."""
    return b"\xff" + ascii(int(item) if isinstance(item, Integral) else item).encode()


def take_census(cluster: Cluster, partitions: Sequence[Future], n_buckets: int) -> list[Future]:
    """From each partition's ``Keys``, two rows: every key's number, and its count over all partitions."""
    shares = [
        [cluster.submit(_share, keys, bucket=bucket, n_buckets=n_buckets) for bucket in range(n_buckets)]
        for keys in partitions
    ]
    buckets = [
        cluster.submit(_total, *column, bucket=bucket, n_buckets=n_buckets)
        for bucket, column in enumerate(zip(*shares, strict=True))
    ]
    answers = [[cluster.submit(getitem, bucket, at) for at in range(len(partitions))] for bucket in buckets]
    return [cluster.submit(_in_place, *row) for row in zip(*answers, strict=True)]


def _share(keys: Keys, *, bucket: int, n_buckets: int) -> tuple[Any, Positions, Positions]:
    places = np.flatnonzero(keys.hashes % n_buckets == bucket)
    return keys.values.take(places), keys.counts[places], places


def _total(*shares: tuple[Any, Positions, Positions], bucket: int, n_buckets: int) -> list[Positions]:
    import pyarrow

    values, counts, places = zip(*shares, strict=True)
    numbers = pyarrow.concat_arrays(values).dictionary_encode().indices.to_numpy().astype(np.int64)
    totals = np.bincount(numbers, np.concatenate(counts)).astype(np.int64)
    answers = np.stack([np.concatenate(places), numbers * n_buckets + bucket, totals[numbers]])
    return [part.copy() for part in np.split(answers, np.cumsum(list(map(len, places)))[:-1], axis=1)]


def _in_place(*answers: Positions) -> Positions:
    places, *rows = np.hstack(answers)
    census = np.empty((2, len(places)), np.int64)
    census[:, places] = rows
    return census
