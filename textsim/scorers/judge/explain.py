"""Says in plain words what each field tells of a pair."""

from typing import Protocol

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats
from textsim.scorers.judge import measure_kernels as kernels
from textsim.scorers.judge.comparisons import Level, Measures
from textsim.scorers.judge.fields import Field

_AGREEMENT = {
    Level.DIFFERENT: "different",
    Level.A_LITTLE_ALIKE: "a little alike",
    Level.ALIKE: "alike",
    Level.NEARLY_EQUAL: "nearly the same",
    Level.EQUAL: "the same",
}
_STRENGTHS = ((4.0, "strongly "), (1.5, ""), (0.3, "slightly "))


class Witness(Protocol):
    """Something beside the forests that adds to the log-odds of each candidate pair."""

    @property
    def weights(self) -> Floats: ...

    def evidence(self, place: int) -> Evidence:
        """What it says of the candidate at that place."""


def field_evidence_in_words(
    field: Field, cells: tuple[str, str], measures: Measures, at: int, weight: float, rows_with_value: int
) -> Evidence:
    """``measures`` has one pair, of which field ``at`` is wanted. The weight is a log of odds."""
    level = Level(measures.levels[0, at])
    if level == Level.BLANK:
        return Evidence(field.name, *cells, 0.0, "blank, so it says nothing")
    agreement = _AGREEMENT[level]
    if level == Level.EQUAL:
        agreement += f", as in {rows_with_value - 2:,} more" if rows_with_value > 2 else ", and in no other row"
    elif measures.of_fields[0, at, kernels.NUMBERS_CLASH] and level != Level.DIFFERENT:
        agreement += ", with another number"
    return Evidence(field.name, *cells, weight, f"{agreement}: {_verdict(weight)}")


def of_whole_rows(name: str, finding: str, weight: float) -> Evidence:
    """What a witness says. The brackets set it apart from the columns."""
    return Evidence(f"({name})", "", "", float(weight), f"{finding}: {_verdict(weight)}")


def _verdict(weight: float) -> str:
    for least, strength in _STRENGTHS:
        if abs(weight) >= least:
            return strength + ("for" if weight > 0 else "against") + " a match"
    return "says little"
