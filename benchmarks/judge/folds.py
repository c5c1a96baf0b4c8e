"""Fits the networks that ship on every set, and for scoring, networks that have each not seen one fold."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import numpy as np

import textsim
from benchmarks.judge.everyday import everyday_sets, everyday_table, short_lists, sparse_sets
from benchmarks.judge.listings import listing_sets
from benchmarks.judge.made_up import made_up_sets
from benchmarks.judge.ordinary import ordinary_sets
from benchmarks.judge.retyped import disc_sets, fund_lists, ledger_sets, mention_sets, place_sets, signup_sets
from benchmarks.judge.sets import Labelled, read_pairs, read_set, set_names, split, variants, with_stale_columns
from benchmarks.judge.training import Example, fit_networks
from textsim.scorers.judge import model
from textsim.scorers.judge.network import Network

FOLDS = (
    ("bib", "patent-applicants", "abt-buy", "songs", "febrl2", "pairs"),
    ("cora", "names", "places", "amazon-google", "everyday/households", "everyday/members"),
    ("restaurants", "historical-people", "cds", "dblp-acm", "imdb-tmdb"),
)
FITTED_PAIRS = ("cameras", "computers")
SHIPPED = Path(model.__file__).with_name("networks.json")
CREDIT = "Fitted on the tables that docs/accuracy.md credits, and on made-up ones."


def fit_all(tables: Path, work: Path) -> None:
    examples = [(fold_of(labelled), Example.of(labelled)) for labelled in fitting_sets(tables)]
    fit_into(SHIPPED, [example for _, example in examples])
    for number in range(len(FOLDS)):
        fit_into(work / f"without-{number}.json", [example for fold, example in examples if fold != number])


def fitting_sets(tables: Path) -> Iterator[Labelled]:
    for seed, name in enumerate(set_names(tables)):
        yield from filter(Labelled.has_pairs, variants(read_set(tables, name), np.random.default_rng(seed)))
    yield from (read_pairs(tables.parent / "pairs" / name) for name in FITTED_PAIRS)
    yield from filter(Labelled.has_pairs, [*made_up_sets(), *ordinary_sets(), *listing_sets(range(120))])
    yield from filter(Labelled.has_pairs, [*mention_sets(range(60)), *disc_sets(range(60)), *short_lists(range(700))])
    yield from filter(Labelled.has_pairs, [*signup_sets(range(160)), *ledger_sets(range(80)), *place_sets(range(60))])
    yield from fund_lists(range(60))
    yield from filter(Labelled.has_pairs, [*everyday_sets(range(1800)), *sparse_sets(range(360)), *matching_sets()])


def matching_sets() -> Iterator[Labelled]:
    random = np.random.default_rng(0)
    yield from (split(each, 1, random) for each in everyday_sets(range(2000, 2500)))
    for seed in range(60):
        chance = Random(f"stale {seed}")
        size, share = chance.choice([60, 150, 400]), chance.uniform(0.3, 1)
        yield with_stale_columns(split(everyday_table("films", size, "en_US", chance, share), 1, random), random)


def fold_of(labelled: Labelled) -> int | None:
    """None for a table that is in no fold."""
    return next((number for number, fold in enumerate(FOLDS) if {labelled.family, labelled.name} & {*fold}), None)


def held_out_judge(labelled: Labelled, work: Path) -> textsim.Judge | None:
    """What the judge would be, had it never seen this set's fold. A set in no fold is for the one that ships."""
    number = fold_of(labelled)
    return None if number is None else textsim.Judge(model=model.read_networks(work / f"without-{number}.json"))


def fit_into(path: Path, examples: Sequence[Example]) -> None:
    fitted = fit_networks(examples)
    stored = {
        "credit": CREDIT,
        "pairwise": _as_json(fitted.pairwise),
        "collective": [*map(_as_json, fitted.collective)],
    }
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def _as_json(network: Network) -> dict[str, object]:
    return {layer: weights.astype(float).round(4).tolist() for layer, weights in network._asdict().items()}
