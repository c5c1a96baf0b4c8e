"""Ranges of whole numbers, such as pages: 221-8 is 221-228."""

import re
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, edits, share, strings

_RANGE = re.compile(r"\(?(?:pages?|pp?)?[. ]*([a-z]?)(\d{1,7})(?: ?[-–—~]+ ?[a-z]?(\d{1,7}))?[ .,)]*", re.IGNORECASE)


def read_range(cell: str) -> tuple[str, str] | None:
    """The first and the last number. A lone number has no last one.

    >>> read_range("pp. 221--8"), read_range("S55")
    (('221', '228'), ('s55', ''))
    """
    if not (found := _RANGE.fullmatch(cell)):
        return None
    prefix, first, last = found.groups("")
    last = last and first[: -len(last)] + last
    return None if last and int(last) < int(first) else (prefix.lower() + first, "" if last == first else last)


class Ranges(Kind):
    """Two ranges that start together are compatible if one gives no end."""

    name = noun = "range"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        ranges = [found for cell in sample if (found := read_range(cell))]
        n_with_ends = sum(1 for _, last in ranges if last)
        return len(ranges) >= MOST * len(sample) and n_with_ends > len(sample) / 3 and share(_is_padded, sample) < 0.1

    def __init__(self, cells: Sequence[str]) -> None:
        ranges = [read_range(cell) or ("", "") for cell in cells]
        self.spellings = strings([" ".join(ends).strip() for ends in ranges])
        self.firsts = strings([first for first, _ in ranges])
        self.is_open = np.array([not last for _, last in ranges], bool)

    def compare(self, a: Positions, b: Positions) -> Comparison:
        counts, closeness = edits(self.spellings[a], self.spellings[b])
        start_together, is_open = self.firsts[a] == self.firsts[b], self.is_open[a] | self.is_open[b]
        rules = {
            Finding.SAME: counts == 0,
            Finding.LESS_PRECISE: start_together & is_open,
            Finding.TYPO: (counts == 1) & ~is_open,
            Finding.NEAR: start_together,
        }
        return Comparison.of(rules, closeness)


def _is_padded(cell: str) -> bool:
    return cell.startswith("0") or "-0" in cell
