"""Fits the forests that ship, on every set, and for scoring, forests that have each not seen a fold of the families."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

import textsim
from benchmarks.judge.fitting import Example, fit_forests
from benchmarks.judge.made_up import made_up_sets
from benchmarks.judge.sets import Labelled, read_set, set_names, variants
from textsim.runtime.work import Work
from textsim.scorers.judge import model
from textsim.scorers.judge.classifier import Hearing
from textsim.scorers.judge.distinct_records import DistinctRecords

FOLDS = (
    ("bib", "patent-applicants", "abt-buy"),
    ("cora", "febrl2", "names"),
    ("restaurants", "historical-people", "amazon-google"),
    ("cds", "dblp-acm", "imdb-tmdb"),
)
SHIPPED = Path(model.__file__).with_name("forests.json")
CREDIT = "Fitted on the labelled tables that docs/accuracy.md credits, and on made-up ones."


def fit_all(tables: Path, work: Path) -> None:
    labelled = (
        each for name in set_names(tables) for each in variants(read_set(tables, name), np.random.default_rng(0))
    )
    examples = [*hear(labelled), *hear(made_up_sets())]
    fit_folds(examples, work)


def fit_folds(examples: list[Example], work: Path) -> None:
    _fit(examples, SHIPPED)
    for number, fold in enumerate(FOLDS):
        _fit([example for example in examples if example.labelled.family not in fold], work / f"without-{number}.json")


def held_out_judge(labelled: Labelled, work: Path) -> textsim.Judge:
    """What ``metric="auto"`` would be, had it never seen this set's fold."""
    (number,) = (number for number, fold in enumerate(FOLDS) if labelled.family in fold)
    return textsim.Judge(model=model.read_forests(work / f"without-{number}.json", labelled.crossed))


def hear(sets: Iterable[Labelled]) -> Iterable[Example]:
    for labelled in sets:
        docket = DistinctRecords.of(labelled.tables, textsim.Tokenizer(fold=True), Work.of())
        hearing = Hearing.of(docket.rows, Work.of())
        if hearing.pairs.size:
            yield Example(labelled, docket, hearing)


def _fit(examples: list[Example], path: Path) -> None:
    stored: dict[str, object] = {"credit": CREDIT}
    for crossed, name in model.FORESTS_BY_CALL.items():
        forests = fit_forests([example for example in examples if example.labelled.crossed == crossed])
        stored[name] = [forest.to_json() for forest in forests]
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n")
