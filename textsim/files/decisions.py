"""The decisions file: one answer a line, with its rows named by id and by fingerprint.

Version 1 has the columns left, right and same. Version 2 adds a fingerprint for each side, which starts with ``v2``.
A line without fingerprints, such as one that was typed, goes by its ids in either version.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from textsim.constraints.decisions import (
    COLUMNS,
    KEEP,
    Answer,
    Decisions,
    DecisionsLike,
    Verdict,
    as_decisions,
    read_answer,
    verdict_text,
)
from textsim.errors import InputError
from textsim.files.api import PathName
from textsim.files.fingerprints import Fingerprint
from textsim.files.named_rows import NamedRows, named_rows
from textsim.files.records import Records, read
from textsim.files.source.options import Reading
from textsim.files.writing.outputs import Outputs
from textsim.planning.inputs import read_inputs
from textsim.settings import CollectionLike, Settings
from textsim.tables.cells import cell_text
from textsim.tables.names import find_column

FINGERPRINT_COLUMNS = ("left_fingerprint", "right_fingerprint")
HEADER = (*COLUMNS, *FINGERPRINT_COLUMNS)

_WHOLE_NUMBER = re.compile(r"0*([0-9]+)(?:\.0+)?")


class Mention(NamedTuple):
    """How a line names one row."""

    id: str
    fingerprint: Fingerprint | None = None


class Line(NamedTuple):
    """One answer as a file has it. It mentions two rows, or the one that is to be kept."""

    mentions: tuple[Mention, ...]
    same: Verdict
    where: str = ""

    def cells(self) -> list[str]:
        """Those of ``HEADER``."""
        left, right = (*self.mentions, Mention(""))[:2]
        return [left.id, right.id, verdict_text(self.same), str(left.fingerprint or ""), str(right.fingerprint or "")]

    def answer(self, rows: Sequence[int]) -> Answer:
        """The answer, given the position of each row that the line mentions."""
        return rows[0], None if self.same == KEEP else rows[1], self.same


@dataclass(frozen=True, eq=False, repr=False)
class SavedDecisions(Decisions):
    """Answers from a file, with the ``lines`` that a dedup or a match has yet to check against its rows."""

    lines: dict[Answer, Line]
    path: Path

    @classmethod
    def of(cls, answers: DecisionsLike, path: Path, lines: dict[Answer, Line] | None = None) -> Self:
        placed = as_decisions(answers)
        return cls(placed.left, placed.right, placed.same, placed.kept, lines or {}, path)

    def __add__(self, more: DecisionsLike) -> Decisions:
        lines = self.lines | (more.lines if isinstance(more, SavedDecisions) else {})
        return self.of(super().__add__(more), self.path, lines)


def read_decisions(path: PathName, ids: Iterable[object], other_ids: Iterable[object] | None = None) -> Decisions:
    """Read a decisions file whose rows go by ids of your own. Otherwise, just pass its path as ``decisions=``.

    Lines with a blank answer are left out. A dedup or a match that is given the result checks its fingerprints.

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
    left = IdIndex(ids, "the input" if other_ids is None else "the first input")
    indexes = left, left if other_ids is None else IdIndex(other_ids, "the second input")
    lines = {}
    for line in filter(None, lines_of(read_table(Path(path)))):
        rows = [index.position(mention.id, line.where) for index, mention in zip(indexes, line.mentions, strict=False)]
        lines[line.answer(rows)] = line
    return SavedDecisions.of(list(lines), Path(path), lines)


def write_decisions(
    path: PathName,
    decisions: DecisionsLike,
    ids: Iterable[object] | None = None,
    other_ids: Iterable[object] | None = None,
    *,
    docs: CollectionLike = None,
    others: CollectionLike = None,
) -> None:
    """Write a file for ``--decisions`` or ``decisions=``, whole or not at all.

    Args:
        path: Its extension sets the format.
        decisions: ``(left, right, same)`` with positions, or a table of those columns.
        ids: The id of each row of ``docs``; by default, its label or its position.
        other_ids: The same for the second collection, if there is one.
        docs: The rows that were answered on. Their fingerprints let each answer follow its rows through a re-sort.
        others: The second collection, if there is one.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write_decisions(Path(folder, "answers.csv"), [(0, 2, True)], ids=["A1", "A2", "A3"])
    ...     Path(folder, "answers.csv").read_text().split()
    ['left,right,same', 'A1,A3,yes']
    """
    sides = _mentions_of_all(docs, others, ids, other_ids)
    saved = decisions.lines if isinstance(decisions, SavedDecisions) else {}
    lines = []
    for answer in as_decisions(decisions):
        rows = [(side, row) for side, row in zip(sides, answer[:2], strict=True) if row is not None]
        if any(row >= len(side) for side, row in rows):
            raise InputError("decisions name a position that has no id. Pass the id of every row.")
        line = Line(tuple(side[row] for side, row in rows), answer[2])
        has_own = answer in saved and (docs is None or saved[answer].mentions[0].fingerprint)
        lines.append((saved[answer] if has_own else line).cells())
    names = HEADER if any(cells[len(COLUMNS)] for cells in lines) else COLUMNS
    with Outputs([]) as outputs:
        outputs.claim_table(Path(path))
        outputs.table(Path(path), {name: [cells[at] for cells in lines] for at, name in enumerate(names)})


def _mentions_of_all(
    docs: CollectionLike, others: CollectionLike, ids: Iterable[object] | None, other_ids: Iterable[object] | None
) -> tuple[list[Mention], list[Mention]]:
    if docs is None:
        if ids is None:
            raise InputError("write_decisions needs the rows that were answered on. Pass them as docs=.")
        sides = [[Mention(cell_text(id)) for id in each] for each in (ids, other_ids) if each is not None]
        return sides[0], sides[-1]
    if others is None and other_ids is not None:
        raise InputError("other_ids names the rows of a second collection. Pass that too, as others=.")
    inputs, sides = read_inputs({"docs": docs, "others": others}, Settings.among({}, "dedup")), []
    for rows, given in zip(named_rows(inputs), (ids, other_ids), strict=False):
        sides.append(list(map(Mention, rows.ids if given is None else map(cell_text, given), rows.fingerprints)))
    return sides[0], sides[-1]


def line_for(answer: Answer, rows: Sequence[NamedRows]) -> Line:
    """An answer with the ids and fingerprints of its rows."""
    named = [(side, row) for side, row in zip((rows[0], rows[-1]), answer[:2], strict=True) if row is not None]
    return Line(tuple(Mention(side.ids[row], side.fingerprints[row]) for side, row in named), answer[2])


def read_table(path: Path) -> Records:
    """A decisions file, with all its columns."""
    return read([path], Reading(columns=COLUMNS))


def lines_of(table: Records) -> Iterator[Line | None]:
    """A line for each row of the file; None where its answer is blank."""
    names = [*table.compared, *(find_column(table.columns, name) for name in FINGERPRINT_COLUMNS)]
    columns = [table.columns[name] if name and name in table.columns else [""] * len(table) for name in names]
    for row, (left, right, cell, *texts) in enumerate(zip(*columns, strict=True)):
        where = table.where(row)
        if (same := read_answer(cell, where)) is None:
            yield None
            continue
        prints = [Fingerprint.parse(text, where) if text.strip() else None for text in map(cell_text, texts)]
        mentions = tuple(map(Mention, map(cell_text, (left, right)), prints))
        yield Line(mentions[:1] if same == KEEP else mentions, same, where)


class IdIndex:
    """Finds a row by its id as written or, failing that, as a spreadsheet may have changed it."""

    def __init__(self, ids: Iterable[object], name: str) -> None:
        self.ids, self.name = list(map(cell_text, ids)), name

    def rows(self, id: str) -> list[int]:
        return self._exact.get(id) or self._loose.get(loosened(id), [])

    def position(self, id: str, where: str) -> int:
        """The one row with an id."""
        rows = self.rows(id)
        if len(rows) > 1:
            raise InputError(f'{where}: the id "{id}" fits several rows of {self.name}. Name rows by a unique --id.')
        if not rows:
            raise InputError(f'{where}: {self.name} has no row with the id "{id}". Correct it, or see --id.')
        return rows[0]

    @cached_property
    def _exact(self) -> dict[str, list[int]]:
        return _rows_by_id(self.ids)

    @cached_property
    def _loose(self) -> dict[str, list[int]]:
        return _rows_by_id(map(loosened, self.ids))


def _rows_by_id(ids: Iterable[str]) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row, id in enumerate(ids):
        rows.setdefault(id, []).append(row)
    return rows


def loosened(id: str) -> str:
    """An id without outer spaces, the apostrophe that guards a formula, or the zeros around a whole number.

    >>> loosened("'=A "), loosened("007"), loosened("7.0")
    ('=A', '7', '7')
    """
    id = unicodedata.normalize("NFC", id).strip().removeprefix("'")
    return number[1] if (number := _WHOLE_NUMBER.fullmatch(id)) else id
