"""The result of a dedup."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from typing import NamedTuple

import numpy as np

from textsim.compare.pairs import Pairs
from textsim.compare.result import Pair, PairedResult, each_pair, fitted_of
from textsim.constraints.blocking_keys import KeyNames
from textsim.constraints.decisions import NO_DECISIONS, Decisions
from textsim.deduplication.greedy import Keepers
from textsim.deduplication.marks import marks
from textsim.jobs.suspicion import suspect_boilerplate
from textsim.review.doubts import Doubt, Finding, Tally, find_doubts, tally_doubts
from textsim.review.undecided import Undecided
from textsim.runtime.arrays import Floats, Positions
from textsim.runtime.pages import Pages
from textsim.scorers.fitting import Fitted
from textsim.search.found import Found
from textsim.search.keyed import Keys
from textsim.settings import Linkage
from textsim.tables.tabular import Values
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.model import TermModel
from textsim.vectors.sides import Layout


class Rule(NamedTuple):
    """What a dedup was asked to do with its scores, kept so that it can be tried at other thresholds."""

    threshold: float
    keep: str
    """The name of the rule that gave the turns."""
    turns: Positions
    linkage: Linkage = "keeper"
    keys: Keys | None = None
    decisions: Decisions = NO_DECISIONS
    key_names: KeyNames = KeyNames()


@dataclass(frozen=True, eq=False, repr=False)
class Deduplication(PairedResult):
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
    _rule: Rule | None = field(default=None, kw_only=True)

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
    def doubts(self) -> list[Doubt]:
        """The removals that deserve a look, the gravest first: a changed number, a negation, a passage that is lost.

        >>> import textsim
        >>> label = "Shake the bottle, then take {} ml of the syrup after each meal with a glass of water"
        >>> textsim.dedup([label.format(5), label.format(50)]).doubts
        [Doubt(removed=1, keeper=0, reason='a number changed: 50 ml, where the keeper has 5 ml')]
        """
        return [finding.doubt for finding in self._findings]

    @cached_property
    def suspected_boilerplate(self) -> Boilerplate | None:
        """The run that alone makes most of a sample of the removals alike, and about how many in all; or None.

        >>> import textsim
        >>> asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
        >>> chats = [f"You answer every question in one short line. {ask}" for ask in asks]
        >>> textsim.dedup(chats, threshold=0.3).suspected_boilerplate
        Boilerplate(text='You answer every question in one short line', documents=2)
        """
        return suspect_boilerplate(fitted_of(self, "look for boilerplate"), self.removed, self.duplicate_of)

    @cached_property
    def _findings(self) -> list[Finding]:
        return find_doubts(fitted_of(self, "look for doubts"), open_removals(self))

    def questions(self, n: int = 10) -> Pairs:
        """The undecided pairs whose answers, passed as ``decisions=``, would help most; the most helpful first.

        Under a plain metric these are the doubts, and then the pairs nearest the threshold, on either side of it.

        Args:
            n: How many, at most.

        >>> import textsim
        >>> result = textsim.dedup([[*"abcd"], [*"abc"], [*"wxyz"], [*"wxyz"]], metric="jaccard")
        >>> list(result.questions(1))
        [Pair(left=1, right=0, score=0.75)]
        """
        from textsim.review.sampling import dedup_questions  # it needs this module

        return dedup_questions(self, n)

    def marks(
        self, ids: Iterable[object] | None = None, against_ids: Iterable[object] | None = None
    ) -> dict[str, list[object]]:
        """The columns that ``--mark`` adds, for ``frame.assign(**marks)`` or the ``added`` of a table's ``write``.

        ``group`` is the id of each row's keeper, ``kept`` whether it stays, and ``score`` that of a removal. A kept row
        has its own id for a group, or none if the keepers are in ``against``.

        Args:
            ids: A name for each document, in place of its index label or its position.
            against_ids: The same for the documents of ``against``.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "Plum jam!"]).marks(ids=["a", "b"])
        {'group': ['a', 'a'], 'kept': [True, False], 'score': [None, 1.0]}
        """
        return marks(self.labels, self.removed, self.score, fitted_of(self, "mark them").sides, ids, against_ids)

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
        return Pages.of_pairs(self, path, ids=ids, other_ids=against_ids, title=title)

    def _named_positions(self) -> dict[str, Positions]:
        return {"removed": self.removed, "duplicate_of": self.duplicate_of}

    def _columns(self, rows: slice) -> Values:
        return self._with_labels(self._named_positions() | {"score": self.score}, rows)


def as_deduplication(
    keepers: Keepers, layout: Layout, rule: Rule, fitted: Fitted | None = None, model: TermModel | None = None
) -> Deduplication:
    """The keepers of a scorer's rows as positions in their collections."""
    goes = keepers.keeper[layout.docs] >= 0
    removed = np.flatnonzero(goes)
    return Deduplication(
        kept=np.flatnonzero(~goes),
        removed=removed,
        duplicate_of=keepers.keeper[removed] - layout.others.start,
        score=keepers.score[removed],
        empty=np.flatnonzero(layout.empty[layout.docs] & ~goes),
        _fitted=fitted,
        _model=model,
        _rule=rule,
    )


def run_of(result: Deduplication, in_order_to: str) -> tuple[Fitted, Rule]:
    """The scorer and the rule that gave a result."""
    fitted = fitted_of(result, in_order_to)
    assert result._rule is not None  # every result that holds its scorer holds its rule
    return fitted, result._rule


def open_removals(result: Deduplication) -> Found:
    """The removals that no decision of the user's has settled."""
    fitted, rule = run_of(result, "look for doubts")
    removals = Found(result.removed, result.duplicate_of, result.score)
    if not len(rule.decisions):
        return removals
    return removals.where(Undecided.in_dedup(fitted, rule.keys, rule.decisions).is_open(removals))


def findings_of(result: Deduplication) -> list[Finding]:
    """A result's doubts, with what each was made from."""
    return result._findings


def tally_of(result: Deduplication) -> Tally:
    """A count of the doubts that takes a bounded time, unless they are known already."""
    if "_findings" in vars(result):
        return Tally(result._findings, len(result), len(result))
    return tally_doubts(fitted_of(result, "look for doubts"), open_removals(result))
