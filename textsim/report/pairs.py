"""A scored pair as people read it, for the page and for the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textsim.metrics.explanation import Evidence
from textsim.report.comparison import Comparison, compare, compare_texts
from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import ColumnPair, column_pairs, tokenizer_of
from textsim.scorers.table import SCORERS
from textsim.text.display import score_text
from textsim.vectors.collection import Vectors

FULL_BAR = 6.0
"""The log-odds at which a column's bar is full."""


class ColumnLine(NamedTuple):
    """One column of a pair, with its evidence if the scorer goes by columns."""

    column: str
    comparison: Comparison
    weight: str = ""
    note: str = ""
    lean: float | None = None
    """From -1 (wholly against) to 1 (wholly for), if the weight is evidence and not a score."""


class PairView(NamedTuple):
    """A row of ``docs`` beside a partner, by their positions."""

    left: int
    right: int
    score: float
    lines: list[ColumnLine]

    @property
    def remark(self) -> str:
        """What sets the two apart, if no mark can show it."""
        remarks = {line.comparison.remark for line in self.lines}
        return "" if "" in remarks else max(remarks, key=len)


class Viewer:
    """Shows any pair of a run, through what every scorer offers."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, self.columns, self.tokenizer = fitted, column_pairs(fitted), tokenizer_of(fitted)
        self.gives_probability = SCORERS[fitted.metric].gives_probability
        self._may_go_by_column = True

    def view(self, left: int, right: int, score: float) -> PairView:
        evidence = self._evidence(left, right)
        if evidence:
            lines = [self._line(part, left, right) for part in evidence]
        else:
            lines = [ColumnLine(column.name, self._compare(column, left, right)) for column in self.columns]
        return PairView(left, right, score, lines)

    def _evidence(self, left: int, right: int) -> Sequence[Evidence]:
        """A scorer that explains one pair by terms or edits does so for all, and is not asked again."""
        if not self._may_go_by_column:
            return ()
        explanation = self.fitted.explain(left, self.fitted.scorer.layout.others.start + right)
        self._may_go_by_column = not (explanation.shared or explanation.only_a or explanation.edits)
        return explanation.columns

    def _line(self, evidence: Evidence, left: int, right: int) -> ColumnLine:
        column = next((column for column in self.columns if column.name == evidence.column), None)
        if column is not None and self._is_listed(column, left):
            comparison = self._compare(column, left, right)
        else:
            comparison = compare_texts(evidence.a, evidence.b, contained=self.fitted.metric == "containment")
        if not self.gives_probability:
            return ColumnLine(evidence.column, comparison, score_text(evidence.weight), evidence.note)
        lean = float(np.clip(evidence.weight / FULL_BAR, -1, 1))
        weight = f"{evidence.weight:+.1f}" if abs(evidence.weight) >= 0.05 else "0"
        return ColumnLine(evidence.column, comparison, weight, evidence.note, lean)

    def _is_listed(self, column: ColumnPair, row: int) -> bool:
        has_tags = self.tokenizer is not None and self.tokenizer.kind == "tags"
        return has_tags or isinstance(column.docs, Vectors) or not isinstance(column.docs[row] or "", str)

    def _compare(self, column: ColumnPair, left: int, right: int) -> Comparison:
        contained = self.fitted.metric == "containment"
        return compare(column.docs, left, column.partners, right, tokenizer=self.tokenizer, contained=contained)
