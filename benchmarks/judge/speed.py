"""The judge's time and memory on the largest set, beside Splink's whole run, and on a million rows grown from it."""

from pathlib import Path

import numpy as np

import textsim
from benchmarks.judge import splink_peer
from benchmarks.judge.scoring import score
from benchmarks.judge.sets import grown, read_set, some_things
from benchmarks.measuring import THREADS, Job, Row, measure, print_table

LARGEST = "historical-people"
HEADER = ["Work", "textsim", "Beside it", "Its time", "Ratio", "Note"]


def report(tables: Path, work: Path) -> None:
    whole, tenth, splink = measure(_judge, tables, 1), measure(_judge, tables, 0.1), measure(_splink, tables)
    rows = [Row(LARGEST, "Splink", whole, splink), Row(LARGEST, "a tenth of it", whole, tenth)]
    print_table(HEADER, (row.cells() for row in rows))


def report_million(tables: Path, work: Path) -> None:
    grown = measure(_judge, tables, 20)
    print(f"A million rows: {grown.seconds:.0f} s, {grown.peak_mb:,.0f} MB, {grown.result}")


def _judge(tables: Path, scale: float) -> Job:
    import pyarrow

    labelled, random = read_set(tables, LARGEST), np.random.default_rng(0)
    if scale < 1:
        labelled = some_things(labelled, int(scale * len(labelled.things[0])), random)
    elif scale > 1:
        labelled = grown(labelled, int(scale), random)
    table = pyarrow.table(labelled.tables[0])
    return lambda: score(labelled, textsim.dedup(table, n_jobs=THREADS))


def _splink(tables: Path) -> Job:
    labelled = read_set(tables, LARGEST)
    return lambda: len(splink_peer.find_keepers(labelled, [0.95]))
