"""What a judge knows, and the JSON that it is stored as."""

import json
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any, NamedTuple

from textsim.runtime.arrays import Floats
from textsim.scorers.judge.agreement_rates import GuessedRates, Rates, TableRates
from textsim.scorers.judge.comparisons import Level
from textsim.scorers.judge.distinct_records import Field
from textsim.scorers.judge.learning import count_traits
from textsim.scorers.judge.network import Ensemble, Network
from textsim.vectors.collection import read_numbers


class Model(NamedTuple):
    """A judge that has seen no table has only its networks."""

    pairwise: Network
    collective: Ensemble
    fields: tuple[Field, ...] = ()
    crossed: bool = False
    """Whether what follows was learnt from two tables."""
    table_rates: TableRates | None = None
    guessed_rates: GuessedRates | None = None
    correction: Floats | None = None
    """The weight of each trait of a pair, as learnt from answers."""


@cache
def shipped() -> Model:
    """The networks that come with the package."""
    return read_networks(files(__package__).joinpath("networks.json"))


def read_networks(file: Traversable) -> Model:
    """A model that has only the networks of a file."""
    stored = json.loads(file.read_bytes())
    return Model(Network.from_json(stored["pairwise"]), Ensemble(map(Network.from_json, stored["collective"])))


def to_json(model: Model) -> dict[str, Any]:
    """All but the networks, which belong to the release."""
    stored: dict[str, Any] = {
        "tables": 2 if model.crossed else 1,
        "fields": model.fields,
        "correction": None if model.correction is None else model.correction.tolist(),
        "rates": None,
    }
    if model.table_rates and model.guessed_rates:
        rates = model.table_rates._asdict() | model.guessed_rates._asdict()
        stored["rates"] = {
            name: each.counts.tolist() if isinstance(each, Rates) else each for name, each in rates.items()
        }
    return stored


def from_json(stored: dict[str, Any]) -> Model:
    """Raises one of Python's own errors if it is malformed."""
    stored = _from_version_1(stored) if stored["version"] == 1 else stored
    fields = tuple(Field(*(name if name is None else str(name) for name in names)) for names in stored["fields"])
    model = shipped()._replace(fields=fields, crossed=stored["tables"] == 2)
    if stored["correction"] is not None:
        model = model._replace(
            correction=read_numbers("correction", stored["correction"], (count_traits(len(fields)),))
        )
    if (rates := stored["rates"]) is None:
        return model

    def counts(name: str) -> Rates:
        if (numbers := read_numbers(name, rates[name], (len(fields), len(Level)))).min() < 0:
            raise ValueError("a count is negative")
        return Rates(numbers)

    figures = read_numbers("rates", [rates["duplicate_share"], rates["usual_cosine"]], (2,)).tolist()
    return model._replace(
        table_rates=TableRates(counts("by_chance"), counts("alike"), counts("noisy")),
        guessed_rates=GuessedRates(counts("duplicates"), counts("look_alikes"), *figures),
    )


def _from_version_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Its rates were of other levels, so they are estimated again. It lacked each field's last trait."""
    correction = stored["correction"] and [*stored["correction"], *[0.0] * len(stored["fields"])]
    return stored | {"correction": correction, "rates": None}
