"""``textsim.read``: the command line's readers, for Python."""

import io
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from textsim.errors import InputError, InputTypeError
from textsim.files.columns import NoTextColumnError
from textsim.files.records import Records, join_parts, read_parts
from textsim.files.source.options import FormatName, Quotes, Reading

PathName = str | os.PathLike[str]


def read(
    path: PathName | Sequence[PathName],
    *,
    columns: str | Sequence[str] | None = None,
    id: str | None = None,
    format: FormatName | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    quotes: Quotes | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    every_column: bool = False,
) -> Records:
    """Read a file or folder as the command line does, into a table that ``dedup`` and ``match`` take.

    Whatever is left out is worked out from the file, and the table's ``notes`` name each such choice.

    Args:
        path: A file, a folder, or ``"-"`` for standard input; or a list of them, read as one table.
        columns: The column or columns to compare, by name or dotted path. By default ``dedup`` and ``match`` choose
            as they do in a data frame, and other calls take the column that holds the text.
        id: The column that names rows. By default one named ``id``, or else each row's place in its file.
        format: Overrules the extension. ``"files"`` takes each file as one document.
        encoding: Of a text file, as in ``"cp949"``.
        delimiter: Of a CSV file: one character, or ``"tab"``.
        quotes: How a CSV file writes a quotation mark inside a cell; ``"none"`` if it does not quote cells.
        header_row: The number of the line or row with the column names, from 1; 0 if there is none.
        sheet: The sheet of a workbook.
        every_column: Have those other calls join all columns but the id, even if one is obviously the text.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "goods.csv").write_text("id;label\\nA1;plum jam\\nA2;Plum jam!\\n")
    ...     goods = read(Path(folder, "goods.csv"))
    >>> goods.ids, goods.texts()
    (['A1', 'A2'], ['plum jam', 'Plum jam!'])
    """
    paths = as_paths(path)
    reading = Reading(
        columns=() if columns is None else _listed(columns),
        id=id,
        format=format,
        encoding=encoding,
        delimiter=delimiter,
        quotes=quotes,
        header_row=header_row,
        sheet=sheet,
        every_column=every_column,
    )
    parts = read_parts(paths, reading)
    try:
        return join_parts(paths, parts, reading)
    except NoTextColumnError:
        if reading.columns:
            raise
    records = join_parts(paths, parts, replace(reading, every_column=True))
    records.notes.append(f"{records.name} has no obvious text column, so all but the id are compared; see columns=.")
    return records


def _listed(given: object) -> list[Any]:
    """One value, or several, as a list."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]


def as_paths(given: object) -> list[Path]:
    """One path, or several, as a list."""
    paths: list[Any] = [given] if isinstance(given, io.IOBase) else _listed(given)
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise InputTypeError(f"path must name a file or folder, or list some, not be a {type(given).__name__}.")
    if not paths:
        raise InputError("The list of paths is empty. Name a file or folder.")
    return [Path(path).expanduser() for path in paths]
