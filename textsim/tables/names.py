"""Column names, as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, count

from textsim.errors import InputError
from textsim.tables.cells import cell_text

TEXT_NAMES = ("text", "content", "body", "document", "sentence", "review", "message", "텍스트", "본문", "내용", "리뷰")
_HEADER_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")


def header_words(name: str) -> list[str]:
    """The words of a column's name, in lower case.

    >>> header_words("orderID"), header_words("Created_At")
    (['order', 'id'], ['created', 'at'])
    """
    return [word.casefold() for word in _HEADER_WORD.findall(unicodedata.normalize("NFKC", name))]


def plain_name(name: object) -> str:
    """A column name without its letter case, outer spaces and Unicode form."""
    return unicodedata.normalize("NFKC", cell_text(name)).strip().casefold()


def find_column(names: Iterable[str], wanted: str) -> str | None:
    """The column called ``wanted``, in any letter case if there is none in that case.

    >>> find_column(["ID", "Text"], "text")
    'Text'
    """
    alike = [name for name in names if plain_name(name) == plain_name(wanted)]
    return wanted if wanted in alike else next(iter(alike), None)


def require_column(source: str, names: Iterable[str], wanted: str) -> str:
    """As ``find_column``, where a missing column is an error that lists the real ones."""
    if (name := find_column(names, wanted)) is None:
        raise InputError(f'{source} has no column "{wanted}". Its columns are {listed(names)}.')
    return name


def unique_names(names: Iterable[object]) -> list[str]:
    """Column names, trimmed unless only spaces tell them apart, with blank and repeated ones numbered by their place.

    >>> unique_names(["id ", "", "text", "text"])
    ['id', 'column 2', 'text', 'text (4)']
    """
    unique: dict[str, None] = {}
    given = list(map(cell_text, names))
    exact = set(given)
    for number, text in enumerate(given, 1):
        name = (text if text.strip() and text.strip() in exact else text.strip()) or f"column {number}"
        while name in unique:
            name = f"{name} ({number})"
        unique[name] = None
    return list(unique)


def unused_name(name: str, taken: Iterable[str]) -> str:
    """A name for one more column, which differs from the others in more than letter case.

    >>> unused_name("score", ["Score"]), unused_name("kept", ["Score"])
    ('score_2', 'kept')
    """
    plain = set(map(plain_name, taken))
    candidates = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(candidate for candidate in candidates if plain_name(candidate) not in plain)


def have_other_headers(headers: Iterable[Iterable[str]]) -> bool:
    """Whether some tables name things differently. One that only lacks a column of another does not.

    >>> have_other_headers([["name", "tel"], ["Name", "phone"]]), have_other_headers([["name", "tel"], ["Name"]])
    (True, False)
    """
    distinct = {frozenset(map(plain_name, names)) for names in headers}
    return frozenset().union(*distinct) not in distinct


def listed(names: Iterable[str], most: int = 30) -> str:
    """Names for a message.

    >>> listed(["id", "name", "price"], most=2)
    '"id", "name" and 1 more'
    """
    quoted = [f'"{name[:60]}"' for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")
