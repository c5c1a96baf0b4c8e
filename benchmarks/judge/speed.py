"""The judge's time and memory on the largest set, beside Splink's whole run, and on a million rows grown from it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

import textsim
from benchmarks.judge import splink_peer
from benchmarks.judge.scoring import Score, score_pairs
from benchmarks.judge.sets import Labelled, grown, read_set, some_things
from benchmarks.measuring import THREADS, Job, Measurement, Row, measure, print_table

LARGEST = "historical-people"
HEADER = ["Work", "textsim", "Beside it", "Its time", "Ratio", "Note"]


def report(tables: Path, work: Path) -> None:
    whole, tenth, splink = measure(_judge, tables, 1), measure(_judge, tables, 0.1), measure(_splink, tables, 1)
    rows = [Row(LARGEST, "Splink", whole, splink, _note(whole, splink)), Row(LARGEST, "a tenth of it", whole, tenth)]
    print_table(HEADER, (row.cells() for row in rows))


def report_million(tables: Path, work: Path) -> None:
    whole = measure(_judge, tables, 20)
    others = {"a tenth of it": (_judge, tables, 2), "Dask": (_on_dask, tables, 20), "Splink": (_splink, tables, 20)}
    for name, job in others.items():
        theirs = measure(*job)
        print_table(HEADER, [Row("A million rows", name, whole, theirs, _note(whole, theirs)).cells()])


def _note(ours: Measurement, theirs: Measurement) -> str:
    return f"F1 {ours.result.f1:.3f} and {theirs.result.f1:.3f}"


def _scaled(tables: Path, scale: float) -> Labelled:
    labelled, random = read_set(tables, LARGEST), np.random.default_rng(0)
    if scale < 1:
        return some_things(labelled, int(scale * len(labelled.things[0])), random)
    return grown(labelled, int(scale), random) if scale > 1 else labelled


def _judge(tables: Path, scale: float) -> Job:
    import pyarrow

    labelled = _scaled(tables, scale)
    table, labelled = pyarrow.table(labelled.tables[0]), replace(labelled, tables=({},))
    return lambda: _score(labelled, textsim.dedup(table, n_jobs=THREADS).labels)


def _on_dask(tables: Path, scale: float) -> Job:
    import dask.dataframe
    import pandas

    from textsim import distributed
    from textsim.distributed.cluster import connect

    labelled = _scaled(tables, scale)
    frame = dask.dataframe.from_pandas(pandas.DataFrame(labelled.tables[0]), npartitions=20)

    def job() -> Score:
        with connect("local", THREADS) as client:
            return _score(labelled, distributed.dedup(frame, client=client).labels)

    return job


def _splink(tables: Path, scale: float) -> Job:
    labelled = _scaled(tables, scale)
    return lambda: _score(labelled, splink_peer.find_keepers(labelled, [0.95])[0])


def _score(labelled: Labelled, keeper: np.ndarray) -> Score:
    removed = np.flatnonzero(keeper != np.arange(len(keeper)))
    return score_pairs(labelled, removed, keeper[removed])
