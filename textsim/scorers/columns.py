"""Scores rows of several columns by their lowest column. A column that is blank in both rows is skipped."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from textsim.metrics.explanation import Evidence, Explanation
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.few_values import FewValues, tabled_if_few
from textsim.scorers.scorer import Scorer
from textsim.search.found import Found, Search
from textsim.search.keyed import KeyedSearch
from textsim.vectors.sides import Sides

SAMPLE_ROWS = 256


class ColumnScorer(Scorer):
    """One scorer for each column, so that a long column cannot hide a different short one."""

    def __init__(self, metric: str, sides: Sides, scorers: Sequence[Scorer]) -> None:
        self.metric, self.columns = metric, sides.by_column()
        self.scorers = list(map(tabled_if_few, scorers, self.columns))
        self.blank: Mask = np.column_stack([scorer.layout.empty for scorer in scorers])
        self.layout, self.work = sides.layout(np.asarray(self.blank.all(axis=1))), scorers[0].work

    @property
    def symmetric(self) -> bool:
        return self.scorers[0].symmetric

    @property
    def tile_size(self) -> int:
        return min(scorer.tile_size for scorer in self.scorers)

    def score(self, left: Positions, right: Positions) -> Floats:
        return np.asarray(np.min([self._column_score(at, left, right) for at in range(len(self.scorers))], axis=0))

    def grid(self, left: Positions, right: Positions) -> Floats:
        lowest = np.full((len(left), len(right)), np.inf)
        for scorer, blank in zip(self.scorers, self.blank.T, strict=True):
            left_blank, right_blank = blank[left, None], blank[right]
            scores = np.where(left_blank | right_blank, left_blank & right_blank, scorer.grid(left, right))
            np.minimum(lowest, scores, out=lowest)
        return lowest

    def search(self, floor: float) -> Search:
        """No column of few values is selective alone, but together they split the rows into small blocks."""
        search = ColumnSearch(self, floor)
        families = [scorer.families(floor) for scorer in self.scorers if isinstance(scorer, FewValues)]
        return KeyedSearch(self, search, floor, np.column_stack(families)) if families else search

    def explain(self, left: int, right: int) -> Explanation:
        rows, partner = (np.array([left]), np.array([right])), right - self.layout.others.start
        score, evidence = float(self.score(*rows)[0]), []
        for at, column in enumerate(self.columns):
            (name,) = column.docs.columns
            weight = float(self._column_score(at, *rows)[0])
            blanks = np.count_nonzero(self.blank[[left, right], at])
            filled_note = "the lowest" if weight == score < 1 else ""
            note = (filled_note, "blank in one row", "blank in both, so skipped")[blanks]
            evidence.append(Evidence(name, column.docs.shown(left), column.partners.shown(partner), weight, note))
        return Explanation(self.metric, score, 1 - score, columns=tuple(evidence))

    def _column_score(self, column: int, left: Positions, right: Positions) -> Floats:
        left_blank, right_blank = self.blank[left, column], self.blank[right, column]
        scores = np.where(left_blank & right_blank, 1.0, 0.0)
        filled = ~(left_blank | right_blank)
        scores[filled] = self.scorers[column].score(left[filled], right[filled])
        return scores


class ColumnSearch(Search):
    """Searches the most selective column, and checks the others on what it finds."""

    def __init__(self, rows: ColumnScorer, floor: float) -> None:
        self.scorers, self.floor = rows.scorers, floor
        self.searches = [scorer.search(floor) for scorer in rows.scorers]
        # A column blank on one side scores 0, so only rows with the same blanks can match.
        self.patterns, pattern_of_row = np.unique(rows.blank, axis=0, return_inverse=True)
        self.pattern_of_row = pattern_of_row.ravel()

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        for pattern in np.unique(self.pattern_of_row[left]):
            lead, *others = (column for column in self._by_selectivity if not self.patterns[pattern, column])
            left_alike = left[self.pattern_of_row[left] == pattern]
            right_alike = None if right is None else right[self.pattern_of_row[right] == pattern]
            for found in self.searches[lead].pairs(left_alike, right_alike):
                for column in others:
                    lowest = np.minimum(found.score, self.scorers[column].score(found.left, found.right))
                    found = found._replace(score=lowest).at_least(self.floor)
                yield found

    @cached_property
    def _by_selectivity(self) -> list[int]:
        """The columns, first the one in which the fewest pairs of a sample pass; of equals, the dearest to check.

        A column of few values comes last, as most pairs of a block pass in it.
        """

        def share_of_pairs(column: int) -> tuple[bool, float, int]:
            scorer = self.scorers[column]
            rows = np.flatnonzero(~scorer.layout.empty)
            rows = rows[:: 1 + len(rows) // min(SAMPLE_ROWS, scorer.tile_size)]
            passed = np.count_nonzero(scorer.grid(rows, rows) >= self.floor) - len(rows)
            return isinstance(scorer, FewValues), passed / max(1, len(rows)) ** 2, scorer.tile_size

        return sorted(range(len(self.scorers)), key=share_of_pairs)
