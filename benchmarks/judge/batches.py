"""Whether rows that come in parts, or from several files, get the groups of one run on the whole."""

from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import numpy as np

import textsim
from benchmarks.judge.scoring import score
from benchmarks.judge.sets import Labelled, read_set
from benchmarks.measuring import print_table
from textsim.review.evaluation import score_groups

PARTS, SOURCES = 5, 4


def report(tables: Path, work: Path) -> None:
    sets = [read_set(tables, name) for name in ("febrl2", "historical-people")]
    print_table(["In five parts", "F1 of one run", "F1 by `previous=`", "Old ids that changed"], map(_in_parts, sets))
    print_table(["Adding 1%", "A full run", "By `previous=`", "Ratio"], [_adding(sets[-1])])
    print_table(["As four sources", "F1 of one table", "F1 of the sources"], [_as_sources(read_set(tables, "places"))])


def _in_parts(labelled: Labelled) -> list[str]:
    (rows,), (things,) = labelled.records(), labelled.things
    marked, n_changed = None, 0
    for part in np.array_split(np.arange(len(rows)), PARTS):
        before, marked = marked or [], textsim.dedup([rows[at] for at in part], previous=marked).marked()
        n_changed += sum(old["group"] != new["group"] for old, new in zip(before, marked, strict=False))
    keeper_of = {row["group"]: at for at, row in enumerate(marked) if row["kept"]}
    in_parts = score_groups(np.array([keeper_of[row["group"]] for row in marked]), things + 1)
    return [labelled.name, f"{score(labelled, textsim.dedup(rows)).f1:.3f}", f"{in_parts.f1:.3f}", str(n_changed)]


def _adding(labelled: Labelled) -> list[str]:
    (rows,) = labelled.records()
    n_old = len(rows) * 100 // 101
    start = perf_counter()
    result = textsim.dedup(rows[:n_old])
    full, marked = perf_counter() - start, result.marked()
    start = perf_counter()
    textsim.dedup(rows[n_old:], previous=marked)
    adding = perf_counter() - start
    return [labelled.name, f"{full:.1f} s", f"{adding:.1f} s", f"{adding / full:.2f}"]


def _as_sources(labelled: Labelled) -> list[str]:
    (rows,) = labelled.records()
    results = textsim.dedup(rows), textsim.dedup(dict(_renamed_parts(rows)))
    return [labelled.name, *(f"{score(labelled, result).f1:.3f}" for result in results)]


def _renamed_parts(rows: list[dict[str, str]]) -> Iterator[tuple[str, list[dict[str, str]]]]:
    random = np.random.default_rng(0)
    for letter, part in zip("abcd", np.array_split(np.arange(len(rows)), SOURCES), strict=True):
        names = random.permutation(list(rows[0])).tolist()
        yield letter, [{f"{letter}{at}": rows[row][name] for at, name in enumerate(names)} for row in part]
