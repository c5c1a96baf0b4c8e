"""The user's answers on one run, and the result under them. The terminal and both pages work through it."""

from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

import numpy as np

from textsim.constraints.decisions import Verdict, subject_of
from textsim.deduplication.run import DedupRun
from textsim.files.answer_log import AnswerLog, Change, default_path_of
from textsim.files.decisions import SavedDecisions
from textsim.files.named_rows import NamedRows, named_rows
from textsim.matching.run import MatchRun
from textsim.review.assessment import Assessment, Question
from textsim.search.found import Found

ROUND = 10

Decided = TypeVar("Decided", DedupRun, MatchRun)


class Session(Generic[Decided]):
    """An answer is in the file when ``change`` returns. The result follows at ``catch_up``, which may take seconds.

    Threads may share a session, and answers need not wait for a ``catch_up`` that is under way.

    >>> import tempfile, textsim
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     session = Session(textsim.dedup(["plum jam", "Plum jam!"]).run, Path(folder, "answers.csv"))
    ...     session.question().pair
    ...     session.answer(False)
    ...     session.question(), session.catch_up().kept.tolist()
    Pair(left=1, right=0, score=1.0)
    (None, [0, 1])
    """

    def __init__(self, run: Decided, path: Path | None = None, rows: Sequence[NamedRows] | None = None) -> None:
        self.run: Decided = run
        self.assessment = Assessment(run)
        self.rows = rows or named_rows(run.inputs)
        self.decisions = run.rule.decisions
        """All the answers so far, of which ``run`` may not have the latest."""
        own_path = self.decisions.path if isinstance(self.decisions, SavedDecisions) else None
        self.path = path or own_path or default_path_of(self.rows)
        self._log = AnswerLog(self.path, self.rows)
        self._unwritten: list[Change] = []
        self._changing, self._running = Lock(), Lock()
        self._waiting: list[Question] = []
        self._steps: list[tuple[Question, Change | None]] = []

    def resume(self) -> None:
        """Go on from the answers that the file holds. They outrank those that the run was given."""
        saved = self._log.read()
        subjects = {subject_of(*answer[:2], crossed=len(self.rows) == 2) for answer in saved}
        unwritten = [
            answer for answer in self.decisions if subject_of(*answer[:2], crossed=len(self.rows) == 2) not in subjects
        ]
        self.decisions, self._unwritten = saved + unwritten, list(unwritten)
        self.catch_up()

    def change(self, changes: Sequence[Change]) -> None:
        """Save answers, or take some back. If they contradict the others, that is an error, and nothing changes."""
        with self._changing:
            self.decisions = self._log.change([*self._unwritten, *changes], self.run.check)
            self._unwritten = []

    @property
    def is_behind(self) -> bool:
        return set(self.decisions) != set(self.run.rule.decisions)

    def catch_up(self) -> Decided:
        """The run under all the answers so far."""
        with self._running:
            if self.is_behind:
                run = self.run.with_decisions(self.decisions)
                self.run, self.assessment = run, Assessment(run)
            return self.run

    def still_open(self, questions: Sequence[Question]) -> list[Question]:
        """Those that the answers so far have not settled."""
        if not questions:
            return []
        pairs = Found(*map(np.array, zip(*(question.pair for question in questions), strict=True)))
        is_open = self.assessment.undecided(self.decisions).is_open(pairs)
        return [question for question, wanted in zip(questions, is_open, strict=True) if wanted]

    # One question at a time, in rounds. The result is worked out again between rounds.

    @property
    def answered(self) -> int:
        """How many questions have had an answer."""
        return sum(change is not None for _, change in self._steps)

    def question(self) -> Question | None:
        """The question that is due; None if there are no more."""
        self._waiting = self.still_open(self._waiting) or self._next_round()
        return self._waiting[0] if self._waiting else None

    def answer(self, same: Verdict | None) -> None:
        """Answer the question that is due. None skips it for the rest of this session."""
        left, right, _ = self._waiting[0].pair
        change = None if same is None else (left, None if same == "keep" else right, same)
        if change is not None:
            self.change([change])
        self._steps.append((self._waiting.pop(0), change))

    def undo(self) -> None:
        """Take back the last answer or skip, and make its question due again."""
        if self._steps:
            question, change = self._steps[-1]
            if change is not None:
                self.change([(change[0], change[1], None)])
            self._steps.pop()
            self._waiting.insert(0, question)

    def _next_round(self) -> list[Question]:
        self.catch_up()
        skipped = {question.pair[:2] for question, change in self._steps if change is None}
        questions = self.assessment.questions(ROUND + len(skipped))
        return [question for question in questions if question.pair[:2] not in skipped]
