"""How large one input file may be."""

from textsim.errors import LimitError

HELD_BYTES = 64 << 20
"""Of an input in lines or Parquet. The rest goes to a scratch file, and ``MAX_BYTES`` does not apply to it."""
MAX_BYTES = 2 << 30
MAX_ROWS = 50_000_000
MAX_CELLS = 250_000_000
MAX_GRID = 70_000_000
MAX_GROWTH = 200
"""Text packs 3 to 20 times, and only one row repeated over and over packs this well."""
FREE_GROWTH_BYTES = 128 << 20


def check_size(name: str, size: int) -> None:
    """Refuse to hold ``size`` bytes of one file in memory, if that is too much."""
    if size > MAX_BYTES:
        raise LimitError(
            f"{name} holds more than {MAX_BYTES >> 20:,} MiB, the limit for one file of its kind. "
            "Split it, or save it as JSON Lines, CSV or Parquet."
        )


def check_growth(name: str, size: int, packed: int) -> None:
    """Refuse content of ``size`` bytes that was unpacked from too few."""
    if size > max(FREE_GROWTH_BYTES, packed * MAX_GROWTH):
        raise LimitError(
            f"{name} unpacks to more than {MAX_GROWTH} times its size, the limit. "
            "If you trust it, unpack it or save it as plain CSV or text first."
        )


def check_shape(name: str, rows: int, columns: int = 1) -> None:
    """Refuse to hold a table with too many rows or cells."""
    if rows > MAX_ROWS:
        raise LimitError(f"{name} has more than {MAX_ROWS:,} rows, the limit for one file. Split it.")
    if rows * columns > MAX_CELLS:
        raise LimitError(f"{name} has more than {MAX_CELLS:,} cells, the limit for one file. Drop some columns.")


def check_grid(name: str, cells: int) -> None:
    """Refuse a sheet whose last value is too far from A1: its reader makes a full grid."""
    if cells > MAX_GRID:
        raise LimitError(
            f"{name} has more than {MAX_GRID:,} cells, blank ones too, which is the limit. "
            "Delete any stray cells, or save it as CSV."
        )
