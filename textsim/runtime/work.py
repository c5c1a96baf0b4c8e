"""Short steps on a pool of threads, so that Ctrl-C, progress and limits act between them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from itertools import islice, pairwise
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from textsim.errors import InputTypeError, whole_number
from textsim.runtime.address_space import COMPILER_BYTES, THREAD_BYTES, address_space_left
from textsim.runtime.arrays import Array
from textsim.runtime.scratch import Scratch, ScratchArrays

Task = TypeVar("Task")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], object]
"""Called with the name of a stage, its finished steps and all its steps."""
Kept = Any
"""Some arrays that ``Work.keep`` has put away, for ``Work.revisit``. To iterate over it gives them back."""


class Work:
    """How one call spends its time: the number of threads, and who is told of progress."""

    def __init__(self, threads: int | None = 1, progress: Progress | bool = False) -> None:
        self._threads, self.progress = threads, progress

    @property
    def threads(self) -> int:
        """As many as were named, or else the usable cores. Counting those takes longer than a small job does."""
        if self._threads is None:
            from joblib import cpu_count  # it heeds affinity and a container's CPU quota

            self._threads = int(max(1, min(cpu_count(), (address_space_left() - COMPILER_BYTES) / THREAD_BYTES)))
        return self._threads

    @classmethod
    def of(cls, n_jobs: int | None = None, progress: Progress | bool | None = None) -> Self:
        """Check the public ``n_jobs`` and ``progress`` options."""
        progress = bool(progress) if isinstance(progress, np.bool_) else progress
        if not (progress is None or isinstance(progress, bool) or callable(progress)):
            raise InputTypeError("progress must be True, False or a function of (stage, done, total).")
        threads = None if n_jobs is None or n_jobs == -1 else whole_number("n_jobs", n_jobs)
        return cls(threads, False if progress is None else progress)

    def stop_reporting(self) -> None:
        """End the call's progress. Its result may go on working, to explain a pair or to make a report."""
        self.progress = False

    def __reduce__(self) -> tuple[type[Self], tuple[int | None]]:
        return type(self), (self._threads,)  # a callback seldom survives pickling, and has no use after it

    def map(self, function: Callable[[Task], Result], tasks: Sequence[Task], stage: str = "") -> Iterator[Result]:
        """Yield ``function(task)`` in order, running only a few tasks ahead of the reader."""
        return self.resume(lambda task: (function(task), None), tasks, stage)

    def share(self, function: Callable[[Task], Result], tasks: Sequence[Task], stage: str = "") -> Iterator[Result]:
        """As ``map``, for steps that a cluster may run on other machines.

        The function and all it holds must pickle. It travels once, and a task should be small.
        """
        return self.map(function, tasks, stage)

    def keep(
        self, function: Callable[[Task], tuple[Result, Sequence[Array]]], tasks: Sequence[Task], stage: str, bulky: bool
    ) -> Iterator[tuple[Result, Kept]]:
        """As ``share``, for steps that also give arrays which only later steps need.

        Those wait in a scratch file if they are ``bulky``, and in a cluster on the worker that made them.
        """
        scratch = Scratch() if bulky else None
        for result, arrays in self.map(function, tasks, stage):
            yield result, arrays if scratch is None else ScratchArrays(scratch, arrays)

    def revisit(
        self,
        function: Callable[[Kept, Task], Result],
        kept: Sequence[Kept],
        tasks: Sequence[Task],
        stage: str,
    ) -> Iterator[Result]:
        """As ``share``, where each task goes with some kept arrays."""
        return self.map(lambda both: function(*both), list(zip(kept, tasks, strict=True)), stage)

    def stream(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """As ``map``, for tasks that are read only as they are needed, and so cannot be counted."""
        steps = (_threaded if self.threads > 1 else _serial)(self, lambda task: (function(task), None), tasks)
        return (result for result, _ in steps)

    def run(self, function: Callable[[Task], object], tasks: Sequence[Task], stage: str = "") -> None:
        """Call ``function`` on every task, for its effect."""
        deque(self.map(function, tasks, stage), maxlen=0)

    def resume(
        self, step: Callable[[Task], tuple[Result, Task | None]], tasks: Sequence[Task], stage: str = ""
    ) -> Iterator[Result]:
        """As ``map``, where a step may stop early and hand back the rest of its task for later."""
        if len(tasks) < 2:
            yield from (result for result, _ in _serial(self, step, tasks))
            return
        with self.reporting(stage, len(tasks)) as report:
            done = 0
            for result, rest in (_threaded if self.threads > 1 else _serial)(self, step, tasks):
                done += rest is None
                report(done)
                yield result

    @contextmanager
    def reporting(self, stage: str, total: int) -> Iterator[Callable[[int], object]]:
        """What to call with the number of a stage's finished steps."""
        progress = self.progress
        if not stage or progress is False:
            yield lambda done: None
        elif progress is True:
            from rich.console import Console
            from rich.progress import Progress as Bars

            with Bars(console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
                bar = bars.add_task(stage, total=total)
                yield lambda done: bars.update(bar, completed=done)
        else:
            yield lambda done: progress(stage, done, total)


def _serial(work: Work, step: Callable[[Any], tuple[Any, Any]], tasks: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    for task in tasks:
        while task is not None:
            result, task = step(task)
            yield result, task


def _threaded(work: Work, step: Callable[[Any], tuple[Any, Any]], tasks: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    # A pool for each stage, not a global one: nothing is left to break in a forked child.
    pool = ThreadPoolExecutor(work.threads)
    waiting = iter(tasks)
    try:
        running: deque[Future[tuple[Any, Any]]] = deque(
            pool.submit(step, task) for task in islice(waiting, 3 * work.threads)
        )
        while running:
            result, rest = running.popleft().result()
            running.extend(pool.submit(step, task) for task in (islice(waiting, 1) if rest is None else [rest]))
            yield result, rest
    finally:
        pool.shutdown(cancel_futures=True)


def ahead(items: Iterator[Result]) -> Iterator[Result]:
    """The same items, made a few in advance by another thread, so that making and writing them go side by side."""
    pool, context = ThreadPoolExecutor(1), copy_context()

    def next_if_any() -> list[Result]:
        return context.run(list, islice(items, 1))

    try:
        coming = deque(pool.submit(next_if_any) for _ in range(4))
        while made := coming.popleft().result():
            coming.append(pool.submit(next_if_any))
            yield from made
    finally:
        pool.shutdown(cancel_futures=True)


def even_slices(length: int, size: int) -> list[slice]:
    """Cut ``range(length)`` into slices of ``size``."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def weighed_slices(offsets: NDArray[Any], size: float) -> list[slice]:
    """Cut items into slices that weigh about ``size``; item ``i`` weighs ``offsets[i + 1] - offsets[i]``."""
    cuts = np.searchsorted(offsets, np.arange(offsets[0] + size, offsets[-1], size))
    return [slice(start, stop) for start, stop in pairwise(sorted({0, *cuts.tolist(), len(offsets) - 1}))]
