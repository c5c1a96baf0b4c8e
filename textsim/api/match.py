"""Matches each document of one list with its best partner in another."""

from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from textsim.compare.pairs import Pairs
from textsim.compare.result import Run
from textsim.constraints.blocking_keys import read_keys
from textsim.constraints.decisions import DecisionsLike
from textsim.errors import InputError, whole_number
from textsim.files.answer_rows import decisions_for
from textsim.files.api import PathName
from textsim.matching.run import MatchRun, find_matches
from textsim.matching.selection import MatchRule
from textsim.planning.inputs import read_inputs
from textsim.planning.tables import ColumnNames, Same, reusable
from textsim.report.live import LiveReview
from textsim.report.offline import offline_html
from textsim.report.page import Page
from textsim.report.server import serve
from textsim.report.writing import write_page
from textsim.review.evaluation import Evaluation
from textsim.review.sampling import match_questions
from textsim.review.truth import Truth, evaluate_match
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.work import Progress
from textsim.scorers.fitting import fit_scorer
from textsim.settings import (
    CollectionLike,
    Encoder,
    MetricChoice,
    ModelChoice,
    OnEmpty,
    Settings,
    TokenizerChoice,
    Transformer,
    takes_settings,
)
from textsim.tables.tabular import Values


@dataclass(frozen=True, eq=False, repr=False)
class Matches(Pairs[MatchRun]):
    """Each left document's partner, its ``margin`` over the best other one, and the ``unmatched`` positions.

    >>> match(["plum jam", "diesel"], ["pear tart", "plum jams"])
    <Matches: 1 matched, 1 unmatched>
    """

    margin: Floats
    unmatched: Positions

    def __repr__(self) -> str:
        return f"<Matches: {len(np.unique(self.left)):,} matched, {len(self.unmatched):,} unmatched>"

    def evaluate(self, truth: Truth) -> Evaluation:
        """Precision, recall and F1 of the pairs, on the rows whose right answer is known, and the wrong pairs.

        Args:
            truth: All the true pairs, as ``(left, right)`` positions or a table of those columns. Or a pair of lists
                with a group for each row, blank where it is unknown; the name of such a column in both tables, if it
                was not compared; decisions; or the path of a file.

        >>> match(["plum jam", "diesel"], ["engine fuel", "plum jams"]).evaluate([(0, 1), (1, 0)]).recall
        0.5
        """
        return evaluate_match(self.run, truth)

    def questions(self, n: int = 10) -> Pairs[Run]:
        """The undecided pairs whose answers, passed as ``decisions=``, would help most; the most helpful first.

        Under a plain metric these are matches whose numbers differ, narrow wins, and the pairs nearest the threshold.

        Args:
            n: How many, at most.

        >>> match(["plum jam", "pear tart"], ["pear tarts", "plum jam"]).questions(1).left.tolist()
        [1]
        """
        return match_questions(self.run, n)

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
        page = Page.of_call(self.run, {"ids": ids, "other_ids": other_ids}, title)
        return write_page(path, lambda: offline_html(page))

    def serve(
        self,
        decisions: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        other_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> "Matches":
        """Review the result in a browser, live, and return it under your answers.

        This prints a private address on this machine, and waits until you press Finish there or interrupt it.

        Args:
            decisions: The CSV file that takes each answer at once. The review goes on from the answers that it holds.
                By default, the one that this result was given, or else one in the working folder for these rows alone.
            ids: A name for each document, in place of its index label or its position.
            other_ids: The same for the second collection.
            title: The page's heading.

        >>> import textsim
        >>> reviewed = textsim.match(["plum jam"], ["plum jams"]).serve("answers.csv")  # doctest: +SKIP
        """
        path = None if decisions is None else Path(decisions)
        page = Page.of_call(self.run, {"ids": ids, "other_ids": other_ids}, title, path)
        return matches_of(serve(LiveReview(page)))

    def _columns(self, rows: slice) -> Values:
        arrays = self._named_positions() | {"score": self.score, "margin": self.margin}
        return self._with_labels(arrays, rows)


@takes_settings
def match(
    docs: CollectionLike,
    others: CollectionLike,
    *,
    threshold: float | Literal["auto"] | None = "auto",
    metric: MetricChoice | None = None,
    k: int = 1,
    one_to_one: bool = False,
    same: Same = (),
    same_numbers: bool = False,
    decisions: DecisionsLike | PathName = (),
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
    """For each of ``docs``, the best of ``others`` that meets ``threshold``.

    Names and records go to the judge. Paragraphs, and texts for which you give a threshold or a tokenizer, are scored
    by the cosine of ``chars``.

    The result's ``margin`` is the score less that of the best other partner. An identical text wins a tie.

    Args:
        docs: The documents that need a partner, or a table. Under a plain metric its columns are joined.
        others: The documents or table to choose from.
        threshold: The lowest similarity that counts; None for any above 0. "auto" is 0.5 for the judge, else 0.3.
        k: The most partners that a document gets, the best first. All but the best have a margin of 0 or less.
        one_to_one: Use no partner twice, and make the total score the highest possible. A margin is then negative
            where a document gave up its first choice.
        same: The columns that must be equal after normalising, where a blank agrees with all. A mapping gives their
            names in the second table. For texts, a key for each; for two collections, a pair of such sequences.
        same_numbers: Require the same numbers in the same order.
        decisions: Answers that hold whatever the scores and ``same`` say: the path of a decisions file, or
            ``(left, right, same)`` with positions, or a table of those columns. ``right`` counts in the second
            collection, if there is one. ``(row, None, "keep")`` leaves a row without a partner.
        metric, columns, other_columns,
        corpus, tokenizer, vectorizer, model, blend,
        ignore_boilerplate, on_empty, n_jobs, progress, p, variances, covariance: Shared settings.

    >>> found = match(["Harbour Cafe", "Hilltop Bakery", "Zinc"], ["hill top bakery", "harbor cafe"])
    >>> found.left.tolist(), found.right.tolist(), found.unmatched.tolist()
    ([0, 1], [1, 0], [2])
    """
    settings = Settings.among(locals(), "match")
    return run_match(
        docs, others, settings, k=k, one_to_one=one_to_one, same=same, decisions=decisions, columns=columns,
        other_columns=other_columns,
    )  # fmt: skip


def run_match(
    docs: CollectionLike,
    others: CollectionLike,
    settings: Settings,
    *,
    k: int,
    one_to_one: bool,
    same: Same,
    decisions: DecisionsLike | PathName,
    columns: ColumnNames,
    other_columns: ColumnNames,
) -> Matches:
    """``match`` once its settings are checked: plan, fit the scorer, and choose the partners."""
    if whole_number("k", k) > 1 and one_to_one:
        raise InputError("A one-to-one match gives each document one partner. Leave out either that or k.")
    same = reusable(same)
    inputs = read_inputs({"docs": docs, "others": others}, settings, columns, other_columns, same, needs_both=True)
    rule = MatchRule(
        inputs.plan.threshold, int(k), one_to_one, read_keys(inputs, same), decisions_for(inputs, decisions)
    )
    fitted = fit_scorer(inputs.sides, inputs.settings)
    return matches_of(find_matches(inputs, fitted, rule))


def matches_of(run: MatchRun) -> Matches:
    """The public result of a run."""
    return Matches(*run.matches, run.margins, run.unmatched, plan=run.plan, _run=run)
