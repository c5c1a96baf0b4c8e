"""Breaks ties between partners that score alike, as texts with the same words in another order do."""

import re
from functools import cached_property

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered_rows, spread
from textsim.search.keyed import Keys
from textsim.text.characters import normalize
from textsim.vectors.identical import identical_rows
from textsim.vectors.sides import Sides

_WORD = re.compile(r"\w+")


class TieBreaker:
    """An identical text comes first, then one with the same words in the same order."""

    def __init__(self, sides: Sides) -> None:
        self.sides = sides

    @cached_property
    def _spellings(self) -> tuple[Positions, Positions]:
        return identical_rows(self.sides), identical_rows(self.sides, _words)

    def likeness(self, left: Positions, right: Positions) -> Positions:
        """For each pair: 2 if its rows are identical, 1 if they differ in case, spacing or punctuation, else 0."""
        exact, loose = self._spellings
        return np.select([exact[left] == exact[right], loose[left] == loose[right]], [2, 1], 0)

    def pairs(self, left: Positions, right: Positions, k: int, keys: Keys | None) -> tuple[Positions, Positions]:
        """Each left row with its first ``k`` partners of either kind, and of those with its keys. Pairs may repeat."""
        lefts, rights = [], []
        keyed = [] if keys is None else [numbered_rows(np.column_stack([each, keys])) for each in self._spellings]
        for spelling in [*self._spellings, *keyed]:
            by_spelling = right[np.argsort(spelling[right], kind="stable")]
            starts = np.searchsorted(spelling[by_spelling], spelling[left])
            ends = np.searchsorted(spelling[by_spelling], spelling[left], "right")
            asking, places = spread(starts, np.minimum(ends - starts, k))
            lefts.append(left[asking])
            rights.append(by_spelling[places])
        return np.concatenate(lefts), np.concatenate(rights)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(normalize(text)))
