"""The user's answers on rows and pairs of rows, which hold whatever the scores say."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Final, Literal, TypeAlias

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Mask, Positions
from textsim.tables.cells import ABSENT, cell_text, is_blank
from textsim.tables.frames import as_table
from textsim.tables.logical import read_logical
from textsim.tables.names import plain_name, require_column
from textsim.tables.tabular import Tabular, Values
from textsim.text.tokenizer import is_missing
from textsim.vectors.sides import Side, Sides

COLUMNS = ("left", "right", "same")
KEEP: Final = "keep"
Verdict: TypeAlias = bool | Literal["keep"]
Answer: TypeAlias = tuple[int, int | None, Verdict]
"""``(left, right, same)`` on a pair, or ``(row, None, "keep")``."""
DecisionsLike: TypeAlias = Iterable[object]
"""Such triples, or a table with those columns."""

_KEEP_WORDS = (KEEP, "유지")


@dataclass(frozen=True, eq=False, repr=False)
class Decisions(Tabular):
    """Answers on pairs, as the aligned arrays ``left``, ``right`` and ``same``; and the rows to be ``kept``.

    ``left`` is a position in ``docs``. ``right`` is one in the second collection if there is one, and else in ``docs``.
    Iteration gives triples, and ``+`` adds more answers in any form that ``decisions=`` takes.

    >>> list(as_decisions([(0, 2, True)]) + [(1, 2, "no"), (3, None, "keep")])
    [(0, 2, True), (1, 2, False), (3, None, 'keep')]
    """

    left: Positions
    right: Positions
    same: Mask
    kept: Positions

    def __len__(self) -> int:
        return len(self.left) + len(self.kept)

    def __iter__(self) -> Iterator[Answer]:
        yield from zip(self.left.tolist(), self.right.tolist(), self.same.tolist(), strict=True)
        yield from ((row, None, KEEP) for row in self.kept.tolist())

    def __add__(self, more: DecisionsLike) -> "Decisions":
        return as_decisions([*self, *as_decisions(more)])

    def __repr__(self) -> str:
        return f"<Decisions: {self}>"

    def __str__(self) -> str:
        kept = f", {len(self.kept):,} to keep" if len(self.kept) else ""
        return f"{np.count_nonzero(self.same):,} same, {np.count_nonzero(~self.same):,} different{kept}"

    def _columns(self, rows: slice) -> Values:
        if not len(self.kept):
            return {"left": self.left[rows], "right": self.right[rows], "same": self.same[rows]}
        answers = [(left, right, verdict_text(same)) for left, right, same in list(self)[rows]]
        return dict(zip(COLUMNS, map(list, zip(*answers, strict=True)), strict=True))


def as_decisions(given: DecisionsLike | None) -> Decisions:
    """Check the form of ``decisions=``. A pair whose answer is blank is left out."""
    triples, kept = [], []
    for number, (left, right, cell) in enumerate(_triples(() if given is None else given)):
        where = f"decisions[{number}]"
        if (same := read_answer(cell, where)) == KEEP:
            kept.append(_position(left, where))
        elif same is not None:
            triples.append((_position(left, where), _position(right, where), same))
    lefts, rights, answers = np.array(triples, np.int64).reshape(-1, 3).T
    return Decisions(lefts, rights, answers.astype(bool), np.array(kept, np.int64))


def read_answer(cell: object, where: str) -> Verdict | None:
    """Whether a cell says "same", or "keep" if it says that; None if it is blank.

    >>> [read_answer(cell, "") for cell in ("Yes", 0, " ")]
    [True, False, None]
    """
    if is_missing(cell) or (isinstance(cell, str | float) and is_blank(cell)) or cell is ABSENT:
        return None
    answer: Verdict | None = KEEP if plain_name(cell) in _KEEP_WORDS else read_logical(cell)
    if answer is None:
        raise InputError(f'{where}: "{cell_text(cell)[:40]}" is no answer. Write yes, no or keep, or leave it blank.')
    return answer


def verdict_text(same: Verdict) -> str:
    """An answer as a file spells it."""
    return KEEP if same == KEEP else "yes" if same else "no"


def subject_of(left: int, right: int | None, *, crossed: bool) -> tuple[int, int | None]:
    """What an answer is about. Within one collection, a pair is the same whichever way round it stands."""
    return (left, right) if crossed or right is None or left < right else (right, left)


def check_positions(decisions: Decisions, sides: Sides) -> None:
    """Refuse an answer on a row that does not exist."""
    for positions, side in ((np.r_[decisions.left, decisions.kept], sides.docs), (decisions.right, sides.partners)):
        if len(beyond := positions[positions >= len(side)]):
            raise InputError(
                f"decisions name the position {beyond[0]}, but {side.name} has {len(side):,} rows, counted from 0."
            )


def row_name(side: Side, position: int) -> str:
    """How a message names a row: by its id too, if it has one."""
    place = f"{side.name}[{position}]"
    return place if side.labels is None else f'"{cell_text(side.labels[position])}" ({place})'


def _triples(given: object) -> Iterator[tuple[object, ...]]:
    given = list(given) if isinstance(given, Iterator) else given
    if isinstance(given, str | bytes | Mapping) or not (isinstance(given, Iterable) or hasattr(given, "columns")):
        raise InputTypeError("decisions must be (left, right, same) triples, or a table of those columns.")
    if (table := as_table(given, "decisions")) is not None:
        names = [require_column("decisions", table.columns, name) for name in COLUMNS] if len(table) else []
        yield from zip(*(table.columns[name] for name in names), strict=True)
        return
    assert isinstance(given, Iterable)
    for number, item in enumerate(given):
        triple = tuple(item) if isinstance(item, Iterable) and not isinstance(item, str) else ()
        if len(triple) != len(COLUMNS):
            raise InputError(f"decisions[{number}] must be (left, right, same), not {item!r:.60}.")
        yield triple


def _position(value: object, where: str) -> int:
    is_whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if isinstance(value, Real) and is_whole and not isinstance(value, bool) and 0 <= float(value) < 2**62:
        return int(float(value))
    raise InputError(f"{where} must name its rows by their positions, from 0, not by {value!r:.60}.")


NO_DECISIONS = as_decisions(())
