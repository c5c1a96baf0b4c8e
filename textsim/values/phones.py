"""Telephone numbers, with or without the codes of their country and area."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Mask, Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, edits, pairwise, share, strings

SHORTEST = 7

_PHONE = re.compile(r"(?:tel[:.]? ?)?(\(?\+?[0-9(][-0-9 ()./]{5,22}[0-9])(?:,? ?(?:x|ext\.?|#|내선) ?([0-9]{1,6}))?")
_IS_DIALLED = re.compile(
    r"\(?\+[1-9][-0-9 ()./]{8}|\(?0[1-9][-0-9 ()./]{7}|(?:1[-. ])?\(?\d{3}[-)./ ]+\d{3}[-. ]+\d{4}|[2-9]\d\d-\d{4}$"
)


class Phone(NamedTuple):
    """The national number has no trunk prefix. A country code that is not given is 0."""

    national: str
    country: int = 0
    extension: str = ""


def read_phone(cell: str) -> Phone | None:
    """A cell that could be dialled.

    >>> read_phone("+44 (0)7700 900461").national, read_phone("07700 900461").national
    ('7700900461', '7700900461')
    """
    if not (found := _PHONE.fullmatch(cell.lower())):
        return None
    digits, extension = re.sub("[^0-9]", "", found[1]), found[2] or ""
    if "+" in found[1] or digits.startswith("00"):
        import phonenumbers

        try:
            number = phonenumbers.parse("+" + digits.removeprefix("00"))
        except phonenumbers.NumberParseException:
            return None
        return Phone(str(number.national_number), number.country_code or 0, extension)
    has_trunk_prefix = len(digits) == 11 and digits[0] in "18" and not found[1][1].isdigit()  # America, Russia
    national = digits[1:] if has_trunk_prefix else digits.lstrip("0")
    return Phone(national, 0, extension) if len(national) >= SHORTEST else None


class Phones(Kind):
    """Bare digits are read as a number only in a column where others are written as one."""

    name = "phone"
    noun = "phone number"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(_IS_DIALLED.match, sample) >= MOST / 2 and share(_PHONE.fullmatch, sample) >= MOST

    def __init__(self, cells: Sequence[str]) -> None:
        phones = [read_phone(cell) or Phone("") for cell in cells]
        self.spellings = strings([phone.national for phone in phones])
        self.countries = np.array([phone.country for phone in phones], np.int64)
        self.extensions = np.array([int(phone.extension or 0) for phone in phones], np.int64)

    def compare(self, a: Positions, b: Positions) -> Comparison:
        x, y = self.spellings[a], self.spellings[b]
        counts, closeness = edits(x, y)
        one_ends_the_other = pairwise(str.endswith, x, y) | pairwise(str.endswith, y, x)
        rules = {
            Finding.DIFFERENT: _clash(self.countries[a], self.countries[b]),
            Finding.OTHER_EXTENSION: one_ends_the_other & _clash(self.extensions[a], self.extensions[b]),
            Finding.SAME: (counts == 0) & (self.extensions[a] == self.extensions[b]),
            Finding.LESS_PRECISE: one_ends_the_other,
            Finding.TYPO: counts == 1,
        }
        return Comparison.of(rules, closeness)


def _clash(a: Positions, b: Positions) -> Mask:
    return np.asarray((a != b) & (a > 0) & (b > 0))
