"""Runs a call on a whole table: one worker gathers the rows, and shares the judge's steps among all workers.

The judge weighs each pair against the whole table, so its rows cannot be cut into independent blocks. Running the
one-machine code with its steps shared out gives the one-machine answer.
"""

import operator
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, groupby
from typing import Any
from uuid import uuid4

from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.partitions import is_dask
from textsim.runtime.arrays import Array
from textsim.runtime.work import Kept, Result, Task, Work
from textsim.settings import Settings

POLL_SECONDS = 0.1


class SharedWork(Work):
    """The work of a task that may start tasks of its own."""

    def share(self, function: Callable[[Task], Result], tasks: Sequence[Task], stage: str = "") -> Iterator[Result]:
        if len(tasks) < 2:
            return self.map(function, tasks, stage)
        with self._started(function, tasks) as (cluster, futures):
            return iter(cluster.gather(futures, stage))

    def keep(
        self, function: Callable[[Task], tuple[Result, Sequence[Array]]], tasks: Sequence[Task], stage: str, bulky: bool
    ) -> Iterator[tuple[Result, Kept]]:
        with self._started(function, tasks) as (cluster, futures):
            results, kept = zip(*(cluster.split(future, 2) for future in futures), strict=True)
            futures.clear()  # or the workers would hold each result twice
            return zip(cluster.gather(results, stage), kept, strict=True)

    def revisit(
        self,
        function: Callable[[Kept, Task], Result],
        kept: Sequence[Kept],
        tasks: Sequence[Task],
        stage: str,
    ) -> Iterator[Result]:
        with self._started(function, kept, tasks) as (cluster, futures):
            return iter(cluster.gather(futures, stage))

    @contextmanager
    def _started(
        self, function: Callable[..., object], *arguments: Sequence[object]
    ) -> Iterator[tuple[Cluster, list[Future]]]:
        from distributed import worker_client

        with worker_client() as client:
            [shared] = client.scatter([function], hash=False)  # it stays on this worker, and others fetch it once
            futures = client.map(operator.call, [shared] * len(arguments[0]), *arguments, pure=False)
            yield Cluster(client, Work(1, self.progress)), futures


def gathered(cluster: Cluster, docs: Any) -> Any:
    """A Dask collection as one frame or list on a worker. Any other input stays as it is."""
    if not is_dask(docs):
        return docs
    from dask.delayed import delayed

    return cluster.client.compute(delayed(_end_to_end)(*docs.to_delayed()))


def run_gathered(cluster: Cluster, call: Callable[..., object], settings: Settings, *inputs: object) -> Future:
    """Run ``call(settings, *inputs)`` on one worker, and report its progress here. Futures among the inputs are read.

    If that worker dies, Dask starts the call again on another.
    """
    from distributed import Queue

    steps = Queue(f"textsim-{uuid4().hex}", cluster.client)
    futures = {at: each for at, each in enumerate(inputs) if _is_future(each)}
    given = [None if at in futures else each for at, each in enumerate(inputs)]
    reports = steps.name if cluster.work.progress else None
    running = cluster.submit(
        _run, *futures.values(), call=call, given=given, places=list(futures), settings=settings, reports=reports
    )
    try:
        for (stage, total), own in groupby(_until_done(steps, running), key=lambda step: (step[0], step[2])):
            with cluster.work.reporting(stage, total) as report:
                for _, done, _ in own:
                    report(done)
    finally:
        steps.close()
    return running


def _until_done(steps: Any, running: Future) -> Iterator[tuple[str, int, int]]:
    while not running.done() or steps.qsize():
        yield from steps.get(batch=True)  # a get() that times out would be logged as an error
        time.sleep(POLL_SECONDS)


def _run(
    *values: object,
    call: Callable[..., Result],
    given: list[object],
    places: list[int],
    settings: Settings,
    reports: str | None,
) -> Result:
    from distributed import Queue

    inputs = dict(enumerate(given)) | dict(zip(places, values, strict=True))
    work = SharedWork(settings.work.threads)
    if reports is not None:
        steps = Queue(reports)
        work.progress = lambda *step: steps.put(step)
    return call(replace(settings, work=work), *inputs.values())


def _is_future(value: object) -> bool:
    from distributed import Future

    return isinstance(value, Future)


def _end_to_end(*parts: Any) -> Any:
    """Positions count through the partitions, whose own indexes may each start from 0."""
    if not (parts and hasattr(parts[0], "iloc")):
        return list(chain(*parts))
    import pandas

    return pandas.concat(parts, ignore_index=not any(parts[0].index.names))
