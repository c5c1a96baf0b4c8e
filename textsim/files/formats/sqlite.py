"""One table of a SQLite database, which is opened for reading only."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice

from textsim.errors import InputError
from textsim.files.formats.base import Batch, Reader
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_growth
from textsim.files.source.options import Reading
from textsim.tables.names import find_column, listed, unique_names

_BATCH_ROWS = 1024
_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"


class SqliteReader(Reader):
    """The only table, or the one that ``sheet`` names. Its primary key names the rows."""

    unit = "row"

    def __init__(self, source: Input, reading: Reading) -> None:
        self.name, self._source = source.name, source
        with self._connected() as database:
            tables = [name for (name,) in database.execute(_TABLES)]
            table = find_column(tables, reading.sheet or (tables[0] if len(tables) == 1 else ""))
            if table is None:
                raise InputError(f"Choose a table of {self.name} with --sheet. It has {listed(tables) or 'none'}.")
            keys = database.execute("SELECT name FROM pragma_table_info(?) WHERE pk", [table]).fetchall()
        self._quoted_table = '"' + table.replace('"', '""') + '"'
        self.id_column = keys[0][0] if len(keys) == 1 else None

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        """A file is opened in place, because its latest rows may be in the log beside it."""
        path = self._source.path
        is_in_place = self._source.stamp is not None and not self._source.is_packed
        address = f"{path.absolute().as_uri()}?mode=ro" if is_in_place else ":memory:"
        with parsing(self.name, "SQLite"), closing(sqlite3.connect(address, uri=True)) as database:
            if not is_in_place:
                content = self._source.read()
                database.deserialize(content[:18] + b"\1\1" + content[20:])  # these two bytes say that it has no log
            database.text_factory = lambda text: text.decode("utf-8", "backslashreplace")
            yield database

    def is_large(self) -> bool:
        return self._source.content is None

    def batches(self) -> Iterator[Batch]:
        with self._connected() as database:
            rows = database.execute(f"SELECT * FROM {self._quoted_table} NOT INDEXED")  # in the table's own order
            names = unique_names(name for name, *_ in rows.description)
            yield Batch(dict.fromkeys(names, ()), ())
            first, checked = 1, self._within_limits(rows)
            while some := list(islice(checked, _BATCH_ROWS)):
                yield Batch(dict(zip(names, zip(*some, strict=True), strict=True)), range(first, first + len(some)))
                first += len(some)

    def _within_limits(self, rows: Iterator[tuple[object, ...]]) -> Iterator[tuple[object, ...]]:
        """Generated columns and defaults take no room in the file."""
        size = 0
        for row in rows:
            size += sum(len(cell) for cell in row if isinstance(cell, str | bytes))
            check_growth(self.name, size, self._source.stored_size)
            yield row
