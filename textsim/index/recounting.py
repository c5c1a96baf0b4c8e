"""Keeps the counts of a ``kiwi`` index true. Each version of Kiwi splits some texts in its own way.

A query split by one version would miss the same text as another version split it. So such an index records the version
that made its counts, and any other version counts the stored documents again.
"""

import os
from sqlite3 import Connection

from textsim.errors import InputError
from textsim.index import tables
from textsim.index.database import Database
from textsim.index.snapshot import Snapshot
from textsim.runtime.work import Work
from textsim.text.morphemes import kiwi_version
from textsim.text.tokenizer import Splitter, Tokenizer
from textsim.vectors.counting import count_terms


def recount_if_stale(database: Database, tokenizer: Splitter) -> None:
    """Bring the counts of a newly opened index up to the installed Kiwi."""
    if database.path is None or not isinstance(tokenizer, Tokenizer) or tokenizer.kind != "kiwi":
        return
    with database.transaction() as sql:
        if _recorded_version(sql) == kiwi_version():
            return
    is_writable = all(os.access(path, os.W_OK) for path in (database.path, database.path.parent))
    with database.transaction(write=is_writable) as sql:
        stored = Snapshot.empty().refreshed(sql)
        docs = [tables.read_document(sql, id) or "" for id in stored.ids]
        counts = count_terms(docs, tokenizer, Work())
        fresh = stored.align(sql, counts)
        is_stale = fresh.shape != stored.counts.shape or (fresh != stored.counts).nnz
        if is_stale and not is_writable:
            raise InputError(
                f"{database.name} was built with another version of Kiwi, and is read-only."
                " Open a copy that can be written, and textsim will count its documents again."
            )
        if is_stale:
            tables.delete(sql, stored.numbers)
            tables.append(sql, stored.ids, docs, counts)
        if is_writable:
            sql.execute("CREATE TABLE IF NOT EXISTS kiwi (version TEXT NOT NULL)")
            sql.execute("REPLACE INTO kiwi (rowid, version) VALUES (1, ?)", [kiwi_version()])


def _recorded_version(sql: Connection) -> str | None:
    has_table = sql.execute("SELECT 1 FROM sqlite_master WHERE name = 'kiwi'").fetchone()
    row = sql.execute("SELECT version FROM kiwi").fetchone() if has_table else None
    return row[0] if row else None
