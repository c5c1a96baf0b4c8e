"""Cells of prose, such as a question or a comment, must be copies. Other columns cannot outvote a changed word."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textsim.metrics.explanation import Evidence
from textsim.runtime.arrays import Floats
from textsim.scorers.judge.distinct_records import DistinctRecords
from textsim.scorers.judge.explain import of_whole_rows
from textsim.search.found import Found
from textsim.settings import AUTO
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.sides import Sides
from textsim.verification.verifier import Verifier
from textsim.verification.word_counts import WordCounts

WORTH_READING = -3.0
"""The log-odds that a pair needs to be read. One that then differs is left with twice this."""


@dataclass(frozen=True, eq=False)
class Prose:
    """``reasons`` has the difference of each pair that the verifier turns down, by its place."""

    weights: Floats
    reasons: dict[int, str]

    @classmethod
    def of(cls, sides: Sides, distinct: DistinctRecords, judged: Found, log_odds: Floats, tokenizer: Tokenizer) -> Self:
        """Read the likely pairs in each of the verified columns. A blank cell is unknown, and so no difference."""
        places, reasons = np.flatnonzero(log_odds > WORTH_READING), {}
        pairs = np.sort([distinct.first_copy[end[places]] for end in (judged.left, judged.right)], axis=0)
        keepers, rows = pairs.tolist() if len(list(sides)) == 1 else pairs[::-1].tolist()
        for field in distinct.fields:
            if field.left not in sides.docs.prose or None in field[: len(list(sides))]:
                continue
            columns = (
                replace(side, columns={name: side.columns[name]})
                for side, name in zip(sides, field, strict=False)
                if name
            )
            texts = Sides(*columns).texts(AUTO)
            differs = Verifier(WordCounts.of(texts), tokenizer)
            for place, row, keeper in zip(places.tolist(), rows, keepers, strict=True):
                ours, theirs = texts[row], texts[keeper]
                if ours.strip() and theirs.strip() and differs(theirs, ours) and (found := differs(ours, theirs)):
                    reasons[place] = f"{field.name}: {found.reason}"
        weights, turned_down = np.zeros(len(log_odds)), list(reasons)
        weights[turned_down] = 2 * WORTH_READING - log_odds[turned_down]
        return cls(weights, reasons)

    def evidence(self, place: int) -> Evidence:
        return of_whole_rows("wording", self.reasons[place], self.weights[place])
