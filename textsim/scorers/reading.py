"""How a fitted scorer read its rows, for whatever sets two of them side by side."""

from typing import NamedTuple

from textsim.scorers.fitting import Fitted
from textsim.scorers.table import SCORERS
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Collection
from textsim.vectors.sides import UNNAMED, Side
from textsim.vectors.vectorising import tokenizer_in


class ColumnPair(NamedTuple):
    """A column of ``docs``, and the one that it is compared with."""

    name: str
    docs: Collection
    partners: Collection


def column_pairs(fitted: Fitted) -> list[ColumnPair]:
    """The compared columns in step. Tables that the judge takes under different headers give their whole rows."""
    sides = fitted.sides
    ours, theirs = sides.docs.columns, sides.partners.columns
    if not SCORERS[fitted.metric].takes_rows:
        return list(map(ColumnPair, ours, ours.values(), theirs.values()))
    if ours.keys() != theirs.keys():
        return [ColumnPair(UNNAMED, _whole_rows(sides.docs), _whole_rows(sides.partners))]
    return [ColumnPair(name, ours[name], theirs[name]) for name in ours]


def aligned_columns(fitted: Fitted) -> list[ColumnPair]:
    """As ``column_pairs``, but without the columns for which the other table has no partner."""
    ours, theirs = fitted.sides.docs.columns, fitted.sides.partners.columns
    paired = fitted.scorer.paired_columns if ours.keys() != theirs.keys() else []
    return [ColumnPair(name, ours[name], theirs[other]) for name, other in paired] or column_pairs(fitted)


def _whole_rows(side: Side) -> Collection:
    return list(map(side.shown, range(len(side))))


def tokenizer_of(fitted: Fitted) -> Tokenizer | None:
    """The tokenizer that was asked for or is usual; None if the user's own function or encoder read the texts."""
    return tokenizer_in(fitted.settings)
