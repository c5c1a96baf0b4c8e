"""Numbers and sums of money, compared by how near they are."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, nearness, share, strings

NEAR = 0.05
"""Of the greater number."""
CODE_DIGITS = 5
"""Whole numbers of one width, and at least this wide, are labels such as postcodes. Their size means nothing."""

_SYMBOLS = ("$ us$ usd", "€ eur", "£ gbp", "₩ krw 원", "¥ jpy cny 円 元", "₹ inr", "₽ руб", "chf", "%")
CURRENCIES = {name: names.split()[0] for names in _SYMBOLS for name in names.split()}
_MYRIADS = {"천": 3, "만": 4, "백만": 6, "천만": 7, "억": 8, "조": 12, "千": 3, "万": 4, "萬": 4, "億": 8, "亿": 8}
_UNIT = "|".join(map(re.escape, CURRENCIES))
_NUMBER = re.compile(
    rf"(?P<sign>[-+(])? ?(?P<before>{_UNIT})? ?(?P<inner_sign>-)?(?P<digits>[.,]?[0-9](?:[0-9.,' ]{{0,40}}[0-9])?)\.?"
    rf"(?:e(?P<power>[-+][0-9]{{1,3}}))? ?(?P<myriad>{'|'.join(_MYRIADS)})? ?(?P<after>{_UNIT})?(?P<close>\))?"
)
_PLAIN = re.compile(r"-?[0-9]{1,40}(?:\.[0-9]{1,40})?")
_WITH_POINT = re.compile(
    r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]+)?"
)
_WITH_COMMA = re.compile(r"(?:[0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,[0-9]+)?")


class Number(NamedTuple):
    """A number, with its currency or percent sign if it has one."""

    value: Decimal
    unit: str = ""


def read_digits(digits: str, decimal_comma: bool = False) -> Decimal | None:
    """Digits with separators. ``decimal_comma`` settles those that can be read in two ways, such as 1,250."""
    has_point, has_comma = _WITH_POINT.fullmatch(digits), _WITH_COMMA.fullmatch(digits)
    if has_comma and (decimal_comma or not has_point):
        return Decimal(re.sub("[.' ]", "", digits).replace(",", "."))
    return Decimal(re.sub("[,' ]", "", digits)) if has_point else None


def read_number(cell: str, decimal_comma: bool = False) -> Number | None:
    """A cell that is one number. Accountants put a negative one in brackets.

    >>> read_number("($1,250.50)"), read_number("3만 원").value
    (Number(value=Decimal('-1250.50'), unit='$'), Decimal('3E+4'))
    """
    if not decimal_comma and _PLAIN.fullmatch(cell):
        return Number(Decimal(cell))
    found = _NUMBER.fullmatch(cell.lower())
    if not found or (found["sign"] == "(") != bool(found["close"]):
        return None
    if (value := read_digits(found["digits"], decimal_comma)) is None:
        return None
    _, digits, exponent = value.as_tuple()
    power = int(exponent) + int(found["power"] or 0) + _MYRIADS.get(found["myriad"], 0)
    is_negative = found["sign"] in ("-", "(") or bool(found["inner_sign"])
    return Number(Decimal((is_negative, digits, power)), CURRENCIES.get(found["before"] or found["after"], ""))


def number_text(value: Decimal) -> str:
    """The shortest spelling with no exponent, and every digit kept."""
    text = format(value, "f") if value else "0"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def has_decimal_comma(cells: Sequence[str]) -> bool:
    """Whether more of a column's numbers can be read only with a decimal comma than only with a point."""
    if not any("," in cell for cell in cells):
        return False
    numerals = [found["digits"] for cell in cells if (found := _NUMBER.fullmatch(cell.lower()))]
    return share(_WITH_COMMA.fullmatch, numerals) > share(_WITH_POINT.fullmatch, numerals)


class Numbers(Kind):
    """Two amounts that differ in a digit are two amounts, so no difference counts as a slip."""

    name = noun = "number"
    numbers: Floats

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        width, n_as_wide = max(Counter(len(cell) for cell in sample if cell.isdecimal()).most_common(1), default=(0, 0))
        is_padded = width > 3 and any(cell.isdecimal() and cell[0] == "0" for cell in sample)
        are_labels = n_as_wide >= MOST * len(sample) and (width >= CODE_DIGITS or is_padded)
        are_round = share(lambda cell: cell.endswith("00"), sample) >= MOST
        return share(read_number, sample) >= MOST and (are_round or not are_labels)

    def __init__(self, cells: Sequence[str]) -> None:
        decimal_comma = has_decimal_comma(cells)
        numbers = [read_number(cell, decimal_comma) for cell in cells]
        self.spellings = strings([number_text(number.value) if number else "" for number in numbers])
        self.numbers = np.array([float(spelling or "nan") for spelling in self.spellings]).clip(-1e300, 1e300)
        self.units = strings([number.unit if number else "" for number in numbers])
        self.decimals = np.array([-int(number.value.as_tuple().exponent) if number else 0 for number in numbers])
        self.is_padded = np.array([cell.isdecimal() and cell[0] == "0" and len(cell) > 1 for cell in cells], bool)

    def compare(self, a: Positions, b: Positions) -> Comparison:
        x, y = self.numbers[a], self.numbers[b]
        gaps = np.abs(x - y) / np.maximum(np.maximum(np.abs(x), np.abs(y)), 1e-300)
        are_equal = self.spellings[a] == self.spellings[b]
        fewer_decimals = np.minimum(self.decimals[a], self.decimals[b]).clip(0, 300)
        is_rounded = (self.decimals[a] != self.decimals[b]) & (np.abs(x - y) <= 0.5 * 0.1**fewer_decimals)
        rules = {
            Finding.OTHER_AMOUNT: (self.units[a] != self.units[b]) & (self.units[a] != "") & (self.units[b] != ""),
            Finding.SAME: are_equal & (self.is_padded[a] == self.is_padded[b]),
            Finding.OPPOSITE_SIGN: (x == -y) & (x != 0),
            Finding.LESS_PRECISE: are_equal | (is_rounded & (fewer_decimals > 0) & (gaps < NEAR / 10)),
            Finding.NEAR: gaps <= NEAR,
        }
        return Comparison.of(rules, nearness(gaps, 0.001, 1))
