"""The candidates of one call, heard twice.

The first hearing takes each pair alone. From it come the table's habits: which fields duplicates agree in, and how many
rows have one. The second hearing takes each pair again, knowing those and the probabilities of the pairs around it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.agreement_rates import USUAL_LEVELS, Habits, chance_levels, level_shares
from textsim.scorers.judge.blocking import Context, find_candidates
from textsim.scorers.judge.comparisons import PAIRS_A_STEP, Measures, measure_pairs
from textsim.scorers.judge.features import Features, of_context, of_fields, of_whole_rows
from textsim.scorers.judge.forest import Forest
from textsim.scorers.judge.graph_features import Company
from textsim.scorers.judge.rows import DistinctRows
from textsim.search.found import Found

Some = slice | Positions
USUAL_COSINE = 0.75


class Forests(NamedTuple):
    """One for each hearing."""

    first: Forest
    second: Forest


@dataclass(frozen=True, eq=False)
class Hearing:
    """The candidate pairs, with all that is measured of them."""

    rows: DistinctRows
    pairs: Found
    context: Context
    measures: Measures
    chance: Floats
    work: Work

    @classmethod
    def of(cls, rows: DistinctRows, work: Work) -> Self:
        pairs, context = find_candidates(rows, work)
        measures = measure_pairs(rows, pairs.left, pairs.right, work)
        return cls(rows, pairs, context, measures, chance_levels(rows, work), work)

    @cached_property
    def are_equal(self) -> Mask:
        """The pairs whose rows have the same values, which only rows of two tables can."""
        left, right, _ = self.pairs
        are_equal = np.full(len(left), self.rows.crossed)
        for values in self.rows.values.T if self.rows.crossed else ():
            are_equal &= values[left] == values[right]
        return are_equal

    @cached_property
    def are_near(self) -> Mask:
        """The pairs that are the best or second best of one of their rows."""
        left, right, cosine = self.pairs
        return cosine >= np.minimum(self.context.second[left], self.context.second[right])

    def places_of(self, left: Positions, right: Positions) -> tuple[Positions, Mask]:
        """Where some pairs stand among the candidates, and whether they do."""
        wanted = np.minimum(left, right) * len(self.rows) + np.maximum(left, right)
        keys = np.append(self.pairs.left * len(self.rows) + self.pairs.right, -1)
        places = np.searchsorted(keys[:-1], wanted)
        return places, keys[places] == wanted

    def first_features(self, some: Some) -> Features:
        return self._features(some, Habits.usual(self.chance))

    def first(self, forest: Forest) -> Company:
        """Each pair's probability, taken alone."""
        return Company(self.rows, self.pairs._replace(score=expit(self._log_odds(forest, self.first_features))))

    def habits(self, company: Company) -> Habits:
        """What the first probabilities show of the table. Each group has one vote, however large it is."""
        left, right, probability = company.links
        group_size = np.maximum(1, np.maximum(company.totals[left], company.totals[right]))
        votes = (probability / group_size) ** 2
        against = self.are_near * (1 - probability) ** 2
        best_of_left = company.best[self.rows.left]
        return Habits(
            of_duplicates=level_shares(self.measures, votes, USUAL_LEVELS),
            of_look_alikes=level_shares(self.measures, against, self.chance),
            duplicate_share=float((best_of_left**2).sum() + 1) / (len(best_of_left) + 5),
            usual_cosine=float((votes * self.pairs.score).sum() + 5 * USUAL_COSINE) / float(votes.sum() + 5),
        )

    def second_features(self, some: Some, company: Company, habits: Habits) -> Features:
        cosines = self.pairs.score[some]
        of_table = {
            "duplicate share": np.full(len(cosines), habits.duplicate_share),
            "lead over usual cosine": cosines - habits.usual_cosine,
        }
        return self._features(some, habits) | company.features(company.links.where(some)) | of_table

    def second(self, forest: Forest, company: Company, habits: Habits) -> Floats:
        """Each pair's log-odds, given the others."""
        return self._log_odds(forest, lambda some: self.second_features(some, company, habits))

    def _features(self, some: Some, habits: Habits) -> Features:
        rows, measures = self.rows, self.measures.where(some)
        context = of_context(rows, measures, self.pairs.score[some], self.context)
        return of_whole_rows(rows, measures) | context | of_fields(rows, measures, habits, self.chance)

    def _log_odds(self, forest: Forest, features: Callable[[slice], Features]) -> Floats:
        steps = even_slices(self.pairs.size, PAIRS_A_STEP)
        return np.concatenate([[], *self.work.map(lambda some: forest.log_odds(features(some)), steps, "Judging")])
