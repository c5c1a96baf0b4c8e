"""A call's tables, read and reduced to their distinct rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.work import Work
from textsim.scorers.judge.fields import Field, Valued, choose_fields
from textsim.scorers.judge.lexicon import CellReader, Lexicon
from textsim.scorers.judge.rows import DistinctRows
from textsim.text.tokenizer import Tokenizer

CellsByColumn = Mapping[str, Sequence[str]]
"""The cells of a table, by column."""


@dataclass(frozen=True, eq=False)
class DistinctRecords:
    """Rows of one table that have the same values in all the fields are judged as one."""

    fields: Sequence[Field]
    rows: DistinctRows
    distinct_row: Positions
    """For each row of the call."""

    @cached_property
    def first_copy(self) -> Positions:
        """For each distinct row, the first row of the call that it stands for."""
        return np.unique(self.distinct_row, return_index=True)[1]

    @classmethod
    def of(
        cls, tables: Sequence[CellsByColumn], tokenizer: Tokenizer, work: Work, fields: Sequence[Field] = ()
    ) -> Self:
        """Read the tables. The fields are chosen, unless they are given."""
        reader = CellReader(tokenizer, has_placeholders=any(len(table) > 1 for table in tables))
        lexicon, values = Lexicon.of([cells for table in tables for cells in table.values()], reader, work)
        in_order = iter(values)
        valued = Valued(lexicon, [{name: next(in_order) for name in table} for table in tables])
        fields = fields or choose_fields(valued, work)

        distinct, numbers, first_number = [], [], 0
        for side in range(len(tables)):
            rows, number_of_row = _distinct(valued.values(side, fields))
            distinct.append(rows)
            numbers.append(first_number + number_of_row)
            first_number += len(rows)
        all_rows = DistinctRows(lexicon, np.concatenate(distinct), len(distinct[0]), crossed=len(tables) > 1)
        return cls(fields, all_rows, np.concatenate(numbers))


def _distinct(values: Positions) -> tuple[Positions, Positions]:
    rows, number_of_row = np.unique(values, axis=0, return_inverse=True)
    return rows, number_of_row.ravel()
