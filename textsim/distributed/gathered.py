"""Runs a call on a whole table: one worker gathers the rows, and shares the judge's steps among all workers.

The judge weighs each pair against the whole table, so its rows cannot be cut into independent blocks. Running the
one-machine code with its steps shared out gives the one-machine answer.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from typing import Any
from uuid import uuid4

from textsim.distributed.cluster import Cluster, Future
from textsim.distributed.partitions import is_dask
from textsim.distributed.shared_work import SharedWork
from textsim.runtime.work import Result
from textsim.settings import Settings

POLL_SECONDS = 0.1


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
