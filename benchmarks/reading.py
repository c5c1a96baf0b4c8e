"""Reading a workbook of 100,000 rows: ``python -m benchmarks.reading``."""

import datetime
import random
from collections.abc import Iterator
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.measuring import Job, Row, measure, print_table

ROWS = 100_000


def reading_rows() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        for has_formulas, kind in ((False, "values"), (True, "values and a column of formulas")):
            write_workbook(path := Path(scratch, "goods.xlsx"), has_formulas)
            ours, theirs = measure(_textsim, path), measure(_openpyxl, path)
            note = "the same cells" if ours.result == theirs.result else "OTHER CELLS"
            yield Row(f"XLSX of {ROWS:,} rows, {kind}", "openpyxl, read-only", ours, theirs, note)


def write_workbook(path: Path, has_formulas: bool) -> None:
    """An id, a text of twelve words, a price and a date in each row."""
    import xlsxwriter

    chance = random.Random(0)
    words = ["".join(chance.choices(ascii_lowercase, k=6)) for _ in range(5000)]
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text", "price", "day", *["twice"] * has_formulas])
        for row in range(1, ROWS + 1):
            price, day = chance.randrange(9999) / 100, datetime.date(2020, 1, 1) + datetime.timedelta(row % 999)
            sheet.write_row(row, 0, [row, " ".join(chance.choices(words, k=12)), price, day])
            if has_formulas:
                sheet.write_formula(row, 4, f"=C{row + 1}*2", None, price * 2)


def _textsim(path: Path) -> Job:
    from textsim import read

    return lambda: list(zip(*read(path).columns.values(), strict=True))[::1000]


def _openpyxl(path: Path) -> Job:
    from openpyxl import load_workbook

    def job() -> list[tuple[object, ...]]:
        rows = list(load_workbook(path, read_only=True, data_only=True).active.values)[1::1000]
        return [(*row[:3], row[3].date(), *row[4:]) for row in rows]  # openpyxl gives a date its midnight

    return job


if __name__ == "__main__":
    print_table(["Work", "textsim", "Beside", "Its time", "Ratio", "Its answers"], map(Row.cells, reading_rows()))
