"""Numbers the distinct keys of many partitions, and totals a count for each, with no process seeing them all.

A hash only picks the bucket in which a key meets its equals. Within a bucket keys are compared byte for byte, so a
collision never merges two terms or two documents.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from numbers import Integral
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from textsim.distributed.cluster import Cluster, Future
from textsim.runtime.arrays import Positions, inverse_order
from textsim.tuning import tuning


@dataclass(frozen=True)
class KeyCounts:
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


def buckets_for(n_bytes: int) -> int:
    """How many buckets keys of that size need."""
    return max(1, ceil(n_bytes / tuning.bucket_bytes))


def places_by_bucket(hashes: NDArray[Any], n_buckets: int) -> list[Positions]:
    """For each bucket, the ascending places of the hashes that fall into it."""
    buckets = (hashes % n_buckets).astype(np.min_scalar_type(n_buckets))  # NumPy sorts small integers by radix
    ends = np.cumsum(np.bincount(buckets, minlength=n_buckets))
    return np.split(np.argsort(buckets, kind="stable"), ends[:-1])


def take_census(cluster: Cluster, partitions: Sequence[Future], n_bytes: int) -> list[Future]:
    """From each partition's ``KeyCounts``, of that size in all, two rows: every key's number, and its total count.

    Numbers run from the rarest key to the commonest, which is the order of terms that the prefilter wants.
    """
    n_buckets = buckets_for(n_bytes)
    shares = [cluster.split(cluster.submit(_deal, keys, n_buckets=n_buckets), n_buckets) for keys in partitions]
    buckets = [cluster.submit(_total, *column) for column in zip(*shares, strict=True)]
    firsts = cluster.submit(_first_numbers, *(cluster.submit(_histogram, bucket) for bucket in buckets))
    numbered = [cluster.submit(_number, bucket, firsts, at=at) for at, bucket in enumerate(buckets)]
    answers = [cluster.split(bucket, len(partitions)) for bucket in numbered]
    return [cluster.submit(_in_place, *row) for row in zip(*answers, strict=True)]


class _Bucket(NamedTuple):
    places: Sequence[Positions]
    """For each partition, where its keys of this bucket stand in it."""
    keys: Positions
    """For all those end to end, which of the bucket's distinct keys each is."""
    totals: Positions


def _deal(keys: KeyCounts, *, n_buckets: int) -> list[tuple[Any, Positions, Positions]]:
    return [(keys.values.take(at), keys.counts[at], at.copy()) for at in places_by_bucket(keys.hashes, n_buckets)]


def _total(*shares: tuple[Any, Positions, Positions]) -> _Bucket:
    import pyarrow

    values, counts, places = zip(*shares, strict=True)
    keys = pyarrow.concat_arrays(values).dictionary_encode().indices.to_numpy().astype(np.int64)
    return _Bucket(places, keys, np.bincount(keys, np.concatenate(counts)).astype(np.int64))


def _histogram(bucket: _Bucket) -> Positions:
    return np.stack(np.unique(bucket.totals, return_counts=True))


def _first_numbers(*histograms: Positions) -> list[Positions]:
    """For each bucket and each total in it, the first number of its keys with that total, less their rank in it."""
    totals, sizes = np.hstack(histograms)
    order = np.argsort(totals, kind="stable")
    firsts = np.cumsum(sizes[order])[inverse_order(order)]
    cuts = np.cumsum([histogram.shape[1] for histogram in histograms])[:-1]
    return [part - np.cumsum(each[1]) for part, each in zip(np.split(firsts, cuts), histograms, strict=True)]


def _number(bucket: _Bucket, firsts: list[Positions], *, at: int) -> list[Positions]:
    ranks = inverse_order(np.argsort(bucket.totals, kind="stable"))
    numbers = ranks + np.repeat(firsts[at], _histogram(bucket)[1])[ranks]
    answers = np.stack([np.concatenate(bucket.places), numbers[bucket.keys], bucket.totals[bucket.keys]])
    return [part.copy() for part in np.split(answers, np.cumsum(list(map(len, bucket.places)))[:-1], axis=1)]


def _in_place(*answers: Positions) -> Positions:
    places, *rows = np.hstack(answers)
    census = np.empty((2, len(places)), np.int64)
    census[:, places] = rows
    return census
