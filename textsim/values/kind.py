"""What every kind of value can do, and the steps that several share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from textsim.runtime.arrays import Floats, Positions
from textsim.values.findings import Comparison

Strings = NDArray[np.object_]

MOST = 0.7
"""The share of a column's cells that must be of a kind. The rest may be misspelled or misplaced."""


class Kind(ABC):
    """The distinct cells of a column, each parsed once as a value of one kind."""

    name: ClassVar[str]
    noun: ClassVar[str]
    """What a note calls a value."""
    spellings: Strings
    """One spelling for all the ways to write a value. Empty for a cell that is not of the kind."""
    numbers: Floats | None = None
    """For a kind whose values lie on a line, the place of each: dates in days, amounts in their base unit."""

    @abstractmethod
    def __init__(self, cells: Sequence[str]) -> None: ...

    @classmethod
    @abstractmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        """Whether a column is of this kind, from some of its filled cells."""

    @abstractmethod
    def compare(self, a: Positions, b: Positions) -> Comparison:
        """Compare cell ``a[i]`` with cell ``b[i]``, for each ``i``. All of them have a spelling."""


def share(test: Callable[[str], object], sample: Sequence[str]) -> float:
    """The share of the cells that pass a test."""
    return sum(1 for cell in sample if test(cell)) / max(len(sample), 1)


def strings(texts: Sequence[str]) -> Strings:
    """An array from which texts can be picked by position."""
    return np.array(texts, object)


def lengths(texts: Strings | list[str]) -> Positions:
    """The length of each text."""
    return np.fromiter(map(len, texts), np.int64, len(texts))


def edits(a: Strings, b: Strings) -> tuple[Positions, Floats]:
    """The slips of typing between ``a[i]`` and ``b[i]`` (optimal string alignment), and the share left untouched."""
    x, y = a.tolist(), b.tolist()
    counts = np.asarray(cpdist(x, y, scorer=OSA.distance), np.int64)
    return counts, 1 - counts / np.maximum(np.maximum(lengths(x), lengths(y)), 1)


def pairwise(test: Callable[[str, str], object], a: Strings, b: Strings) -> NDArray[np.bool_]:
    """Whether ``test(a[i], b[i])`` holds. Quick for a built-in test, such as ``str.endswith``."""
    return np.fromiter(map(test, a, b), bool, len(a))


def nearness(gaps: Floats, near: float, far: float) -> Floats:
    """1 for a gap of ``near`` or less, falling with its logarithm to 0 at ``far``."""
    return np.asarray(np.log(far / np.clip(gaps, near, far)) / np.log(far / near))
