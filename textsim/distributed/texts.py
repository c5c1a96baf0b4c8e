"""Verifying on a cluster: workers sketch and read the texts, and the client gets a sketch of each and the verdicts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Self

import numpy as np

from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.counting import read_texts
from textsim.distributed.partitions import bring_together, lots_of_pairs, partitions
from textsim.runtime.arrays import Array, Positions
from textsim.runtime.work import Work
from textsim.settings import CollectionLike
from textsim.tables.spooled import lengths_in
from textsim.tuning import tuning
from textsim.verification.rows import Cells, PairReader, Result, as_texts, steps_of


@dataclass(frozen=True, eq=False)
class ClusterTexts:
    """``TextRows`` that lie on the workers."""

    cluster: Cluster
    partitions: Sequence[Future]
    starts: Positions
    lengths: Positions

    @classmethod
    def of(cls, cluster: Cluster, named: Mapping[str, CollectionLike]) -> Self:
        """Read the call's collections, of which the second may be None."""
        from dask.delayed import delayed

        parts = [part for name, docs in named.items() if docs is not None for part in partitions(docs, name)]
        futures = cluster.client.compute([delayed(partial(_texts, name=name))(part) for name, part in parts])
        lengths = cluster.gather([cluster.submit_first(lengths_in, texts) for texts in futures], "Reading")
        return cls(cluster, futures, np.cumsum([0, *map(len, lengths)]), np.concatenate(lengths))

    @property
    def work(self) -> Work:
        return self.cluster.work

    def map_rows(self, read: Callable[[Cells], Result], rows: Positions, stage: str) -> Iterator[Result]:
        lots = zip(self.partitions, np.split(rows, np.searchsorted(rows, self.starts[1:-1])), self.starts, strict=False)
        tasks = [
            self.cluster.submit(_read_rows, texts, read=read, rows=own - start, size=tuning.step_size)
            for texts, own, start in lots
        ]
        return chain.from_iterable(self.work.map(lambda task: task.result(), tasks, stage))

    def map_pairs(self, read: PairReader, left: Positions, right: Positions, stage: str) -> Array:
        lots = lots_of_pairs(self.cluster, self.lengths, left, right)
        texts = bring_together(self.cluster, self.partitions, self.starts, [lot.rows for lot in lots], _take, _join)
        reader = self.cluster.submit(_itself, value=read)  # sent once, as it holds the counts of all words
        tasks = [
            self.cluster.submit(_read_pairs, reader, some, left=lot.left, right=lot.right)
            for some, lot in zip(texts, lots, strict=True)
        ]
        return np.concatenate(self.cluster.gather(tasks, stage))


def _texts(partition: object, *, name: str) -> list[str]:
    return as_texts(read_texts(partition, name))


def _read_rows(texts: list[str], *, read: Callable[[Cells], Result], rows: Positions, size: int) -> list[Result]:
    own = [texts[row] for row in rows.tolist()]
    return [read([own[step]]) for step in steps_of(lengths_in(own), size)]


def _take(texts: list[str], *, pieces: list[Positions], start: int) -> list[list[str]]:
    return [[texts[row] for row in (rows - start).tolist()] for rows in pieces]


def _join(*pieces: list[str]) -> list[str]:
    return list(chain(*pieces))


def _itself(*, value: Result) -> Result:
    return value


def _read_pairs(read: PairReader, texts: list[str], *, left: Positions, right: Positions) -> Array:
    return read([texts], left, right)
