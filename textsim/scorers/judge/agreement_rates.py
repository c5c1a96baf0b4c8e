"""How duplicates differ in one table, field by field, and the evidence that follows from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.scorers.judge.comparisons import N_LEVELS, Level, Measures, measure_pairs
from textsim.scorers.judge.rows import UNSEEN_ROWS, DistinctRows

USUAL_LEVELS = np.array([0.07, 0.04, 0.07, 0.2, 0.62])
"""The share of duplicates at each level, in a field of which nothing is known yet."""
USUAL_PAIRS = 5
"""How many pairs that guess is worth."""
UNRELATED_LEVELS = np.array([0.85, 0.08, 0.04, 0.02, 0.01])
RANDOM_PAIRS = 10_000


@dataclass(frozen=True, eq=False)
class Habits:
    """By field and level, the share of duplicates and of look-alikes at that level."""

    of_duplicates: Floats
    of_look_alikes: Floats
    duplicate_share: float
    """Of the rows, those that have a duplicate."""
    usual_cosine: float
    """Between a row and its nearest duplicate."""

    @property
    def reliability(self) -> Floats:
        """For each field, the share of duplicates that are at least nearly equal in it."""
        return np.asarray(self.of_duplicates[:, Level.NEARLY_EQUAL :].sum(axis=1))

    @classmethod
    def usual(cls, chance: Floats) -> Self:
        """Those to start from."""
        return cls(np.tile(USUAL_LEVELS, (len(chance), 1)), chance, 0.0, 0.0)


def chance_levels(rows: DistinctRows, work: Work) -> Floats:
    """By field and level, the share of pairs taken at random."""
    usable = [side[rows.filled[side].any(axis=1)] for side in (rows.left, rows.right)]
    size = min(RANDOM_PAIRS, len(usable[0]) * len(usable[1]))
    random = np.random.default_rng(0)
    left, right = (random.choice(side, size) if size else side[:0] for side in usable)
    measures = measure_pairs(rows, left[left != right], right[left != right], work)
    shares = level_shares(measures, np.ones(len(measures.left)), UNRELATED_LEVELS)
    known = len(rows) / (len(rows) + UNSEEN_ROWS / 5)
    return np.asarray(known * shares + (1 - known) * UNRELATED_LEVELS)


def level_shares(measures: Measures, weights: Floats, guess: Floats) -> Floats:
    """By field and level, the share of the weighted pairs, drawn towards a guess where those are few."""
    counts = np.array([np.bincount(levels, weights, len(Level))[:N_LEVELS] for levels in measures.levels.T])
    counts = counts + USUAL_PAIRS * guess
    return np.asarray(counts / counts.sum(axis=1, keepdims=True))


def by_level(table: Floats, measures: Measures) -> Floats:
    """For each pair and field, the table's entry for its level; 0 if a cell is blank."""
    with_blank = np.pad(table, ((0, 0), (0, 1))).astype(np.float32)
    return np.asarray(with_blank[np.arange(len(table)), measures.levels])


def field_evidence(rows: DistinctRows, measures: Measures, habits: Habits, chance: Floats) -> Floats:
    """For each pair and field, the log of how much likelier such agreement is in duplicates than by chance.

    Two cells agree by chance at least as often as their values occur, so a shared Smith says less than a shared Zyl.
    """
    counts = np.sqrt(rows.value_counts[measures.left].astype(np.float32) * rows.value_counts[measures.right])
    value_share = rows.share(counts).astype(np.float32)
    level_share = by_level(chance, measures)
    by_chance = np.where(measures.levels == Level.EQUAL, value_share, np.maximum(level_share, value_share))
    by_chance = np.where(measures.levels < Level.NEARLY_EQUAL, level_share, by_chance)
    filled = measures.levels != Level.BLANK
    ratio = np.divide(by_level(habits.of_duplicates, measures), by_chance, np.ones_like(by_chance), where=filled)
    return np.asarray(np.log(ratio))
