"""What the networks see of a pair. No feature depends on the order or the names of the columns."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.judge import word_alignment as words
from textsim.scorers.judge.agreement_rates import (
    USUAL_BY_CHANCE,
    USUAL_OF_DUPLICATES,
    GuessedRates,
    Rates,
    TableRates,
    match_weights,
)
from textsim.scorers.judge.blocking import Context
from textsim.scorers.judge.comparisons import Comparisons, Level
from textsim.scorers.judge.records import Records

Column = NDArray[Any] | float
Singles = NDArray[np.float32]

KINDS = (
    {"number", "quantity"}, {"date"}, {"coordinate"}, {"phone", "email", "link"}, {"code", "identifier", "range"},
    {"person"}, {"organisation"}, {"address"},
)  # fmt: skip
SMALL_TABLE = 500
"""Past this many rows, a table's size tells nothing more."""


class Features(NamedTuple):
    """What is known of an outcome, or of a field at a level, is the same for every pair, so it is held once."""

    outcomes: NDArray[np.int32]
    """By pair and field, its row in ``measures``."""
    measures: Singles
    level_rows: Positions
    """For each outcome, its row in ``of_levels``."""
    of_levels: Singles
    """A row for each level of each field."""
    of_pairs: Singles


def features_of(comparisons: Comparisons, of_levels: Singles, of_pairs: Sequence[Column]) -> Features:
    """Put the parts together. Some pair must have each of the outcomes."""
    *_, levels, outcomes, measures = comparisons
    level_rows = np.empty(len(measures), np.int64)
    level_rows[outcomes] = levels + len(Level) * np.arange(levels.shape[1])
    shares = measures * np.float32(1 / words.FULL)
    return Features(outcomes, shares, level_rows, of_levels, _stacked(of_pairs, (comparisons.size,)))


def of_levels(records: Records, rates: TableRates, guessed: GuessedRates | None = None) -> Singles:
    """For each level of each field: which it is, what the field holds, and how often each kind of pair is at it."""
    columns: list[Column] = [*np.eye(len(Level)), *(each[:, None] for each in _of_fields(records))]
    columns += _of_rates(rates.by_chance, USUAL_BY_CHANCE)[:-1]
    columns += [*_of_rates(rates.alike, USUAL_OF_DUPLICATES), *_of_rates(rates.noisy, USUAL_OF_DUPLICATES)]
    columns.append((rates.noisy.n_filled / (rates.alike.n_filled + 5))[:, None])
    if guessed is not None:
        columns += _of_rates(guessed.duplicates, USUAL_OF_DUPLICATES) + _of_rates(guessed.look_alikes, USUAL_BY_CHANCE)
        columns.append(match_weights(guessed.duplicates, rates.by_chance) / 5)
    return _stacked(columns, (records.n_fields, len(Level))).reshape(-1, len(columns))


def of_table(records: Records, rates: TableRates) -> list[Column]:
    """What kind of table this is: above all, whether its look-alikes differ by noise or by other good values."""
    counts = records.field_weights @ rates.alike.counts
    differences = counts[[*range(Level.EQUAL), Level.ONE_BLANK]]
    return [
        float(records.crossed),
        float(records.n_fields == 1),
        np.log(min(records.n_fields, 30)) / 3,
        np.log(np.clip(len(records), 2, SMALL_TABLE)) / 6,
        *np.sqrt(differences / (differences.sum() + 3)),
    ]


def of_context(comparisons: Comparisons, context: Context, crossed: bool) -> list[Column]:
    """How the pair's cosine stands among those of each row's other neighbours."""
    columns: list[Column] = [comparisons.cosine]
    for of_row in context:
        leads = (3 * (comparisons.cosine - of_row[end]) for end in (comparisons.left, comparisons.right))
        columns += of_ends(crossed, *map(np.tanh, leads))
    return [*columns[:-2], *(each * crossed for each in columns[-2:])]


def of_ends(crossed: bool, of_left: Floats, of_right: Floats) -> list[Column]:
    """A figure that each of the two rows has. Within one table neither comes first, so they are sorted."""
    return [of_left, of_right] if crossed else [np.minimum(of_left, of_right), np.maximum(of_left, of_right)]


def _of_fields(records: Records) -> list[Floats]:
    lexicon, n_filled = records.lexicon, np.maximum(records.filled.sum(axis=0), 1)
    sizes = np.diff(lexicon.words_of_value.indptr)
    digit_shares = lexicon.words_of_value @ (lexicon.word_sorts >= words.NUMBER) / np.maximum(sizes, 1)
    return [
        records.field_weights,
        records.filled.sum(axis=0) / max(1, len(records)),
        np.array([digit_shares[values].sum() for values in records.values.T]) / n_filled,
        np.log1p(np.array([sizes[values].sum() for values in records.values.T]) / n_filled) / 3,
        *(np.array([column.kind in kinds for column in records.columns]) for kinds in KINDS),
    ]


def _of_rates(rates: Rates, usual: Floats) -> list[Column]:
    """The share at each level, the shares of conflicts and of equal cells, and how many pairs those rest on."""
    shares = rates.shares(usual)
    conflicts = shares[:, : Level.NEAR].sum(axis=1, keepdims=True)
    n_pairs = np.log1p(np.minimum(rates.n_filled, 200))[:, None] / 5
    return [1 + np.log(shares.clip(1e-4)) / 4, np.sqrt(conflicts), shares[:, [Level.EQUAL]], n_pairs]


def _stacked(columns: Sequence[Column], shape: tuple[int, ...]) -> Singles:
    stacked = np.empty((len(columns), *shape), np.float32)
    for place, column in zip(stacked, columns, strict=True):
        place[...] = column
    return np.moveaxis(stacked, 0, -1)
