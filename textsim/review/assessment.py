"""What a reviewer wants to know about one run, in the same terms for a dedup and a match."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from textsim.compare.result import Pair, each_pair
from textsim.constraints.decisions import NO_DECISIONS, Decisions
from textsim.deduplication.run import DedupRun
from textsim.matching.run import MatchRun
from textsim.review.doubts import reasons_of
from textsim.review.match_analysis import MatchSurvey
from textsim.review.removals import findings_in
from textsim.review.sampling import dedup_questions, match_questions
from textsim.review.threshold_analysis import Survey, survey
from textsim.review.undecided import Undecided
from textsim.runtime.arrays import Positions
from textsim.search.floors import floor_or_positive
from textsim.search.found import NOTHING, Found

AnyRun: TypeAlias = DedupRun | MatchRun
CANDIDATES = 5


class Question(NamedTuple):
    """A pair, and any reason to doubt it or why its rows stayed apart."""

    pair: Pair
    reason: str


class Assessment:
    """Its pairs are positions, each in its own collection. Whatever is slow is worked out when first used."""

    def __init__(self, run: AnyRun) -> None:
        self.run = run
        self._others_start = run.fitted.scorer.layout.others.start

    @cached_property
    def _match(self) -> MatchSurvey:
        assert isinstance(self.run, MatchRun)
        return MatchSurvey(self.run)

    @cached_property
    def pairs(self) -> Found:
        """The removals or the matches, the least safe first."""
        if isinstance(self.run, DedupRun):
            return self.run.removals.where(np.argsort(self.run.removals.score, kind="stable"))
        matches = self.run.matches
        safety = np.minimum(abs(matches.score - self._match.threshold), abs(self.run.margins))
        return matches.where(np.argsort(safety, kind="stable"))

    @cached_property
    def look_alikes(self) -> Found:
        """The rows that were alike enough and stayed, the most alike first."""
        if isinstance(self.run, MatchRun):
            return NOTHING
        pairs = self.run.duplicates.look_alikes.pairs
        return pairs._replace(right=pairs.right - self._others_start).where(np.argsort(-pairs.score, kind="stable"))

    @cached_property
    def doubts(self) -> Mapping[tuple[int, int], str]:
        """The reason to doubt each of some ``pairs``, the gravest first."""
        return reasons_of(findings_in(self.run)) if isinstance(self.run, DedupRun) else self._match.reasons

    @cached_property
    def survey(self) -> Survey:
        """What other thresholds would do, and the pairs that came nearest to this one."""
        if isinstance(self.run, DedupRun):
            return survey(self.run)
        return Survey(self._match.outcomes, self._match.near, 0.0, self._match.searched)

    def reason_apart(self, left: int, right: int) -> str:
        """Why a look-alike stayed; blank for any other pair."""
        is_listed = ((self.look_alikes.left == left) & (self.look_alikes.right == right)).any()
        if isinstance(self.run, MatchRun) or not is_listed:
            return ""
        return self.run.duplicates.look_alikes.reason_apart(left, right + self._others_start).reason

    def are_together(self, left: int, right: int) -> bool:
        """Whether two rows are in one group, or matched."""
        partners = self.pairs.right[self.pairs.left == left]
        if self.run.fitted.sides.others is not None:
            return right in partners
        keepers = self.pairs.right[self.pairs.left == right]
        return bool(next(iter(partners), left) == next(iter(keepers), right))

    def undecided(self, decisions: Decisions) -> Undecided:
        """The pairs that some decisions leave open."""
        if isinstance(self.run, DedupRun):
            return Undecided.in_dedup(self.run.fitted, self.run.rule.keys, decisions)
        return Undecided.in_match(self.run.fitted, self.run.rule._replace(decisions=decisions))

    def questions(self, n: int) -> list[Question]:
        """The result's own ``n`` questions, and after them a fifth as many look-alikes."""
        asked = list(dedup_questions(self.run, n) if isinstance(self.run, DedupRun) else match_questions(self.run, n))
        alike = self.look_alikes.where(self.undecided(self.run.rule.decisions).is_open(self.look_alikes))
        seen = {frozenset(pair[:2]) for pair in asked}
        more = [pair for pair in each_pair(*alike.where(slice(2 * n))) if frozenset(pair[:2]) not in seen][: n // 5]
        return [Question(pair, self.doubts.get(pair[:2]) or self.reason_apart(*pair[:2])) for pair in asked + more]

    def candidates(self, rows: Positions) -> Found:
        """The best few partners of each of some ascending rows, answered or not."""
        return self.undecided(NO_DECISIONS).nearest(rows, None, CANDIDATES, floor_or_positive(None))
