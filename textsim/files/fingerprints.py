"""Fingerprints of rows, which tie an answer to what its rows hold and not to where they stand."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple, Self

from textsim.errors import InputError
from textsim.tables.cells import Columns, Unknown, cell_text
from textsim.tables.names import plain_name

VERSION = 2
"""Of the decisions file. The first had no fingerprints. A change to ``standard_text`` needs a new version."""

_HASH = "([0-9a-f]{12})"
_FINGERPRINT = re.compile(rf"v{VERSION}-{_HASH}(?:\.([1-9][0-9]{{0,9}}))?(?:-{_HASH}?(?:-{_HASH})?)?")
_SHORT = 40
_NUMBER = re.compile(r"[+-]?(\d+|\d{1,3}(,\d{3})+|(?=\.\d))(\.\d*)?(e[+-]?\d{1,3})?", re.ASCII)
_DATE = re.compile(r"(\d{1,4})[-/.] ?(\d{1,2})[-/.] ?(\d{1,4})\.?(?:[ t](\d\d?):(\d\d)(?::(\d\d))?(?:\.0+)?)?")
_WORDS = dict.fromkeys(["na", "n/a", "nan", "null", "none"], "") | {"true": "true", "false": "false"}


class Fingerprint(NamedTuple):
    """Hashes of one row. As text it starts with a letter, so that no spreadsheet takes it for a number.

    >>> Fingerprint.parse(str(Fingerprint("0123456789ab", 2, "", "")), "")
    Fingerprint(exact='0123456789ab', occurrence=2, standard='', compared='')
    """

    exact: str
    """Of every column, as it is spelled."""
    occurrence: int
    """Counts from 1 among the rows that are equal in every column."""
    standard: str
    """Of every column's ``standard_text``. It is blank if a row that is spelled otherwise has the same."""
    compared: str
    """Of the compared columns, which outlasts a change to any other. It is blank if another row has the same."""

    def __str__(self) -> str:
        occurrence = f".{self.occurrence}" if self.occurrence > 1 else ""
        return f"v{VERSION}-{self.exact}{occurrence}-{self.standard}-{self.compared}".rstrip("-")

    @classmethod
    def parse(cls, text: str, where: str) -> Self:
        if found := _FINGERPRINT.fullmatch(text.strip().lower()):
            return cls(found[1], int(found[2] or 1), found[3] or "", found[4] or "")
        if (version := re.match(r"v(\d{1,3})-", text)) and int(version[1]) > VERSION:
            raise InputError(f"{where}: a newer textsim wrote this answer. Upgrade textsim.")
        raise InputError(f'{where}: "{text[:40]}" is no fingerprint. Leave it blank, and the row goes by its id alone.')


def fingerprints_of(columns: Columns, compared: Columns) -> list[Fingerprint]:
    """The fingerprint of each row, given all its columns and those of them that are compared."""
    exact, standard = list(_hashes(columns, shown_text)), list(_hashes(columns, standard_text))
    in_part = standard if list(compared) == list(columns) else list(_hashes(compared, standard_text))
    spellings = Counter(each for each, _ in set(zip(standard, exact, strict=True)))
    sharing = Counter(in_part)
    seen: Counter[str] = Counter()
    fingerprints = []
    for own, whole, part in zip(exact, standard, in_part, strict=True):
        seen[own] += 1
        fingerprints.append(
            Fingerprint(own, seen[own], whole if spellings[whole] == 1 else "", part if sharing[part] == 1 else "")
        )
    return fingerprints


def _hashes(columns: Columns, spell: Callable[[object], str]) -> Iterator[str]:
    """Blank cells and the order of columns do not count. Nor does the name of an only column, which a list lacks."""
    names = sorted(columns, key=plain_name)
    labels = list(map(plain_name, names)) if len(names) > 1 else [""] * len(names)
    cells: list[Sequence[object]] = [columns[name] for name in names]
    for row in zip(*(map(spell, column) for column in cells), strict=True):
        yield hashed_text("\0".join([f"{label}\0{cell}" for label, cell in zip(labels, row, strict=True) if cell]))


def hashed_text(text: str) -> str:
    """Twelve hexadecimal digits of BLAKE2b."""
    return blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


def shown_text(cell: object) -> str:
    """A cell's text. One whose value cannot be had is blank, which is no error in a column that is not compared."""
    return "" if isinstance(cell, Unknown) else cell_text(cell)


def standard_text(cell: object) -> str:
    """A cell without what a spreadsheet or a data frame changes: spacing, and how numbers and dates are written.

    >>> [standard_text(cell) for cell in ("007", 1.50, "1,000", "TRUE", "2024-01-05", "1/5/24 0:00", " a\\r\\nb")]
    ['7', '1.5', '1000', 'true', '1/5/24', '1/5/24', 'a b']
    """
    text = shown_text(cell)
    return _standard_value(text) if len(text) <= _SHORT else _standard_spacing(text)


def _standard_spacing(text: str) -> str:
    """An apostrophe in front is the guard against formulas, which spreadsheets add and drop."""
    return unicodedata.normalize("NFC", " ".join(text.split())).removeprefix("'")


@lru_cache(maxsize=1 << 14)
def _standard_value(text: str) -> str:
    text = _standard_spacing(text)
    lower = text.lower()
    if _NUMBER.fullmatch(lower):
        number = Decimal(lower.replace(",", ""))
        # Excel saves about ten digits of a fraction.
        return str(int(number)) if number == number.to_integral_value() else f"{float(number):.9g}"
    if date := _DATE.fullmatch(lower):
        # Each locale has its own order of day, month and year, and some keep two digits of the year.
        day = "/".join(map(str, sorted(int(part) % 100 for part in date.groups()[:3])))
        hour, minute, second = (int(part or 0) for part in date.groups()[3:])
        return f"{day} {hour}:{minute}:{second}".removesuffix(" 0:0:0")
    return _WORDS.get(lower, text)
