"""The SQLite connection: whose file it is, transactions, and errors that say what to do."""

import sqlite3
import time
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from textsim.errors import InputError

APPLICATION_ID = int.from_bytes(b"tsim")
VERSION = 2
"""Version 2 added the tokenizer's rules, fold and ignore. A file of version 1 stays so when it is written to."""
WAIT_SECONDS = 600
"""How long a call waits for another connection's lock."""

_TROUBLE_AROUND_THE_FILE = (
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)


class DamageError(sqlite3.DatabaseError):
    """SQLite reads the file, but what it holds cannot be right."""


class Database:
    """One connection, which threads take turns to use."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.name = "The index" if path is None else str(path)
        self._lock = RLock()
        if path is not None:
            path = path.absolute()  # so that no name has a special meaning to SQLite
            self._look_at(path)
        with self._explaining():
            # Ctrl-C cannot end SQLite's own wait, so that is short and repeated.
            self._sql = sqlite3.connect(path or ":memory:", timeout=0.2, isolation_level=None, check_same_thread=False)
            self._close = weakref.finalize(self, self._sql.close)

    def close(self) -> None:
        with self._lock:
            self._close()

    def configure(self) -> None:
        """Set what SQLite does not keep in the file."""
        with self._explaining():
            self._patiently("PRAGMA synchronous = EXTRA")  # a commit outlasts a power cut
            self._patiently("PRAGMA fullfsync = ON")  # macOS needs this for it, as its fsync leaves the drive's cache
            self._patiently("PRAGMA cache_size = -65536")

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """One view of the file, whose changes all happen or all do not. Writers go one at a time."""
        with self._lock, self._explaining():
            if not self._close.alive:
                raise InputError(f"{self.name} is closed. Open it again with Index(path), or close it later.")
            if self._sql.in_transaction:
                yield from self._within_transaction()
                return
            try:
                self._patiently("BEGIN IMMEDIATE" if write else "BEGIN")
                (version,) = self._patiently("PRAGMA user_version").fetchone()
                if version > VERSION:
                    raise InputError(
                        f"{self.name} has format version {version}, from a newer textsim. Upgrade to open it."
                    )
                yield self._sql
                self._patiently("COMMIT")
            finally:
                self._sql.rollback()

    def _within_transaction(self) -> Iterator[sqlite3.Connection]:
        """A step of a transaction that is under way, which can be undone alone."""
        self._sql.execute("SAVEPOINT step")
        try:
            yield self._sql
        except BaseException:
            if self._sql.in_transaction:  # SQLite ends it itself on some errors, such as a full disk
                self._sql.execute("ROLLBACK TO step")
            raise
        finally:
            if self._sql.in_transaction:
                self._sql.execute("RELEASE step")

    def foreign(self) -> InputError:
        """The refusal of another program's file."""
        return InputError(f"{self.name} is not a textsim index, and was left as it is. Name an index, or a new file.")

    def _look_at(self, path: Path) -> None:
        """Refuse another program's database before a real connection could replay its journal.

        Python's ``open`` will not do: closing that file would drop the locks of this process's other connections.
        """
        try:
            if path.exists() and not path.is_file():
                raise self.foreign()
            filled = path.exists() and path.stat().st_size > 0
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot open {self.name}: {error}.") from error
        if filled:
            with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as sql:
                if sql.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                    raise self.foreign()

    def _patiently(self, statement: str) -> sqlite3.Cursor:
        deadline = time.monotonic() + WAIT_SECONDS
        while True:
            try:
                return self._sql.execute(statement)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote damaged bytes
            code = _code(error)
            if code == sqlite3.SQLITE_NOTADB:
                raise self.foreign() from error
            if code == sqlite3.SQLITE_BUSY:
                problem = f"stayed locked for {WAIT_SECONDS:g} seconds. Try again when its other user has finished"
            elif code in _TROUBLE_AROUND_THE_FILE:
                problem = f"cannot be used: {error}. Check that its folder exists, can be written and has room"
            else:
                problem = f"is damaged ({str(error)[:100]}). Restore a copy, or build a new index"
            raise InputError(f"{self.name} {problem}. Nothing was changed.") from error


def _code(error: Any) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
