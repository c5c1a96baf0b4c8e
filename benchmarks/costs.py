"""Input whose pairs or output far outgrow it. Time should follow the input, and memory should not follow the output."""

import random
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import textsim
from benchmarks.commands import python_job
from benchmarks.measuring import THREADS, Job, Measurement, Row, measure

LOG_LINES = 20_000
EVENTS = [
    "connection from client {user} was accepted by the gateway and handed to the next free worker of the pool as {job}",
    "request {job} of user {user} was served from the cache of the edge node without a call to the upstream server",
    "worker finished job {job} for user {user} and wrote the result to the shared volume before the lease ran out",
]
SAME_LINES = 3000
EXCERPTS = 1000


def cost_rows() -> Iterator[Row]:
    for call in ("dedup", "dedup(against=)", "Index.add_new", "nearest(threshold=)"):
        small, large = (measure(_search_logs, call, size) for size in (LOG_LINES, 10 * LOG_LINES))
        yield Row(f"`{call}`, Jaccard, {LOG_LINES:,} log lines", f"{10 * LOG_LINES:,}", small, large)
    with TemporaryDirectory() as scratch:
        yield _excerpts_row(Path(scratch))
        yield _printed_pairs_row(Path(scratch))


def log_lines(size: int, seed: int) -> list[str]:
    """Nearly any two lines of one event meet the threshold."""
    rng = random.Random(seed)
    fields = ({"user": f"u{rng.randrange(500)}", "job": rng.randrange(10**9)} for _ in range(size))
    return [rng.choice(EVENTS).format(**each) for each in fields]


def _search_logs(call: str, size: int) -> Job:
    today, yesterday = log_lines(size, 0), log_lines(size, 1)
    options = {"metric": "jaccard", "threshold": 0.7, "n_jobs": THREADS}
    if call == "Index.add_new":
        index = textsim.Index()
        index.add(yesterday)
        return lambda: len(index.add_new(today, **options))  # all are copies, so the index stays as it is
    if call == "nearest(threshold=)":
        return lambda: len(textsim.nearest(today, yesterday, **options))
    return lambda: len(textsim.dedup(today, against=None if call == "dedup" else yesterday, **options))


def _excerpts_row(folder: Path) -> Row:
    rng = random.Random(0)
    words = [f"w{rng.randrange(50_000):05}" for _ in range(1_000_000 // 7)]
    starts = rng.sample(range(len(words) - 50), EXCERPTS)
    book, excerpts, index = folder / "book.txt", folder / "excerpts.txt", folder / "book.db"
    book.write_text(" ".join(words))
    excerpts.write_text("\n".join(" ".join(words[start : start + 50]) for start in starts))
    python_job("-m", "textsim", "index", "add", index, book)()
    adding = _command("index", "add", index, excerpts, "--new", "-m", "containment")
    checking = _command("dedup", excerpts, "--against", book, "-m", "containment")
    return Row(f"`index add --new`, {EXCERPTS:,} excerpts of a 1 MB text", "`dedup --against`", adding, checking)


def _printed_pairs_row(folder: Path) -> Row:
    lines = folder / "lines.txt"
    lines.write_text("the nightly backup of the shared volume finished without any error\n" * SAME_LINES)
    work = f"`pairs --json`, {SAME_LINES * (SAME_LINES - 1) // 2:,} pairs"
    return Row(work, "the same as CSV", _command("pairs", lines, "--json"), _command("pairs", lines))


def _command(*arguments: str | Path) -> Measurement:
    return measure(python_job, "-m", "textsim", *arguments)
