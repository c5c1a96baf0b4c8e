"""Times one contender in a process of its own, and watches that process's memory."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from time import perf_counter
from typing import Any, NamedTuple

import psutil

THREADS = 2
RUNS, ENOUGH_SECONDS = 5, 8

Job = Callable[[], Any]


class Measurement(NamedTuple):
    seconds: float
    peak_mb: float
    result: Any


class Row(NamedTuple):
    """One line of the speed table."""

    work: str
    peer: str
    ours: Measurement
    theirs: Measurement
    note: str = ""

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds

    def cells(self) -> list[str]:
        sides = [f"{side.seconds:.3g} s" + f", {side.peak_mb:,.0f} MB" * bool(side.peak_mb) for side in self[2:4]]
        return [self.work, sides[0], self.peer, sides[1], f"{self.ratio:.3g}", self.note]


def measure(prepare: Callable[..., Job], *arguments: Any) -> Measurement:
    """``prepare(*arguments)`` loads the input, untimed, and returns the job. The best of a few runs counts."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        worker = psutil.Process(pool.submit(os.getpid).result())
        running, peak = pool.submit(_best_run, prepare, arguments), 0
        while not wait([running], timeout=0.03).done:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(process.memory_info().rss for process in (worker, *worker.children())))
        seconds, result = running.result()
    return Measurement(seconds, peak / 1e6, result)


def _best_run(prepare: Callable[..., Job], arguments: Sequence[Any]) -> tuple[float, Any]:
    job, times = prepare(*arguments), []
    while len(times) < RUNS and sum(times) < ENOUGH_SECONDS:
        result, start = None, perf_counter()
        result = job()
        times.append(perf_counter() - start)
    return min(times), result


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print Markdown, each row as soon as it is ready."""
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
