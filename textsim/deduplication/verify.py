"""The stage that turns candidates down. A row whose best candidate is turned down still has its others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import numpy as np

from textsim.planning.plan import Plan
from textsim.runtime.arrays import Array, Mask, Positions
from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import tokenizer_of
from textsim.search.found import NOTHING, Found, Search, joined, top
from textsim.settings import AUTO
from textsim.vectors.collection import Vectors
from textsim.vectors.texts import Texts
from textsim.verification.row_reader import RowReader
from textsim.verification.rows import LocalRows, PairReader, TextRows
from textsim.verification.survey import Survey
from textsim.verification.verifier import Difference

UNREAD = Difference("word", "more small differences than a copy has")
"""For a pair that the quick look turned down, in which no one edit is grave."""


@dataclass(frozen=True, eq=False)
class RowVerifier:
    """Reads the differences between rows and their possible keepers."""

    texts: TextRows
    reader: RowReader
    surveyed: Survey | None = None
    """The survey of all rows, if it has been made already."""

    @cached_property
    def survey(self) -> Survey:
        if self.surveyed is not None:
            return self.surveyed
        return Survey().extended(self.texts, np.arange(len(self.texts.lengths)), self.reader)

    def may_accept(self, left: Positions, right: Positions) -> Mask:
        """Whether each pair is worth reading, either way round."""
        return self._each(self.reader.may_be_copies, left, right, "Screening").astype(bool)

    def accepts(self, left: Positions, right: Positions) -> Mask:
        """Whether each left row is a copy of its right one."""
        return self._each(self._with_counts.are_copies, left, right, "Reading the differences").astype(bool)

    def differences(self, left: Positions, right: Positions) -> list[Difference]:
        """Why each of some pairs was turned down."""
        return [found or UNREAD for found in self._each(self._with_counts.differences, left, right, "")]

    @cached_property
    def _with_counts(self) -> RowReader:
        return self.reader if self.reader.paraphrases else replace(self.reader, counts=self.survey.counts)

    def _each(self, read: PairReader, left: Positions, right: Positions, stage: str) -> Array:
        if not len(left):
            return np.empty(0)
        order = np.argsort(left, kind="stable")
        return self.texts.map_pairs(read, left[order], right[order], stage)[np.argsort(order)]


def verifier_for(plan: Plan, fitted: Fitted) -> RowVerifier | None:
    """What verifies the candidates of rows in memory or in a scratch file, if the plan asks for that."""
    sides = fitted.sides
    if not plan.verify or (plan.kind == "records" and plan.metric == AUTO):  # the judge reads their prose itself
        return None
    columns = zip(sides.docs.columns, *(side.columns.values() for side in sides), strict=False)
    texts = {name: docs for name, *docs in columns if not any(isinstance(each, Vectors) for each in docs)}
    if not texts:
        return None
    reader = RowReader(
        tokenizer_of(fitted),
        names=list(texts) if len(sides.docs.columns) > 1 else [""],
        is_text=[name in plan.text_columns or texts.keys().isdisjoint(plan.text_columns) for name in texts],
        paraphrases=fitted.settings.model is not None,
    )
    rows = LocalRows([Texts(*cast(list[Sequence[str]], docs)) for docs in texts.values()], fitted.scorer.work)
    return RowVerifier(rows, reader)


class VerifiedSearch(Search):
    """The pairs of an exact search that a verifier accepts. It remembers the best that it turned down for each row."""

    def __init__(self, candidates: Search, verifier: RowVerifier, turns: Positions, *, symmetric: bool) -> None:
        self.candidates, self.verifier, self.turns, self.symmetric = candidates, verifier, turns, symmetric
        self.turned_down = NOTHING

    def pairs(self, left: Positions, right: Positions | None = None) -> Iterator[Found]:
        for found in self.candidates.pairs(left, right):
            asked = later_on_the_left(found, self.turns) if self.symmetric else found
            is_copy = self.verifier.accepts(asked.left, asked.right)
            self.turned_down = top(joined([self.turned_down, asked.where(~is_copy)]), 1)
            yield found.where(is_copy)


def later_on_the_left(found: Found, turns: Positions) -> Found:
    """The pairs as removals would have them."""
    is_later = turns[found.left] > turns[found.right]
    return Found(np.where(is_later, found.left, found.right), np.where(is_later, found.right, found.left), found.score)
