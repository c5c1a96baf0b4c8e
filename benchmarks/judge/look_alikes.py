"""The judge on tables that are full of look-alikes, and on labelled pairs, none of which it was fitted on."""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import textsim
from benchmarks.judge.everyday import everyday_table
from benchmarks.judge.folds import held_out_judge
from benchmarks.judge.ordinary import ordinary_tables
from benchmarks.judge.scoring import run, score
from benchmarks.judge.sets import Labelled, read_pairs, read_table
from benchmarks.measuring import print_table

ORDINARY_ROWS = 300


def report(tables: Path, work: Path) -> None:
    data = tables.parent
    figures = [[path.name, *distinct_figures(path)] for path in sorted((data / "distinct").iterdir())]
    figures.append(["mean", *np.mean([row[1:] for row in figures], axis=0)])
    print_table(
        ["No duplicates", "Removed", "F1 with 2% again"], ([name, f"{a:.4f}", f"{b:.3f}"] for name, a, b in figures)
    )
    print_table(
        ["Pairs", "F1"], ([path.name, f"{pairs_f1(path, work):.3f}"] for path in sorted((data / "pairs").iterdir()))
    )
    shares = [len(result) / len(result.labels) for _, _, result in ordinary_results()]
    print(f"{len(shares)} of R's tables: mean {np.mean(shares):.4f} removed, worst {max(shares):.4f}")
    scores = [score(each, run(each, metric=held_out_judge(each, work))).f1 for each in households()]
    print(f"Households: mean F1 {np.mean(scores):.3f}, worst {min(scores):.3f}")
    print(f"Company names matched with others: {len(unrelated_companies(data)[2])} of 2,000")
    outcomes = [(found == wanted, found <= wanted) for _, found, wanted in reported_cases(data / "reported")]
    right, safe = np.sum(outcomes, axis=0)
    print(f"Reported cases: {right} of {len(outcomes)} wholly right, {len(outcomes) - safe} with a wrong merge")


def distinct_figures(folder: Path) -> tuple[float, float]:
    """The share removed; and F1 once 2% of the rows are appended in capitals."""
    table = read_table(folder / "records.csv.gz")
    n_rows = len(next(iter(table.values())))
    again = np.random.default_rng(0).choice(n_rows, n_rows // 50, replace=False)
    longer = {name: cells + [cells[row].upper() for row in again] for name, cells in table.items()}
    whole = Labelled(folder.name, (longer,), (np.r_[np.arange(n_rows), again],))
    return len(run(whole.take(np.arange(n_rows)))) / n_rows, score(whole, run(whole)).f1


def pairs_f1(folder: Path, work: Path) -> float:
    labelled, truth = read_pairs(folder), read_table(folder / "truth.csv.gz")
    labels = run(labelled, metric=held_out_judge(labelled, work) or "auto").labels
    a, b, same = (np.array(truth[name], int) for name in ("a", "b", "same"))
    joined = labels[a] == labels[b]
    return float(2 * (joined * same).sum() / (joined.sum() + same.sum()))


def ordinary_results() -> Iterator[tuple[str, list[list[str]], textsim.Deduplication]]:
    for name, rows in ordinary_tables(for_fitting=False):
        some = rows[:ORDINARY_ROWS]
        yield name, some, textsim.dedup([{f"column {at}": cell for at, cell in enumerate(row)} for row in some])


def households() -> Iterator[Labelled]:
    """One member in seven is entered again with errors."""
    for seed, locale in enumerate(["en_US", "ko_KR"] * 3):
        yield everyday_table("members", 1000, locale, random.Random(10**6 + seed), share=1 / 7)


def unrelated_companies(data: Path) -> tuple[list[str], list[str], textsim.Matches]:
    with gzip.open(data / "corpora" / "company-names.jsonl.gz", "rt", encoding="utf-8") as file:
        names = random.Random(0).sample([json.loads(line)["text"] for line in file], 6000)
    return names[:2000], names[2000:], textsim.match(names[:2000], names[2000:])


def reported_cases(folder: Path) -> Iterator[tuple[dict[str, Any], set[tuple[int, int]], set[tuple[int, int]]]]:
    """Each case that is a table or a match, bare and among other rows: the pairs found, and the right ones."""
    backgrounds = json.loads((folder / "backgrounds.json").read_text("utf-8"))
    for case in map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines()):
        rows = case["input"]
        if case["job"] == "match":
            yield case, {pair[:2] for pair in textsim.match(rows, case["others"])}, set(map(tuple, case["expect"]))
        elif isinstance(rows[0], dict) or "metric" in case:
            wanted = {(a, b) for group in case["expect"] for a in group for b in group if a < b}
            others = [
                {name: row.get(name, "") for name in rows[0]} for row in backgrounds.get(case.get("background"), [])
            ]
            for table in [rows, rows + others] if others else [rows]:
                labels = textsim.dedup(table, metric=case.get("metric")).labels
                pairs = zip(*np.nonzero(np.triu(labels[: len(rows), None] == labels, 1)), strict=True)
                yield case | {"rows": table}, {(int(a), int(b)) for a, b in pairs}, wanted
