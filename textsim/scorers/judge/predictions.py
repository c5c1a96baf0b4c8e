"""The probability of each candidate pair, before and after the user's answers."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.judge.compared_pairs import ComparedPairs
from textsim.scorers.judge.comparisons import Level, compare
from textsim.scorers.judge.entry import THRESHOLD
from textsim.scorers.judge.learning import Lesson, traits_of
from textsim.scorers.judge.pair_keys import keys_of
from textsim.scorers.judge.records import Records
from textsim.search.found import Found, top

MOST_UNSURE = 5000
"""The pairs that questions are chosen from."""
TEMPER = 1.5
"""The networks are too sure on a table unlike those they were fitted on, so doubt reaches this much further."""
FAINT = 1e-3
"""A pair under this probability is not worth a question."""
AGREEING = Level.EQUAL, Level.BOTH_BLANK


@dataclass(frozen=True, eq=False)
class Predictions:
    """``correction`` has a weight for each trait of a pair, and adds to the networks' log-odds."""

    records: Records
    compared: ComparedPairs
    untaught_log_odds: Floats
    correction: Floats | None = None
    answered: Positions = field(default_factory=lambda: np.empty(0, np.int64))
    """The places among the candidates of the pairs that the user has answered."""
    answers: Mask = field(default_factory=lambda: np.empty(0, bool))
    lesson: Lesson | None = None

    @cached_property
    def log_odds(self) -> Floats:
        if (correction := self.correction) is None:
            return self.untaught_log_odds
        steps = self.compared.map(lambda *step: (traits_of(*step) * correction).sum(axis=1), self.untaught_log_odds)
        return np.asarray(self.untaught_log_odds + np.concatenate(steps))

    @cached_property
    def probabilities(self) -> Found:
        """Rows of two tables that are equal in every field are as sure as copies within one."""
        probabilities = expit(self.log_odds)
        probabilities[self._are_equal] = 1
        return self.compared.pairs._replace(score=probabilities)

    def places_of(self, left: Positions, right: Positions) -> tuple[Positions, Mask]:
        """Where some pairs stand among the judged ones, and whether they do."""
        wanted, keys = keys_of(left, right), np.append(keys_of(*self.compared.pairs[:2]), np.iinfo(np.int64).max)
        in_order = np.argsort(keys, kind="stable")
        places = in_order[np.searchsorted(keys, wanted, sorter=in_order)]
        return places, keys[places] == wanted

    def after(self, left: Positions, right: Positions, same: Mask) -> Self:
        """Corrected by answers on pairs of distinct rows. A pair that was not judged teaches nothing."""
        places, is_candidate = self.places_of(left, right)
        teaches = np.flatnonzero(is_candidate)[~self._are_equal[places[is_candidate]]]
        places = places[teaches]
        lesson = self._prior.after(self._traits(places), self.log_odds[places], same[teaches])
        correction = lesson.weights if self.correction is None else self.correction + lesson.weights
        return replace(self, correction=correction, answered=places, answers=same[teaches], lesson=lesson)

    def questions(self, threshold: float, n: int, is_open: Callable[[Found], Mask]) -> Found:
        """The open pairs whose answers would help most, the best first."""
        deciding = self._deciding()
        places, doubt = self._unsure(deciding[is_open(self.probabilities.where(deciding))], threshold)
        chosen = (self.lesson or self._prior).most_telling(self._traits(places), doubt, n)
        return self.probabilities.where(places[chosen])

    @cached_property
    def _are_equal(self) -> Mask:
        if not self.records.crossed:
            return np.zeros(self.compared.pairs.size, bool)
        steps = self.compared.map(lambda some, _: np.isin(some.levels, AGREEING).all(axis=1), self.untaught_log_odds)
        return np.concatenate(steps)

    @cached_property
    def _prior(self) -> Lesson:
        places, doubt = self._unsure(self._deciding(), THRESHOLD)
        return Lesson.none_yet(self._traits(places[doubt >= doubt.max(initial=0) / 3]))

    def _unsure(self, places: Positions, threshold: float) -> tuple[Positions, Floats]:
        """Of some pairs, those nearest the threshold, with the variance of each one's answer."""
        places = places[~self._are_equal[places]]
        distance = np.abs(self.log_odds[places] - logit(np.clip(threshold, FAINT, 1 - FAINT)))
        nearest = np.argsort(distance, kind="stable")[:MOST_UNSURE]
        chance_of_error = expit(-distance[nearest] / TEMPER)
        return places[nearest], chance_of_error * (1 - chance_of_error)

    def _deciding(self) -> Positions:
        """Each left row's best pair; or in one table, the best links that connect the rows without a circle."""
        from scipy.sparse.csgraph import minimum_spanning_tree

        scores, n_rows = self.probabilities.score.copy(), len(self.records)
        scores[self.answered] = self.answers
        pairs = self.probabilities._replace(score=scores).at_least(FAINT)
        if self.records.crossed:
            return self.places_of(*top(pairs, 1)[:2])[0]
        ends = pairs.left.astype(np.int32), pairs.right.astype(np.int32)
        tree = minimum_spanning_tree(sparse.csr_array((2 - pairs.score, ends), shape=(n_rows, n_rows))).tocoo()
        return self.places_of(tree.row.astype(np.int64), tree.col.astype(np.int64))[0]

    def _traits(self, places: Positions) -> Floats:
        """To compare a few pairs again is quicker than to pick them out of all the steps."""
        return traits_of(compare(self.records, self.compared.pairs.where(places)), self.untaught_log_odds[places])
