"""A call's tables, read and reduced to their distinct rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from textsim.runtime.arrays import Floats, Mask, Positions
from textsim.runtime.runs import numbered_rows
from textsim.runtime.work import Work
from textsim.scorers.judge.cells import CellReader, CellWords, FieldCells
from textsim.scorers.judge.lexicon import Lexicon
from textsim.scorers.judge.records import Records
from textsim.scorers.judge.word_alignment import BLANK
from textsim.text.tokenizer import Tokenizer

CellsByColumn = Mapping[str, Sequence[str]]
"""The cells of a table, by column."""

COINCIDENCE = 0.02
"""Equal rows may be a coincidence if chance would give such a row a twin more often than this."""


class Field(NamedTuple):
    """A column of the first table and its partner in the second. Either may lack one."""

    left: str | None
    right: str | None = None

    @property
    def name(self) -> str:
        return " / ".join(dict.fromkeys(name for name in self if name))


@dataclass(frozen=True, eq=False)
class DistinctRecords:
    """Rows of one table that have the same values in all the fields are judged as one."""

    fields: Sequence[Field]
    records: Records
    distinct_row: Positions
    """For each row of the call."""

    @classmethod
    def of(cls, tables: Sequence[CellsByColumn], fields: Sequence[Field], tokenizer: Tokenizer, work: Work) -> Self:
        """Read some fields of one table or two."""
        sizes = [len(next(iter(table.values()))) for table in tables]
        reader = CellReader(tokenizer, has_placeholders=any(len(table) > 1 for table in tables))

        def read(field: Field) -> FieldCells:
            named = zip(tables, field, sizes, strict=False)
            return reader.read([[""] * size if name is None else table[name] for table, name, size in named])

        columns = list(Work(1, work.progress).map(read, fields, "Reading cells"))
        side = np.repeat(np.arange(len(tables)), sizes)
        distinct_row, first = _distinct(side, columns)
        value_of: dict[CellWords, int] = {(): BLANK}
        cells, values = np.empty((2, len(first), len(fields)), np.int32)
        for at, column in enumerate(columns):
            cells[:, at] = column.of_rows[first]
            values[:, at] = np.array([value_of.setdefault(words, len(value_of)) for words in column.words])[
                cells[:, at]
            ]
        n_left, by_kind = int(np.count_nonzero(side[first] == 0)), [column.values for column in columns]
        records = Records(Lexicon.of(list(value_of)), values, cells, by_kind, n_left, crossed=len(tables) > 1)
        return cls(fields, records, distinct_row)

    @cached_property
    def first_copy(self) -> Positions:
        """For each distinct row, the first row of the call that it stands for."""
        return np.unique(self.distinct_row, return_index=True)[1]

    def coincidences(self) -> Mask:
        """The distinct rows of one table whose copies tell so little that chance explains them, as in a survey.

        The rows that agree with one in all fields but one would agree in that too as often as its value occurs. That
        allows for fields that go together, such as a product and its price.
        """
        copies = np.bincount(self.distinct_row, minlength=len(self.records))
        if copies.max(initial=0) < 2:
            return np.zeros(len(copies), bool)
        values, n_rows = self.records.values, len(self.distinct_row)
        shares = [_others_alike(field, copies) / n_rows for field in values.T]
        expected = n_rows * np.prod(shares, axis=0)
        hashed = values * np.random.default_rng(0).integers(1 << 62, size=values.shape[1])
        whole = hashed.sum(axis=1)
        for field, share in zip(hashed.T, shares, strict=True):
            rest = np.unique(whole - field, return_inverse=True)[1]
            expected = np.maximum(expected, _others_alike(rest, copies) * share)
        return np.asarray((copies > 1) & (expected > COINCIDENCE))


def _others_alike(labels: Positions, copies: Positions) -> Floats:
    """For each distinct row, the rows with its label that are not its own copies."""
    return np.asarray(np.bincount(labels, copies)[labels] - copies)


def _distinct(side: Positions, columns: Sequence[FieldCells]) -> tuple[Positions, Positions]:
    """The number of each row among the distinct ones, and a row for each number. Neither depends on the rows' order."""
    identities = [column.identities[column.of_rows] for column in columns]
    in_order = np.lexsort([*(column.of_rows for column in reversed(columns)), side])
    kinds = numbered_rows(np.column_stack([side, *identities]))
    first = in_order[np.sort(np.unique(kinds[in_order], return_index=True)[1])]
    number_of_kind = np.empty(kinds.max(initial=-1) + 1, np.int64)
    number_of_kind[kinds[first]] = np.arange(len(first))
    return number_of_kind[kinds], first
