"""F1 against the number of questions answered, ten a round, from the labels."""

from pathlib import Path

import numpy as np

from benchmarks.judge.folds import held_out_judge
from benchmarks.judge.scoring import Result, are_true, means_by_set, run, score
from benchmarks.judge.sets import FURTHER_SETS, Labelled, read_set, set_names
from benchmarks.measuring import print_table
from textsim import Deduplication
from textsim.api.deduplication import result_of
from textsim.api.match import matches_of
from textsim.constraints.decisions import as_decisions

ROUND, ROUNDS = 10, 5
COUNTS = range(0, ROUND * ROUNDS + 1, ROUND)
PLOT = Path("docs/images/answers.png")


def report(tables: Path, work: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.6), layout="constrained")
    sets = [read_set(tables, name) for name in set_names(tables) if name not in FURTHER_SETS]
    for axes, job in zip(figure.subplots(1, 2), ("dedup", "match"), strict=True):
        chosen = (each for each in sets if each.crossed == (job == "match"))
        curves = dict(means_by_set((each.name, _figures(each, work)) for each in chosen))
        rows = ([name, *(f"{value:.3f}" for value in values)] for name, values in curves.items())
        print_table([f"F1, {job}", *map(str, COUNTS), "50, of which 5 wrong"], rows)
        for name, values in curves.items():
            style = {"color": "black", "linewidth": 2.5} if name == "mean" else {"linewidth": 1, "marker": "."}
            axes.plot(COUNTS, values[:-1], label=name, **style)
        axes.set(title=job, xlabel="answers", ylabel="F1")
        axes.legend(fontsize=7, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
    figure.savefig(PLOT, dpi=110, metadata={"Software": None})


def _figures(labelled: Labelled, work: Path) -> list[float]:
    result = run(labelled, metric=held_out_judge(labelled, work))
    return [*curve(labelled, result, slips=False), curve(labelled, result, slips=True)[-1]]


def curve(labelled: Labelled, result: Result, slips: bool) -> list[float]:
    """With ``slips``, one answer of each round is wrong."""
    scores, decisions, random = [score(labelled, result).f1], [], np.random.default_rng(0)
    for _ in range(ROUNDS):
        asked = result.questions(ROUND)
        same = are_true(labelled, asked.left, asked.right)
        if slips and len(same):
            same[random.integers(len(same))] ^= True
        decisions += zip(asked.left.tolist(), asked.right.tolist(), same.tolist(), strict=True)
        as_result = result_of if isinstance(result, Deduplication) else matches_of
        result = as_result(result.run.with_decisions(as_decisions(decisions)))
        scores.append(score(labelled, result).f1)
    return scores
