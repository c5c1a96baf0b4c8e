"""The judge as a scorer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from textsim.metrics.explanation import Evidence, Explanation
from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.scorers.judge.agreement_rates import field_evidence
from textsim.scorers.judge.comparisons import measure_pairs
from textsim.scorers.judge.distinct_records import DistinctRecords
from textsim.scorers.judge.explain import Witness, field_evidence_in_words
from textsim.scorers.judge.judge import Judge
from textsim.scorers.judge.lookup import Verdicts, VerdictSearch
from textsim.scorers.judge.model import Model
from textsim.scorers.judge.predictions import Opinion
from textsim.scorers.scorer import Scorer
from textsim.search.found import Found, Search
from textsim.search.keyed import Keys, SiftedSearch
from textsim.settings import AUTO
from textsim.vectors.sides import Side, Sides


class JudgeScorer(Scorer):
    """Scores a pair by the probability that both rows are the same thing."""

    def __init__(
        self, sides: Sides, docket: DistinctRecords, knowledge: Model, opinion: Opinion, witnesses: Sequence[Witness]
    ) -> None:
        self.witnesses = witnesses
        self.sides, self.docket, self.knowledge, self.opinion = sides, docket, knowledge, opinion
        has_words = np.asarray(docket.rows.filled.any(axis=1))
        self.layout, self.work = sides.layout(~has_words[docket.distinct_row]), opinion.hearing.work
        self.verdicts = Verdicts(opinion.probabilities, docket.distinct_row, len(docket.rows))

    @property
    def judge(self) -> Judge:
        return Judge(model=self.knowledge._replace(correction=self.opinion.correction))

    def score(self, left: Positions, right: Positions) -> Floats:
        return self.verdicts.score(left, right)

    def grid(self, left: Positions, right: Positions) -> Floats:
        return self.verdicts.grid(left, right)

    def search(self, floor: float) -> Search:
        return VerdictSearch(self.verdicts, floor)

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        return SiftedSearch(self.search(floor), keys)

    def identities(self) -> Positions:
        return self.docket.distinct_row

    def taught(self, left: Positions, right: Positions, same: Mask) -> "JudgeScorer":
        opinion = self.opinion.after(self.docket.distinct_row[left], self.docket.distinct_row[right], same)
        return JudgeScorer(self.sides, self.docket, self.knowledge, opinion, self.witnesses)

    def questions(self, threshold: float, n: int, is_open: Callable[[Found], Mask]) -> Found:
        def as_first_copies(found: Found) -> Found:
            return Found(self.docket.first_copy[found.left], self.docket.first_copy[found.right], found.score)

        return as_first_copies(self.opinion.questions(threshold, n, lambda found: is_open(as_first_copies(found))))

    def explain(self, left: int, right: int) -> Explanation:
        score = float(self.score(np.array([left]), np.array([right]))[0])
        return Explanation(AUTO, score, 1 - score, columns=tuple(self._evidence(left, right)))

    def _evidence(self, left: int, right: int) -> Iterator[Evidence]:
        assert self.knowledge.habits is not None
        rows, (a, b) = self.docket.rows, self.docket.distinct_row[[[left], [right]]]
        measures = measure_pairs(rows, a, b, self.work)
        weights = field_evidence(rows, measures, self.knowledge.habits, self.opinion.hearing.chance)[0].tolist()
        partner = right - self.layout.others.start
        for at, field in enumerate(self.docket.fields):
            their_column = field.right if rows.crossed else field.left
            cells = _cell(self.sides.docs, field.left, left), _cell(self.sides.partners, their_column, partner)
            rows_with_value = int(rows.value_counts[a[0], at] + (a[0] == b[0]))
            yield field_evidence_in_words(field, cells, measures, at, weights[at], rows_with_value)
        (place,), (is_candidate,) = self.opinion.hearing.places_of(a, b)
        yield from (witness.evidence(place) for witness in self.witnesses if is_candidate and witness.weights[place])


def _cell(side: Side, column: str | None, position: int) -> str:
    return "" if column is None else replace(side, columns={column: side.columns[column]}).shown(position)
