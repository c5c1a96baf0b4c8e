"""Which columns to compare, and which row of a sheet names them."""

import re
import unicodedata
from collections.abc import Sequence
from statistics import median_high
from typing import Any

from textsim.errors import InputError
from textsim.files.part import Reading
from textsim.tables.cells import Columns, cell_text, is_blank
from textsim.tables.names import find_column, listed, plain_name

Row = tuple[int, Sequence[Any]]
"""A row's number in its file, and its cells."""

SAMPLE_ROWS = 60
_TEXT_NAMES = ("text", "content", "body", "document", "sentence", "review", "message", "텍스트", "본문", "내용", "리뷰")
_ID_NAME = re.compile(r"(^|[\W_])(id|uuid|url|key)$")
_NUMBER = re.compile(r"[-+$€£₩]?\d[\d\s.,:/-]*%?")
_DOMINANCE = 3


def obvious_column(source: str, columns: Columns) -> str:
    """The column that is named like text, or else has far more letters than any other.

    >>> obvious_column("goods.csv", {"sku": ["K-17"], "label": ["steel kettle"]})
    'label'
    """
    if len(columns) == 1 and not find_column(columns, "id"):
        return next(iter(columns))
    if exact := find_column(columns, "text"):
        return exact
    named = [name for name in columns if plain_name(name) in _TEXT_NAMES]
    if len(named) == 1:
        return named[0]
    letters = {name: _letters(cells) for name, cells in columns.items() if not _ID_NAME.search(plain_name(name))}
    best, second, *_ = [*sorted(letters.values(), reverse=True), 0, 0]
    if best == 0 or best < _DOMINANCE * second:
        raise InputError(f"{source} has no obvious text column. Choose with --column from {listed(columns)}.")
    return max(letters, key=letters.__getitem__)


def _letters(cells: Sequence[Any]) -> int:
    """The letters in a sample of cells; a Hangul syllable counts as its two or three."""
    sample = cells[:: len(cells) // 200 + 1]
    texts = (cell_text(cell)[:2000] for cell in sample if isinstance(cell, str | list))
    return sum(sum(map(str.isalpha, unicodedata.normalize("NFD", text))) for text in texts)


def names_text(cells: Sequence[Any], reading: Reading) -> bool:
    """Whether a row holds the names of the wanted columns or, if none is wanted, a name like "text"."""
    names = set(map(plain_name, cells))
    return names.issuperset(map(plain_name, reading.columns)) if reading.columns else not names.isdisjoint(_TEXT_NAMES)


def looks_like_names(cells: Sequence[Any]) -> bool:
    """Whether a row is mostly short words, and starts with no number."""
    wordy = [
        isinstance(cell, str) and len(cell) <= 80 and not _NUMBER.fullmatch(cell.strip())
        for cell in cells
        if not is_blank(cell)
    ]
    return wordy[0] and 2 * sum(wordy) >= len(wordy)


def filled(cells: Sequence[Any]) -> int:
    """The number of cells that hold something."""
    return len(cells) - sum(map(is_blank, cells))


def find_header(rows: Sequence[Row], reading: Reading) -> int | None:
    """The position of the header among a table's first rows that are not blank; None if it has none.

    A title, export details and group names fill fewer cells than the rows below them. The header does not.

    >>> find_header([(1, ["Price list", ""]), (3, ["name", "price"]), (4, ["plum jam", "3"])], Reading())
    1
    """
    if reading.header_row is not None:
        return next((at for at, (number, _) in enumerate(rows) if number >= reading.header_row > 0), None)
    counts = [filled(cells) for _, cells in rows]
    for at, (_, cells) in enumerate(rows):
        # pandas leaves the name of its index blank.
        unnamed_first = is_blank(cells[0]) and any(not is_blank(below[0]) for _, below in rows[at + 1 :])
        if names_text(cells, reading) or counts[at] + unnamed_first >= median_high(counts[at:]):
            return at if looks_like_names(cells) else 0
    return None


def header_notes(source: str, unit: str, rows: Sequence[Row], header: int | None, reading: Reading) -> list[str]:
    """What to tell the user about a header that was found for them."""
    if header is None or reading.header_row is not None:
        return []
    number, cells = rows[header]
    if header > 0:
        return [f"Took {unit} {number} of {source} as the header, and what is above as a title; see --header-row."]
    if not looks_like_names(cells) or any(len(cell_text(cell).split()) > 3 for cell in cells):
        return [f"Took {unit} {number} of {source} as the header. If it is data, pass --header-row 0."]
    return []
