"""A sentence model as further evidence for the judge."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import even_slices
from textsim.scorers.judge.explain import of_whole_rows
from textsim.search.found import Found

USUAL_BLEND = 0.3
FULL_WEIGHT = 1.2
"""With ``blend=1``, the log-odds that a cosine adds for each standard deviation of surprise."""
LEAST_SPREAD = 0.05
PAIRS_A_STEP = 4096


@dataclass(frozen=True, eq=False)
class Meaning:
    """The networks have weighed the wording, so the model counts only as far as its cosine is not what that predicts.

    Models differ in the range of their cosines, so the prediction is a line through this call's own near pairs.
    """

    weights: Floats
    cosines: Floats

    @classmethod
    def of(cls, vectors: Floats, pairs: Found, are_near: Mask, blend: float | None) -> Self:
        """``vectors`` has a unit vector for each distinct row."""
        left, right, wording = pairs
        cosines = _cosines(vectors, left, right)
        # Two anchors keep the line defined, and sensible, in a table of a few rows.
        near_wording, near_cosines = np.r_[wording[are_near], 0, 1], np.r_[cosines[are_near], 0.3, 1]
        slope, intercept = np.polyfit(near_wording, near_cosines, 1)
        spread = max(LEAST_SPREAD, np.std(near_cosines - slope * near_wording))
        surprise = (cosines - slope * wording - intercept) / spread
        return cls(FULL_WEIGHT * (USUAL_BLEND if blend is None else blend) * surprise, cosines)

    def evidence(self, place: int) -> Evidence:
        cosine, weight = self.cosines[place], self.weights[place]
        surprise = "closer" if weight > 0 else "further apart"
        return of_whole_rows("meaning", f"the model's cosine is {cosine:.2f}, {surprise} than the wording", weight)


def _cosines(vectors: Floats, left: Positions, right: Positions) -> Floats:
    steps = even_slices(len(left), PAIRS_A_STEP)
    return np.concatenate([[], *(np.einsum("ij,ij->i", vectors[left[some]], vectors[right[some]]) for some in steps)])
