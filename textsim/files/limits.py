"""How large one input file may be. Everything read is held in memory."""

import zipfile
from typing import BinaryIO

from textsim.errors import LimitError

MAX_BYTES = 2 << 30
MAX_ROWS = 50_000_000
MAX_CELLS = 250_000_000
MAX_EXPANSION = 200
"""Text packs 3 to 20 times, and only one row repeated over and over packs this well."""
FREE_EXPANSION_BYTES = 128 << 20


def check_bytes(name: str, size: int, packed: int | None = None) -> None:
    """Refuse content of ``size`` bytes, unpacked from ``packed``, if it is past a limit."""
    if size > MAX_BYTES:
        raise LimitError(f"{name} holds more than {MAX_BYTES >> 20:,} MiB, the limit for one file. Split it.")
    if packed is not None and size > max(FREE_EXPANSION_BYTES, packed * MAX_EXPANSION):
        raise LimitError(
            f"{name} unpacks to more than {MAX_EXPANSION} times its size, the limit. "
            "If you trust it, unpack it or save it as plain CSV or text first."
        )


def check_shape(name: str, rows: int, columns: int = 1) -> None:
    """Refuse a table with too many rows or cells."""
    if rows > MAX_ROWS:
        raise LimitError(f"{name} has more than {MAX_ROWS:,} rows, the limit for one file. Split it.")
    if rows * columns > MAX_CELLS:
        raise LimitError(f"{name} has more than {MAX_CELLS:,} cells, the limit for one file. Drop some columns.")


def check_archive(name: str, file: BinaryIO) -> None:
    """Refuse an XLSX or DOCX file that unpacks past the limits. ``zipfile`` holds members to their stated sizes."""
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    check_bytes(name, sum(member.file_size for member in members), sum(member.compress_size for member in members))
