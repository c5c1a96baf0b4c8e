"""Whether doubts point at the wrong removals, and what they cost: python -m benchmarks.doubts DATA"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import textsim
from benchmarks.corpora import read_records
from benchmarks.measuring import print_table

DUPLICATE_SETS = ("bib-diabetes", "bib-respiratory", "bib-stroke", "cora")
TABLES = ("cds", "patent-applicants")
CORPORA = {"reviews-ko": 100_000, "company-names": None, "licences": None}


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
        result = textsim.dedup(texts)
        wrong = clusters[result.removed] != clusters[result.duplicate_of]
        doubted = np.isin(result.removed, [doubt.removed for doubt in result.doubts])
        shares = (f"{wrong[chosen].mean():.0%}" if chosen.any() else "" for chosen in (doubted, ~doubted))
        yield [name, f"{len(result):,}", f"{doubted.sum():,}", *shares, f"{(wrong & doubted).sum()} of {wrong.sum()}"]


def _cost(data: Path) -> Iterator[list[str]]:
    for name, limit in CORPORA.items():
        texts = [record["text"] for record in read_records(data / "corpora" / f"{name}.jsonl.gz", limit)]
        start = time.perf_counter()
        result = textsim.dedup(texts)
        searched = time.perf_counter()
        doubts = result.doubts
        ratio = (time.perf_counter() - searched) / (searched - start)
        yield [name, f"{len(result):,}", f"{len(doubts):,}", f"{ratio:.2f}"]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    print_table(["Set", "Removals", "Doubts", "Wrong, of doubts", "Wrong, of the rest", "Caught"], _accuracy(folder))
    print_table(["Corpus", "Removals", "Doubts", "Time, as a share of the dedup's"], _cost(folder))
