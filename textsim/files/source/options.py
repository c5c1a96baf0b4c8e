"""The options for reading."""

import codecs
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from textsim.errors import InputError, InputTypeError

FormatName = Literal[
    "csv",
    "tsv",
    "jsonl",
    "json",
    "txt",
    "ris",
    "nbib",
    "wos",
    "bib",
    "vcf",
    "parquet",
    "xlsx",
    "xls",
    "ods",
    "sqlite",
    "arrow",
    "files",
]
Quotes = Literal["doubled", "backslash", "none"]
MAX_HEADER_ROW = 10_000


@dataclass(frozen=True)
class Reading:
    """What the user has said about the input. Whatever is left out is worked out from the file."""

    columns: Sequence[str] = ()
    id: str | None = None
    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    quotes: str | None = None
    every_column: bool = False
    """Whether all columns but the id are compared when none is named, in place of the one that holds the text."""
    partition: Mapping[str, object] | None = None
    """For one file of a Parquet data set that is read alone, the columns that the names of its folders hold."""
    second: bool = False
    """Whether these options were given for another input, so that a lone column or an extension overrules them."""

    def __post_init__(self) -> None:
        texts = [*self.columns, self.id, self.format, self.encoding, self.delimiter, self.sheet, self.quotes]
        if wrong := [text for text in texts if not isinstance(text, str | None)]:
            raise InputTypeError(f"Columns, sheets and the other reading options go by name, not by {wrong[0]!r}.")
        if self.format:
            object.__setattr__(self, "format", self.format.lower().lstrip("."))
        if self.delimiter in ("tab", r"\t"):
            object.__setattr__(self, "delimiter", "\t")
        _check_choice("--format", self.format, get_args(FormatName))
        _check_choice("--quotes", self.quotes, get_args(Quotes))
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n '):
            raise InputError("--delimiter must be 'tab', or one character that is not a quote or a space.")
        if self.header_row is not None and not (
            type(self.header_row) is int and 0 <= self.header_row <= MAX_HEADER_ROW
        ):
            raise InputError(f"--header-row must be a row's number up to {MAX_HEADER_ROW:,}, or 0 for no header.")
        try:
            "\n".encode(codecs.lookup("utf-8" if self.encoding is None else self.encoding).name)
        except (LookupError, ValueError) as error:
            raise InputError(f"Unknown --encoding {self.encoding}. Try utf-8, utf-16, cp1252 or cp949.") from error


def _check_choice(option: str, value: str | None, choices: Sequence[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"Unknown {option} {value}. Choose from: {', '.join(choices)}.")
