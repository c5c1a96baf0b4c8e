"""Whole commands on corpora of gigabytes, beside gaoya: python -m benchmarks.large CORPUS.jsonl [--only ...].

A corpus is JSON Lines with the fields ``id``, which counts the lines from 0, and ``text``.
"""

import argparse
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

from benchmarks.measuring import THREADS, Measurement, print_table

JOBS = {
    "jaccard": ["--metric", "jaccard", "--tokenizer", "shingles", "--ngram", "5", "--threshold", "0.7"],
    "cosine": ["--metric", "cosine"],
    "default": [],
}
PARTS = ("gaoya", *JOBS, "copies", "footer")
GAOYA = """
import itertools, json, sys
from gaoya.minhash import MinHashStringIndex
index = MinHashStringIndex(32, 0.7, num_bands=25, band_size=5, analyzer="word", lowercase=True, ngram_range=(5, 5))
removed, first = set(), 0
with open(sys.argv[1], "rb") as lines, open(sys.argv[2], "wb") as kept:
    while batch := list(itertools.islice(lines, 20_000)):
        texts, rows = [json.loads(line)["text"] for line in batch], range(first, first + len(batch))
        index.par_bulk_insert_docs(list(rows), texts)
        for row, line, partners in zip(rows, batch, index.par_bulk_query(texts)):
            if any(partner < row and partner not in removed for partner in partners):
                removed.add(row)
            else:
                kept.write(line)
        first = rows.stop
"""


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.large", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--variants", type=Path, help="a folder that keeps the copies and footer corpora between runs")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        rows = _rows(options.corpus, options.only, options.variants or Path(scratch), Path(scratch, "kept.jsonl"))
        print_table(["Work", "Time", "Peak memory", "Removed", "Against the exact Jaccard removals"], rows)


def _rows(corpus: Path, parts: list[str], variants: Path, kept: Path) -> Iterator[list[str]]:
    exact: set[int] = set()
    for part in sorted(parts, key=lambda part: part != "jaccard"):
        path = variant(corpus, part, variants) if part in ("copies", "footer") else corpus
        options = ["-c", "text", "-o", kept, "-j", str(THREADS), *JOBS.get(part, JOBS["jaccard"])]
        dedup = ["-m", "textsim", "dedup", path, *options]
        seconds, peak_mb, _ = _timed(["-c", GAOYA, path, kept] if part == "gaoya" else dedup)
        removed, note = _ids(path) - _ids(kept), ""
        kept.unlink()
        if part == "jaccard":
            exact = removed
        if part == "gaoya" and exact:
            right = len(removed & exact)
            note = f"recall {right / len(exact):.3f}, precision {right / max(1, len(removed)):.3f}"
        yield [part, f"{seconds:.1f} s", f"{peak_mb:,.0f} MB", f"{len(removed):,}", note]


def _timed(arguments: list[str | Path]) -> Measurement:
    start, peak = perf_counter(), 0
    variables = os.environ | {"RAYON_NUM_THREADS": str(THREADS)}
    with psutil.Popen([sys.executable, *arguments], env=variables, stderr=subprocess.DEVNULL) as process:
        while process.returncode is None:
            with suppress(psutil.TimeoutExpired, psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
                process.wait(0.05)
    if process.returncode:
        raise SystemExit(f"{arguments} failed with exit code {process.returncode}.")
    return Measurement(perf_counter() - start, peak / 1e6, None)


def _ids(path: Path) -> set[int]:
    with path.open("rb") as lines:
        return {int(line[len('{"id":') : line.index(b",")]) for line in lines}


def variant(corpus: Path, kind: str, folder: Path) -> Path:
    """A corpus of the same size, in which half the documents are near-copies, or all end in one 200-word footer."""
    path, rng = folder / f"{corpus.stem}-{kind}.jsonl", random.Random(0)
    if path.exists():
        return path
    with corpus.open("rb") as lines, path.open("w") as file:
        texts = (json.loads(line)["text"] for line in lines)
        footer = " ".join(" ".join(islice(texts, 20)).split()[:200])
        recent: list[str] = []
        number = size = 0
        while size < corpus.stat().st_size:
            if kind == "footer":
                text = f"{next(texts)} {footer}"
            elif number % 2:
                text = " ".join(word for word in rng.choice(recent).split() if rng.random() > 0.02)
            else:
                text = next(texts)
                recent[number // 2 % 20_000 : number // 2 % 20_000 + 1] = [text]
            size += file.write(json.dumps({"id": number, "text": text}) + "\n")
            number += 1
    return path


if __name__ == "__main__":
    main()
