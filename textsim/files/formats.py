"""The table of formats, and which one a file is in."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from textsim.errors import InputError
from textsim.files.columns import names_text
from textsim.files.delimited import read_delimited, write_delimited
from textsim.files.documents import extension
from textsim.files.json_records import read_json, write_json_array, write_json_lines
from textsim.files.lines import read_lines, write_lines
from textsim.files.parquet import read_parquet, write_parquet
from textsim.files.part import Part, Reading
from textsim.files.raw import Text
from textsim.files.xlsx import read_xlsx, write_xlsx
from textsim.tables.cells import Columns
from textsim.tables.names import plain_name


class Format(NamedTuple):
    """A format's reader, its writer of new tables, and the optional module that both need."""

    read: Callable[[str, bytes, Reading], Part]
    write: Callable[[BinaryIO, Columns], None]
    needs: str | None = None


FORMATS = {
    "csv": Format(read_delimited, write_delimited),
    "tsv": Format(read_delimited, partial(write_delimited, delimiter="\t")),
    "jsonl": Format(read_json, write_json_lines),
    "json": Format(read_json, write_json_array),
    "txt": Format(read_lines, write_lines),
    "parquet": Format(read_parquet, write_parquet, "pyarrow"),
    "xlsx": Format(read_xlsx, write_xlsx, "openpyxl"),
}
WHOLE_FILES = "files"
"""The name of the input format in which each file is one document."""

_SYNONYMS = {"ndjson": "jsonl", "tab": "tsv", "text": "txt", "pq": "parquet"}
_UNSUPPORTED = {
    **dict.fromkeys(("xls", "xlsb", "xlsm", "ods", "numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys(("doc", "odt", "rtf", "hwp", "hwpx"), "Save it as .docx or .txt."),
    **dict.fromkeys(("zip", "tar", "tgz", "bz2", "xz", "zst", "7z"), "Unpack it first."),
}
_SIGNATURES = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx"}
_JSON_START = re.compile(r'\s*(\{\s*"|\[\s*[{"\]])')


def named_format(path: Path) -> str | None:
    """The format that a path's extension names."""
    name = _SYNONYMS.get(extension(path), extension(path))
    return name if name in FORMATS else None


def input_format(path: Path, name: str, data: bytes, reading: Reading) -> str:
    """The format asked for, or named by the extension, or else shown by the start of the content."""
    if reading.format and not (reading.second and named_format(path)):
        return reading.format
    if advice := _UNSUPPORTED.get(extension(path)):
        raise InputError(f"{name}: textsim does not read .{extension(path)} files. {advice}")
    named, signed = named_format(path), _SIGNATURES.get(data[:4])
    if signed and named in (None, "csv", "tsv"):
        return signed
    if named not in (None, "txt"):
        return named
    # Excel saves its "Unicode text" tables as .txt, and a pipe has no extension.
    start = Text.of(name, data, reading.encoding)
    first = next((line for line in start.lines() if line.strip()), "")
    if named is None and _JSON_START.match(first + ('"' if first.strip() == "[" else "")):
        return "json" if first.lstrip().startswith("[") else "jsonl"
    cells = [cell.strip('"\r\n') for cell in re.split("[\t,;]" if named is None else "\t", first)]
    asks_for_table = (
        reading.delimiter or reading.header_row is not None or set(map(plain_name, reading.columns)) - {"text"}
    )
    if (asks_for_table and not reading.second) or (len(cells) > 1 and names_text(cells, reading)):
        return "tsv" if "\t" in first else "csv"
    return "txt"
