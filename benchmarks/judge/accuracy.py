"""The judge on each labelled set, by networks that have not seen its family, beside plain cosine and Splink."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import textsim
from benchmarks.judge import splink_peer
from benchmarks.judge.folds import held_out_judge
from benchmarks.judge.scoring import means_by_set, run, run_on_joined_cells, score, score_pairs
from benchmarks.judge.sets import DEDUP_SETS, Labelled, read_set, set_names, without_duplicates
from benchmarks.measuring import print_table
from textsim.compare.pairs import find_pairs

COLUMNS = ["Cosine", "The judge", "Its precision", "True at 0.9 or more", "Shuffled and renamed"]


def report(tables: Path, work: Path) -> None:
    sets = [read_set(tables, name) for name in set_names(tables)]
    lone, crossed = ([each for each in sets if each.crossed == wanted] for wanted in (False, True))
    usual, further = ([each for each in lone if (each.name in DEDUP_SETS) == wanted] for wanted in (True, False))
    print_table(["F1, dedup", *COLUMNS, "Removed with no duplicates"], _rows(usual, work))
    print_table(["F1, further sets", *COLUMNS], _rows(further, work))
    print_table(["F1, match", *COLUMNS], _rows(crossed, work))
    print_table(
        ["Splink", "F1 at 0.5", "F1 at 0.95"], (_splink(each) for each in lone if each.name in splink_peer.SETUPS)
    )


def _rows(sets: list[Labelled], work: Path) -> Iterator[list[str]]:
    for name, values in means_by_set((each.name, _figures(each, work)) for each in sets):
        yield [name, *(f"{value:.3f}" for value in values)]


def _figures(labelled: Labelled, work: Path) -> list[float]:
    judge = held_out_judge(labelled, work)
    result, other_way = run(labelled, metric=judge), _shuffled_and_renamed(labelled)
    figures = [
        score(labelled, run_on_joined_cells(labelled)).f1,
        *score(labelled, result),
        _true_share_of_sure_pairs(labelled, result),
        score(other_way, run(other_way, metric=judge)).f1,
    ]
    if labelled.name in DEDUP_SETS:
        distinct = without_duplicates(labelled)
        figures.append(len(run(distinct, metric=judge)) / len(distinct.things[0]))
    return figures


def _true_share_of_sure_pairs(labelled: Labelled, result: textsim.Deduplication | textsim.Matches) -> float:
    scorer = result.run.fitted.scorer
    left, right, _ = find_pairs(scorer, 0.9, max_pairs=10**8)
    return score_pairs(labelled, left, right - scorer.layout.others.start).precision


def _shuffled_and_renamed(labelled: Labelled) -> Labelled:
    random = np.random.default_rng(1)
    shuffled = labelled.take(*(random.permutation(len(things)) for things in labelled.things))
    renamed = [
        {f"{side}{at}": cells for at, cells in enumerate(table.values())}
        for side, table in zip("ab", shuffled.tables, strict=False)
    ]
    return replace(shuffled, tables=tuple(renamed))


def _splink(labelled: Labelled) -> list[str]:
    scores = []
    for keeper in splink_peer.find_keepers(labelled, (0.5, 0.95)):
        removed = np.flatnonzero(keeper != np.arange(len(keeper)))
        scores.append(score_pairs(labelled, removed, keeper[removed]))
    return [labelled.name, *(f"{each.f1:.3f}" for each in scores)]
