"""Latitudes and longitudes, one or both in a cell, compared by the distance between them."""

import re
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, nearness, share, strings

NEAR_DEGREES = 0.1
"""About 10 km: gazetteers put one town's centre this far apart."""

_PART = r"(\d\d?(?:\.\d+)?) ?"
_ANGLE = rf"""([-+]?\d{{1,3}}(?:\.\d+)?) ?(?:° ?(?:{_PART}['′] ?(?:{_PART}(?:"|′′|''))?)?)? ?([NSEW])?"""
_PLACE = re.compile(rf"\(?{_ANGLE}(?:(?: ?[,;] ?| ){_ANGLE})?\)?")
_IS_PRECISE = re.compile(r"[1-9]\d*\.\d{3}|°.*[NSEW]")


def read_angles(cell: str) -> list[float]:
    """The one or two angles of a cell, in degrees. None, if it holds anything else.

    >>> read_angles("40°24'N, 3°42'W")
    [40.4, -3.7]
    """
    if not (found := _PLACE.fullmatch(cell)):
        return []
    angles = []
    for degrees, minutes, seconds, side in (found.groups()[:4], found.groups()[4:]):
        if degrees:
            size = abs(float(degrees)) + float(minutes or 0) / 60 + float(seconds or 0) / 3600
            angles.append(-size if degrees[0] == "-" or side in ("S", "W") else size)
    return angles if max(map(abs, angles)) <= 180 else []


class Coordinates(Kind):
    """A column of angles with three decimals or more."""

    name = "coordinate"
    noun = "position"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        return share(read_angles, sample) >= 0.98 and share(_IS_PRECISE.search, sample) >= MOST / 2

    def __init__(self, cells: Sequence[str]) -> None:
        places = list(map(read_angles, cells))
        self.spellings = strings([" ".join(f"{angle:.12g}" for angle in place) for place in places])
        self.numbers = np.array([place[0] if len(place) == 1 else np.nan for place in places])
        self.angles = np.array([[*place, 0, 0][:2] for place in places], float).reshape(-1, 2)

    def compare(self, a: Positions, b: Positions) -> Comparison:
        gaps = np.linalg.norm(self.angles[a] - self.angles[b], axis=1)
        return Comparison.of({Finding.SAME: gaps == 0, Finding.NEAR: gaps <= NEAR_DEGREES}, nearness(gaps, 1e-4, 3))
