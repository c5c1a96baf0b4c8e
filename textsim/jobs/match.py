"""Matches each document of one list with its best partner in another."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from textsim.jobs.assignment import assign
from textsim.jobs.pairs import Pairs
from textsim.jobs.result import finished
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Progress
from textsim.scorers.fitting import fit_scorer
from textsim.scorers.inputs import ColumnNames, read_inputs
from textsim.scorers.scorer import Scorer
from textsim.search.floors import floor_or_positive
from textsim.search.found import Found, in_order, top
from textsim.settings import (
    USUAL_METRIC,
    CollectionLike,
    Encoder,
    MetricChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    UsualThreshold,
    takes_settings,
)
from textsim.tables.tabular import Values

USUAL_THRESHOLD = UsualThreshold(0.3)


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Pairs):
    """Each left document's partner, its ``margin`` over the best other one, and the ``unmatched`` positions.

    >>> match(["plum jam", "diesel"], ["pear tart", "plum jams"])
    <Matches: 1 matched, 1 unmatched>
    """

    margin: Floats
    unmatched: Positions

    def __repr__(self) -> str:
        return f"<Matches: {len(self):,} matched, {len(self.unmatched):,} unmatched>"

    def _columns(self, rows: slice) -> Values:
        arrays = self._named_positions() | {"score": self.score, "margin": self.margin}
        return self._with_labels(arrays, rows)


@takes_settings
def match(
    docs: CollectionLike,
    others: CollectionLike,
    *,
    threshold: float | None = USUAL_THRESHOLD,
    metric: MetricChoice = USUAL_METRIC,
    one_to_one: bool = False,
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Matches:
    """For each of ``docs``, the best of ``others`` that meets ``threshold``. The default tokenizer is ``chars``.

    The result's ``margin`` is the score less that of the best other partner.

    Args:
        docs: The documents that need a partner, or a table. Under a plain metric its columns are joined.
        others: The documents or table to choose from.
        threshold: The lowest similarity that counts; None for any above 0.
        one_to_one: Use no partner twice, and make the total score the highest possible. A margin is then negative
            where a document gave up its first choice.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> found = match(["Harbour Cafe", "Hilltop Bakery", "Zinc"], ["hill top bakery", "harbor cafe"])
    >>> found.left.tolist(), found.right.tolist(), found.unmatched.tolist()
    ([0, 1], [1, 0], [2])
    """
    settings = Settings.among(locals(), "match")
    floor = floor_or_positive(threshold)
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns, needs_both=True)
    fitted = fit_scorer(inputs.sides, inputs.settings)
    scorer, layout = fitted.scorer, fitted.scorer.layout

    # The runner-up counts even under the threshold, or a narrow win would look safe.
    two_best = scorer.search(floor_or_positive(None)).nearest(layout.left_rows, layout.right_rows, 2)
    chosen = _one_to_one(scorer, floor) if one_to_one else top(two_best.at_least(floor), 1)
    margin = chosen.score - _best_rivals(chosen, two_best, layout.n_docs)[chosen.left]
    unmatched = np.setdiff1d(np.arange(layout.n_docs), chosen.left)
    return Matches(chosen.left, chosen.right - layout.n_docs, chosen.score, margin, unmatched, _fitted=finished(fitted))


def _one_to_one(scorer: Scorer, floor: float) -> Found:
    search, left, right = scorer.search(floor), scorer.layout.left_rows, scorer.layout.right_rows
    if len(left) > len(right) and scorer.symmetric:  # the shorter side leaves fewer rows to look further
        return in_order(assign(search, right, left).swapped())
    return assign(search, left, right)


def _best_rivals(chosen: Found, candidates: Found, n_docs: int) -> Floats:
    """For each left row, the score of its best candidate that was not chosen; 0 if it has none."""
    partner, scores = np.full(n_docs, -1), np.zeros(n_docs)
    partner[chosen.left] = chosen.right
    rivals = top(candidates.where(candidates.right != partner[candidates.left]), 1)
    scores[rivals.left] = rivals.score
    return scores
