"""A column of few different values, such as a colour or a country, is scored once for each pair of values."""

import numpy as np

from textsim.metrics.explanation import Explanation
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import even_slices
from textsim.scorers.scorer import Scorer
from textsim.search.found import Search
from textsim.vectors.identical import has_few_values, identical_rows
from textsim.vectors.sides import Sides

MOST_VALUES = 1024
FEWEST_ROWS_A_VALUE = 16


class FewValues(Scorer):
    """Gives the scores of ``scorer`` from a table."""

    def __init__(self, scorer: Scorer, column: Sides) -> None:
        self.scorer, self.layout, self.work = scorer, scorer.layout, scorer.work
        _, examples, self.value = np.unique(identical_rows(column), return_index=True, return_inverse=True)
        parts = even_slices(len(examples), scorer.tile_size)
        self.table: Floats = np.vstack([scorer.grid(examples[part], examples) for part in parts])
        self.is_blank = self.layout.empty[examples]

    @property
    def symmetric(self) -> bool:
        return self.scorer.symmetric

    def score(self, left: Positions, right: Positions) -> Floats:
        return self.table[self.value[left], self.value[right]]

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self.table[self.value[left][:, None], self.value[right]]

    def search(self, floor: float) -> Search:
        return self.scorer.search(floor)

    def explain(self, left: int, right: int) -> Explanation:
        return self.scorer.explain(left, right)

    def families(self, floor: float) -> Positions:
        """A number for each row, equal for any two that score ``floor`` or more, or that are both blank."""
        from scipy.sparse.csgraph import connected_components

        has_blank, both_blank = self.is_blank[:, None] | self.is_blank, self.is_blank[:, None] & self.is_blank
        meets_floor = np.where(has_blank, both_blank, self.table >= floor)
        return np.asarray(connected_components(meets_floor, directed=False)[1][self.value], np.int64)


def tabled_if_few(scorer: Scorer, column: Sides) -> Scorer:
    """The column's scorer, by way of a table if its values are few and come often."""
    most = min(MOST_VALUES, len(scorer.layout) // FEWEST_ROWS_A_VALUE)
    return FewValues(scorer, column) if most and has_few_values(column, most) else scorer
