"""References to cells, in formulas and elsewhere, as they change when rows are removed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

from textsim.files.formats.xlsx.workbook import MAX_ROWS, address_of, column_of

_CELL = r"\$?[A-Z]{1,3}\$?\d+"
_TOKEN = re.compile(
    rf"""
    "(?:[^"]|"")*"                                            # a text
    | (?P<sheet>'(?:[^']|'')+'! | (?:\[\d+])?[\w.]+(?::[\w.]+)?!)?
      (?P<area>{_CELL}(?::{_CELL})? | \$?\d+:\$?\d+ | \$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}) (?![\w.(\[!])
    | '(?:[^']|'')+' | \[(?:'.|[^\[\]])*] | [\w.]+            # any other name, such as a table's column or LOG10
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ROW = re.compile(r"\d+")
_RELATIVE_ROW = re.compile(r"(?<![$\d])\d+")
_RELATIVE_COLUMN = re.compile(r"(?<![$A-Z])[A-Z]+")
_COUNTS_CELLS = re.compile(r"\b(INDIRECT|OFFSET)\(", re.IGNORECASE)


class LostReferenceError(Exception):
    """A reference cannot follow the cells that it means."""


class RowShift:
    """The removal of the rows with some ascending numbers from one sheet."""

    def __init__(self, title: str, removed: Sequence[int]) -> None:
        self.title = title
        self.removed = frozenset(removed)
        self._in_order = removed

    def row(self, number: int) -> int:
        """A row's new number. A removed row gives that of the next one that stays."""
        return number - bisect_left(self._in_order, number)

    def area(self, area: str) -> str | None:
        """A cell or range in its new place; None if all of its rows go.

        >>> RowShift("Goods", [3]).area("$B$2:C5"), RowShift("Goods", [3]).area("B3")
        ('$B$2:C4', None)
        """
        rows = rows_of(area)
        if not rows:
            return area
        top, bottom = self.row(min(rows)), max(rows)
        if bottom < MAX_ROWS:  # a range to the end of the sheet stays so
            bottom -= bisect_right(self._in_order, bottom)
        ends = iter((top, bottom))
        return _ROW.sub(lambda _: str(next(ends)), area) if top <= bottom else None

    def areas(self, areas: str) -> str:
        """As ``area``, for several with spaces between them; empty if nothing is left."""
        return " ".join(filter(None, map(self.area, areas.split())))

    def cuts(self, area: str) -> bool:
        """Whether any row of a cell or range goes."""
        rows = rows_of(area)
        return bisect_left(self._in_order, min(rows)) < bisect_right(self._in_order, max(rows))

    def formula(self, text: str, *, is_home: bool, rule_area: str | None = None) -> str:
        """A formula that means the same cells. One that ``is_home`` stands on the sheet, and need not name it.

        A rule is written for the first row of its ``rule_area``, and holds for each row with the same offsets.

        >>> RowShift("Goods", [2]).formula("COUNTIF($A$2:$A2,$A3)", is_home=True, rule_area="A2:A9")
        'COUNTIF($A$2:$A2,$A3)'
        """

        def shifted(sheet: str, area: str) -> str:
            named = sheet.removesuffix("!").strip("'").replace("''", "'")
            is_ours = named.casefold() == self.title.casefold() if named else is_home
            moved = self.area(area)
            if ":" in named and moved != area:  # the same cell of several sheets
                raise LostReferenceError
            if rule_area and _RELATIVE_ROW.search(area) and len(set(rows_of(rule_area))) > 1:
                if is_ours != is_home:  # it pairs the rows of two sheets, and those of only one move
                    raise LostReferenceError
                return self._in_rule(area, rule_area) if is_ours else area
            if is_ours and moved is None:
                raise LostReferenceError
            return moved if is_ours and moved else area

        if _COUNTS_CELLS.search(text) and not rule_area and (is_home or self.title.casefold() in text.casefold()):
            raise LostReferenceError
        return _rewritten(text, shifted)

    def _in_rule(self, area: str, rule_area: str) -> str:
        """A reference to a row itself or to its neighbours goes on meaning that. Any other follows its cells."""
        left = self.areas(rule_area)
        if column_of(left.partition(":")[0].split()[0]) != column_of(rule_area.partition(":")[0].split()[0]):
            raise LostReferenceError
        top, new_top = min(rows_of(rule_area)), min(rows_of(left))
        moved = self.area(area)
        ends = iter(rows_of(moved) if moved else map(self.row, rows_of(area)))

        def end(found: re.Match[str]) -> str:
            followed, offset = next(ends), int(found[2]) - top
            is_near = not found[1] and abs(offset) <= 1
            if (is_near and new_top + offset < 1) or not (is_near or moved or found[1]):
                raise LostReferenceError
            return found[1] + str(new_top + offset if is_near else followed)

        return re.sub(r"(\$?)(\d+)", end, area)


def rows_of(area: str) -> list[int]:
    """The numbers of the rows that a cell, a range or a list of them names."""
    return list(map(int, _ROW.findall(area)))


def filled_from(formula: str, rows: int, columns: int) -> str:
    """A formula as it reads when it is copied some rows down and columns to the right.

    >>> filled_from('A2*$B$1&"A2"', 3, 1)
    'B5*$B$1&"A2"'
    """

    def copied(_: str, area: str) -> str:
        area = _RELATIVE_ROW.sub(lambda found: str(int(found[0]) + rows), area)
        return _RELATIVE_COLUMN.sub(lambda found: address_of(1, column_of(found[0]) + columns)[:-1], area)

    return _rewritten(formula, copied)


def _rewritten(formula: str, change: Callable[[str, str], str]) -> str:
    def token(found: re.Match[str]) -> str:
        sheet = found["sheet"] or ""
        return sheet + change(sheet, found["area"].upper()) if found["area"] else found[0]

    return _TOKEN.sub(token, formula)
