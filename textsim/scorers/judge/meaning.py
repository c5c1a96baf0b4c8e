"""A sentence model as one more witness for the judge."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import even_slices
from textsim.scorers.judge.hearing import Hearing

USUAL_BLEND = 0.5
FULL_WEIGHT = 1.2
"""With ``blend=1``, the log-odds that a cosine adds for each standard deviation of surprise."""
LEAST_SPREAD = 0.05
PAIRS_A_STEP = 4096


@dataclass(frozen=True, eq=False)
class Meaning:
    """The forests have weighed the wording, so the model counts only as far as its cosine is not what that predicts.

    Models differ in the range of their cosines, so the prediction is a line through this call's own near pairs.
    """

    vectors: Floats
    """A unit vector for each distinct row."""
    slope: float
    intercept: float
    weight: float

    @classmethod
    def of(cls, vectors: Floats, hearing: Hearing, blend: float | None) -> Self:
        near = hearing.pairs.where(hearing.are_near)
        # Two anchors keep the line defined, and sensible, in a table of a few rows.
        wording, meaning = np.r_[near.score, 0, 1], np.r_[_cosines(vectors, near.left, near.right), 0.3, 1]
        slope, intercept = np.polyfit(wording, meaning, 1)
        spread = max(LEAST_SPREAD, np.std(meaning - slope * wording))
        return cls(vectors, slope, intercept, FULL_WEIGHT * (USUAL_BLEND if blend is None else blend) / spread)

    def cosines(self, left: Positions, right: Positions) -> Floats:
        return _cosines(self.vectors, left, right)

    def evidence(self, left: Positions, right: Positions, wording: Floats) -> Floats:
        """In log-odds, given the cosine of each pair's wording."""
        return self.weight * (self.cosines(left, right) - self.slope * wording - self.intercept)


def _cosines(vectors: Floats, left: Positions, right: Positions) -> Floats:
    steps = even_slices(len(left), PAIRS_A_STEP)
    return np.concatenate([[], *(np.einsum("ij,ij->i", vectors[left[some]], vectors[right[some]]) for some in steps)])
