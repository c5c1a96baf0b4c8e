"""A source that has no duplicates of its own is evidence against the pairs within it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.judge.explain import of_whole_rows
from textsim.search.found import Found

SEVERAL = -1
PRIOR_PAIRS = 3
"""Added to both counts, so that a few pairs show nothing."""


@dataclass(frozen=True, eq=False)
class Sources:
    """Each source's duplicates within itself, against the number that its duplicates in the others would suggest."""

    weights: Floats

    @classmethod
    def of(cls, sources: Positions, distinct_row: Positions, pairs: Found, log_odds: Floats) -> Self:
        """``sources`` and ``distinct_row`` have an entry for each row of the call."""
        sizes, of_distinct = np.bincount(sources), np.empty(distinct_row.max(initial=-1) + 1, np.int64)
        of_distinct[distinct_row] = sources
        of_distinct[distinct_row[of_distinct[distinct_row] != sources]] = SEVERAL
        ours, theirs = of_distinct[pairs.left], of_distinct[pairs.right]
        is_known = (ours != SEVERAL) & (theirs != SEVERAL)
        is_within, is_across, sure = is_known & (ours == theirs), is_known & (ours != theirs), expit(log_odds) ** 2

        within = np.bincount(ours[is_within], sure[is_within], len(sizes))
        across = sum(np.bincount(end[is_across], sure[is_across], len(sizes)) for end in (ours, theirs))
        expected = across * sizes / 2 / np.maximum(len(sources) - sizes, sizes.clip(1))
        shifts = np.log(np.minimum((within + PRIOR_PAIRS) / (expected + PRIOR_PAIRS), 1))
        return cls(np.where(is_within, shifts[ours], 0))

    def evidence(self, place: int) -> Evidence:
        return of_whole_rows("source", "both are from one source, which has few duplicates", self.weights[place])
