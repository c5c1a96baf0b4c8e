"""Fits the judge's forests with LightGBM."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.judge.sets import Labelled
from textsim.scorers.judge.classifier import Forests, Hearing
from textsim.scorers.judge.distinct_records import DistinctRecords
from textsim.scorers.judge.features import Features
from textsim.scorers.judge.forest import Forest

PAIRS_A_VARIANT = 2500
MADE_UP_WEIGHT = 2.0
"""Of all the made-up tables, beside 1 for each family of labelled sets."""
FIRST_SIZE, SECOND_SIZE = (3, 70), (4, 150)
"""The depth and the number of the trees."""
FALLING = ("uncovered", "own numbers", "differ", "clash", "own partners")
"""A feature with one of these in its name may only lower the probability. The others, but for these, only raise it."""
FREE = ("table size", "compared weight")


@dataclass(eq=False)
class Example:
    """A labelled table with its candidates, of which a sample is fitted on."""

    labelled: Labelled
    docket: DistinctRecords
    hearing: Hearing

    @cached_property
    def truth(self) -> np.ndarray:
        thing = np.zeros(len(self.docket.rows), int)
        thing[self.docket.distinct_row] = np.concatenate(self.labelled.things)
        return thing[self.hearing.pairs.left] == thing[self.hearing.pairs.right]

    @cached_property
    def sample(self) -> tuple[np.ndarray, np.ndarray]:
        """Some pairs and their weights. True and near pairs are likelier to be drawn, and weigh less for it."""
        (left, right, cosine), best = self.hearing.pairs, self.hearing.context.best
        n_partners = np.bincount(np.r_[left, right])
        worth = 1 / np.maximum(np.minimum(n_partners[left], n_partners[right]), 10)  # a large group has many pairs
        nearness = cosine / np.maximum(np.minimum(best[left], best[right]), cosine)
        interest = worth * np.maximum(0.6 * self.truth, 0.01 + nearness**2 * cosine**2)
        chances = np.minimum(1, interest * PAIRS_A_VARIANT / interest.sum())
        drawn = np.flatnonzero(np.random.default_rng(0).random(len(left)) < chances)
        return drawn, (worth / chances)[drawn] / (len(self.docket.rows) + 30)

    @cached_property
    def first_features(self) -> Features:
        return self.hearing.first_features(self.sample[0])

    def second_features(self, first: Forest) -> Features:
        company = self.hearing.first(first)
        return self.hearing.second_features(self.sample[0], company, self.hearing.habits(company))


def fit_forests(examples: Sequence[Example]) -> Forests:
    """Fit on examples that all have one table, or all have two."""
    first = _fit(examples, lambda example: example.first_features, *FIRST_SIZE)
    return Forests(first, _fit(examples, lambda example: example.second_features(first), *SECOND_SIZE))


def _fit(examples: Sequence[Example], features_of: Callable[[Example], Features], depth: int, n_trees: int) -> Forest:
    import lightgbm

    features = list(map(features_of, examples))
    names = list(features[0])
    values = np.column_stack([np.concatenate([each[name] for each in features], dtype=np.float32) for name in names])
    truth = np.concatenate([example.truth[example.sample[0]] for example in examples])
    sizes = Counter(example.labelled.family for example in examples)
    sizes["made-up"] /= MADE_UP_WEIGHT
    weights = np.concatenate([example.sample[1] / sizes[example.labelled.family] for example in examples])
    settings = {
        "objective": "binary", "max_depth": depth, "learning_rate": 12 / n_trees, "min_data_in_leaf": 100,
        "lambda_l2": 30, "feature_fraction": 0.4, "max_bin": 63, "monotone_constraints": list(map(_direction, names)),
        "num_threads": 1, "force_col_wise": True, "seed": 0, "verbosity": -1,
    }  # fmt: skip
    booster = lightgbm.train(settings, lightgbm.Dataset(values, truth, weight=weights / weights.mean()), n_trees)
    return _as_forest([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names, depth)


def _direction(feature: str) -> int:
    return 0 if feature in FREE else -1 if any(part in feature for part in FALLING) else 1


def _as_forest(trees: list[dict], names: list[str], depth: int) -> Forest:
    n_inner = 2**depth - 1
    asks, limits = np.zeros((len(trees), n_inner), np.uint8), np.zeros((len(trees), n_inner), np.float32)
    leaves = np.zeros((len(trees), n_inner + 1))

    def fill(tree: int, place: int, node: dict) -> None:
        if place >= n_inner:
            leaves[tree, place - n_inner] = round(node["leaf_value"], 3)
            return
        asks[tree, place], limits[tree, place] = node.get("split_feature", 0), round(node.get("threshold", 0), 4)
        fill(tree, 2 * place + 1, node.get("left_child", node))  # an early leaf stands for all the leaves under it
        fill(tree, 2 * place + 2, node.get("right_child", node))

    for tree, root in enumerate(trees):
        fill(tree, 0, root)
    return Forest(names, asks, limits, leaves)
