"""The rule of match: which of its candidates each row takes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textsim.jobs.assignment import assign
from textsim.jobs.twins import Twins
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import Fitted
from textsim.search.floors import floor_or_positive
from textsim.search.found import Found, in_order, joined, rank, top


class MatchRule(NamedTuple):
    """What a match was asked to do with its scores."""

    threshold: float | None
    k: int
    one_to_one: bool


@dataclass(frozen=True, eq=False)
class Partners:
    """The partners that a rule gives, as rows of the scorer."""

    fitted: Fitted
    rule: MatchRule

    @cached_property
    def chosen(self) -> Found:
        """By left row, the best partner first."""
        floor = floor_or_positive(self.rule.threshold)
        if self.rule.one_to_one:
            return self._one_to_one(floor)
        return self._best(self._candidates.at_least(floor), self.rule.k)

    def margins(self) -> Floats:
        """Each chosen pair's score, less that of its left row's best other partner."""
        chosen, two_best = self.chosen, top(self._candidates, 2)
        n_docs, is_best = self.fitted.scorer.layout.n_docs, np.diff(two_best.left, prepend=-1) != 0
        best, second = two_best.where(is_best), two_best.where(~is_best)
        best_partner, best_score, second_score = np.full(n_docs, -1), np.zeros(n_docs), np.zeros(n_docs)
        best_partner[best.left], best_score[best.left], second_score[second.left] = best.right, best.score, second.score
        took_best = best_partner[chosen.left] == chosen.right
        return chosen.score - np.where(took_best, second_score[chosen.left], best_score[chosen.left])

    @cached_property
    def _twins(self) -> Twins:
        return Twins(self.fitted.sides)

    @cached_property
    def _candidates(self) -> Found:
        """Each row's best few. The runner-up counts even under the threshold, or a narrow win would look safe."""
        scorer, k = self.fitted.scorer, self.rule.k
        left, right = scorer.layout.left_rows, scorer.layout.right_rows
        nearest = scorer.search(floor_or_positive(None)).nearest(left, right, k + 1)
        tied = _tied_rows(nearest)
        if not len(tied):
            return nearest
        return top(_distinct(joined([nearest, self._with_twins(tied, right, k)])), 3 * k + 1)

    def _with_twins(self, left: Positions, right: Positions, k: int) -> Found:
        left, right = self._twins.pairs(left, right, k)
        return Found(left, right, self.fitted.score(left, right)).at_least(floor_or_positive(None))

    def _best(self, found: Found, k: int) -> Found:
        """The first ``k`` of each row's ranked candidates, where the more alike text wins a tie."""
        if len(_tied_rows(found)):
            likeness = self._twins.likeness(found.left, found.right)
            found = found.where(np.lexsort((found.right, -likeness, -rank(found.score), found.left)))
        place_in_row = np.arange(found.size) - np.searchsorted(found.left, found.left)
        return found.where(place_in_row < k)

    def _one_to_one(self, floor: float) -> Found:
        scorer = self.fitted.scorer
        search, left, right = scorer.search(floor), scorer.layout.left_rows, scorer.layout.right_rows
        if len(left) > len(right) and scorer.symmetric:  # the shorter side leaves fewer rows to look further
            return in_order(assign(search, right, left).swapped())
        return assign(search, left, right)


def _tied_rows(ranked: Found) -> Positions:
    """The left rows that have two candidates of one score."""
    ties_with_next = (np.diff(ranked.left) == 0) & (np.diff(rank(ranked.score)) == 0)
    return np.unique(ranked.left[:-1][ties_with_next])


def _distinct(found: Found) -> Found:
    pair_numbers = found.left * (found.right.max(initial=0) + 1) + found.right
    return found.where(np.unique(pair_numbers, return_index=True)[1])
