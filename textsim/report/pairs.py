"""A scored pair as people read it, for the page and for the terminal."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textsim.metrics.explanation import Evidence
from textsim.report.comparison import Comparison, compare, compare_texts
from textsim.report.folding import opened
from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import ColumnPair, column_pairs, tokenizer_of
from textsim.scorers.table import SCORERS
from textsim.text.display import score_text
from textsim.vectors.collection import Vectors

FULL_BAR = 6.0
"""The log-odds at which a column's bar is full."""


class ColumnLine(NamedTuple):
    """One column of a pair, with its evidence if the scorer goes by columns."""

    comparison: Comparison
    evidence: Evidence | None = None
    weight: str = ""
    lean: float | None = None
    """From -1 (wholly against) to 1 (wholly for), if the weight is evidence and not a score."""


class PairView(NamedTuple):
    """A row of ``docs`` beside a partner, by their positions."""

    left: int
    right: int
    score: float
    lines: list[ColumnLine]
    doubt: str = ""

    @property
    def by_column(self) -> bool:
        return self.lines[0].evidence is not None

    @property
    def numbers_differ(self) -> bool:
        return any(line.comparison.numbers_differ for line in self.lines)

    @property
    def remark(self) -> str:
        """What sets the two apart, if no mark can show it."""
        remarks = {line.comparison.remark for line in self.lines}
        return "" if "" in remarks else max(remarks, key=len)

    @property
    def size(self) -> int:
        """About how many bytes it adds to a page."""
        pieces = (piece for line in self.lines for piece in opened(line.comparison.document + line.comparison.keeper))
        return sum(len(piece.text.encode(errors="replace")) + 12 for piece in pieces) + 250 * len(self.lines)


class Viewer:
    """Shows any pair of a run, through what every scorer offers."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, self.columns, self.tokenizer = fitted, column_pairs(fitted), tokenizer_of(fitted)
        self.gives_probability = SCORERS[fitted.metric].gives_probability
        self._may_go_by_column = True

    def view(self, left: int, right: int, score: float, doubt: str = "") -> PairView:
        evidence = self._evidence(left, right)
        if evidence:
            lines = [self._line(part, left, right) for part in evidence]
        else:
            lines = [ColumnLine(self._compare(column, left, right)) for column in self.columns]
        return PairView(left, right, score, lines, doubt)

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
            return ColumnLine(comparison, evidence, score_text(evidence.weight))
        lean = float(np.clip(evidence.weight / FULL_BAR, -1, 1))
        return ColumnLine(
            comparison, evidence, f"{evidence.weight:+.1f}" if abs(evidence.weight) >= 0.05 else "0", lean
        )

    def _is_listed(self, column: ColumnPair, row: int) -> bool:
        has_tags = self.tokenizer is not None and self.tokenizer.kind == "tags"
        return has_tags or isinstance(column.docs, Vectors) or not isinstance(column.docs[row] or "", str)

    def _compare(self, column: ColumnPair, left: int, right: int) -> Comparison:
        contained = self.fitted.metric == "containment"
        return compare(column.docs, left, column.partners, right, tokenizer=self.tokenizer, contained=contained)
