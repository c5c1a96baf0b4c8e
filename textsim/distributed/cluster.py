"""Reaching a cluster, running tasks on it, and saying plainly when it fails."""

import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from operator import getitem
from typing import Any, Protocol, TypeVar, cast

from textsim.errors import InputError, InputTypeError, LimitError, TextsimError, import_extra
from textsim.runtime.work import Progress, Work
from textsim.settings import Purpose, Settings
from textsim.tuning import tuning


class Future(Protocol):
    """What textsim uses of Dask's future: a value that stays on the workers, and is computed again if one dies."""

    def result(self) -> Any:
        """Wait for the value, and fetch it."""

    def done(self) -> bool:
        """Whether the task has ended, in whatever way."""

    def release(self) -> None:
        """Let the workers forget the value."""


Task = TypeVar("Task")

LOOPBACK = "127.0.0.1"

_LOCAL_SETTINGS = {
    # Dask's own setting has glibc hand every freed array back to the system, only to fault its pages in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 64 << 20,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 8 << 20,
    "distributed.nanny.pre-spawn-environ.ARROW_DEFAULT_MEMORY_POOL": "system",
    # Spill early, which leaves room for a task. A paused worker with nothing left to spill would wait for ever.
    "distributed.worker.memory.target": 0.35,
    "distributed.worker.memory.pause": False,
    # Nobody reads these without a dashboard, and each wakes every process dozens of times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "500ms",
}


@dataclass(frozen=True)
class Cluster:
    """A Dask client, and who is told of progress."""

    client: Any
    work: Work

    def submit(self, function: Callable[..., Any], *inputs: Any, **settings: Any) -> Future:
        """Start a task. Dask looks for futures inside ``inputs``, and leaves ``settings`` alone."""
        return cast(Future, self.client.submit(partial(function, **settings), *inputs, pure=False))

    def submit_first(self, function: Callable[..., Any], *inputs: Any, **settings: Any) -> Future:
        """As ``submit``, ahead of earlier tasks: it runs while its input is still in memory."""
        return cast(Future, self.client.submit(partial(function, **settings), *inputs, pure=False, priority=1))

    def split(self, items: Future, length: int) -> list[Future]:
        """A list on a worker as its items, so that each can travel, spill and be freed by itself."""
        return list(self.client.map(getitem, [items] * length, range(length), pure=False, priority=1))

    def gather(self, futures: Sequence[Future], stage: str = "") -> list[Any]:
        """Bring small results to the client."""
        return list(self.work.map(lambda future: future.result(), futures, stage))

    def results(
        self,
        start: Callable[[Task], Future],
        waiting: list[Task],
        stage: str,
        parts: Callable[[Task], list[Task]] | None = None,
    ) -> Iterator[Any]:
        """Yield each task's result, in any order. One that gives None is run again as its ``parts``.

        Few run at a time, so that neither inputs nor results pile up, and the reader can stop early.
        """
        from distributed import as_completed

        running: dict[Future, Task] = {}
        finished = as_completed(loop=self.client.loop)

        def step(steps_left: int) -> tuple[Any, int | None]:
            while waiting and len(running) < 2 * self.capacity[0]:
                task = waiting.pop()
                running[future := start(task)] = task
                finished.add(future)
            future = next(finished)
            task, result = running.pop(future), future.result()
            if result is None and parts:
                waiting.extend(parts(task))
            return result, None if len(waiting) + len(running) <= steps_left else steps_left

        try:
            results = self.work.resume(step, range(len(waiting))[::-1], stage)
            yield from (result for result in results if result is not None)
        finally:
            for future in running:
                future.release()

    @cached_property
    def capacity(self) -> tuple[int, float]:
        """The number of threads, and the least memory that one has; infinite if workers have no limit."""
        workers = self.client.scheduler_info()["workers"].values()  # newer versions of Dask list only a few
        shares = [worker["memory_limit"] / worker["nthreads"] for worker in workers if worker["memory_limit"]]
        return max(1, sum(self.client.nthreads().values())), min(shares, default=float("inf"))


def cluster_settings(arguments: Mapping[str, Any], purpose: Purpose) -> Settings:
    """As ``Settings.among``, for the tasks: each has one thread unless told otherwise, and reports no progress."""
    n_jobs = arguments.get("n_jobs")
    return Settings.among({**arguments, "n_jobs": 1 if n_jobs is None else n_jobs, "progress": None}, purpose)


@contextmanager
def running_on(client: Any, progress: Progress | bool | None) -> Iterator[Cluster]:
    """Check the ``client`` option, and turn the cluster's failures into textsim's errors."""
    distributed = import_extra("distributed", "dask")
    import_extra("pyarrow", "dask")
    if not isinstance(client, distributed.Client) or client.asynchronous:
        raise InputTypeError(f"client must be a blocking distributed.Client, as in Client(address), not {client!r}.")
    if client.status != "running":
        raise InputError(f"The client is {client.status}, not running. Connect a new distributed.Client.")
    try:
        yield Cluster(client, Work.of(1, progress))
    except distributed.KilledWorker as error:
        raise LimitError(
            "One task ended several workers in turn, most likely for lack of memory."
            " Cut the input into smaller partitions or shards, or give each worker thread more memory."
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise TextsimError("The scheduler went away or cancelled the work. Check it, and run again.") from error


@contextmanager
def connect(address: str, n_workers: int | None = None, memory_limit: Any = "auto") -> Iterator[Any]:
    """A client of the scheduler at ``address``; ``local`` starts one-thread workers on loopback for the while."""
    distributed = import_extra("distributed", "dask")
    if address != "local" and not re.fullmatch(r"((tcp|tls)://)?[^/\s]+:\d{1,5}", address):
        raise InputError(f"A scheduler is 'local' or an address with a port, as in tcp://head:8786, not {address!r}.")
    with ExitStack() as stack:
        if address == "local":
            stack.enter_context(import_extra("dask", "dask").config.set(_LOCAL_SETTINGS))
            local = distributed.LocalCluster(
                host=LOOPBACK,
                n_workers=Work.of(n_workers).threads,
                threads_per_worker=1,
                memory_limit=memory_limit,
                silence_logs=logging.CRITICAL + 1,  # Dask calls it critical when a run stops with tasks in flight
                dashboard_address=None,
                # Without a dashboard the scheduler still opens a port for health checks, by default 8787.
                scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
            )
            yield stack.enter_context(distributed.Client(stack.enter_context(local), set_as_default=False))
            return
        try:
            client = stack.enter_context(
                distributed.Client(address, timeout=tuning.scheduler_seconds, set_as_default=False)
            )
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', or name 'local'."
            ) from error
        try:
            client.wait_for_workers(1, timeout=tuning.scheduler_seconds)
        except TimeoutError as error:
            raise InputError(f"The scheduler has no workers. Start some with 'dask worker {address}'.") from error
        yield client
