"""The file of decisions: the columns left, right and same, with rows named by their ids."""

import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from textsim.constraints.decisions import COLUMNS, Decisions, DecisionsLike, as_decisions, read_answer
from textsim.errors import InputError
from textsim.files.api import PathName
from textsim.files.records import read
from textsim.files.source.options import Reading
from textsim.files.writing.outputs import Outputs
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import plain_name

_WHOLE_NUMBER = re.compile(r"0*([0-9]+)(?:\.0+)?")


def read_decisions(path: PathName, ids: Iterable[object], other_ids: Iterable[object] | None = None) -> Decisions:
    """Read the file that ``--decisions`` takes, for ``decisions=``. Rows with a blank answer are left out.

    Args:
        path: A table in any format that ``read`` takes, with the columns ``left``, ``right`` and ``same``.
        ids: The id of each row of ``docs``, such as the ``ids`` of a table that ``read`` gave.
        other_ids: The same for the second collection, if there is one; ``right`` then names its rows.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "answers.csv").write_text("left;right;same\\nA1;A3;yes\\nA1;A2;\\n")
    ...     list(read_decisions(Path(folder, "answers.csv"), ids=["A1", "A2", "A3"]))
    [(0, 2, True)]
    """
    table = read([Path(path)], Reading(columns=COLUMNS))
    left_rows = _Rows(ids, "the input" if other_ids is None else "the first input")
    right_rows = left_rows if other_ids is None else _Rows(other_ids, "the second input")
    triples = []
    for row, (left, right, cell) in enumerate(
        zip(*(table.columns.get(name, ()) for name in table.compared), strict=True)
    ):
        where = table.where(row)
        if (same := read_answer(cell, where)) is not None:
            triples.append((left_rows.position(left, where), right_rows.position(right, where), same))
    return as_decisions(triples)


def write_decisions(
    path: PathName, decisions: DecisionsLike, ids: Iterable[object], other_ids: Iterable[object] | None = None
) -> None:
    """Write a file for ``--decisions`` or ``read_decisions``, whole or not at all.

    Args:
        path: Its extension sets the format.
        decisions: ``(left, right, same)`` with positions, or a table of those columns.
        ids: The id of each row of ``docs``.
        other_ids: The same for the second collection, if there is one.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_decisions(Path(folder, "answers.csv"), [(0, 2, True)], ids=["A1", "A2", "A3"])
    ...     Path(folder, "answers.csv").read_text().split()
    ['left,right,same', 'A1,A3,yes']
    """
    table = decisions_table(as_decisions(decisions), ids, other_ids)
    with Outputs([]) as outputs:
        outputs.claim_table(Path(path))
        outputs.table(Path(path), table)


def decisions_table(decisions: Decisions, ids: Iterable[object], other_ids: Iterable[object] | None) -> Columns:
    """The columns of the file."""
    left_ids = list(ids)
    right_ids = left_ids if other_ids is None else list(other_ids)
    if (decisions.left >= len(left_ids)).any() or (decisions.right >= len(right_ids)).any():
        raise InputError("decisions name a position that has no id. Pass the id of every row.")
    return {
        "left": [left_ids[position] for position in decisions.left],
        "right": [right_ids[position] for position in decisions.right],
        "same": ["yes" if same else "no" for same in decisions.same],
    }


class _Rows:
    """Finds a row by its id as written or, failing that, as a spreadsheet or a typist may have changed it."""

    def __init__(self, ids: Iterable[object], name: str) -> None:
        self.ids, self.name = list(map(cell_text, ids)), name

    def position(self, cell: object, where: str) -> int:
        id = cell_text(cell)
        position = self._exact[id] if id in self._exact else self._loose.get(_loosened(id), -1)
        if position is None:
            raise InputError(f'{where}: the id "{id}" fits several rows of {self.name}. Name rows by a unique --id.')
        if position < 0:
            raise InputError(f'{where}: {self.name} has no row with the id "{id}". Correct it, or see --id.')
        return position

    @cached_property
    def _exact(self) -> dict[str, int | None]:
        return _positions(self.ids)

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        return _positions(map(_loosened, self.ids))


def _positions(ids: Iterable[str]) -> dict[str, int | None]:
    """The position of each id; None if it is repeated."""
    positions: dict[str, int | None] = {}
    for position, id in enumerate(ids):
        positions[id] = None if id in positions else position
    return positions


def _loosened(id: str) -> str:
    """An id without its letter case, the apostrophe that guards a formula, or the zeros around a whole number.

    >>> _loosened("'=A "), _loosened("007"), _loosened("7.0")
    ('=a', '7', '7')
    """
    id = plain_name(id).removeprefix("'")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(id)) else id
