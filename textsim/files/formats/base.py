"""What every format's reader gives."""

from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import BinaryIO, ClassVar, NamedTuple, Self

from textsim.files.source.limits import check_shape
from textsim.tables.cells import ABSENT, Columns


class Batch(NamedTuple):
    """Some rows that follow each other in a file. A column that none of them has may be left out."""

    columns: Columns
    places: Sequence[int]
    """Where each row is in the file, in its reader's ``unit``."""


@dataclass(frozen=True)
class RowEdit:
    """How a copy differs from its original."""

    removed: Sequence[int] = ()
    """The ascending positions of the rows to leave out."""
    added: Columns = field(default_factory=dict)
    """New columns, with a cell for each row of the original."""
    changed: Columns = field(default_factory=dict)
    """New cells for columns that it has, with None for each that stays. Such an edit adds no columns."""

    def within(self, start: int, stop: int) -> "RowEdit":
        """The edit of some rows alone, with positions counted from ``start``."""
        removed = self.removed[bisect_left(self.removed, start) : bisect_left(self.removed, stop)]
        added = {name: cells[start:stop] for name, cells in self.added.items()}
        changed = {name: cells[start:stop] for name, cells in self.changed.items()}
        return RowEdit([row - start for row in removed], added, changed)

    def kept(self, size: int) -> list[int]:
        """The positions that stay, of ``size`` rows."""
        gone = set(self.removed)
        return [row for row in range(size) if row not in gone]

    def added_at(self, row: int) -> dict[str, object]:
        """One row's new cells."""
        return {name: cells[row] for name, cells in self.added.items()}

    def changed_at(self, row: int) -> dict[str, object]:
        """Those of one row's cells that change."""
        return {name: cells[row] for name, cells in self.changed.items() if cells[row] is not None}


class Reader(ABC):
    """One file of a known format, whose header and dialect are settled, and whose rows can be read again and again."""

    unit: ClassVar[str] = "line"
    """What the places of rows count, from 1."""

    name: str
    id_column: str | None = None
    """The column that names rows by the format's own rules, if any."""
    index_columns: Sequence[str] = ()
    """The columns in which pandas has stored an index."""
    text_column: str | None = None
    """The column to compare by the format's own rules, if any."""
    compared: Sequence[str] = ()
    """The columns that say what a record is about, if the format has others that only say where it is from."""
    prefix = ""
    """The dotted path to the rows within the file, with which a column's name may start."""
    changes_cells: ClassVar[bool] = True
    """Whether ``copy`` can change cells. If not, such an edit is written as a new table."""

    @property
    def notes(self) -> list[str]:
        """Each choice that was made for the user, once the rows have been read."""
        return []

    @property
    def arrow_types(self) -> Mapping[str, object]:
        """The type of each column, where the format has Arrow's."""
        return {}

    @property
    def layout(self) -> Hashable:
        """Files of equal layouts can be copied into one."""
        return id(self)

    def is_large(self) -> bool:
        """Whether the rows can be read a batch at a time, and are better not all held in memory."""
        return False

    @abstractmethod
    def batches(self) -> Iterator[Batch]:
        """The rows. Formats of lines, and Parquet, hold only one batch at a time."""

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        """Write some files of one layout, this one first, as they came but for their edits."""
        raise NotImplementedError  # the table of formats says which are read only

    def copy_alone(self, file: BinaryIO, edit: RowEdit) -> None:
        """As ``copy``, for this file alone, in a folder laid out as the input's."""
        self.copy(file, [(self, edit)])

    def whole(self) -> Batch:
        """All the batches, joined."""
        columns: dict[str, list[object]] = {}
        places = array("q")
        for batch in self.batches():
            new = [name for name in batch.columns if name not in columns]
            check_shape(self.name, len(places) + len(batch.places), len(columns) + len(new))
            columns.update((name, [ABSENT] * len(places)) for name in new)
            for name, cells in columns.items():
                cells.extend(batch.columns.get(name) or repeat(ABSENT, len(batch.places)))
            places.extend(batch.places)
        return Batch(columns, places)


class Part(NamedTuple):
    """What was read of one file, or of one folder of documents."""

    format: str
    reader: Reader
    rows: Batch

    @property
    def size(self) -> int:
        """The number of rows."""
        return len(self.rows.places)
