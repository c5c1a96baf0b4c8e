"""Shares out the steps of a call that runs on one worker among all workers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Any, NamedTuple

from textsim.distributed.cluster import Cluster, Future
from textsim.runtime.arrays import Array
from textsim.runtime.work import Kept, Result, Task, Work, even_slices

MOST_IN_A_LOT, FEWEST_LOTS = 16, 32
"""A step takes little longer than Dask does to schedule a task, so many steps go to a worker in lots."""


class _KeptLot(NamedTuple):
    arrays: Future
    function: Future
    """Held, so that Dask can make the arrays again if their worker dies."""


class SharedWork(Work):
    """The work of a task that may start tasks of its own."""

    def share(self, function: Callable[[Task], Result], tasks: Sequence[Task], stage: str = "") -> Iterator[Result]:
        if len(tasks) < 2:
            return self.map(function, tasks, stage)
        with self._with_workers(function) as (cluster, shared):
            lots = [cluster.submit(_each, shared, tasks=lot) for lot in _lots(tasks)]
            return chain.from_iterable(cluster.gather(lots, stage))

    def keep(
        self, function: Callable[[Task], tuple[Result, Sequence[Array]]], tasks: Sequence[Task], stage: str, bulky: bool
    ) -> Iterator[tuple[Result, Kept]]:
        with self._with_workers(function) as (cluster, shared):
            halves = [cluster.split(cluster.submit(_unzipped, shared, tasks=lot), 2) for lot in _lots(tasks)]
            results = cluster.gather([results for results, _ in halves], stage)
        lots = [_KeptLot(arrays, shared) for _, arrays in halves]
        return ((result, lot) for some, lot in zip(results, lots, strict=True) for result in some)

    def revisit(
        self, function: Callable[[Kept, Task], Result], kept: Sequence[Kept], tasks: Sequence[Task], stage: str
    ) -> Iterator[Result]:
        by_lot = groupby(zip(kept, tasks, strict=True), key=lambda both: both[0].arrays)
        with self._with_workers(function) as (cluster, shared):
            lots = [cluster.submit(_each, shared, arrays, tasks=[task for _, task in own]) for arrays, own in by_lot]
            return chain.from_iterable(cluster.gather(lots, stage))

    @contextmanager
    def _with_workers(self, function: Callable[..., object]) -> Iterator[tuple[Cluster, Future]]:
        from distributed import worker_client

        with worker_client() as client:
            [shared] = client.scatter([function], hash=False)  # it stays on this worker, and others fetch it once
            yield Cluster(client, Work(1, self.progress)), shared


def _lots(tasks: Sequence[Task]) -> list[Sequence[Task]]:
    return [tasks[some] for some in even_slices(len(tasks), min(MOST_IN_A_LOT, 1 + len(tasks) // FEWEST_LOTS))]


def _each(function: Callable[..., Result], *kept: Sequence[Kept], tasks: Sequence[object]) -> list[Result]:
    return list(map(function, *kept, tasks))


def _unzipped(function: Callable[[Task], tuple[Any, Any]], *, tasks: Sequence[Task]) -> list[tuple[Any, ...]]:
    return list(zip(*map(function, tasks), strict=True))
