"""A run of questions and answers on one result, in rounds. After each round the result is given again."""

from typing import Generic, NamedTuple, TypeVar

import numpy as np

from textsim.compare.result import Pair
from textsim.deduplication.run import DedupRun
from textsim.matching.run import MatchRun
from textsim.review.doubts import reasons_of
from textsim.review.match_analysis import MatchSurvey
from textsim.review.removals import findings_in
from textsim.review.sampling import dedup_questions, match_questions
from textsim.review.undecided import Undecided
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found

Decided = TypeVar("Decided", DedupRun, MatchRun)
ROUND = 10


class Question(NamedTuple):
    """A pair, whether the result has its rows together, and any doubt on that."""

    pair: Pair
    together: bool
    doubt: str


class Review(Generic[Decided]):
    """Gives one question at a time, and never one that the answers so far have settled.

    >>> import textsim
    >>> review = Review(textsim.dedup(["plum jam", "Plum jam!"]).run)
    >>> review.question()
    Question(pair=Pair(left=1, right=0, score=1.0), together=True, doubt='')
    >>> review.answer(False)
    >>> review.question(), review.result().removals.size
    (None, 0)
    """

    def __init__(self, result: Decided) -> None:
        self._result: Decided = result
        self._earlier = result.rule.decisions
        self._applied: list[tuple[int, int, bool]] = []
        self._waiting: list[Question] = []
        self._steps: list[tuple[Question, bool | None]] = []

    @property
    def answers(self) -> list[tuple[int, int, bool]]:
        """Those of this review, without the result's earlier decisions."""
        return [(pair.left, pair.right, same) for (pair, _, _), same in self._steps if same is not None]

    @property
    def fitted(self) -> Fitted:
        """The scorer that chose this round's questions."""
        return self._result.fitted

    def result(self) -> Decided:
        """The result under all the answers."""
        if self._applied != self.answers:
            self._result, self._applied = self._result.with_decisions(self._earlier + self.answers), self.answers
        return self._result

    def question(self) -> Question | None:
        """The question that is due; None if there are no more."""
        self._waiting = self._still_open(self._waiting) or self._next_round()
        return self._waiting[0] if self._waiting else None

    def answer(self, same: bool | None) -> None:
        """Answer the question that is due. None skips it for the rest of this review."""
        self._steps.append((self._waiting.pop(0), same))

    def undo(self) -> None:
        """Take back the last answer or skip, and make its question due again."""
        if self._steps:
            self._waiting.insert(0, self._steps.pop()[0])

    def _still_open(self, questions: list[Question]) -> list[Question]:
        if not questions:
            return []
        result, decisions = self._result, self._earlier + self.answers
        if isinstance(result, DedupRun):
            fitted, rule = result.fitted, result.rule
            undecided = Undecided.in_dedup(fitted, rule.keys, decisions)
        else:
            fitted, match_rule = result.fitted, result.rule
            undecided = Undecided.in_match(fitted, match_rule._replace(decisions=decisions))
        pairs = Found(*map(np.array, zip(*(question.pair for question in questions), strict=True)))
        return [question for question, is_open in zip(questions, undecided.is_open(pairs), strict=True) if is_open]

    def _next_round(self) -> list[Question]:
        result = self.result()
        skipped = {question.pair[:2] for question, same in self._steps if same is None}
        n = ROUND + len(skipped)
        asked = dedup_questions(result, n) if isinstance(result, DedupRun) else match_questions(result, n)
        pairs = [pair for pair in asked if pair[:2] not in skipped][:ROUND]
        reasons = reasons_of(findings_in(result)) if isinstance(result, DedupRun) else MatchSurvey(result).reasons
        return [Question(pair, self._has_together(pair), reasons.get(pair[:2], "")) for pair in pairs]

    def _has_together(self, pair: Pair) -> bool:
        result = self._result
        if not isinstance(result, DedupRun):
            return pair.right in result.matches.right[result.matches.left == pair.left]
        if self.fitted.sides.others is None:
            keeper = dict(zip(result.removals.left.tolist(), result.removals.right.tolist(), strict=True))
            return bool(keeper.get(pair.left, pair.left) == keeper.get(pair.right, pair.right))
        return pair.right in result.removals.right[result.removals.left == pair.left]
