"""Reads the marks that an earlier run left on its rows. A damaged mark is an error, since ids must last."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Floats, Positions
from textsim.tables.cells import cell_text
from textsim.tables.frames import as_table
from textsim.tables.logical import read_logical
from textsim.tables.names import listed, plain_name
from textsim.tables.table import Table

FORMER_GROUP = "former_group"

_SPOILT = re.compile(r"\d([.,]\d+)?E\+\d+|#(REF|N/A|VALUE|NAME|DIV/0|NUM|NULL)[!?]?|#{3,}")
"""What a spreadsheet leaves of a long number, or of a broken formula."""
_RESTORE = "Restore the file as --mark wrote it."


@dataclass(frozen=True, eq=False)
class EarlierRun:
    """What an earlier run made of its rows. Each field has an entry for every row."""

    groups: Sequence[object]
    keeper: Positions
    scores: Floats
    former_groups: Sequence[object]
    """The ids that a row's group had before it was merged into another."""

    def __len__(self) -> int:
        return len(self.keeper)


def read_earlier_run(previous: object) -> tuple[Table, EarlierRun]:
    """The rows of a marked table without their marks, and those marks. Merged rows, one for each group, also do."""
    if (table := as_table(previous, "previous")) is None:
        raise InputTypeError("previous must be a table: an earlier result's rows with their marks, as marked() gives.")
    group, kept, score, size, former = (
        _last_named(table, name) for name in ("group", "kept", "score", "size", FORMER_GROUP)
    )
    if group is None:
        raise InputError(f'{table.name} has no column "group", only {listed(table.stored)}. {_RESTORE}')
    marks = (group, kept, _after(table, score, kept), former) if kept else (group, _after(table, size, group), former)
    blank = [None] * len(table)
    run = EarlierRun(
        groups=table.stored[group],
        keeper=_keepers(table, group, kept),
        scores=np.array(list(map(_score, table.stored[score] if score and score in marks else blank)), float),
        former_groups=table.stored[former] if former else blank,
    )
    stored = {name: table.stored[name] for name in table.stored if name not in marks}
    if not stored:
        raise InputError(f"{table.name} holds marks, but not the rows that they are on. {_RESTORE}")
    return replace(table, stored=stored, compared=list(stored), is_chosen=False, reached={}), run


def _last_named(table: Table, mark: str) -> str | None:
    """A mark whose name the rows already had was given a number."""
    return next(
        (name for name in reversed(list(table.stored)) if re.fullmatch(rf"{mark}(_\d+)?", plain_name(name))), None
    )


def _after(table: Table, name: str | None, mark: str) -> str | None:
    """A column that stands before the marks is the user's own."""
    names = list(table.stored)
    return name if name and names.index(name) > names.index(mark) else None


def _keepers(table: Table, group: str, kept: str | None) -> Positions:
    names = [cell_text(cell).strip() for cell in table.stored[group]]
    stays = [True] * len(table) if kept is None else list(map(read_logical, table.stored[kept]))
    n_keepers = Counter(name for name, is_kept in zip(names, stays, strict=True) if is_kept)
    for row, (name, is_kept) in enumerate(zip(names, stays, strict=True)):
        if not name or _SPOILT.fullmatch(name):
            fault = f'"{name}" is no id, but what a spreadsheet left of one' if name else "it is blank"
            raise InputError(f'{table.where(row)}: the "{group}" is damaged: {fault}. {_RESTORE}')
        if is_kept is None:
            raise InputError(f'{table.where(row)}: "{kept}" is neither true nor false. {_RESTORE}')
    for row, name in enumerate(names):
        if n_keepers[name] != 1:
            fault = f"has {n_keepers[name]} kept rows, not one" if kept else 'has several rows, and no column "kept"'
            raise InputError(f'{table.where(row)}: the {group} "{name}" is damaged: it {fault}. {_RESTORE}')
    keeper_of = {name: row for row, name in enumerate(names) if stays[row]}
    return np.array([keeper_of[name] for name in names], np.int64)


def _score(cell: object) -> float:
    with suppress(ValueError):
        return float(cell_text(cell).replace(",", "."))
    return np.nan
