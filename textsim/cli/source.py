"""The options that say how input is read."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from textsim.cli.screen import Screen
from textsim.errors import InputError
from textsim.files.formats import FORMATS, WHOLE_FILES
from textsim.files.part import Reading
from textsim.files.raw import STDIN
from textsim.files.records import Records, read


@dataclass
class Source:
    """How input is read."""

    column: Annotated[
        list[str] | None,
        Option("--column", "-c", metavar="NAME", help="The column or field to compare; repeat it for several."),
    ] = None
    id: Annotated[
        str | None, Option("--id", metavar="NAME", help="The column that names rows. [default: id, or the line number]")
    ] = None
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help=f"{', '.join(FORMATS)}, or {WHOLE_FILES} for one document a file."),
    ] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="As in cp949. [default: detected]")] = None
    delimiter: Annotated[str | None, Option(metavar="CHAR", help="Of a CSV file, or 'tab'. [default: detected]")] = None
    header_row: Annotated[
        int | None, Option(min=0, max=10_000, metavar="N", help="The row of column names; 0 for none.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None

    def __post_init__(self) -> None:
        self.format = self.format and self.format.lower().lstrip(".")
        if self.format not in (None, *FORMATS, WHOLE_FILES):
            raise InputError(f"Unknown --format {self.format}. Choose from: {', '.join([*FORMATS, WHOLE_FILES])}.")
        self.delimiter = "\t" if self.delimiter in ("tab", r"\t") else self.delimiter
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n '):
            raise InputError("--delimiter must be 'tab', or one character that is not a quote or a space.")
        try:
            "\n".encode(codecs.lookup("utf-8" if self.encoding is None else self.encoding).name)
        except (LookupError, UnicodeError) as error:
            raise InputError(f"Unknown --encoding {self.encoding}. Try utf-8, utf-16, cp1252 or cp949.") from error
        self._has_read_stdin = False

    def read(self, paths: Sequence[Path], screen: Screen) -> Records:
        """Read an input, and tell the user of each choice made for them."""
        return self._read(paths, self.reading, screen)

    def read_second(self, paths: Sequence[Path], columns: Sequence[str] | None, screen: Screen) -> Records:
        """Read the input that the first is compared with."""
        reading = self.reading
        return self._read(paths, replace(reading, columns=columns or reading.columns, second=True), screen)

    @property
    def reading(self) -> Reading:
        """These options, as readers take them."""
        columns = self.column or ()
        return Reading(columns, self.id, self.format, self.encoding, self.delimiter, self.header_row, self.sheet)

    def _read(self, paths: Sequence[Path], reading: Reading, screen: Screen) -> Records:
        if paths.count(STDIN) + self._has_read_stdin > 1:
            raise InputError("Standard input (-) can be read only once. Save it to a file.")
        self._has_read_stdin |= STDIN in paths
        with screen.working("Reading"):
            records = read(paths, reading)
        screen.describe(records)
        return records
