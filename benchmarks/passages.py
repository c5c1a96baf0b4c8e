"""Passages: their speed and memory beside a suffix array, their growth, and their answers beside a plain set of runs.

python -m benchmarks.passages speed grown-100.jsonl
python -m benchmarks.passages growth grown-100.jsonl grown-1000.jsonl
python -m benchmarks.passages repeats
python -m benchmarks.passages exact files.jsonl reviews-ko.jsonl.gz
python -m benchmarks.passages stream test.jsonl train.jsonl [more.jsonl ...]
"""

import argparse
import gzip
import json
import multiprocessing
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import suppress
from functools import cache, partial
from itertools import accumulate, compress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import numpy as np
import psutil
import regex

import textsim
from benchmarks.measuring import THREADS, print_table
from textsim.text.characters import UNSPACED

NOTICE = (
    "This message and its attachments are meant only for the people named above. If it reached you by mistake, "
    "please tell the sender, and then delete every copy of it."
)
WORDS = textsim.Tokenizer("shingles", ngram=1)
"""Gives each word, and each character of an unspaced script."""
_texts: list[str] = []
"""The input of a worker process."""


class Cost(NamedTuple):
    seconds: float
    extra_bytes: int
    """The process's peak memory, beyond what it held once the texts were read."""
    input_bytes: int
    rows: int

    def cells(self) -> list[str]:
        memory = f"{self.extra_bytes / 1e6:,.0f} MB ({self.extra_bytes / self.input_bytes:.2f})"
        return [f"{self.input_bytes / 1e6:,.1f} MB", f"{self.seconds:.3g} s", memory, f"{self.rows:,}"]


COST_HEADS = ["Input", "Time", "Memory beyond the texts (for each byte)", "Rows"]


def _cost(job: Callable[[list[str]], int], load: Callable[[], list[str]], runs: int) -> Cost:
    """The best of some runs in a process of their own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pid, input_bytes = pool.submit(_load, job, load).result()
        worker = psutil.Process(pid)
        before = peak = worker.memory_info().rss
        timings = [pool.submit(_time, job) for _ in range(runs)]
        while wait(timings, timeout=0.02).not_done:
            peak = max(peak, worker.memory_info().rss)
    seconds, rows = min(timing.result() for timing in timings)
    return Cost(seconds, peak - before, input_bytes, rows)


def _load(job: Callable[[list[str]], int], load: Callable[[], list[str]]) -> tuple[int, int]:
    job([NOTICE, f"½ {NOTICE}"])  # loads the compiled code
    _texts.extend(load())
    return psutil.Process().pid, sum(len(text.encode()) for text in _texts)


def _time(job: Callable[[list[str]], int]) -> tuple[float, int]:
    start = perf_counter()
    rows = job(_texts)
    return perf_counter() - start, rows


def _passages(texts: list[str]) -> int:
    return len(textsim.passages(texts, n_jobs=THREADS))


def _suffix_array(texts: list[str]) -> int:
    from pydivsufsort import divsufsort, kasai

    joined = np.frombuffer(bytearray("\n".join(texts), "utf-8"), np.uint8)
    kasai(joined, divsufsort(joined))
    return 0


def _read(path: Path) -> list[str]:
    """A line at a time, so that no freed records leave room in the process for the job."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as lines:
        return [json.loads(line)["text"] for line in lines]


def speed(paths: list[Path]) -> None:
    for path in paths:
        ours, theirs = _cost(_passages, partial(_read, path), 3), _cost(_suffix_array, partial(_read, path), 1)
        rows = [["`passages`", *ours.cells()], ["pydivsufsort, suffix and LCP arrays", *theirs.cells()[:-1], ""]]
        print_table([path.name, *COST_HEADS], rows)
        print(f"\n{theirs.seconds / ours.seconds:.1f} times as fast.")


def growth(paths: list[Path]) -> None:
    rows = ([path.name, *_cost(_passages, partial(_read, path), 1).cells()] for path in paths)
    print_table(["Corpus", *COST_HEADS], rows)


def _echo(words: int) -> list[str]:
    return ["la " * words] * 2


def _echo_of_a_short_source(words: int) -> list[str]:
    return ["la " * 20, "la " * words]


def _notices(copies: int) -> list[str]:
    return [NOTICE] * copies


def repeats(_: list[Path]) -> None:
    cases = {
        "one word, {:,} times in each of two documents": (_echo, 1_000_000),
        "one word, 20 times and then {:,} times": (_echo_of_a_short_source, 1_000_000),
        "{:,} copies of one notice": (_notices, 100_000),
    }
    rows = (
        [name.format(size), *_cost(_passages, partial(make, size), 1).cells()]
        for name, (make, stated) in cases.items()
        for size in (stated, 4 * stated)
    )
    print_table(["Case", *COST_HEADS], rows)


@cache
def _halves(first_character: str) -> int:
    return 1 if regex.match(UNSPACED, first_character, regex.V1) else 2


def _plain_coverage(texts: list[str], min_words: int) -> Iterator[float]:
    """From the plain tokenizer, and a set of the runs that are just long enough, or longer by half a word."""
    earlier: set[str] = set()
    for text in texts:
        words = WORDS(text)
        halves = [_halves(word[0]) for word in words]
        totals = [0, *accumulate(halves)]
        stops = {total: stop for stop, total in enumerate(totals)}
        spans = [
            (start, stops[total + weight])
            for weight in range(2 * min_words, min(2 * min_words + 1, totals[-1]) + 1)
            for start, total in enumerate(totals)
            if total + weight in stops
        ]
        runs = [" ".join(words[start:stop]) for start, stop in spans]
        covered = [False] * len(words)
        for start, stop in compress(spans, map(earlier.__contains__, runs)):
            covered[start:stop] = [True] * (stop - start)
        earlier.update(runs)
        yield sum(compress(halves, covered)) / max(1, totals[-1])


def exact(paths: list[Path]) -> None:
    def cells(path: Path) -> list[str]:
        texts = _read(path)
        found = textsim.passages(texts)
        differing = np.count_nonzero(found.coverage != list(_plain_coverage(texts, 20)))
        unequal = sum(
            WORDS(texts[doc][start:end]) != WORDS(texts[source][source_start:source_end])
            for doc, start, end, source, source_start, source_end in found
        )
        counts = len(texts), np.count_nonzero(found.coverage), differing, len(found), unequal
        return [path.name, *(f"{count:,}" for count in counts)]

    heads = ["Corpus", "Documents", "With a passage", "Coverage differs", "Rows", "Spans differ when tokenized alone"]
    print_table(heads, map(cells, paths))


def stream(paths: list[Path]) -> None:
    test, *train = paths
    against = [word for path in train for word in ("--against", path)]
    command = [sys.executable, "-m", "textsim", "passages", test, *against, "--jobs", str(THREADS)]
    start, peak = perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            peak, cpu = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            process.wait(0.05)
    if process.returncode:
        sys.exit(process.returncode)
    sizes = [f"{sum(path.stat().st_size for path in files) / 1e6:,.0f} MB" for files in ([test], train)]
    row = [*sizes, f"{perf_counter() - start:.0f} s", f"{cpu:.0f} s", f"{peak / 1e6:,.0f} MB"]
    print_table(["Test set", "Training set", "Time", "Processor time", "Peak memory"], [row])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, growth, repeats, exact, stream)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*", type=Path, help='JSON Lines with a "text" field')
    options = parser.parse_args()
    parts[options.part](options.files)
