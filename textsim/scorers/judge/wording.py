"""Says in plain words what each field tells of a pair."""

from textsim.metrics.explanation import Evidence
from textsim.scorers.judge import measure_kernels as kernels
from textsim.scorers.judge.fields import Field
from textsim.scorers.judge.measures import Level, Measures

_AGREEMENT = {
    Level.DIFFERENT: "different",
    Level.A_LITTLE_ALIKE: "a little alike",
    Level.ALIKE: "alike",
    Level.NEARLY_EQUAL: "nearly the same",
    Level.EQUAL: "the same",
}
_STRENGTHS = ((4.0, "strongly "), (1.5, ""), (0.3, "slightly "))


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


def meaning_in_words(cosine: float, weight: float) -> Evidence:
    """What a sentence model says of the whole rows."""
    surprise = "closer" if weight > 0 else "further apart"
    note = f"the model's cosine is {cosine:.2f}, {surprise} than the wording suggests: {_verdict(weight)}"
    return Evidence("(meaning)", "", "", weight, note)


def _verdict(weight: float) -> str:
    for least, strength in _STRENGTHS:
        if abs(weight) >= least:
            return strength + ("for" if weight > 0 else "against")
    return "says little"
