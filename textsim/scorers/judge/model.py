"""What a judge knows, and the JSON that it is stored as."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats
from textsim.scorers.judge.agreement_rates import Habits
from textsim.scorers.judge.classifier import Forests
from textsim.scorers.judge.comparisons import N_LEVELS
from textsim.scorers.judge.fields import Field
from textsim.scorers.judge.forest import Forest
from textsim.scorers.judge.learning import count_traits
from textsim.vectors.collection import read_numbers

FORESTS_BY_CALL = {False: "one table", True: "two tables"}


class Model(NamedTuple):
    """A judge that has seen no table has only its forests, which are for one table or, if ``crossed``, for two."""

    crossed: bool
    forests: Forests
    fields: tuple[Field, ...] = ()
    habits: Habits | None = None
    correction: Floats | None = None
    """The weight of each trait of a pair, as learnt from answers."""


@cache
def shipped(crossed: bool) -> Model:
    """The forests that come with the package."""
    return read_forests(files(__package__).joinpath("forests.json"), crossed)


def read_forests(file: Traversable, crossed: bool) -> Model:
    """The forests for one kind of call, from a file that has both."""
    return Model(crossed, _forests(json.loads(file.read_bytes())[FORESTS_BY_CALL[crossed]]))


def to_json(knowledge: Model) -> dict[str, Any]:
    """With its own copy of the forests, so that a later release judges as this one does."""
    assert knowledge.habits is not None
    return {
        "tables": 2 if knowledge.crossed else 1,
        "fields": knowledge.fields,
        "habits": {name: np.asarray(value).tolist() for name, value in asdict(knowledge.habits).items()},
        "correction": None if knowledge.correction is None else knowledge.correction.tolist(),
        "forests": [forest.to_json() for forest in knowledge.forests],
    }


def from_json(stored: dict[str, Any]) -> Model:
    """Raises one of Python's own errors if it is malformed."""
    fields = tuple(Field(*(name if name is None else str(name) for name in names)) for names in stored["fields"])
    habits, correction = stored["habits"], stored["correction"]
    shares = [read_numbers(name, habits[name], (len(fields), N_LEVELS)) for name in ("of_duplicates", "of_look_alikes")]
    if min(share.min() for share in shares) <= 0:
        raise ValueError("a share is not positive")
    crossed, forests = stored["tables"] == 2, _forests(stored["forests"])
    if [forest.features for forest in forests] != [forest.features for forest in shipped(crossed).forests]:
        raise ValueError("the forests ask for other features")
    return Model(
        crossed=crossed,
        forests=forests,
        fields=fields,
        habits=Habits(shares[0], shares[1], float(habits["duplicate_share"]), float(habits["usual_cosine"])),
        correction=None if correction is None else read_numbers("correction", correction, (count_traits(len(fields)),)),
    )


def _forests(stored: list[dict[str, Any]]) -> Forests:
    return Forests(*map(Forest.from_json, stored))
