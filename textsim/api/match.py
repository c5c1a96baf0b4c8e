"""Matches each document of one list with its best partner in another."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike

import numpy as np
from numpy.typing import ArrayLike

from textsim.compare.pairs import Pairs
from textsim.compare.result import finished, fitted_of
from textsim.constraints.blocking_keys import Same, read_keys
from textsim.constraints.decisions import DecisionsLike, as_decisions
from textsim.errors import InputError, whole_number
from textsim.jobs.teaching import taught
from textsim.matching.selection import MatchRule, Partners, check_room
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.pages import Pages
from textsim.runtime.work import Progress
from textsim.scorers.fitting import Fitted, fit_scorer
from textsim.scorers.inputs import ColumnNames, read_inputs
from textsim.scorers.table import threshold_for
from textsim.search.floors import floor_or_positive
from textsim.settings import (
    USUAL_METRIC,
    CollectionLike,
    Encoder,
    MetricChoice,
    ModelChoice,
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
    _rule: MatchRule | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return f"<Matches: {len(np.unique(self.left)):,} matched, {len(self.unmatched):,} unmatched>"

    def questions(self, n: int = 10) -> Pairs:
        """The undecided pairs whose answers, passed as ``decisions=``, would help most; the most helpful first.

        Under a plain metric these are matches whose numbers differ, narrow wins, and the pairs nearest the threshold.

        Args:
            n: How many, at most.

        >>> match(["plum jam", "pear tart"], ["pear tarts", "plum jam"]).questions(1).left.tolist()
        [1]
        """
        from textsim.review.sampling import match_questions  # it needs this module

        return match_questions(self, n)

    def report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        other_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> str:
        """An offline web page on the least safe matches and the nearest misses, where each pair can be answered.

        Args:
            path: Where to write the page as well, whole or not at all.
            ids: A name for each of ``docs``, in place of its index label or its position.
            other_ids: The same for ``others``.
            title: The page's heading.

        >>> "jam-2" in match(["plum jam"], ["plum jams"]).report(ids=["jam-1"], other_ids=["jam-2"])
        True
        """
        return Pages.of_pairs(self, path, ids=ids, other_ids=other_ids, title=title)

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
    k: int = 1,
    one_to_one: bool = False,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike = (),
    columns: ColumnNames = None,
    other_columns: ColumnNames = None,
    corpus: CollectionLike = None,
    tokenizer: TokenizerChoice | None = None,
    vectorizer: Encoder | Transformer | None = None,
    model: ModelChoice | None = None,
    blend: float | None = None,
    ignore_boilerplate: bool = False,
    on_empty: OnEmpty = "zero",
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    p: float | None = None,
    variances: ArrayLike | None = None,
    covariance: ArrayLike | None = None,
) -> Matches:
    """For each of ``docs``, the best of ``others`` that meets ``threshold``. The default tokenizer is ``chars``.

    The result's ``margin`` is the score less that of the best other partner. An identical text wins a tie.

    Args:
        docs: The documents that need a partner, or a table. Under a plain metric its columns are joined.
        others: The documents or table to choose from.
        threshold: The lowest similarity that counts; None for any above 0.
        k: The most partners that a document gets, the best first. All but the best have a margin of 0 or less.
        one_to_one: Use no partner twice, and make the total score the highest possible. A margin is then negative
            where a document gave up its first choice.
        same: The columns that must be equal after normalising, where a blank agrees with all. A mapping gives their
            names in the second table. For texts, a key for each; for two collections, a pair of such sequences.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that hold whatever the scores and ``same`` say: ``(left, right, same)`` with positions, or a
            table of those columns. ``right`` counts in the second collection, if there is one.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        ignore_boilerplate, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> found = match(["Harbour Cafe", "Hilltop Bakery", "Zinc"], ["hill top bakery", "harbor cafe"])
    >>> found.left.tolist(), found.right.tolist(), found.unmatched.tolist()
    ([0, 1], [1, 0], [2])
    """
    settings = Settings.among(locals(), "match")
    floor_or_positive(threshold)
    if whole_number("k", k) > 1 and one_to_one:
        raise InputError("A one-to-one match gives each document one partner. Leave out either that or k.")
    answers = as_decisions(decisions)
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns, needs_both=True)
    inputs, keys, key_names = read_keys(inputs, same, same_numbers, columns_are_chosen=columns is not None)
    fitted = fit_scorer(inputs.sides, inputs.settings)
    rule = MatchRule(threshold_for(fitted.metric, threshold), int(k), one_to_one, keys, answers, key_names)
    return find_matches(fitted, rule)


def find_matches(untaught: Fitted, rule: MatchRule) -> Matches:
    """The result of a match whose scorer has been fitted."""
    check_room(rule, untaught.sides)
    fitted = taught(untaught, rule.decisions)
    partners, n_docs = Partners(fitted, rule), fitted.scorer.layout.n_docs
    left, right, score = partners.chosen
    unmatched = np.setdiff1d(np.arange(n_docs), left)
    return Matches(
        left,
        right - n_docs,
        score,
        partners.margins(),
        unmatched,
        _fitted=finished(fitted),
        _untaught=untaught,
        _rule=rule,
    )


def match_run_of(result: Matches, in_order_to: str) -> tuple[Fitted, MatchRule]:
    """The scorer and the rule that gave a result."""
    fitted = fitted_of(result, in_order_to)
    assert result._rule is not None  # every result that holds its scorer holds its rule
    return fitted, result._rule
