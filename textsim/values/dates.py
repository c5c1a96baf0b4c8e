"""Dates and times in any spelling. Whether the day or the month comes first is settled for the whole column."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.values.findings import Comparison, Finding
from textsim.values.kind import MOST, Kind, edits, nearness, strings

NEAR_DAYS = 3
LAST_SHORT_YEAR = 39
"""A year of two digits is in this century up to here."""

_MONTH_NAMES = (
    "january jan januar janvier janv enero ene gennaio janeiro januari январь января",
    "february feb februar février févr febrero febbraio fevereiro februari февраль февраля",
    "march mar märz mars marzo março maart март марта",
    "april apr avril avr abril abr aprile апрель апреля",
    "may mai mayo maggio maio mei май мая",
    "june jun juni juin junio giugno junho июнь июня",
    "july jul juli juillet juil julio luglio julho июль июля",
    "august aug août agosto augustus август августа",
    "september sep sept septembre septiembre settembre setembro сентябрь сентября",
    "october oct oktober okt octobre octubre ottobre outubro октябрь октября",
    "november nov novembre noviembre novembro ноябрь ноября",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro декабрь декабря",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_YEAR, _MONTH, _DAY = r"(?P<y>[12]\d{3})", r"(?P<m>\d\d?)", r"(?P<d>\d\d?)(?:st|nd|rd|th|er)?"
_NAME, _GAP = r"(?P<m>[^\W\d]{3,10})", r"(?:[-/., ]{1,3}(?:(?:of|de) )?)"
_TIME = r"(?:(?:t|,? (?:at )?)(?P<time>(?:오[전후] )?\d\d?:\d\d.{0,25}))?"
_FORMS = [
    re.compile(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?{form}{_TIME}")
    for form in (
        rf"{_YEAR}(?P<gap>[-/.]) ?{_MONTH}(?P=gap) ?{_DAY}[/.]?",
        r"(?P<either>\d\d?)(?P<gap>[-/.]) ?(?P<other>\d\d?)(?P=gap) ?(?P<y>[12]\d{3}|\d\d)",
        rf"{_YEAR} ?[년年](?: ?{_MONTH} ?[월月](?: ?{_DAY} ?[일日])?)?(?: ?\(.\))?",
        rf"{_DAY}{_GAP}?{_NAME}{_GAP}?(?P<y>[12]\d{{3}}|\d\d)(?: г\.?)?",
        rf"{_NAME}{_GAP}(?:{_DAY}{_GAP})?{_YEAR}",
        rf"{_YEAR}{_GAP}{_NAME}(?:{_GAP}{_DAY})?",
        r"(?P<y>1[89]\d\d|20\d\d)(?P<m>\d\d)(?P<d>\d\d)",
        rf"{_YEAR}(?:-|/(?=.*/))(?P<m>\d\d)?/*",  # 2021-04, and 2021// as RIS writes a year
        r"\(?(?P<y>1[5-9]\d\d|20\d\d)(?:\.0)?[a-z]?[).,]*",
    )
]
_SHORT_YEAR = re.compile(r"'?(\d\d)")
_PLAIN_TIME = re.compile(
    r"\d\d?:\d\d(?::\d\d(?:\.\d{1,6}0*)?)?(?: ?[ap]\.?m\.?)?(?: ?(?:z|utc|gmt|[-+]\d\d:?(?:\d\d)?))?"
)


class Date(NamedTuple):
    """A part that is not given is 0, or empty."""

    year: int
    month: int = 0
    day: int = 0
    time: str = ""
    """As ISO 8601 writes it. With a zone, the date and the time are those of UTC, and the time ends in Z."""

    def __str__(self) -> str:
        day = "-".join(f"{part:02}" for part in self[:3] if part)
        return f"{day} {self.time}".strip()


def read_date(cell: str, day_first: bool = False) -> Date | None:
    """A cell that is a date. ``day_first`` settles those that can be read in two ways, such as 03/05/2024.

    >>> [str(read_date(cell)) for cell in ("22. Mai 1983", "1983년 5월 22일", "2024-03-05T09:00+09:00")]
    ['1983-05-22', '1983-05-22', '2024-03-05 00:00:00Z']
    """
    text = cell.lower()
    for form in _FORMS:
        if found := form.fullmatch(text):
            try:
                return _date(found.groupdict(), day_first)
            except (ValueError, OverflowError):
                return None
    return None


def _date(parts: dict[str, str | None], day_first: bool) -> Date:
    year, month_text = _full_year(parts["y"] or ""), parts.get("m") or "0"
    month, day = _MONTHS.get(month_text) or int(month_text), int(parts.get("d") or 0)
    if parts.get("either"):
        month, day = int(parts["either"] or 0), int(parts["other"] or 0)
        if month > 12 or (day_first and day <= 12):
            month, day = day, month
    start = datetime(year, month if month or day else 1, day or 1)
    if not parts["time"]:
        return Date(year, month, day)
    moment = _moment(start, parts["time"])
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
        return Date(moment.year, moment.month, moment.day, f"{moment.time()}Z")
    return Date(year, month, day, "" if moment == start else str(moment.time()))  # spreadsheets add midnight to a date


def _moment(day: datetime, time: str) -> datetime:
    if time.startswith("오"):
        time = f"{time[3:]} {'am' if time.startswith('오전') else 'pm'}"
    if not _PLAIN_TIME.fullmatch(time):
        raise ValueError(time)
    if time[2] == ":" and " " not in time and "m" not in time:  # fifty times as fast as the general parser
        return datetime.fromisoformat(f"{day.date()}T{time.upper()}")
    from dateutil.parser import parse

    moment: datetime = parse(time.upper(), default=day)
    return moment


def _full_year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900)


def is_day_first(cells: Sequence[str]) -> bool | None:
    """Whether a column puts the day before the month, by its dates that have one reading. None if it has none."""
    found = [parts for cell in cells if (parts := _FORMS[1].match(cell))]
    votes = sum((int(parts["either"]) > 12) - (int(parts["other"]) > 12) for parts in found)
    return votes > 0 if votes else None


def _read_column(cells: Sequence[str]) -> list[Date | None]:
    """If nothing settles the order, the one is taken under which more cells are one date. Dots put the day first."""
    day_first = is_day_first(cells)
    dates = [read_date(cell, bool(day_first)) for cell in cells]
    if day_first is None and (unsettled := [cell for cell in cells if _FORMS[1].match(cell)]):
        others = [read_date(cell, True) for cell in cells]
        dates = min((others, dates) if "." in min(unsettled)[:3] else (dates, others), key=lambda each: len(set(each)))
    for at, cell in enumerate(cells):
        if dates[at] is None and (short := _SHORT_YEAR.fullmatch(cell)):
            dates[at] = Date(_full_year(short[1]))
    return dates


class Dates(Kind):
    """A year or a month is compatible with each of its days."""

    name = noun = "date"

    @classmethod
    def fits(cls, sample: Sequence[str]) -> bool:
        n_dates = sum(1 for cell in sample if read_date(cell))
        short_years = [cell for cell in sample if _SHORT_YEAR.fullmatch(cell)]
        are_years = n_dates >= len(sample) / 4 and any(cell[0] in "'0" for cell in short_years)
        return n_dates + are_years * len(short_years) >= MOST * max(len(sample), 1)

    def __init__(self, cells: Sequence[str]) -> None:
        dates = _read_column(cells)
        self.spellings = strings([str(each).replace("-", "").lower() if each else "" for each in dates])
        known = [each or Date(1) for each in dates]
        self.parts = np.array([each[:3] for each in known], np.int64).reshape(-1, 3)
        self.days = np.array([date(each.year, each.month or 7, each.day or 15).toordinal() for each in known])
        self.seconds = np.array([_seconds(each.time) for each in known])
        self.numbers = np.where(self.spellings == "", np.nan, self.days + self.seconds.clip(0) / 86_400)

    def compare(self, a: Positions, b: Positions) -> Comparison:
        x, y = self.parts[a], self.parts[b]
        has_times = (self.seconds[a] >= 0) & (self.seconds[b] >= 0)
        has_days = (x[:, 2] > 0) & (y[:, 2] > 0)
        gaps = np.abs(self.days[a] - self.days[b] + has_times * (self.seconds[a] - self.seconds[b]) / 86_400)
        counts, _ = edits(self.spellings[a], self.spellings[b])
        rules = {
            Finding.SAME: counts == 0,
            Finding.LESS_PRECISE: ((x == y) | (x == 0) | (y == 0)).all(axis=1) & (~has_times | (gaps == 0)),
            Finding.SWAPPED_DAY: (x == y[:, [0, 2, 1]]).all(axis=1) & (x[:, 1] != x[:, 2]) & ~has_times,
            Finding.TYPO: (counts == 1) & has_days & ~has_times,
            Finding.NEAR: np.where(x[:, 1] * y[:, 1] == 0, np.abs(x[:, 0] - y[:, 0]) <= 1, gaps <= NEAR_DAYS),
        }
        return Comparison.of(rules, nearness(gaps, 0.01, 20_000))


def _seconds(time: str) -> float:
    return int(time[:2]) * 3600 + int(time[3:5]) * 60 + float(time[6:].rstrip("Z")) if time else -1.0
