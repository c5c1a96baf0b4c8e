"""Which row of a sheet names its columns."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from statistics import median_high

from textsim.files.source.options import Reading
from textsim.tables.cells import Unknown, cell_text, is_blank
from textsim.tables.names import TEXT_NAMES, plain_name

NumberedRow = tuple[int, Sequence[object]]
"""A row's number in its file, and its cells."""

SAMPLE_ROWS = 60
_DATE = re.compile(r"\d{1,4}([-/. ])\w{1,9}\1\d{1,4}\.?( [\d:]+)?")
_NUMBER = re.compile(r"[-+$€£₩]?\d[\d\s.,:/-]*%?")


def names_text(cells: Sequence[object], reading: Reading) -> bool:
    """Whether a row holds the names of the wanted columns or, if none is wanted, a name like "text"."""
    names = {plain_name(cell) for cell in cells if not isinstance(cell, Unknown)}
    if reading.columns:
        return names.issuperset(map(plain_name, reading.columns))
    return not names.isdisjoint(TEXT_NAMES)


def is_number(text: str) -> bool:
    """Whether a text is an amount, a date or the like."""
    return bool(_NUMBER.fullmatch(text.strip()))


def looks_like_names(cells: Sequence[object]) -> bool:
    """Whether a row is mostly short words, and starts with no number."""
    wordy = [isinstance(cell, str) and len(cell) <= 80 and not is_number(cell) for cell in cells if not is_blank(cell)]
    return wordy[0] and 2 * sum(wordy) >= len(wordy)


def filled(cells: Sequence[object]) -> int:
    """The number of cells that hold something."""
    return len(cells) - sum(map(is_blank, cells))


def find_header(rows: Sequence[NumberedRow], reading: Reading) -> int | None:
    """The position of the header among a table's first rows that are not blank; None if it has none.

    A title, export details and group names fill fewer cells than the rows below them. The header does not.

    >>> find_header([(1, ["Price list", ""]), (3, ["name", "price"]), (4, ["plum jam", "3"])], Reading())
    1
    """
    if reading.header_row == 0:
        return None
    if reading.header_row is not None:
        return next((at for at, (number, _) in enumerate(rows) if number >= reading.header_row), None)
    if below_details := _header_below_details(rows, reading):
        return below_details
    counts = [filled(cells) for _, cells in rows]
    for at, (_, cells) in enumerate(rows):
        # pandas leaves the name of its index blank.
        has_unnamed_index = is_blank(cells[0]) and any(not is_blank(below[0]) for _, below in rows[at + 1 :])
        names = counts[at] + 1 if has_unnamed_index else counts[at]
        if names_text(cells, reading) or names >= median_high(counts[at:]):
            return at if looks_like_names(cells) else 0
    return None


def continued_column(body: Sequence[Sequence[str]]) -> int | None:
    """The column whose text runs on in rows of its own, as a statement's descriptions do below each dated row.

    >>> continued_column([["3/3/2025", "CARD", "6.40"], ["", "Grocer"], ["4/3/2025", "PAY", "90"], ["", "Freight"]])
    1
    """
    undated = [cells for cells in body if is_blank(cells[0])]
    columns = {at for cells in undated for at, cell in enumerate(cells) if not is_blank(cell)}
    dated = [cells for cells in body if _DATE.fullmatch(cells[0].strip()) and filled(cells) > 2]
    is_statement = undated and dated and body[0] in dated and len(dated) + len(undated) >= 0.8 * len(body)
    if is_statement and len(columns) == 1 and not any(is_number(cells[min(columns)]) for cells in undated):
        return min(columns)
    return None


def _header_below_details(rows: Sequence[NumberedRow], reading: Reading) -> int | None:
    """A statement opens with the account's details, which may outnumber its rows. Its table is wider than they are.

    So that a row with a stray delimiter does not pass for it, the header is all words, and stands above a column of
    numbers or dates.
    """
    widths = [max((at + 1 for at, cell in enumerate(cells) if not is_blank(cell)), default=0) for _, cells in rows]
    at = widths.index(max(widths)) if widths else 0
    if not at or names_text(rows[0][1], reading):
        return None
    names = rows[at][1][: widths[at]]
    body = [
        cells for (_, cells), width in zip(rows[at + 1 :], widths[at + 1 :], strict=True) if width > max(widths[:at])
    ]
    if (
        not body
        or 4 * len(body) < len(rows) - at - 1
        or not all(not is_blank(name) and looks_like_names([name]) for name in names)
    ):
        return None
    columns = ([cell for cell in cells if not is_blank(cell)] for cells in zip_longest(*body))
    return at if any(cells and not any(looks_like_names([cell]) for cell in cells) for cells in columns) else None


def header_notes(
    source: str, unit: str, rows: Sequence[NumberedRow], header: int | None, reading: Reading
) -> list[str]:
    """What to tell the user about a header that was found for them."""
    if header is None or reading.header_row is not None:
        return []
    number, cells = rows[header]
    if header > 0:
        return [f"Took {unit} {number} of {source} as the header, and what is above as a title; see --header-row."]
    if not looks_like_names(cells) or any(len(cell_text(cell).split()) > 3 for cell in cells):
        return [f"Took {unit} {number} of {source} as the header. If it is data, pass --header-row 0."]
    return []
