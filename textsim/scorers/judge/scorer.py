"""The judge as a scorer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from textsim.metrics.explanation import Evidence, Explanation
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.work import Work, even_slices
from textsim.scorers.judge.comparisons import compare, steps_of
from textsim.scorers.judge.distinct_records import DistinctRecords, Field
from textsim.scorers.judge.entry import THRESHOLD
from textsim.scorers.judge.explain import NO_FIELD, ONLY_COMMON_VALUES, ExplainedPair, deciding_fields, difference_in
from textsim.scorers.judge.judge import Judge
from textsim.scorers.judge.lookup import Lookup, LookupSearch
from textsim.scorers.judge.model import Model
from textsim.scorers.judge.predictions import Predictions
from textsim.scorers.scorer import Scorer
from textsim.search.found import Found, Search
from textsim.search.keyed import Keys, SiftedSearch
from textsim.settings import AUTO
from textsim.tuning import tuning
from textsim.vectors.sides import Side, Sides

ALIKE_COSINE, ALIKE_PROBABILITY = 0.6, 0.1
"""A pair that reaches either is one that a reader might take for duplicates."""


class Adjustment(Protocol):
    """Something beside the networks that adds to the log-odds of each judged pair."""

    @property
    def weights(self) -> Floats: ...

    def evidence(self, place: int) -> Evidence:
        """What it says of the pair at that place."""


@dataclass(eq=False)
class JudgeScorer(Scorer):
    """Scores a pair by the probability that both rows are the same thing."""

    sides: Sides
    distinct: DistinctRecords
    model: Model
    predictions: Predictions
    adjustments: Sequence[Adjustment]
    coincidences: Positions
    """The rows of the call that equal an earlier one only by chance."""
    work: Work

    def __post_init__(self) -> None:
        has_words = np.asarray(self.distinct.records.filled.any(axis=1))
        self.layout = self.sides.layout(~has_words[self.distinct.distinct_row])

    @property
    def judge(self) -> Judge:
        return Judge(model=self.model._replace(correction=self.predictions.correction))

    @property
    def paired_columns(self) -> list[tuple[str, str]]:
        return [(field.left, field.right) for field in self.distinct.fields if field.left and field.right]

    def score(self, left: Positions, right: Positions) -> Floats:
        return self._lookup.score(left, right)

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self._lookup.grid(left, right)

    def search(self, floor: float) -> Search:
        return LookupSearch(self._lookup, floor)

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        return SiftedSearch(self.search(floor), keys)

    def identities(self) -> Positions:
        return self._lookup.distinct_row

    def taught(self, left: Positions, right: Positions, same: Mask) -> "JudgeScorer":
        distinct_row = self.distinct.distinct_row
        return replace(self, predictions=self.predictions.after(distinct_row[left], distinct_row[right], same))

    def questions(self, threshold: float, n: int, is_open: Callable[[Found], Mask]) -> Found:
        return self._of_call(self.predictions.questions(threshold, n, lambda found: is_open(self._of_call(found))))

    def look_alikes(self) -> Iterator[Found]:
        """The pairs that look alike, with their probabilities. Which of them stay apart is for the grouping to say."""
        pairs, cosines = self.predictions.probabilities, self.predictions.compared.pairs.score
        for step in even_slices(pairs.size, tuning.step_size):
            some = pairs.where(step)
            yield self._of_call(some.where((cosines[step] >= ALIKE_COSINE) | (some.score >= ALIKE_PROBABILITY)))
        firsts = self.distinct.first_copy[self.distinct.distinct_row[self.coincidences]]
        yield Found(firsts, self.coincidences, np.zeros(len(firsts)))

    def reasons_apart(self, left: Positions, right: Positions) -> list[tuple[str, str]]:
        """For each pair, the column that keeps its rows apart, and a sentence on it."""
        assert self.model.guessed_rates is not None
        records, rows = self.distinct.records, self.distinct.distinct_row
        pairs = Found(rows[left], rows[right], np.zeros(len(left)))
        levels = [compare(records, pairs.where(some)).levels for some in steps_of(pairs.size, records.n_fields)]
        deciding = deciding_fields(np.concatenate(levels), self.model.guessed_rates.duplicates)
        fields = [None if at == NO_FIELD else self.distinct.fields[at] for at in deciding.tolist()]
        return [
            difference_in(field, *self._cells(field, one, other)) if field else ONLY_COMMON_VALUES
            for field, one, other in zip(fields, left.tolist(), right.tolist(), strict=True)
        ]

    def explain(self, left: int, right: int) -> Explanation:
        score = float(self.score(np.array([left]), np.array([right]))[0])
        evidence = list(self._explained(left, right).evidence(are_apart=score < THRESHOLD))
        (place,), (is_judged,) = self.predictions.places_of(*self.distinct.distinct_row[[[left], [right]]])
        evidence += [each.evidence(place) for each in self.adjustments if is_judged and each.weights[place]]
        return Explanation(AUTO, score, 1 - score, columns=tuple(evidence))

    @cached_property
    def _lookup(self) -> Lookup:
        numbers, n_distinct = self.distinct.distinct_row.copy(), len(self.distinct.records)
        numbers[self.coincidences] = n_distinct + np.arange(len(self.coincidences))
        return Lookup(self.predictions.probabilities, numbers, n_distinct + len(self.coincidences))

    def _of_call(self, found: Found) -> Found:
        """Pairs of distinct rows, as pairs of their first copies."""
        return Found(self.distinct.first_copy[found.left], self.distinct.first_copy[found.right], found.score)

    def _explained(self, left: int, right: int) -> ExplainedPair:
        assert self.model.table_rates is not None
        assert self.model.guessed_rates is not None
        records, fields = self.distinct.records, self.distinct.fields
        cells = [self._cells(field, left, right) for field in fields]
        a, b = self.distinct.distinct_row[[left, right]].tolist()
        rates = self.model.guessed_rates.duplicates, self.model.table_rates.by_chance
        return ExplainedPair(records, fields, (a, b), cells, *rates)

    def _cells(self, field: Field, left: int, right: int) -> tuple[str, str]:
        theirs, partner = field.right if self.layout.crossed else field.left, right - self.layout.others.start
        return _cell(self.sides.docs, field.left, left), _cell(self.sides.partners, theirs, partner)


def _cell(side: Side, column: str | None, position: int) -> str:
    return "" if column is None else replace(side, columns={column: side.columns[column]}).shown(position)
