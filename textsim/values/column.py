"""The table of kinds, and the reading of a column as the first kind that fits it."""

import re
import unicodedata
import zlib
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.values.addresses import Addresses
from textsim.values.codes import Codes
from textsim.values.coordinates import Coordinates
from textsim.values.dates import Dates
from textsim.values.emails import Emails
from textsim.values.findings import MEANINGS, Comparison, Finding
from textsim.values.identifiers import Identifiers
from textsim.values.kind import Kind, strings
from textsim.values.links import Links
from textsim.values.numbers import Numbers
from textsim.values.organisations import Organisations
from textsim.values.people import People
from textsim.values.phones import Phones
from textsim.values.quantities import Quantities
from textsim.values.ranges import Ranges
from textsim.values.scripts import plain_letters, without_mojibake
from textsim.values.texts import Texts

KINDS: tuple[type[Kind], ...] = (
    *(Emails, Identifiers, Links, Dates, Phones, Ranges, Quantities, Coordinates, Numbers, Codes),
    *(Addresses, Organisations, People, Texts),
)
"""The stricter first. The last fits any column."""

NO_VALUE = {"", "-", "?", "n/a", "n.a.", "na", "nan", "null", "none", "unknown", "없음", "미상"}
"""These say nothing of a column's kind, and are blanks among dates or numbers."""
SAMPLE_CELLS = 200
PAIRS_A_STEP = 1 << 16


class ColumnValues:
    """The cells of a column, ready to be compared by their positions.

    ``kind`` names what they are. ``spellings`` has a text for each, empty for a blank, which is the same for all the
    ways to write one value. It leaves out legal forms and titles, so only ``compare`` can say that two are the same.
    ``numbers`` places each number, amount, angle or date (in days) on a line, and is NaN for any other cell.
    """

    def __init__(self, cells: Sequence[str], kind: type[Kind]) -> None:
        self.kind = kind.name
        self._cells = cells
        self._values = kind(cells)
        self.numbers = np.full(len(cells), np.nan) if self._values.numbers is None else self._values.numbers
        self._is_odd = np.asarray(self._values.spellings == "")
        self.spellings = self._values.spellings.copy()
        if not issubclass(kind, Texts):
            self.spellings[self._is_odd] = list(map(_letters, strings(cells)[self._is_odd]))
        self._is_blank = np.asarray(self.spellings == "")

    def compare(self, a: Positions, b: Positions) -> Comparison:
        """Compare cell ``a[i]`` with cell ``b[i]``, for each ``i``."""
        n_cells = max(len(self._cells), 1)
        pairs, pair_of = np.unique(np.minimum(a, b).astype(np.int64) * n_cells + np.maximum(a, b), return_inverse=True)
        whole = _all_blank(len(pairs))
        for start in range(0, len(pairs), PAIRS_A_STEP):
            step = slice(start, start + PAIRS_A_STEP)
            whole.fill(step, self._compare_distinct(*np.divmod(pairs[step], n_cells)))
        return Comparison(whole.findings[pair_of], whole.closeness[pair_of], whole.shared_code[pair_of])

    def note(self, a: int, b: int) -> str:
        """How two cells compare, in plain words."""
        finding = Finding(self.compare(np.array([a]), np.array([b])).findings[0])
        if finding == Finding.SAME and self._cells[a] == self._cells[b]:
            return "the same"
        noun = Texts.noun if self._is_odd[a] or self._is_odd[b] else self._values.noun
        return MEANINGS[finding][1].format(noun=noun)

    def _compare_distinct(self, a: Positions, b: Positions) -> Comparison:
        result = _all_blank(len(a))
        are_read = ~(self._is_odd[a] | self._is_odd[b])
        result.fill(are_read, self._values.compare(a[are_read], b[are_read]))
        as_text = ~(are_read | self._is_blank[a] | self._is_blank[b])
        if as_text.any():
            result.fill(as_text, Codes.compare_spellings(self.spellings[a[as_text]], self.spellings[b[as_text]]))
        return result


def read_column(cells: Sequence[str], counts: Sequence[int] | Positions | None = None) -> ColumnValues:
    """Read a column as the kind of value that most of its cells are.

    Args:
        cells: The distinct cells of a column, or of two that are compared.
        counts: How many rows have each. Without them, a few good values may be outnumbered by their misspellings.

    >>> values = read_column(["22 May 1983", "1983-05-22", "1967-11-08"])
    >>> values.kind, values.note(0, 1), values.note(0, 2)
    ('date', 'the same date, written another way', 'another date')
    """
    cells = [cell.strip() if cell.isascii() else _plain(cell) for cell in cells]
    sample = _sample(cells, np.ones(len(cells), np.int64) if counts is None else np.asarray(counts))
    return ColumnValues(cells, next(kind for kind in KINDS if kind.fits(sample)))


def _sample(cells: Sequence[str], counts: Positions) -> list[str]:
    """Evenly spaced rows, in the order of their cells' checksums, so that the order of the rows does not count."""
    order = np.argsort(np.fromiter(map(_checksum, cells), np.int64, len(cells)))
    has_value = np.array([len(cell) > 7 or cell.lower() not in NO_VALUE for cell in cells], bool)
    ends = np.cumsum((counts * has_value)[order])
    n_rows = int(ends.max(initial=0))
    rows = np.linspace(0, n_rows, min(n_rows, SAMPLE_CELLS), endpoint=False)
    return [cells[at] for at in order[np.searchsorted(ends, rows, side="right")]]


def _plain(cell: str) -> str:
    return unicodedata.normalize("NFKC", without_mojibake(cell)).replace("−", "-").strip()


def _letters(cell: str) -> str:
    """The spelling of a cell that is not of its column's kind, such as a date with a slip that makes it none."""
    return "" if cell.lower() in NO_VALUE else re.sub(r"(?<=\w)[-./ ]+(?=[0-9])", "", plain_letters(cell))


def _checksum(cell: str) -> int:
    return zlib.crc32(cell.encode(errors="replace"))


def _all_blank(n_pairs: int) -> Comparison:
    return Comparison(np.zeros(n_pairs, np.uint8), np.zeros(n_pairs, np.float32), np.zeros(n_pairs, np.float32))
