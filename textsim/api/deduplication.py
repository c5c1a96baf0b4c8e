"""The result of a dedup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from textsim.compare.pairs import Pairs
from textsim.compare.result import Pair, PairedResult, Run, each_pair
from textsim.deduplication.look_alikes import LookAlike, LookAlikes
from textsim.deduplication.marks import marks, marks_in_time_order, retired_groups
from textsim.deduplication.merge import Prefer, merge_groups, rows_with_extra_values
from textsim.deduplication.pipeline import Duplicates
from textsim.deduplication.run import DedupRun
from textsim.planning.plan import Plan
from textsim.report.live import LiveReview
from textsim.report.offline import offline_html
from textsim.report.page import Page
from textsim.report.server import serve
from textsim.report.writing import write_page
from textsim.review.doubts import Doubt
from textsim.review.evaluation import Evaluation
from textsim.review.removals import findings_in, suspect_boilerplate
from textsim.review.sampling import dedup_questions
from textsim.review.truth import Truth, evaluate_dedup
from textsim.runtime.arrays import Floats, Positions
from textsim.tables.tabular import Values
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.model import TermModel
from textsim.vectors.sides import Layout


@dataclass(frozen=True, eq=False, repr=False)
class Deduplication(PairedResult[DedupRun]):
    """Which documents stay, which go, and why.

    ``kept`` and ``removed`` are ascending positions. ``duplicate_of`` and ``score`` are aligned with ``removed``.
    ``empty`` lists the empty documents that are kept. Length and iteration go over the removals, each a
    ``Pair(removed, duplicate_of, score)``.

    >>> import textsim
    >>> textsim.dedup(["plum jam", "", "Plum jam!"])
    <Deduplication: 2 kept, 1 removed, 1 empty>
    """

    kept: Positions
    removed: Positions
    duplicate_of: Positions
    score: Floats
    empty: Positions
    _look_alikes: LookAlikes = field(kw_only=True)
    _others_start: int = field(kw_only=True)

    def __len__(self) -> int:
        return len(self.removed)

    def __iter__(self) -> Iterator[Pair]:
        return each_pair(self.removed, self.duplicate_of, self.score)

    def __repr__(self) -> str:
        return f"<Deduplication: {len(self.kept):,} kept, {len(self):,} removed, {len(self.empty):,} empty>"

    @cached_property
    def labels(self) -> Positions:
        """For every row, the position of its keeper (counted in ``against``, if given), or its own if it is kept.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "engine oil", "Plum jam!"]).labels.tolist()
        [0, 1, 0]
        """
        labels = np.arange(len(self.kept) + len(self))
        labels[self.removed] = self.duplicate_of
        labels.flags.writeable = False
        return labels

    @cached_property
    def groups(self) -> list[Positions]:
        """One array for each keeper with copies: the keeper (counted in ``against``, if given), then its copies."""
        by_keeper = np.argsort(self.duplicate_of, kind="stable")
        keepers, first_copies = np.unique(self.duplicate_of[by_keeper], return_index=True)
        members = np.insert(self.removed[by_keeper], first_copies, keepers)
        members.flags.writeable = False
        keeper_places = first_copies + np.arange(len(keepers))
        return np.split(members, keeper_places)[1:]

    @cached_property
    def look_alikes(self) -> list[LookAlike]:
        """The rows that were alike enough and stayed, at most one entry for each, with what tells them apart.

        >>> import textsim
        >>> textsim.dedup(["What is 12 + 4?", "What is 12 / 4?"]).look_alikes
        [LookAlike(row=1, other=0, score=1.0, reason='a sign changed: /, where the keeper has +')]
        """
        return self._look_alikes.listed(self._others_start)

    @cached_property
    def doubts(self) -> list[Doubt]:
        """The removals that deserve a look, the gravest first: a changed number, a negation, a passage that is lost.

        >>> import textsim
        >>> label = "Shake the bottle, then take {} ml of the syrup after each meal with a glass of water"
        >>> textsim.dedup([label.format(5), label.format(50)], metric="cosine").doubts
        [Doubt(removed=1, keeper=0, reason='a number changed: 50 ml, where the keeper has 5 ml')]
        """
        return [finding.doubt for finding in findings_in(self.run)]

    @cached_property
    def suspected_boilerplate(self) -> Boilerplate | None:
        """The run that alone makes most of a sample of the removals alike, and about how many in all; or None.

        >>> import textsim
        >>> asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
        >>> chats = [f"You answer every question in one short line. {ask}" for ask in asks]
        >>> textsim.dedup(chats, metric="cosine", threshold=0.3).suspected_boilerplate
        Boilerplate(text='You answer every question in one short line', documents=2)
        """
        return suspect_boilerplate(self.run)

    @cached_property
    def with_extra_values(self) -> Positions:
        """The removed rows that hold a value in a column where their keeper is blank. ``merged`` keeps those values.

        >>> import textsim
        >>> shops = [{"name": "Zinc Bar", "phone": ""}, {"name": "ZINC BAR", "phone": "555-0142"}]
        >>> textsim.dedup(shops, columns="name").with_extra_values.tolist()
        [1]
        """
        return np.intersect1d(rows_with_extra_values(self.run), self.removed)

    @cached_property
    def retired_groups(self) -> dict[object, object]:
        """Each group id of ``previous`` that gave way because an answer merged two groups, and the id that stays.

        >>> import textsim
        >>> old = textsim.dedup(["Zinc Bar", "The Zinc"]).marked()
        >>> textsim.dedup(["engine oil"], previous=old, decisions=[(1, 2, True)]).retired_groups
        {1: 0}
        """
        return retired_groups(self.run)

    def merged(self, prefer: Prefer = None) -> Any:
        """One row for each group, with its ``group`` id and its ``size``, in the input's own frame and column types.

        A column takes the value that most rows of the group give, and the keeper's in a tie. It is blank only if all
        of them are. The parts of an address, or a pair of coordinates, come from one row. Files give a list of dicts.

        Args:
            prefer: A rule for each of some columns: "commonest", "longest", "first", "last", "max", "min", "all" for
                every distinct value, or a function of the list of values that are not blank.

        >>> import textsim
        >>> shops = [{"name": "Zinc Bar", "phone": ""}, {"name": "ZINC BAR", "phone": "555-0142"}]
        >>> textsim.dedup(shops, columns="name").merged()
        [{'name': 'Zinc Bar', 'phone': '555-0142', 'group': 0, 'size': 2}]
        """
        return self.run.table.compose(*merge_groups(self.run, prefer))

    def marked(self) -> Any:
        """Every row with its ``marks``, as ``--mark`` writes them: those of ``previous``, and then the new ones.

        This is the table to pass as ``previous=`` next time.

        >>> import textsim
        >>> january = textsim.dedup(["plum jam"]).marked()
        >>> [row["group"] for row in textsim.dedup(["engine oil", "Plum jam!"], previous=january).marked()]
        [0, 2, 0]
        """
        return self.run.table.compose(*marks_in_time_order(self.run))

    def evaluate(self, truth: Truth) -> Evaluation:
        """Precision, recall and F1 of the removals, on the rows whose right answer is known, and the wrong pairs.

        Args:
            truth: A group for each row, blank where it is unknown; with ``against``, a pair of such lists. Or the name
                of such a column that was not compared, or decisions, or the path of a file with either.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "Plum jam!", "engine oil"]).evaluate(["jam", "jam", "oil"]).f1
        1.0
        """
        return evaluate_dedup(self.run, truth)

    def questions(self, n: int = 10) -> Pairs[Run]:
        """The undecided pairs whose answers, passed as ``decisions=``, would help most; the most helpful first.

        Under a plain metric these are the doubts, and then the pairs nearest the threshold, on either side of it.

        Args:
            n: How many, at most.

        >>> import textsim
        >>> result = textsim.dedup([[*"abcd"], [*"abc"], [*"wxyz"], [*"wxyz"]], metric="jaccard")
        >>> list(result.questions(1))
        [Pair(left=1, right=0, score=0.75)]
        """
        return dedup_questions(self.run, n)

    def marks(
        self, ids: Iterable[object] | None = None, against_ids: Iterable[object] | None = None
    ) -> dict[str, list[object]]:
        """The columns that ``--mark`` adds, for ``frame.assign(**marks)`` or the ``added`` of a table's ``write``.

        ``group`` is the id of each row's keeper, ``kept`` whether it stays, and ``score`` that of a removal. A kept row
        has its own id for a group, or none if the keepers are in ``against``. With ``previous``, a new group has an id
        that was never used.

        Args:
            ids: A name for each document, in place of its index label or its position.
            against_ids: The same for the documents of ``against``.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "Plum jam!"]).marks(ids=["a", "b"])
        {'group': ['a', 'a'], 'kept': [True, False], 'score': [None, 1.0]}
        """
        return {name: cells[: self.run.n_new] for name, cells in marks(self.run, ids, against_ids).items()}

    def report(
        self,
        path: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        against_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> str:
        """An offline web page on what went and why, where each pair can be answered.

        Args:
            path: Where to write the page as well, whole or not at all.
            ids: A name for each document, in place of its index label or its position.
            against_ids: The same for the documents of ``against``.
            title: The page's heading.

        >>> import textsim
        >>> "jam-2" in textsim.dedup(["plum jam", "Plum jam!"]).report(ids=["jam-1", "jam-2"])
        True
        """
        page = Page.of_call(self.run, {"ids": ids, "against_ids": against_ids}, title)
        return write_page(path, lambda: offline_html(page))

    def serve(
        self,
        decisions: str | PathLike[str] | None = None,
        *,
        ids: Iterable[object] | None = None,
        against_ids: Iterable[object] | None = None,
        title: str | None = None,
    ) -> "Deduplication":
        """Review the result in a browser, live, and return it under your answers.

        This prints a private address on this machine, and waits until you press Finish there or interrupt it.

        Args:
            decisions: The CSV file that takes each answer at once. The review goes on from the answers that it holds.
                By default, the one that this result was given, or else one in the working folder for these rows alone.
            ids: A name for each document, in place of its index label or its position.
            against_ids: The same for the second collection.
            title: The page's heading.

        >>> import textsim
        >>> reviewed = textsim.dedup(["plum jam", "Plum jam!"]).serve("answers.csv")  # doctest: +SKIP
        """
        path = None if decisions is None else Path(decisions)
        page = Page.of_call(self.run, {"ids": ids, "against_ids": against_ids}, title, path)
        return result_of(serve(LiveReview(page)))

    def _named_positions(self) -> dict[str, Positions]:
        return {"removed": self.removed, "duplicate_of": self.duplicate_of}

    def _columns(self, rows: slice) -> Values:
        return self._with_labels(self._named_positions() | {"score": self.score}, rows)


def result_of(run: DedupRun) -> Deduplication:
    """The public result of a run."""
    result = as_deduplication(run.plan, run.duplicates, run.fitted.scorer.layout)
    is_new = result.removed < run.n_new
    return replace(
        result,
        kept=result.kept[result.kept < run.n_new],
        removed=result.removed[is_new],
        duplicate_of=result.duplicate_of[is_new],
        score=result.score[is_new],
        empty=result.empty[result.empty < run.n_new],
        _run=run,
    )


def without_rows(result: Deduplication) -> Deduplication:
    """A few numbers for each row and the look-alikes' reasons, which are small enough to send to another machine."""
    return replace(result, _run=None, _look_alikes=result.run.duplicates.look_alikes.with_reasons_read())


def as_deduplication(plan: Plan, found: Duplicates, layout: Layout, model: TermModel | None = None) -> Deduplication:
    """The pipeline's rows as positions in their collections."""
    stays = np.ones(layout.n_docs, bool)
    stays[found.removals.left] = False
    return Deduplication(
        kept=np.flatnonzero(stays),
        removed=found.removals.left,
        duplicate_of=found.removals.right - layout.others.start,
        score=found.removals.score,
        empty=np.flatnonzero(layout.empty[layout.docs] & stays),
        plan=plan,
        _model=model,
        _look_alikes=found.look_alikes,
        _others_start=layout.others.start,
    )
