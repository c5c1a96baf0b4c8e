"""How often a collection uses each word, which tells a typo from another good word."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textsim.verification.cleaning import cleaned
from textsim.verification.hashing import CELL_BITS, Characters, cell_of, word_cells


class WordCounts:
    """A Count-Min sketch of one row (Cormode and Muthukrishnan), so its size does not follow the vocabulary.

    A collision makes a typo look like a good word, and the text that has it then stays.

    >>> counts = WordCounts.of(["Plum jam", "plum tart"])
    >>> counts["plum"], counts["pear"], counts.total
    (2, 0, 4)
    """

    def __init__(self) -> None:
        self.cells = np.zeros(1 << CELL_BITS, np.uint32)
        self.total = 0

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        """Count the words of some texts. A text that is repeated counts once."""
        counts = cls()
        counts.add(word_cells(Characters.of([cleaned(text) for text in dict.fromkeys(texts)])))
        return counts

    def copy(self) -> Self:
        """Counts that can grow while these stay as they are."""
        counts = type(self)()
        if self.total:
            counts.cells, counts.total = self.cells.copy(), self.total
        return counts

    def add(self, cells: NDArray[np.uint32]) -> None:
        """Count one use of the word in each of these cells."""
        np.add.at(self.cells, cells, np.uint32(1))
        self.total += len(cells)

    def __getstate__(self) -> tuple[NDArray[np.uint32], NDArray[np.uint32], int]:
        """Most cells are empty, and need not travel."""
        used = np.flatnonzero(self.cells).astype(np.uint32)
        return used, self.cells[used], self.total

    def __setstate__(self, state: tuple[NDArray[np.uint32], NDArray[np.uint32], int]) -> None:
        self.cells = np.zeros(1 << CELL_BITS, np.uint32)
        used, self.cells[used], self.total = state

    def __getitem__(self, word: str) -> int:
        return self.cells.item(cell_of(word))
