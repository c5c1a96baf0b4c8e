"""Holds back the rows of a series, such as a journal's editorials: alike in all but their numbers.

One such pair looks like a duplicate with a slip. But when both rows have many partners, and each of those has other
numbers again, the numbers are what tells the rows apart. That holds only in a field whose duplicates tend to agree.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats
from textsim.scorers.judge.agreement_rates import Habits
from textsim.scorers.judge.comparisons import Level, Measures
from textsim.scorers.judge.explain import of_whole_rows
from textsim.scorers.judge.measure_kernels import NUMBERS_CLASH

UNSTEADY, STEADY = 0.7, 0.9
"""Between these shares of agreeing duplicates, a field goes from not counting to counting in full."""
PENALTY = 2.5
"""In log-odds, for each time that the number of clashing partners grows by a factor of e."""


@dataclass(frozen=True, eq=False)
class Series:
    """Its weight is 0 for a pair that is in no series."""

    weights: Floats

    @classmethod
    def of(cls, measures: Measures, habits: Habits, log_odds: Floats) -> Self:
        steadiness = np.interp(habits.reliability, [UNSTEADY, STEADY], [0, 1])
        clash, is_alike_otherwise = np.zeros(len(log_odds)), np.ones(len(log_odds), bool)
        for field, levels in enumerate(measures.levels.T):
            clashes = measures.of_fields[:, field, NUMBERS_CLASH] > 0
            clash = np.maximum(clash, steadiness[field] * clashes)
            is_alike_otherwise &= clashes | (levels >= Level.EQUAL) | (steadiness[field] == 0)
        clash *= is_alike_otherwise
        ends = np.concatenate([measures.left, measures.right])
        clashing_partners = np.bincount(ends, np.tile(clash * expit(log_odds), 2))
        of_both = np.minimum(clashing_partners[measures.left], clashing_partners[measures.right])
        return cls(-PENALTY * clash * np.log(np.maximum(of_both, 1)))

    def evidence(self, place: int) -> Evidence:
        return of_whole_rows("series", "both are among many rows that differ only in numbers", self.weights[place])
