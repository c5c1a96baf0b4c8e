"""Scores a result on the rows whose right answer is known."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np

from textsim.constraints.decisions import Decisions
from textsim.runtime.arrays import Positions
from textsim.search.graph import earliest_with_label
from textsim.search.keyed import BLANK
from textsim.tables.tabular import Tabular, Values

RowPair = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Tabular):
    """How a result compares with the truth, over a dedup's removals or a match's pairs.

    ``right`` counts those that the truth confirms. ``wrong`` lists those that it denies, and ``missed`` those that were
    due and not made, as pairs of positions that the result's ``explain`` takes. As a table, it holds those two lists.

    >>> import textsim
    >>> textsim.dedup(["plum jam", "Plum jam!", "jam of plums"]).evaluate(["a", "a", "a"])
    <Evaluation: precision 1.000, recall 0.500, F1 0.667; 1 right, 0 wrong, 1 missed>
    """

    right: int
    wrong: list[RowPair]
    missed: list[RowPair]

    @property
    def precision(self) -> float:
        """The share of the removals or matches that are right; 1 if there are none."""
        return _share(self.right, len(self.wrong))

    @property
    def recall(self) -> float:
        """The share of those that were due and were made; 1 if none was due."""
        return _share(self.right, len(self.missed))

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return _share(2 * self.right, len(self.wrong) + len(self.missed))

    def __str__(self) -> str:
        shares = f"precision {self.precision:.3f}, recall {self.recall:.3f}, F1 {self.f1:.3f}"
        return f"{shares}; {self.right:,} right, {len(self.wrong):,} wrong, {len(self.missed):,} missed"

    def __repr__(self) -> str:
        return f"<Evaluation: {self}>"

    def _columns(self, rows: slice) -> Values:
        left, right = np.array([*self.wrong, *self.missed], np.int64).reshape(-1, 2)[rows].T
        faults = ["wrong"] * len(self.wrong) + ["missed"] * len(self.missed)
        return {"left": left, "right": right, "fault": faults[rows]}


def score_groups(keeper: Positions, things: Positions) -> Evaluation:
    """A removal is right if its keeper is the same thing. In a group whose keeper is unknown, a known row stands in."""
    rows, is_known = np.arange(len(keeper)), things != BLANK
    keeper = earliest_with_label(keeper, 2 * ~is_known + (keeper != rows))
    goes = is_known & (keeper != rows)
    is_right = goes & (things[keeper] == things)
    first_of_thing = earliest_with_label(things, 2 * is_right + goes)
    is_missed = is_known & ~is_right & (first_of_thing != rows)
    wrong = goes & ~is_right
    return Evaluation(
        int(is_right.sum()), _pairs(rows[wrong], keeper[wrong]), _pairs(rows[is_missed], first_of_thing[is_missed])
    )


def score_pairs(
    left: Positions, right: Positions, ours: Positions, theirs: Positions, *, one_is_due: bool
) -> Evaluation:
    """Pairs across two collections. With ``one_is_due``, any one true partner is enough for a row."""
    is_known = (ours[left] != BLANK) & (theirs[right] != BLANK)
    is_right = is_known & (ours[left] == theirs[right])
    found, served = set(_pairs(left[is_right], right[is_right])), set(left[is_right].tolist())
    partners: defaultdict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero(theirs != BLANK).tolist():
        partners[int(theirs[row])].append(row)
    missed: list[RowPair] = []
    for row, thing in enumerate(ours.tolist()):
        due = partners[thing][: row not in served] if one_is_due else partners[thing]
        missed += [pair for pair in product([row], due) if pair not in found]
    return Evaluation(len(found), _pairs(left[is_known & ~is_right], right[is_known & ~is_right]), missed)


def score_answers(answers: Decisions, are_joined: Iterable[bool]) -> Evaluation:
    """Only the answered pairs count."""
    joined, left, right = np.fromiter(are_joined, bool, len(answers.left)), answers.left, answers.right
    wrong, missed = joined & ~answers.same, answers.same & ~joined
    return Evaluation(
        int((joined & answers.same).sum()), _pairs(left[wrong], right[wrong]), _pairs(left[missed], right[missed])
    )


def _pairs(left: Positions, right: Positions) -> list[RowPair]:
    return list(zip(left.tolist(), right.tolist(), strict=True))


def _share(right: int, faults: int) -> float:
    return right / (right + faults) if right + faults else 1.0
