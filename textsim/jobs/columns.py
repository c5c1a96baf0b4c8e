"""Search over several columns: a pair's score is its lowest column's, and a column blank in both rows is skipped."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from textsim.metrics.scoring import score_pairs
from textsim.metrics.space import Space
from textsim.results import Positions
from textsim.search.api import open_search
from textsim.search.found import Found

SAMPLE_ROWS = 256


class ColumnSearch:
    """Searches the most selective column, and checks the others on what it finds."""

    def __init__(self, spaces: Sequence[Space], floor: float) -> None:
        self.spaces, self.floor = spaces, floor
        self.searches = [open_search(space, floor) for space in spaces]
        # A column blank on one side scores 0, so only rows with the same blanks can match.
        self.blanks, kinds = np.unique(np.column_stack([space.empty for space in spaces]), axis=0, return_inverse=True)
        self.kinds = kinds.ravel()

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        for kind in np.unique(self.kinds[left]):
            lead, *others = (column for column in self._by_selectivity if not self.blanks[kind, column])
            alike = None if right is None else right[self.kinds[right] == kind]
            for found in self.searches[lead].pairs(left[self.kinds[left] == kind], alike):
                for column in others:
                    scores = np.minimum(found.score, score_pairs(self.spaces[column], found.left, found.right))
                    found = found._replace(score=scores).where(scores >= self.floor)
                yield found

    @cached_property
    def _by_selectivity(self) -> list[int]:
        def share_of_pairs(column: int) -> tuple[float, float]:
            space = self.spaces[column]
            rows = np.flatnonzero(~space.empty)
            rows = rows[:: 1 + len(rows) // SAMPLE_ROWS]
            passed = np.count_nonzero(space.score(rows, rows, grid=True) >= self.floor) - len(rows)
            return passed / max(1, len(rows)) ** 2, -space.pair_cost

        return sorted(range(len(self.spaces)), key=share_of_pairs)
