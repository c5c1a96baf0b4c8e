"""Codes of letters and digits, such as postcodes, stock numbers and account numbers."""

import re
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, Strings, edits, lengths, pairwise, share, strings

SHORTEST_WITH_A_SLIP = 4
"""In a shorter code, such as the flat 2A, any change gives another good one."""

_CODE = re.compile(
    r"(?![A-Za-z]{3,}\.? )"  # Apt 2A is a word and a number, and 7A is no slip for it
    r"(?=.*[0-9])(?:[A-Za-z0-9#_./-]{1,40}|[A-Za-z0-9]{1,4}(?: (?=[A-Za-z]*[0-9])[A-Za-z0-9]{1,8}){1,6})"
)
_SEPARATOR = re.compile(r"(?<![0-9])[-#_./ ]+|[-#_./ ]+(?![0-9])|(?<=[0-9]{3})[- ]|[- ](?=[0-9]{3})")


class Codes(Kind):
    """Case and separators do not count, but for those between short numbers: 1-12 is not 11-2."""

    name = noun = "code"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(_CODE.fullmatch, sample) >= MOST

    def __init__(self, cells: Sequence[str]) -> None:
        codes = (cell.lower().removesuffix(".0") if cell[:-2].isdecimal() else cell.lower() for cell in cells)
        self.spellings = strings([code if code.isalnum() else _SEPARATOR.sub("", code) for code in codes])

    def compare(self, a: Positions, b: Positions) -> Comparison:
        return self.compare_spellings(self.spellings[a], self.spellings[b])

    @staticmethod
    def compare_spellings(x: Strings, y: Strings) -> Comparison:
        """Two codes that differ only in their last character are neighbours in a series, sooner than a slip."""
        counts, closeness = edits(x, y)
        are_long = np.minimum(lengths(x), lengths(y)) >= SHORTEST_WITH_A_SLIP
        are_close = np.flatnonzero(counts <= 2)
        lost_zeros, are_neighbours = np.zeros((2, len(x)), bool)
        lost_zeros[are_close] = pairwise(lambda p, q: p.lstrip("0") == q.lstrip("0"), x[are_close], y[are_close])
        are_neighbours[are_close] = pairwise(lambda p, q: p[:-1] == q[:-1], x[are_close], y[are_close])
        rules = {
            Finding.SAME: counts == 0,
            Finding.LESS_PRECISE: lost_zeros,
            Finding.NEAR: are_neighbours & are_long,
            Finding.TYPO: (counts == 1) & are_long,
        }
        return Comparison.of(rules, closeness)
