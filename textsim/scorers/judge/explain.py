"""Says in plain words what each field tells of a pair."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Array, Floats, Positions
from textsim.scorers.judge.agreement_rates import USUAL_OF_DUPLICATES, Rates, match_weights
from textsim.scorers.judge.comparisons import REWRITTEN, Comparisons, Level, compare
from textsim.scorers.judge.distinct_records import Field
from textsim.scorers.judge.records import Records
from textsim.search.found import Found

LONGEST_QUOTE = 60
NO_FIELD = -1
ONLY_COMMON_VALUES = "", "they agree only in values that many rows share"
_STRENGTHS = ((4.0, "strongly "), (1.5, ""), (0.3, "slightly "))
_SERIOUSNESS = np.array([3, 3, 3.5, 2.5, 2, 1.5, 1.5, 1, 0, 0.5, 0])
"""By level, for choosing the field that keeps two rows apart."""


@dataclass(frozen=True, eq=False)
class ExplainedPair:
    """Two distinct rows, with their ``cells`` in each field as the user wrote them."""

    records: Records
    fields: Sequence[Field]
    rows: tuple[int, int]
    cells: Sequence[tuple[str, str]]
    duplicates: Rates
    by_chance: Rates

    def evidence(self, are_apart: bool) -> Iterator[Evidence]:
        """What each field says. Of rows that are judged apart, the one that decides it says so."""
        deciding = deciding_fields(self._levels, self.duplicates) if are_apart else NO_FIELD
        for at, (field, cells) in enumerate(zip(self.fields, self.cells, strict=True)):
            finding, weight = self._finding(at)
            note = finding if self._levels[at] > Level.EQUAL else f"{finding}: {_strength(weight)}"
            yield Evidence(field.name, *cells, weight, note + ("; this keeps them apart" if at == deciding else ""))

    def _finding(self, at: int) -> tuple[str, float]:
        level, (a, b) = self._levels[at], self.rows
        if level > Level.EQUAL:
            return "blank, so it says nothing", 0.0
        note = self.records.columns[at].note(*self.records.cells[[a, b], at].tolist())
        if level != Level.EQUAL:
            finding = "in another column of the other row" if level == Level.MOVED else note
            return finding, float(self._weights[at, level])
        # Two cells agree by chance as often as their value occurs, so a shared Smith says less than a shared Zyl.
        values = self.records.values[:, at]
        others = np.count_nonzero(values == values[a]) - len({row for row in self.rows if values[row] == values[a]})
        weight = np.log(
            self.duplicates.shares(USUAL_OF_DUPLICATES)[at, level] / self.records.share(np.array(others + 2))
        )
        finding = note if self._comparison.measure(REWRITTEN)[0, at] else "the same"
        return finding + (f", as in {others:,} more" if others else ", and in no other row"), float(weight)

    @cached_property
    def _comparison(self) -> Comparisons:
        return compare(self.records, Found(np.array(self.rows[:1]), np.array(self.rows[1:]), np.zeros(1)))

    @property
    def _levels(self) -> np.ndarray:
        return np.asarray(self._comparison.levels[0])

    @cached_property
    def _weights(self) -> Floats:
        return match_weights(self.duplicates, self.by_chance)


def deciding_fields(levels: Array, duplicates: Rates) -> Positions:
    """For each pair: of the fields that differ most seriously, the first in which duplicates seldom do."""
    at_most = duplicates.shares(USUAL_OF_DUPLICATES).cumsum(axis=1)[:, Level.NEAR]
    seriousness = _SERIOUSNESS[levels] * np.round(1.1 - at_most, 1)
    return np.where(seriousness.max(axis=-1) > 0, seriousness.argmax(axis=-1), NO_FIELD)


def difference_in(field: Field, ours: str, theirs: str) -> tuple[str, str]:
    """The name of the field that keeps two rows apart, and a sentence on it."""
    return field.name, f"{field.name or 'the text'} differs: {_quoted(ours)} and {_quoted(theirs)}"


def of_whole_rows(name: str, finding: str, weight: float) -> Evidence:
    """Evidence that comes from no one column. The brackets set it apart from those."""
    return Evidence(f"({name})", "", "", float(weight), f"{finding}: {_strength(weight)}")


def _strength(weight: float) -> str:
    for least, strength in _STRENGTHS:
        if abs(weight) >= least:
            return strength + ("for" if weight > 0 else "against") + " a match"
    return "says little"


def _quoted(cell: str) -> str:
    text = " ".join(cell.split()) or "a blank"
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"
