"""Which pairs the user's decisions leave open, and the nearest of those."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from textsim.constraints.blocking_keys import keyed_search
from textsim.constraints.cannot_link import Constraints
from textsim.constraints.decisions import Decisions
from textsim.matching.selection import MatchRule
from textsim.runtime.arrays import Mask, Positions
from textsim.scorers.fitting import Fitted
from textsim.search.excluding import pair_numbers
from textsim.search.found import NOTHING, Found, top
from textsim.search.keyed import Keys


@dataclass(frozen=True, eq=False)
class Undecided:
    """Its pairs are positions: the left in ``docs``, and the right in the collection that it is compared with."""

    fitted: Fitted
    keys: Keys | None
    leader: Positions
    """For each row of the scorer, the one that stands for all that were decided to be the same as it."""
    answered: Positions
    """Pairs of leaders that need no further answer, one pair a row."""
    full: Mask
    """The rows that have all the partners that they may have, or that the user keeps."""

    @classmethod
    def in_dedup(cls, fitted: Fitted, keys: Keys | None, decisions: Decisions) -> Self:
        """Answers carry over: if A is B, and B is not C, then A is not C."""
        layout = fitted.scorer.layout
        others_first = np.roll(np.arange(len(layout)), layout.n_docs)
        constraints = Constraints.of(None, decisions, fitted.sides, layout, others_first)
        full = ~constraints.leads if layout.crossed else np.zeros(len(layout), bool)
        full[decisions.kept] = True
        return cls(fitted, keys, constraints.leader, constraints.apart, full)

    @classmethod
    def in_match(cls, fitted: Fitted, rule: MatchRule) -> Self:
        """A row that has been given its partners needs no others."""
        layout, decisions = fitted.scorer.layout, rule.decisions
        answered = np.column_stack([decisions.left, decisions.right + layout.n_docs])
        partners = np.bincount(np.unique(answered[decisions.same], axis=0).ravel(), minlength=len(layout))
        full = partners >= rule.k
        full[layout.others] &= rule.one_to_one
        full[decisions.kept] = True
        return cls(fitted, rule.keys, np.arange(len(layout)), answered, full)

    def is_open(self, pairs: Found) -> Mask:
        """Whether an answer on each pair would be news."""
        left, right = pairs.left, pairs.right + self.fitted.scorer.layout.others.start
        one, other = self.leader[left], self.leader[right]
        answered = pair_numbers(self.answered.min(axis=1), self.answered.max(axis=1))
        is_answered = np.isin(pair_numbers(np.minimum(one, other), np.maximum(one, other)), answered)
        return np.asarray((one != other) & ~is_answered & ~self.full[left] & ~self.full[right])

    def nearest(self, rows: Positions, partners: Positions | None, k: int, floor: float) -> Found:
        """For each of some ascending rows, its ``k`` best open pairs that reach the floor: with any row, or these."""
        layout = self.fitted.scorer.layout
        candidates = layout.right_rows if partners is None else partners + layout.others.start
        left, right = (some[~layout.empty[some] & ~self.full[some]] for some in (rows, candidates))
        if not (len(left) and len(right)):
            return NOTHING
        most_answers = int(np.bincount(self.answered.ravel()).max(initial=0))
        search = keyed_search(self.fitted.scorer, floor, self.keys)
        found = search.nearest(left, right, min(k + most_answers, len(right)))
        found = found._replace(right=found.right - layout.others.start)
        return top(found.where(self.is_open(found)), k)
