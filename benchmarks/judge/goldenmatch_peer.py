"""GoldenMatch, the other tool that needs no settings, on the labelled tables and on those that have no duplicates.

pip install goldenmatch polars  # in an environment of its own
python -m benchmarks.judge.goldenmatch_peer DATA

It runs offline, and remembers nothing from one set to the next. A set that takes it over three minutes is skipped.
"""

import argparse
import csv
import gzip
import logging
import multiprocessing
import os
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.judge.scoring import score_pairs
from benchmarks.judge.sets import DEDUP_SETS, MATCH_SETS, read_set
from benchmarks.measuring import print_table

LONGEST_SECONDS = 180
OFFLINE = {"GOLDENMATCH_ANALYTICS": "0", "GOLDENMATCH_AUTOCONFIG_MEMORY": "0", "HF_HUB_OFFLINE": "1"}

Columns = dict[str, list[str]]


def find_pairs(*tables: Columns) -> tuple[np.ndarray, np.ndarray]:
    """For one table, each removed row with the first of its cluster. For two, each left row with its best partner."""
    import goldenmatch
    import pyarrow

    logging.disable(logging.WARNING)
    frames = [
        pyarrow.table({name: pyarrow.array([c or None for c in cells], "string") for name, cells in table.items()})
        for table in tables
    ]
    if len(frames) == 1:
        clusters = [sorted(cluster["members"]) for cluster in goldenmatch.dedupe_df(*frames).clusters.values()]
        partners = {row: first for first, *others in clusters for row in others}
    else:
        matched = goldenmatch.match_df(*frames).matched
        rows = [] if matched is None else matched.sort_by("__match_score__").to_pylist()
        partners = {row["__target_row_id__"]: row["__ref_row_id__"] - len(frames[0]) for row in rows}
    return np.array(list(partners), int), np.array(list(partners.values()), int)


def labelled_figures(folder: Path, name: str) -> list[float]:
    labelled = read_set(folder, name)
    return list(score_pairs(labelled, *find_pairs(*labelled.tables)))


def share_removed(folder: Path, name: str) -> list[float]:
    with gzip.open(folder / name / "records.csv.gz", "rt", encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    removed, _ = find_pairs(dict(zip(header, map(list, zip(*rows, strict=True)), strict=True)))
    return [len(removed) / len(rows)]


def _figures_or_error(measure: Callable[[Path, str], list[float]], folder: Path, name: str) -> list[str]:
    try:
        return [f"{figure:.3f}" for figure in measure(folder, name)]
    except Exception as error:  # the peer's failure on one set is a result
        return [f"fails: {type(error).__name__}: {str(error).splitlines()[0]:.100}"]


def table_rows(measure: Callable[[Path, str], list[float]], folder: Path, names: list[str]) -> Iterator[list[str]]:
    """Each set runs in a process of its own, which can be stopped."""
    for name in names:
        with multiprocessing.Pool(1) as pool:
            try:
                yield [name, *pool.apply_async(_figures_or_error, (measure, folder, name)).get(LONGEST_SECONDS)]
            except multiprocessing.TimeoutError:
                yield [name, "skipped"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.judge.goldenmatch_peer")
    parser.add_argument("data", type=Path, help="the folder of public data that docs/performance.md describes")
    parser.add_argument("--only", nargs="+", help="the names of some sets")
    options = parser.parse_args()
    os.environ.update(OFFLINE)
    tables, distinct = options.data / "tables", options.data / "distinct"
    of_names = sorted(f"names/{path.name}" for path in (tables / "names").iterdir())
    for header, measure, folder, names in (
        (["No duplicates", "Share removed"], share_removed, distinct, sorted(each.name for each in distinct.iterdir())),
        (
            ["Set", "F1", "Precision"],
            labelled_figures,
            tables,
            [*DEDUP_SETS, "places", "songs", *MATCH_SETS, *of_names],
        ),
    ):
        print_table(header, table_rows(measure, folder, [name for name in names if name in (options.only or names)]))
