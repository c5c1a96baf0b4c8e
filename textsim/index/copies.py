"""What an open index holds for verifying new texts against the stored ones. None of it is in the file."""

from dataclasses import dataclass, field
from sqlite3 import Connection
from typing import Self

import numpy as np

from textsim.deduplication.verify import RowVerifier
from textsim.index import tables
from textsim.index.snapshot import Snapshot
from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work
from textsim.tables.spooled import lengths_in
from textsim.vectors.collection import Document
from textsim.verification.row_reader import RowReader
from textsim.verification.rows import LocalRows
from textsim.verification.survey import Survey


@dataclass(frozen=True, eq=False)
class _Documents:
    """A batch, and after it the stored documents, which are read as they are needed."""

    sql: Connection
    batch: list[Document]
    stored: Snapshot
    lengths: Positions

    def take(self, rows: Positions) -> list[Document]:
        is_new = rows < len(self.batch)
        stored = tables.read_documents(self.sql, self.stored.numbers[rows[~is_new] - len(self.batch)])
        return [*(self.batch[row] for row in rows[is_new].tolist()), *stored]


@dataclass(frozen=True, eq=False)
class StoredSurvey:
    """The survey of the stored documents with these numbers."""

    numbers: Positions = field(default_factory=lambda: np.empty(0, np.int64))
    lengths: Positions = field(default_factory=lambda: np.empty(0, np.int64))
    survey: Survey = field(default_factory=Survey)

    def refreshed(self, sql: Connection, stored: Snapshot, reader: RowReader) -> Self:
        """Only the documents added since are read. After a removal all are, since their words count no longer."""
        known = self if np.array_equal(self.numbers, stored.numbers[: len(self.numbers)]) else type(self)()
        new = np.arange(len(known.numbers), len(stored.numbers))
        if not len(new):
            return known
        lengths = np.concatenate([known.lengths, tables.document_lengths(sql, int(stored.numbers[new[0]]))])
        texts = _rows(_Documents(sql, [], stored, lengths))
        return type(self)(stored.numbers, lengths, known.survey.extended(texts, new, reader))

    def verifier(self, sql: Connection, stored: Snapshot, batch: list[Document], reader: RowReader) -> RowVerifier:
        """For the rows of a batch, followed by the stored ones."""
        texts = _rows(_Documents(sql, batch, stored, np.concatenate([lengths_in(batch), self.lengths])))
        survey = self.survey.extended(texts, np.arange(len(batch)), reader)
        return RowVerifier(texts, reader, survey.where(np.roll(np.arange(len(survey)), len(batch))))


def _rows(documents: _Documents) -> LocalRows:
    return LocalRows([documents], Work())  # one thread, as the transaction belongs to the caller's
