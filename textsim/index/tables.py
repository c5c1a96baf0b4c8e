"""The stored format, as docs/index.md describes it. Each function runs inside its caller's transaction."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice, pairwise
from numbers import Integral
from sqlite3 import Connection
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from textsim.errors import InputTypeError
from textsim.index.database import APPLICATION_ID, VERSION, DamageError
from textsim.index.results import Id
from textsim.runtime.arrays import Positions
from textsim.runtime.work import even_slices
from textsim.text.tokenizer import Tokenizer, stored_tokenizer
from textsim.vectors.collection import Document, Sparse, Term
from textsim.vectors.counting import Counts
from textsim.vectors.rows import document_frequencies

# Columns without a type keep 1 and "1" apart.
SCHEMA = (
    "CREATE TABLE state (tokenizer TEXT NOT NULL, size INTEGER NOT NULL, next_number INTEGER NOT NULL,"
    " next_id NOT NULL)",
    "CREATE TABLE terms (number INTEGER PRIMARY KEY, term UNIQUE, frequency INTEGER NOT NULL)",
    "CREATE TABLE documents (number INTEGER PRIMARY KEY, id NOT NULL UNIQUE, checksum INTEGER NOT NULL,"
    " counts BLOB NOT NULL, document NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
ENTRY = np.dtype([("term", "<i4"), ("count", "<i4")])
VALUES_A_STATEMENT = 900
"""Older builds of SQLite take no more than 999."""
ROWS_A_STATEMENT = 64
ABSENT = -1

_CHECKED = "checksum, CAST(counts AS BLOB), CAST(document AS BLOB)"
_ROWS = f"SELECT number, id, {_CHECKED} FROM documents"


class State(NamedTuple):
    """Numbers are never reused, so an index in the same state holds the same documents."""

    size: int
    next_number: int
    next_id: int


class StoredDocuments(NamedTuple):
    """Stored documents in order of adding. A column of ``counts`` is a term's number."""

    numbers: Positions
    ids: list[Id]
    counts: Sparse


def create(sql: Connection, settings: dict[str, Any] | None) -> None:
    """Lay out an empty index for a tokenizer with these settings."""
    for statement in SCHEMA:
        sql.execute(statement)
    sql.execute("INSERT INTO state VALUES (?, 0, 0, 0)", [json.dumps(settings)])


def pragma(sql: Connection, name: str) -> Any:
    """The first value that a pragma gives."""
    return sql.execute(f"PRAGMA {name}").fetchall()[0][0]


def read_state(sql: Connection) -> State:
    rows = [tuple(map(_unpack, row)) for row in sql.execute("SELECT size, next_number, next_id FROM state")]
    if len(rows) != 1 or set(map(type, rows[0])) != {int}:
        raise DamageError("its state is unreadable")
    return State(*rows[0])


def read_tokenizer(sql: Connection) -> Tokenizer:
    try:
        return stored_tokenizer(json.loads(sql.execute("SELECT tokenizer FROM state").fetchone()[0]))
    except (ValueError, TypeError) as error:
        raise DamageError("its tokenizer is unreadable") from error


def check(sql: Connection) -> None:
    """Read the whole file, and raise if any of it is damaged."""
    if pragma(sql, "integrity_check(1)") != "ok":
        raise DamageError("it fails SQLite's integrity check")
    rows = read_rows(sql, 0)
    stored = [frequency for (frequency,) in sql.execute("SELECT frequency FROM terms ORDER BY number")]
    state = read_state(sql)
    if len(rows.ids) != state.size or rows.numbers.max(initial=-1) >= state.next_number:
        raise DamageError("documents are missing")
    if stored != document_frequencies(rows.counts).tolist():
        raise DamageError("its terms do not fit its documents")


def term_numbers(sql: Connection, terms: Sequence[Term]) -> Positions:
    """Each term's number, or ``ABSENT`` if no stored document has it."""
    return _look_up(sql, "SELECT term, number FROM terms WHERE term", terms)


def document_numbers(sql: Connection, ids: Sequence[Id]) -> Positions:
    """The number of the document with each id, or ``ABSENT``."""
    return _look_up(sql, "SELECT id, number FROM documents WHERE id", ids)


def all_numbers(sql: Connection) -> Positions:
    """The number of every document, in no particular order."""
    return np.fromiter(chain.from_iterable(sql.execute("SELECT number FROM documents")), np.int64)


def all_ids(sql: Connection) -> list[Id]:
    return [_unpack(id) for (id,) in sql.execute("SELECT id FROM documents ORDER BY number").fetchall()]


def read_document(sql: Connection, id: Id) -> Document | None:
    """The text or tokens stored under an id, if there are any."""
    row = sql.execute(f"SELECT document, {_CHECKED} FROM documents WHERE id = ?", [_pack(id)]).fetchone()
    if row is None:
        return None
    _verify(id, *row[1:])
    document: Document = _unpack(row[0])
    return document


def read_documents(sql: Connection, numbers: Positions) -> list[Document]:
    """The texts or tokens of the documents with these numbers."""
    select = f"SELECT number, id, document, {_CHECKED} FROM documents WHERE number"
    found = {}
    for number, id, document, *checked in _select_in(sql, select, numbers.tolist()):
        _verify(id, *checked)
        found[number] = _unpack(document)
    return [found[number] for number in numbers.tolist()]


def document_lengths(sql: Connection, first: int) -> Positions:
    """About how many characters each document numbered ``first`` or higher has."""
    rows = sql.execute("SELECT length(document) FROM documents WHERE number >= ? ORDER BY number", [first])
    return np.fromiter(chain.from_iterable(rows), np.int64)


def read_rows(sql: Connection, first: int) -> StoredDocuments:
    """The documents numbered ``first`` or higher."""
    return _gather(sql, sql.execute(f"{_ROWS} WHERE number >= ? ORDER BY number", [first]))


def append(sql: Connection, ids: Sequence[Id], docs: Sequence[Document], counts: Counts) -> None:
    """Store documents whose ids are new."""
    size, first, next_id = read_state(sql)
    matrix = renumbered(counts.matrix, _enter_terms(sql, counts), _width(sql))
    entries = np.empty(matrix.nnz, ENTRY)
    entries["term"], entries["count"] = matrix.indices, matrix.data
    view, offsets = entries.view(np.uint8).data, (ENTRY.itemsize * matrix.indptr.astype(np.int64)).tolist()

    def rows() -> Iterator[tuple[Any, ...]]:
        for number, id, doc, (start, stop) in zip(count(first), ids, docs, pairwise(offsets)):
            packed, counted = _pack(doc), bytearray(view[start:stop])  # sqlite3 binds bytes more slowly
            checksum = crc32(packed.encode() if isinstance(packed, str) else packed, crc32(counted))
            yield number, _pack(id), checksum, counted, packed

    _insert(sql, "INSERT INTO documents", rows(), n_columns=5)
    next_id = max([next_id, *(id + 1 for id in ids if isinstance(id, int))])
    sql.execute(
        "UPDATE state SET size = ?, next_number = ?, next_id = ?", [size + len(ids), first + len(ids), _pack(next_id)]
    )


def delete(sql: Connection, numbers: Positions) -> None:
    """Drop some distinct documents, and free the numbers of the terms that only they had."""
    counts = _gather(sql, _select_in(sql, f"{_ROWS} WHERE number", numbers.tolist())).counts
    terms, losses = (array.tolist() for array in np.unique(counts.indices, return_counts=True))
    sql.executemany(
        "UPDATE terms SET frequency = frequency - ?, term = CASE WHEN frequency > ? THEN term END WHERE number = ?",
        zip(losses, losses, terms, strict=True),
    )
    sql.executemany("DELETE FROM documents WHERE number = ?", zip(numbers.tolist()))
    sql.execute("UPDATE state SET size = size - ?", [len(numbers)])


def renumbered(counts: Sparse, numbers: Positions, width: int) -> Sparse:
    """Counts with column ``j`` moved to ``numbers[j]``, and sorted rows."""
    columns = numbers.astype(counts.indices.dtype).take(counts.indices)
    matrix = sparse.csr_array((counts.data.copy(), columns, counts.indptr), (counts.shape[0], width))
    matrix.sort_indices()
    return matrix


def _enter_terms(sql: Connection, counts: Counts) -> Positions:
    """Count a batch's terms in, and return their numbers. New terms take freed numbers first."""
    terms, gains = list(counts.terms), document_frequencies(counts.matrix)
    numbers = term_numbers(sql, terms) if _width(sql) else np.full(len(terms), ABSENT)
    known, new = np.flatnonzero((numbers != ABSENT) & (gains > 0)), np.flatnonzero((numbers == ABSENT) & (gains > 0))
    freed = sql.execute("SELECT number FROM terms WHERE term IS NULL LIMIT ?", [len(new)]).fetchall()
    numbers[new] = np.fromiter(chain(*freed, count(_width(sql))), np.int64, len(new))
    sql.executemany(
        "UPDATE terms SET frequency = frequency + ? WHERE number = ?",
        zip(gains[known].tolist(), numbers[known].tolist(), strict=True),
    )
    new_terms = [_pack(terms[at]) for at in new.tolist()]
    rows = zip(numbers[new].tolist(), new_terms, gains[new].tolist(), strict=True)
    _insert(sql, "REPLACE INTO terms", rows, n_columns=3)
    return numbers


def _insert(sql: Connection, insert: str, rows: Iterable[tuple[Any, ...]], n_columns: int) -> None:
    """Put many rows into each statement, which takes half the time of a statement for each."""
    values, one_row = chain.from_iterable(rows), f"({','.join('?' * n_columns)})"
    while some := list(islice(values, ROWS_A_STATEMENT * n_columns)):
        sql.execute(f"{insert} VALUES {','.join([one_row] * (len(some) // n_columns))}", some)


def _width(sql: Connection) -> int:
    return int(sql.execute("SELECT coalesce(max(number) + 1, 0) FROM terms").fetchone()[0])


def _gather(sql: Connection, rows: Iterator[Any]) -> StoredDocuments:
    numbers, ids, ends, counted = [], [], [0], bytearray()
    for number, id, checksum, counts, document in rows:
        _verify(id, checksum, counts, document)
        numbers.append(number)
        ids.append(_unpack(id))
        counted += counts
        ends.append(len(counted))
    entries, width = np.frombuffer(counted, ENTRY, len(counted) // ENTRY.itemsize), _width(sql)
    terms, values = entries["term"].astype(np.int32), entries["count"].astype(np.int32)
    if width >= 1 << 31 or terms.min(initial=0) < 0 or terms.max(initial=-1) >= width:
        raise DamageError("terms are missing")
    indptr = (np.array(ends) // ENTRY.itemsize).astype(np.int32 if len(terms) < 1 << 31 else np.int64)
    return StoredDocuments(
        np.array(numbers, np.int64), ids, sparse.csr_array((values, terms, indptr), (len(ids), width))
    )


def _verify(id: Any, checksum: int, counts: bytes | None, document: bytes | None) -> None:
    if counts is None or document is None or crc32(document, crc32(counts)) != checksum:
        raise DamageError(f"the document {id!r} fails its checksum")


def _look_up(sql: Connection, select: str, keys: Sequence[Term]) -> Positions:
    packed = list(map(_pack, keys))
    found = dict(_select_in(sql, select, packed))
    return np.array([found.get(key, ABSENT) for key in packed], np.int64)


def _select_in(sql: Connection, select: str, values: list[Any]) -> Iterator[Any]:
    for part in even_slices(len(values), VALUES_A_STATEMENT):
        yield from sql.execute(f"{select} IN ({','.join('?' * len(values[part]))})", values[part]).fetchall()


def _pack(value: Any) -> Any:
    """A text or an integer as itself, where SQLite can hold it. Anything else is JSON in a BLOB."""
    try:
        if isinstance(value, str):
            if not value.isascii():
                value.encode()
            return value
        if isinstance(value, (int, Integral)) and -(1 << 63) <= int(value) < 1 << 63:
            return int(value)
    except UnicodeEncodeError:  # a lone surrogate, as in a file name that is not UTF-8
        pass
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "surrogatepass")
    except TypeError as error:
        raise InputTypeError(f"An index cannot hold the token {value!r}. Make tokens strings or integers.") from error


def _unpack(value: Any) -> Any:
    try:
        return json.loads(value.decode("utf-8", "surrogatepass")) if type(value) is bytes else value
    except ValueError as error:
        raise DamageError("a value is unreadable") from error
