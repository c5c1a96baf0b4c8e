"""How often each field of a table is at each level, among several kinds of pairs.

These are the m and u probabilities of Fellegi and Sunter (1969). Estimated from a first guess alone, they would only
repeat that guess. So they are also taken from pairs that show signs of being entered twice, such as a typo in another
field: orders of one customer show none, however alike they are.
"""

from typing import NamedTuple, Self

import numpy as np

from textsim.runtime.arrays import Floats
from textsim.scorers.judge.comparisons import COMMONER_VALUE, REWRITTEN, Bytes, Comparisons, Level, closeness
from textsim.scorers.judge.word_alignment import FULL

USUAL_OF_DUPLICATES = np.array([0.01, 0.01, 0.005, 0.01, 0.025, 0.02, 0.06, 0.12, 0.74])
"""The share of filled cells at each level, in a field of which nothing is known yet."""
USUAL_BY_CHANCE = np.array([0.875, 0.04, 0.02, 0.02, 0.005, 0.005, 0.01, 0.005, 0.02])
USUAL_PAIRS = 5
"""How many pairs those guesses are worth."""
NOISE = np.array([0, 0, 0, 0, 0, 0.3, 0.3, 1, 0, 0, 0], np.float32)
"""How far each level is a sign that one thing was entered twice."""


class Rates(NamedTuple):
    """The weighted number of pairs, by field and level."""

    counts: Floats

    @classmethod
    def of(cls, levels: Bytes, weights: Floats) -> Self:
        """``weights`` has one for each pair, or one for each pair and field."""
        by_field = np.broadcast_to(weights.T, levels.T.shape)
        return cls(np.array([np.bincount(*each, len(Level)) for each in zip(levels.T, by_field, strict=True)], float))

    @property
    def n_filled(self) -> Floats:
        """For each field, the number of pairs in which both cells are filled."""
        return np.asarray(self.counts[:, : Level.ONE_BLANK].sum(axis=1))

    def shares(self, usual: Floats) -> Floats:
        """Of the filled cells, drawn towards the usual shares if they are few. A blank level has its share of all."""
        filled = (self.counts[:, : Level.ONE_BLANK] + USUAL_PAIRS * usual) / (self.n_filled[:, None] + USUAL_PAIRS)
        blank = (self.counts[:, Level.ONE_BLANK :] + 0.25) / (self.counts.sum(axis=1, keepdims=True) + USUAL_PAIRS)
        return np.hstack([filled, blank])


class TableRates(NamedTuple):
    """What can be known of a table before any pair is judged."""

    by_chance: Rates
    alike: Rates
    """Of rows and their nearest neighbours, as far as the other fields agree."""
    noisy: Rates
    """Of those, as far as the other fields also show noise."""

    @classmethod
    def of(cls, random_pairs: Comparisons, nearest: Comparisons) -> Self:
        agreement = closeness(nearest) ** 2 * nearest.measure(COMMONER_VALUE)
        alike = np.interp(_of_other_fields(agreement / FULL), [0.5, 1.2], [0, 1]) if agreement.shape[1] > 1 else 1
        alike = np.interp(nearest.cosine, [0.2, 0.6], [0, 1])[:, None] * alike
        noise = np.maximum(NOISE[nearest.levels], nearest.measure(REWRITTEN) > 0)
        noisy = alike * np.minimum(_of_other_fields(noise), 1)
        by_chance = Rates.of(random_pairs.levels, np.ones(random_pairs.size))
        return cls(by_chance, Rates.of(nearest.levels, alike), Rates.of(nearest.levels, noisy))


class GuessedRates(NamedTuple):
    """What a first guess shows of a table."""

    duplicates: Rates
    look_alikes: Rates
    """Of rows and their nearest neighbours that are no duplicates."""
    duplicate_share: float
    """Of the rows, those that have a duplicate."""
    usual_cosine: float
    """Between duplicates."""


def match_weights(duplicates: Rates, by_chance: Rates) -> Floats:
    """By field and level, the log of how much likelier it is in duplicates than by chance; 0 for a blank."""
    weights = np.log(duplicates.shares(USUAL_OF_DUPLICATES) / by_chance.shares(USUAL_BY_CHANCE))
    weights[:, Level.ONE_BLANK :] = 0
    return np.asarray(weights)


def _of_other_fields(by_field: Floats) -> Floats:
    return np.asarray(by_field.sum(axis=1, keepdims=True) - by_field)
