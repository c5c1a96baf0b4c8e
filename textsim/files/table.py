"""The rows of some files as one table, which knows where each row came from."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from textsim.files.formats.base import Part
from textsim.files.formats.documents import FolderReader
from textsim.files.formats.registry import FORMATS
from textsim.files.source.options import Reading
from textsim.runtime.arrays import Floats
from textsim.tables.spooled import stored_like
from textsim.tables.table import Table


@dataclass(kw_only=True, eq=False, repr=False)
class FileTable(Table):
    """The rows of some files, end to end."""

    paths: Sequence[Path]
    reading: Reading
    parts: Sequence[Part]
    notes: list[str]
    """Each choice that was made for the user."""

    @property
    def format(self) -> str:
        """The format that the kept rows are written in, unless another is asked for."""
        return self.parts[0].format

    @property
    def piped_format(self) -> str:
        """The same for a pipe, which gets text."""
        if self.files or (FORMATS[self.format].is_text and FORMATS[self.format].write):
            return self.format
        layouts = {(part.format, part.reader.layout) for part in self.parts}
        if FORMATS[self.format].is_text and len(layouts) == 1:
            return self.format
        return "ris" if self.holds_citations else "csv"

    @property
    def holds_citations(self) -> bool:
        """Whether every file is an export of citations."""
        return not self.files and all(FORMATS[part.format].holds_citations for part in self.parts)

    @property
    def files(self) -> FolderReader | None:
        """The only reader, if the rows are whole files."""
        reader = self.parts[0].reader
        return reader if isinstance(reader, FolderReader) else None

    @property
    def modified(self) -> Floats | None:
        return self.files.modified if self.files else None

    @property
    def unit(self) -> str:
        """What the places of rows count: lines, rows, records or files."""
        return self.parts[0].reader.unit

    @cached_property
    def starts(self) -> list[int]:
        """The first row of each part, and the end of the last."""
        return [0, *accumulate(part.size for part in self.parts)]

    def where(self, row: int) -> str:
        at = bisect_right(self.starts, row) - 1
        _, reader, rows = self.parts[at]
        return f"{reader.name}, {reader.unit} {rows.places[row - self.starts[at]]:,}"

    def take(self, rows: Sequence[int | None], *, with_ids: bool = False) -> dict[str, Sequence[Any]]:
        """Every column at some rows, where None gives a blank row; ``with_ids`` adds ids if no column has them."""
        columns = self.stored
        if with_ids and self.id_column is None:
            columns = {self.unit if "id" in columns else "id": self.ids, **columns}
        return {
            name: stored_like(cells, (None if row is None else cells[row] for row in rows))
            for name, cells in columns.items()
        }

    def reach(self, wanted: str) -> str | None:
        """A path may start at the top of a JSON file, above its rows."""
        return super().reach(wanted) or super().reach(wanted.removeprefix(self.parts[0].reader.prefix))
