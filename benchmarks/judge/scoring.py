"""Runs a job on a labelled set, and scores its result."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

import textsim
from benchmarks.judge.sets import Labelled

Result = textsim.Deduplication | textsim.Matches


class Score(NamedTuple):
    f1: float
    precision: float


def run(labelled: Labelled, **keywords: Any) -> Result:
    return (textsim.match if labelled.crossed else textsim.dedup)(*labelled.records(), **keywords)


def run_on_joined_cells(labelled: Labelled) -> Result:
    texts = ([" ".join(row) for row in zip(*table.values(), strict=True)] for table in labelled.tables)
    return (textsim.match if labelled.crossed else textsim.dedup)(*texts, metric="cosine")


def are_true(labelled: Labelled, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return labelled.things[0][left] == labelled.things[-1][right]


def score_pairs(labelled: Labelled, left: np.ndarray, right: np.ndarray) -> Score:
    """For what is no result of ours: a peer's removals with their keepers or its matches, or any pairs."""
    things = labelled.things
    due = np.isin(things[0], things[1]).sum() if labelled.crossed else len(things[0]) - len(np.unique(things[0]))
    right_ones = are_true(labelled, left, right).sum()
    return Score(2 * right_ones / max(1, len(left) + due), right_ones / len(left) if len(left) else 1.0)


def score(labelled: Labelled, result: Result) -> Score:
    evaluation = result.evaluate(labelled.things if labelled.crossed else labelled.things[0])
    return Score(evaluation.f1, evaluation.precision)


def means_by_set(figures: Iterable[tuple[str, list[float]]]) -> Iterator[tuple[str, np.ndarray]]:
    """The sets of names count as one. The mean of all the sets comes last."""
    by_set = defaultdict(list)
    for name, values in figures:
        by_set[name.partition("/")[0]].append(values)
    means = {name: np.mean(values, axis=0) for name, values in by_set.items()}
    yield from means.items()
    yield "mean", np.mean(list(means.values()), axis=0)
