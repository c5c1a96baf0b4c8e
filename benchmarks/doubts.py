"""Whether doubts point at the wrong removals, and what they cost: python -m benchmarks.doubts DATA [PART...]"""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import textsim
from benchmarks.corpora import read_records
from benchmarks.measuring import print_table
from textsim.review.removals import tally_in
from textsim.review.session import ROUND, Session

DUPLICATE_SETS = ("bib-diabetes", "bib-respiratory", "bib-stroke", "cora")
TABLES = ("cds", "patent-applicants")


def _labelled(data: Path) -> Iterator[tuple[str, list[str], np.ndarray]]:
    for name in DUPLICATE_SETS:
        records = read_records(data / "duplicates" / f"{name}.jsonl.gz")
        yield name, [record["text"] for record in records], np.array([record["cluster"] for record in records])
    for name in TABLES:
        table = pd.read_csv(data / "tables" / name / "records.csv.gz", dtype=str, keep_default_na=False)
        truth = pd.read_csv(data / "tables" / name / "truth.csv.gz").sort_values("row")
        yield name, list(map("\n".join, table.to_numpy())), truth.cluster.to_numpy()


def _accuracy(data: Path) -> Iterator[list[str]]:
    for name, texts, clusters in _labelled(data):
        result = textsim.dedup(texts, metric="cosine")
        wrong = clusters[result.removed] != clusters[result.duplicate_of]
        doubted = np.isin(result.removed, [doubt.removed for doubt in result.doubts])
        shares = (f"{wrong[chosen].mean():.0%}" if chosen.any() else "" for chosen in (doubted, ~doubted))
        yield [name, f"{len(result):,}", f"{doubted.sum():,}", *shares, f"{(wrong & doubted).sum()} of {wrong.sum()}"]


def _cost(data: Path) -> Iterator[list[str]]:
    """Each review gets a copy with a word added, so that no removal is identical to its keeper."""
    reviews = [record["text"] for record in read_records(data / "corpora" / "reviews-ko.jsonl.gz", 250_000)]
    reviews = [text for text in reviews if len(text) >= 25][:100_000]
    texts = [*reviews, *(f"정말 {text}" for text in reviews)]
    result, searching = _timed(lambda: textsim.dedup(texts, metric="cosine"))
    _, tallying = _timed(lambda: tally_in(result.run))
    _, reading = _timed(lambda: result.doubts)
    yield [f"{len(result):,}", *(f"{seconds:.1f} s" for seconds in (searching, tallying, reading))]


def _rounds(data: Path) -> Iterator[list[str]]:
    folder = data / "tables" / "historical-people"
    table = pd.read_csv(folder / "records.csv.gz", dtype=str, keep_default_na=False)
    clusters = pd.read_csv(folder / "truth.csv.gz").sort_values("row").cluster.to_numpy()
    holder = TemporaryDirectory()
    scratch = Path(holder.name)
    rows = np.argsort(clusters, kind="stable")[:10_000]
    table, clusters = table.iloc[rows].reset_index(drop=True), clusters[rows]
    for metric, docs in (("cosine", list(map(" ".join, table.to_numpy()))), ("auto", table)):
        review, waits = Session(textsim.dedup(docs, metric=metric).run, scratch / f"{metric}.csv"), []
        for _ in range(3 * ROUND + 1):
            question, wait = _timed(review.question)
            review.answer(bool(clusters[question.pair.left] == clusters[question.pair.right]))
            waits.append(wait)
        yield [metric, f"{waits[0]:.2f} s", f"{max(waits[1:]):.2f} s"]


def _timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


PARTS = {
    "accuracy": (["Set", "Removals", "Doubts", "Wrong, of doubts", "Wrong, of the rest", "Caught"], _accuracy),
    "cost": (["Removals", "dedup", "The summary's count", "doubts"], _cost),
    "rounds": (["Review of 10,000 rows", "To the first question", "Longest wait after it"], _rounds),
}

if __name__ == "__main__":
    textsim.dedup([f"note {number}" for number in range(20_000)])  # loads the kernels
    for part in sys.argv[2:] or PARTS:
        heads, rows = PARTS[part]
        print_table(heads, rows(Path(sys.argv[1])))
