"""The texts of a dedup's rows, wherever they lie. A function is brought to them, and only its results come back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from textsim.runtime.arrays import Array, Positions
from textsim.runtime.work import Work, weighed_slices
from textsim.tuning import tuning
from textsim.vectors.collection import Document

Result = TypeVar("Result")
Cells: TypeAlias = list[list[str]]
"""For each column, the texts of some rows."""
PairReader: TypeAlias = Callable[[Cells, Positions, Positions], Array]
"""Gives a value for each pair of places among the rows."""

CHARACTERS_A_ROW = 16
"""What a row weighs beside its length, so that a step of short texts is no longer than any other."""


class TextRows(Protocol):
    """Rows of texts, in memory, in a scratch file, in an index or on a cluster."""

    @property
    def work(self) -> Work:
        """The threads and the progress of this process."""

    @property
    def lengths(self) -> Positions:
        """The number of characters in each row."""

    def map_rows(self, read: Callable[[Cells], Result], rows: Positions, stage: str) -> Iterator[Result]:
        """What ``read`` makes of each of some lots, into which the ascending ``rows`` are cut."""

    def map_pairs(self, read: PairReader, left: Positions, right: Positions, stage: str) -> Array:
        """What ``read`` makes of each pair. There is at least one, and ``left`` ascends."""


class Column(Protocol):
    """The documents of one column, which may have to be fetched."""

    @property
    def lengths(self) -> Positions: ...

    def take(self, rows: Positions) -> Sequence[Document]: ...


@dataclass(frozen=True, eq=False)
class LocalRows:
    """Rows that this process can read."""

    columns: Sequence[Column]
    work: Work

    @cached_property
    def lengths(self) -> Positions:
        return np.asarray(sum(column.lengths for column in self.columns))

    def map_rows(self, read: Callable[[Cells], Result], rows: Positions, stage: str) -> Iterator[Result]:
        steps = steps_of(self.lengths[rows], 4 * tuning.step_size)
        return self.work.map(lambda step: read(self._cells(rows[step])), steps, stage)

    def map_pairs(self, read: PairReader, left: Positions, right: Positions, stage: str) -> Array:
        def read_step(step: slice) -> Array:
            rows, places = np.unique(np.concatenate([left[step], right[step]]), return_inverse=True)
            return read(self._cells(rows), *np.split(places, 2))

        steps = steps_of(self.lengths[left] + self.lengths[right], 4 * tuning.step_size)
        return np.concatenate(list(self.work.map(read_step, steps, stage)))

    def _cells(self, rows: Positions) -> Cells:
        return [as_texts(column.take(rows)) for column in self.columns]


def steps_of(lengths: Positions, size: int) -> list[slice]:
    """Cut rows or pairs of these lengths into steps of about ``size`` characters."""
    return weighed_slices(np.concatenate([[0], np.cumsum(lengths + CHARACTERS_A_ROW)]), size)


def as_texts(docs: Sequence[Document]) -> list[str]:
    """A list of tokens among texts is read as its words."""
    return [doc if isinstance(doc, str) else " ".join(map(str, doc)) for doc in docs]
