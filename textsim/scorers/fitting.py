"""From a call's inputs to its fitted scorer, under the rule for empty documents."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textsim.metrics.explanation import Explanation
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.blend import with_loaded_model
from textsim.scorers.boilerplate import without_boilerplate
from textsim.scorers.columns import ColumnScorer
from textsim.scorers.scorer import Scorer
from textsim.scorers.table import SCORERS, checked_name
from textsim.settings import Settings
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.sides import Sides


@dataclass(frozen=True, eq=False)
class Fitted:
    """A scorer with what it was fitted on. Its methods take any rows, where the scorer's are for those with content."""

    metric: str
    scorer: Scorer
    sides: Sides
    settings: Settings
    boilerplate: Boilerplate | None = None
    """The commonest of the runs that were taken out of ``sides``."""

    def __post_init__(self) -> None:
        if self.settings.on_empty == "raise":
            names = [side.name for side in self.sides]
            self.scorer.layout.refuse_empty(names, lone_pair=self.settings.purpose == "pair")

    @property
    def empty_score(self) -> float:
        """The similarity of an empty document with anything."""
        return np.nan if self.settings.on_empty == "nan" else 0.0

    def score(self, left: Positions, right: Positions) -> Floats:
        """The similarity of ``left[i]`` with ``right[i]``, for each ``i``."""
        empty = self.scorer.layout.empty
        return np.where(empty[left] | empty[right], self.empty_score, self.scorer.score(left, right))

    def grid(self, left: Positions, right: Positions) -> Floats:
        """The similarity of each left row with each right row."""
        return self._with_empty(self.scorer.grid(left, right), left, right, self.empty_score)

    def distances(self, left: Positions, right: Positions) -> Floats:
        """The distance of each left row from each right row."""
        distances = self.scorer.distances(left, right)
        if self.scorer.measures_empty and self.empty_score == 0:
            return distances
        return self._with_empty(distances, left, right, 1 - self.empty_score)

    def explain(self, left: int, right: int) -> Explanation:
        """Why one pair scores as it does."""
        explanation, empty = self.scorer.explain(left, right), self.scorer.layout.empty
        if not (empty[left] or empty[right]):
            return explanation
        distance = self.distances(np.array([left]), np.array([right])).item()
        names = tuple(name for name, row in (("a", left), ("b", right)) if empty[row])
        return replace(explanation, score=self.empty_score, distance=distance, empty=names)

    def taught(self, left: Positions, right: Positions, same: Mask) -> Self:
        """The scorer once it has seen answers on pairs of positions. This one stays as it is."""
        right = right + self.scorer.layout.others.start
        return replace(self, scorer=self.scorer.taught(left, right, same)) if len(left) else self

    def _with_empty(self, grid: Floats, left: Positions, right: Positions, value: float) -> Floats:
        empty = self.scorer.layout.empty
        grid[empty[left]] = grid[:, empty[right]] = value
        return grid


def fit_scorer(sides: Sides, settings: Settings) -> Fitted:
    """Fit the scorer that ``settings.metric`` names. Several columns get one each, and score by the lowest."""
    name = checked_name(settings)
    fit = SCORERS[name].fit
    if isinstance(settings.corpus, Iterator):  # each column needs it
        settings = replace(settings, corpus=list(settings.corpus))
    sides, boilerplate = without_boilerplate(sides, settings) if settings.ignore_boilerplate else (sides, None)
    if len(sides.docs.columns) == 1 or SCORERS[name].takes_rows:
        return Fitted(name, fit(sides, settings), sides, settings, boilerplate)
    for_columns = with_loaded_model(settings)
    scorers = [fit(column, for_columns) for column in sides.by_column()]
    return Fitted(name, ColumnScorer(name, sides, scorers), sides, settings, boilerplate)
