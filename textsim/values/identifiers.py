"""Identifiers that name one thing in the world: DOI, ISBN and UUID."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, share, strings

_DOI = re.compile(r"(?:doi:? ?|(?:https?://)?(?:dx\.|www\.)?doi\.org/)?(10\.\d{4,9}(?:/|%2f)\S+?)\.?")
_ISBN = re.compile(r"(?:isbn(?:-1[03])?:? ?)?((?:97[89][- ]?)?(?:[0-9][- ]?){9}[0-9x])")
_UUID = re.compile(r"(?:urn:uuid:)?\{?([0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12})\}?")


def read_identifier(cell: str) -> str:
    """An identifier in its one spelling, an ISBN with 13 digits; empty if the cell is not one.

    >>> read_identifier("https://doi.org/10.5555/AB.12"), read_identifier("ISBN 0-306-40615-2")
    ('10.5555/ab.12', '9780306406157')
    """
    text = cell.lower()
    if found := _DOI.fullmatch(text):
        return unquote(found[1])
    if found := _UUID.fullmatch(text):
        return found[1].replace("-", "")
    return _isbn_13(re.sub("[- ]", "", found[1])) if (found := _ISBN.fullmatch(text)) else ""


def _isbn_13(digits: str) -> str:
    if len(digits) == 13:
        return digits
    if sum(place * (10 if digit == "x" else int(digit)) for place, digit in enumerate(digits, 1)) % 11:
        return ""
    body = "978" + digits[:9]
    return body + str(-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(body)) % 10)


class Identifiers(Kind):
    """Neighbours in a series differ in one character, so two identifiers are the same or not alike at all."""

    name = noun = "identifier"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(read_identifier, sample) >= MOST

    def __init__(self, cells: Sequence[str]) -> None:
        self.spellings = strings(list(map(read_identifier, cells)))

    def compare(self, a: Positions, b: Positions) -> Comparison:
        are_equal = self.spellings[a] == self.spellings[b]
        return Comparison.of({Finding.SAME: are_equal}, are_equal)
