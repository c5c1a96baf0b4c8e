"""The rule of match: which of its candidates each row takes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textsim.constraints.blocking_keys import keyed_search
from textsim.constraints.decisions import Decisions, check_positions, row_name
from textsim.constraints.exact_copies import identities_in, originals
from textsim.errors import InputError
from textsim.matching.assignment import Assignment
from textsim.matching.ties import TieBreaker
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.runs import places_in_runs
from textsim.scorers.fitting import Fitted
from textsim.search.excluding import ExcludingSearch, pair_numbers
from textsim.search.floors import floor_or_positive
from textsim.search.found import NOTHING, Found, in_order, joined, rank, top
from textsim.search.keyed import Keys, agree
from textsim.vectors.sides import Side, Sides


class MatchRule(NamedTuple):
    """What a match was asked to do with its scores."""

    threshold: float | None
    k: int
    one_to_one: bool
    keys: Keys | None
    decisions: Decisions


@dataclass(frozen=True, eq=False)
class Partners:
    """The partners that a rule gives, as rows of the scorer."""

    fitted: Fitted
    rule: MatchRule

    @cached_property
    def chosen(self) -> Found:
        """By left row, the best partner first."""
        floor, decided = floor_or_positive(self.rule.threshold), self._decided
        if self.rule.one_to_one:
            return in_order(joined([decided, self._one_to_one(floor)]))
        found = self._ranked(_without(self._candidates.at_least(floor), decided))
        places_taken = np.bincount(decided.left, minlength=self.fitted.scorer.layout.n_docs)
        found = found.where(places_in_runs(found.left) + places_taken[found.left] < self.rule.k)
        return self._ranked(joined([decided, found])) if decided.size else found

    def margins(self) -> Floats:
        """Each chosen pair's score, less that of the best other partner that its left row may have."""
        chosen, two_best = self.chosen, top(joined([self._candidates, _without(self._decided, self._candidates)]), 2)
        n_docs, is_best = self.fitted.scorer.layout.n_docs, np.diff(two_best.left, prepend=-1) != 0
        best, second = two_best.where(is_best), two_best.where(~is_best)
        best_partner, best_score, second_score = np.full(n_docs, -1), np.zeros(n_docs), np.zeros(n_docs)
        best_partner[best.left], best_score[best.left], second_score[second.left] = best.right, best.score, second.score
        took_best = best_partner[chosen.left] == chosen.right
        return chosen.score - np.where(took_best, second_score[chosen.left], best_score[chosen.left])

    @cached_property
    def _ties(self) -> TieBreaker:
        return TieBreaker(self.fitted.sides)

    @cached_property
    def _open_rows(self) -> Positions:
        """The left rows with content, but for those that the user keeps without a partner."""
        return np.setdiff1d(self.fitted.scorer.layout.left_rows, self.rule.decisions.kept)

    @cached_property
    def _decided(self) -> Found:
        """The pairs that were decided to be the same."""
        left, right = self._answered(same=True)
        return Found(left, right, self.fitted.score(left, right)) if len(left) else NOTHING

    def _answered(self, *, same: bool) -> tuple[Positions, Positions]:
        left, right = _distinct_pairs(self.rule.decisions, same)
        return left, right + self.fitted.scorer.layout.n_docs

    def _search(self, floor: float) -> ExcludingSearch:
        """Finds no pair whose keys disagree or that was decided to differ."""
        return ExcludingSearch(keyed_search(self.fitted.scorer, floor, self.rule.keys), *self._answered(same=False))

    @cached_property
    def _candidates(self) -> Found:
        """Each row's best few. The runner-up counts even under the threshold, or a narrow win would look safe."""
        layout, floor = self.fitted.scorer.layout, floor_or_positive(None)
        nearest = self._search(floor).nearest(self._open_rows, layout.right_rows, self.rule.k + 1)
        if self.rule.one_to_one or not len(tied := _tied_rows(nearest)):
            return nearest
        found = joined([nearest, self._alike(tied, layout.right_rows, floor)])
        return top(found.where(np.unique(pair_numbers(found.left, found.right), return_index=True)[1]), found.size)

    def _alike(self, left: Positions, right: Positions, floor: float) -> Found:
        """The pairs that would win a tie, which a search for each row's best few may leave out."""
        keys, search = self.rule.keys, self._search(floor)
        left, right = self._ties.pairs(left, right, self.rule.k + search.most_excluded, keys)
        found = search.allowed(Found(left, right, self.fitted.score(left, right)).at_least(floor))
        return found if keys is None else found.where(agree(keys, found.left, found.right))

    def _ranked(self, found: Found) -> Found:
        """By left row and best score, where the more alike text wins a tie."""
        found = found.where(np.lexsort((found.right, -rank(found.score), found.left)))
        if not len(_tied_rows(found)):
            return found
        likeness = self._ties.likeness(found.left, found.right)
        return found.where(np.lexsort((-likeness, -rank(found.score), found.left)))

    def _one_to_one(self, floor: float) -> Found:
        scorer, search = self.fitted.scorer, self._search(floor)
        left = np.setdiff1d(self._open_rows, self._decided.left)
        right = np.setdiff1d(scorer.layout.right_rows, self._decided.right)
        is_decided = np.isin(np.arange(len(scorer.layout)), np.r_[search.left, search.right, *self._decided[:2]])
        original = originals(identities_in(self.fitted), scorer.layout, self.rule.keys, is_decided)
        alike = self._alike(np.unique(original[left]), np.unique(original[right]), floor)
        assignment = Assignment(search, scorer.score, original, self._ties.likeness)
        if len(left) > len(right) and scorer.symmetric:  # the shorter side leaves fewer rows to look further
            from_the_right = replace(assignment, search=ExcludingSearch(search.search, search.right, search.left))
            return from_the_right.best(right, left, alike.swapped()).swapped()
        return assignment.best(left, right, alike)


def check_room(rule: MatchRule, sides: Sides) -> None:
    """Refuse decisions that contradict each other, or that give a row more partners than it may have."""
    check_positions(rule.decisions, sides)
    left, right = _distinct_pairs(rule.decisions, same=True)
    also_differs = np.isin(pair_numbers(left, right), pair_numbers(*_distinct_pairs(rule.decisions, same=False)))
    for at in np.flatnonzero(also_differs)[:1]:
        raise InputError(
            f"The decisions contradict each other: {row_name(sides.docs, left[at])} is both the same as and different"
            f" from {row_name(sides.partners, right[at])}. Change one of them."
        )
    for row in np.intersect1d(left, rule.decisions.kept)[:1]:
        raise InputError(f"The decisions give {row_name(sides.docs, row)} a partner, and none. Change one of them.")
    limit = "a one-to-one match allows one" if rule.one_to_one else f"k is {rule.k}"
    _refuse_crowding((sides.docs, left), (sides.partners, right), rule.k, limit)
    if rule.one_to_one:
        _refuse_crowding((sides.partners, right), (sides.docs, left), 1, limit)


def _refuse_crowding(ours: tuple[Side, Positions], theirs: tuple[Side, Positions], most: int, limit: str) -> None:
    (side, rows), (other_side, partners) = ours, theirs
    for row in np.flatnonzero(np.bincount(rows) > most)[:1]:
        names = [row_name(other_side, partner) for partner in partners[rows == row]]
        raise InputError(
            f"The decisions give {row_name(side, row)} {len(names)} partners, but {limit}: {', '.join(names[:30])}."
            " Change a decision, or allow more partners."
        )


def _distinct_pairs(decisions: Decisions, same: bool) -> tuple[Positions, Positions]:
    left, right = np.unique(np.stack([decisions.left, decisions.right])[:, decisions.same == same], axis=1)
    return left, right


def _without(found: Found, others: Found) -> Found:
    return found.where(~np.isin(pair_numbers(found.left, found.right), pair_numbers(others.left, others.right)))


def _tied_rows(ranked: Found) -> Positions:
    """The left rows that have two candidates of one score."""
    ties_with_next = (np.diff(ranked.left) == 0) & (np.diff(rank(ranked.score)) == 0)
    return np.unique(ranked.left[:-1][ties_with_next])
