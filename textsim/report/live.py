"""What a live page can ask of its session. The result is worked out again in the background."""

import logging
from collections.abc import Callable, Mapping, Sequence
from threading import Event, Lock
from typing import Generic

import numpy as np

from textsim.errors import InputError, LimitError, TextsimError
from textsim.files.answer_log import Change
from textsim.report.data import (
    Item,
    Json,
    items,
    lists_of,
    merged_data,
    result_data,
    rows_data,
    survey_data,
    views_data,
)
from textsim.report.page import Page
from textsim.review.assessment import Assessment, Question
from textsim.review.session import Decided
from textsim.search.found import NOTHING
from textsim.text.display import count

MAX_ROWS = 1_000_000
CHARACTERS = 100_000_000
"""About how much of the rows' text a live page holds and searches."""
QUESTIONS = 20
FEWEST_QUESTIONS = 8
"""With fewer left, new questions are found even though more answers are waiting to be applied."""


class LiveReview(Generic[Decided]):
    """``write`` writes a run's outputs, and says what it wrote."""

    def __init__(self, page: Page[Decided], write: Callable[[Decided], str] | None = None) -> None:
        self.page: Page[Decided] = page
        self._write: Callable[[Decided], str] | None = write
        rows = page.session.rows
        if sum(map(len, rows)) > MAX_ROWS:
            raise LimitError(f"A live page holds at most {MAX_ROWS:,} rows. Use --review, or --report.")
        page.session.resume()
        self.is_over, self._has_work, self._publishing, self._writing = Event(), Event(), Lock(), Lock()
        self._rows = rows_data(rows, [range(len(side)) for side in rows], CHARACTERS)
        self._version = self._result_version = 0
        self._result: Json = {}
        self._problem = ""
        self._questions: list[Question] = []
        self._doubts: Mapping[tuple[int, int], str] = {}
        self._ask_anew(page.session.assessment)

    def html(self) -> str:
        held = "Of the longest texts, only the start and end are searched." * self._rows.are_shortened
        data: Json = {"sides": self._rows.sides, "held": held, "views": {}, "state": self.state(-1, -1)}
        return self.page.html(data, live=True, writes=self._write is not None)

    def state(self, version: int, result: int) -> Json | None:
        """What is new to a page that has seen these versions of the state and of the result."""
        with self._publishing:
            if version == self._version:
                return None
            return {
                "version": self._version,
                "saved": list(self.page.session.decisions),
                "busy": self.page.session.is_behind and not self._problem,
                "problem": self._problem,
                "result": None if result == self._result_version else self._result,
            }

    def answer(self, changes: Sequence[Change], version: int, result: int) -> Json | None:
        self.page.session.change([(left, right, same) for left, right, same in changes])
        self._publish()
        self._has_work.set()
        return self.state(version, result)

    def views(self, pairs: Sequence[Sequence[int]]) -> Mapping[str, Json]:
        for left, right in pairs:
            self._check_row(0, left)
            self._check_row(-1, right)
        return views_data(self.page.session.assessment, pairs)

    def candidates(self, row: int) -> list[Item]:
        self._check_row(0, row)
        return items(self.page.session.assessment.candidates(np.array([row])))

    def merged(self, keeper: int) -> list[str] | None:
        self._check_row(0, keeper)
        session = self.page.session
        return merged_data(session.assessment.run, session.rows[0], np.array([keeper]), self.page.prefer).get(keeper)

    def survey(self) -> Json:
        assessment = self.page.session.assessment
        return {"near": items(assessment.survey.near), **survey_data(assessment.run, assessment.survey)}

    def write(self) -> str:
        """Write the outputs under all the answers so far."""
        with self._writing:
            run = self.page.session.catch_up()
            written = "" if self._write is None else self._write(run)
        return f"{written} Applied {count(len(run.rule.decisions), 'answer')}.".lstrip()

    def finish(self) -> str:
        return f"Finished. Your answers are in {self.page.session.path}, and you can close this page."

    def keep_up(self) -> None:
        """Work the result out again after each answer. The counts do not wait for the next questions."""
        session = self.page.session
        while not self.is_over.is_set():
            if not self._has_work.wait(0.1):
                continue
            self._has_work.clear()
            try:
                session.catch_up()
                assessment = session.assessment
                self._questions = session.still_open(self._questions)
                self._publish(assessment)
                if not self._has_work.is_set() or len(self._questions) < FEWEST_QUESTIONS:
                    self._ask_anew(assessment)
            except Exception as error:  # the answers are safe, and the page must say that the result is not up to date
                if not isinstance(error, TextsimError):
                    logging.getLogger("textsim").exception("Cannot apply the answers.")
                self._publish(problem=f"Your answers are saved, but could not be applied. {error}")

    def _ask_anew(self, assessment: Assessment) -> None:
        self._questions, self._doubts = assessment.questions(QUESTIONS), assessment.doubts
        self._publish(assessment)

    def _publish(self, assessment: Assessment | None = None, problem: str = "") -> None:
        result = None
        if assessment is not None:
            result = result_data(assessment, lists_of(assessment, self._questions, self._doubts, NOTHING), None)
        with self._publishing:
            self._version, self._problem = self._version + 1, problem
            if result is not None:
                self._result, self._result_version = result | {"version": self._version}, self._version

    def _check_row(self, side: int, row: object) -> None:
        if not (isinstance(row, int) and 0 <= row < len(self.page.session.rows[side])):
            raise InputError(f"There is no row {row!r:.40}.")
