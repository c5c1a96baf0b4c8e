"""Amounts with a unit, and lengths of time: 500 g is 0.5 kg, and 3:41 is 3m 41s."""

import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from statistics import median
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Floats, Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, nearness, strings
from textsim.values.numbers import NEAR, number_text, read_digits

ROUNDING = 0.01
"""How far an amount may be from the same one in another unit, as a share of it."""

_SIZES = {
    "g": {
        "0.000001": "mcg μg ug microgram", "0.001": "mg milligram 밀리그램 мг", "1": "g gr gram gramme 그램 г 克",
        "1000": "kg kilo kilogram 킬로그램 킬로 кг 公斤 千克", "1000000": "tonne 톤",
        "28.349523125": "oz ounce", "453.59237": "lb lbs pound",
    },
    "ml": {
        "1": "ml cc millilitre milliliter 밀리리터 мл 毫升", "10": "cl", "100": "dl",
        "1000": "l ltr litre liter 리터 л 升", "29.5735295625": "floz", "3785.411784": "gal gallon",
    },
    "mm": {
        "0.000001": "nm", "1": "mm millimetre millimeter 밀리미터 мм",
        "10": "cm centimetre centimeter 센티미터 센티 см 厘米",
        "1000": "m metre meter 미터 м 米", "1000000": "km kilometre kilometer 킬로미터 км 公里",
        "25.4": 'in inch inches " 인치', "304.8": "ft foot feet", "1609344": "mi mile",
    },
    "mb": {"0.001": "kb", "1": "mb megabyte мб", "1000": "gb gigabyte 기가 гб", "1000000": "tb terabyte 테라 тб"},
    "hz": {"1": "hz", "1000": "khz", "1000000": "mhz", "1000000000": "ghz"},
    "w": {"1": "w watt вт", "1000": "kw kilowatt квт"},
    "v": {"1": "v volt", "1000": "kv"},
    "mah": {"1": "mah", "1000": "ah"},
    "mp": {"1": "mp megapixel"},
    "rpm": {"1": "rpm"},
    "pcs": {"1": "pcs pc piece pack pk ct count 개입 개 매 шт"},
    "sec": {"0.001": "ms", "1": "sec second 초", "60": "min minute 분", "3600": "hr hour 시간"},
}  # fmt: skip
UNITS = {
    name + plural: (base, Decimal(size))
    for base, sizes in _SIZES.items()
    for size, names in sizes.items()
    for name in names.split()
    for plural in (["", "s"] if len(name) > 3 and name.isascii() else [""])
}
"""For each name of a unit, the base unit that it is counted in, and its size."""

_QUANTITY = re.compile(r"(-?)([0-9.,][0-9.,' ]{0,20}?) ?-?([^\W\d]+|fl\.? ?oz|\")\.?")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d)")
_SPELLED_TIME = re.compile(
    r"(?:(\d{1,4}) ?(?:h|hrs?|hours?|시간) ?)?(?:(\d{1,4}) ?(?:m|mins?|minutes?|분) ?)?"
    r"(?:(\d{1,6}) ?(?:s|secs?|seconds?|초))?"
)
_BARE = re.compile(r"\d{1,9}(?:\.\d+)?")


class Quantity(NamedTuple):
    """An amount in a base unit."""

    amount: Decimal
    unit: str

    def __str__(self) -> str:
        return number_text(self.amount) + self.unit


def read_quantity(cell: str) -> Quantity | None:
    """A cell that is a number with a unit, or a length of time.

    >>> [str(read_quantity(cell)) for cell in ("0.5 kg", "1,5 Liter", "3m 41s")]
    ['500g', '1500ml', '221sec']
    """
    text = cell.lower()
    if (found := _QUANTITY.fullmatch(text)) and (unit := UNITS.get(re.sub("[. ]", "", found[3]))):
        amount = read_digits(found[2])
        return None if amount is None else Quantity((-amount if found[1] else amount) * unit[1], unit[0])
    if text and (found := _CLOCK.fullmatch(text) or _SPELLED_TIME.fullmatch(text)):
        hours, minutes, seconds = map(int, found.groups("0"))
        return Quantity(Decimal(3600 * hours + 60 * minutes + seconds), "sec")
    return None


def _shape(cell: str) -> str:
    """What cells that are written in one unit have in common."""
    return re.sub("[0-9 ]+", "", cell.lower()) or ("long" if len(cell) > 4 else "short")


def _with_bare_numbers(cells: Sequence[str], quantities: list[Quantity | None]) -> list[Quantity | None]:
    """In a column of times, bare numbers of one shape count milliseconds, seconds or minutes: whichever fits."""
    times = [each.amount for each in quantities if each and each.unit == "sec" and each.amount > 0]
    if len(times) <= sum(map(bool, quantities)) / 2:
        return quantities
    by_shape = defaultdict(list)
    for at, cell in enumerate(cells):
        if _BARE.fullmatch(cell) and Decimal(cell):
            by_shape[_shape(cell)].append(at)
    quantities = list(quantities)
    for places in by_shape.values():
        ratio = median(times) / median(Decimal(cells[at]) for at in places)
        _, unit = min((abs((ratio / unit).ln()), unit) for unit in map(Decimal, ("0.001", "1", "60")))
        for at in places:
            quantities[at] = Quantity(Decimal(cells[at]) * unit, "sec")
    return quantities


class Quantities(Kind):
    """Amounts are compared in their base unit."""

    name = "quantity"
    noun = "amount"
    numbers: Floats

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        quantities = list(map(read_quantity, sample))
        if sum(map(bool, quantities)) < len(sample) / 20:
            return False
        return sum(map(bool, _with_bare_numbers(sample, quantities))) >= MOST * max(len(sample), 1)

    def __init__(self, cells: Sequence[str]) -> None:
        quantities = _with_bare_numbers(cells, list(map(read_quantity, cells)))
        self.spellings = strings([str(each) if each else "" for each in quantities])
        self.numbers = np.array([float(each.amount) if each else np.nan for each in quantities])
        self.units = strings([each.unit if each else "" for each in quantities])
        self.shapes = strings([_shape(cell) for cell in cells])

    def compare(self, a: Positions, b: Positions) -> Comparison:
        x, y = self.numbers[a], self.numbers[b]
        gaps = np.abs(x - y) / np.maximum(np.maximum(np.abs(x), np.abs(y)), 1e-300)
        gaps[self.units[a] != self.units[b]] = 1
        rules = {
            Finding.SAME: gaps == 0,
            Finding.LESS_PRECISE: (gaps <= ROUNDING) & (self.shapes[a] != self.shapes[b]),
            Finding.NEAR: gaps <= NEAR,
        }
        return Comparison.of(rules, nearness(gaps, 0.001, 1))
