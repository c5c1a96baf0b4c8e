"""A column that repeats the cells of another, and holds only their positions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar, overload

from textsim.runtime.arrays import Positions
from textsim.runtime.work import even_slices

Cell = TypeVar("Cell")

CELLS_A_BLOCK = 1 << 14


@dataclass(frozen=True, eq=False)
class Picked(Sequence[Cell]):
    """``cells[position]`` for each position, looked up as it is read.

    >>> import numpy as np
    >>> fruit = Picked(["plum", "pear"], np.array([1, 1, 0]))
    >>> list(fruit), fruit[-1], fruit[:2]
    (['pear', 'pear', 'plum'], 'plum', ['pear', 'pear'])
    """

    cells: Sequence[Cell] | Mapping[int, Cell]
    positions: Positions

    def __len__(self) -> int:
        return len(self.positions)

    def __iter__(self) -> Iterator[Cell]:
        return chain.from_iterable(self[block] for block in even_slices(len(self), CELLS_A_BLOCK))

    @overload
    def __getitem__(self, at: int) -> Cell: ...
    @overload
    def __getitem__(self, at: slice) -> list[Cell]: ...
    def __getitem__(self, at: int | slice) -> Cell | list[Cell]:
        if isinstance(at, slice):
            return [self.cells[position] for position in self.positions[at].tolist()]
        return self.cells[int(self.positions[at])]
