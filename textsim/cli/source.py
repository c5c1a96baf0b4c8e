"""The options that say how input is read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

from typer import Option

from textsim.cli.screen import Screen
from textsim.errors import InputError
from textsim.files.columns import NoTextColumnError
from textsim.files.detect.format import WHOLE_FILES
from textsim.files.formats.registry import FORMATS
from textsim.files.records import Records, read
from textsim.files.source.content import STDIN
from textsim.files.source.options import Reading
from textsim.files.streaming import stream_records


@dataclass
class Source:
    """How input is read."""

    column: Annotated[
        list[str] | None,
        Option("--column", "-c", metavar="NAME", help="The column or dotted path to compare; repeat it for several."),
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
    header_row: Annotated[int | None, Option(metavar="N", help="The row of column names; 0 for none.")] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None
    quotes: Annotated[
        str | None,
        Option(metavar="STYLE", help="Quotes inside a CSV cell: doubled, backslash or none. [default: detected]"),
    ] = None

    def __post_init__(self) -> None:
        self.reading = Reading(
            columns=self.column or (),
            id=self.id,
            format=self.format,
            encoding=self.encoding,
            delimiter=self.delimiter,
            header_row=self.header_row,
            sheet=self.sheet,
            quotes=self.quotes,
        )
        """These options, checked, as readers take them."""
        self._has_read_stdin = self._has_judge = False

    def take_rows(self, whole: bool) -> None:
        """If ``whole``, guess no text column where none is named, but leave the choice to the plan."""
        self.reading = replace(self.reading, every_column=whole)
        self._has_judge = True

    def read(self, paths: Sequence[Path], screen: Screen) -> Records:
        """Read an input, and tell the user of each choice made for them."""
        return self._read(paths, self.reading, screen)

    def read_second(self, paths: Sequence[Path], columns: Sequence[str] | None, screen: Screen) -> Records:
        """Read the input that the first is compared with."""
        return self._read(paths, self._second_reading(columns), screen)

    def read_marked(self, path: Path, screen: Screen) -> Records:
        """Read what an earlier run wrote, which need not be laid out as the input is."""
        return self._read([path], Reading(id=self.id, every_column=True, second=True), screen)

    def stream_second(self, paths: Sequence[Path], columns: Sequence[str] | None, screen: Screen) -> Iterator[Records]:
        """The same, a batch at a time."""
        self._check_stdin(paths)
        return stream_records(paths, self._second_reading(columns), screen.describe)

    def _second_reading(self, columns: Sequence[str] | None) -> Reading:
        return replace(self.reading, columns=columns or self.reading.columns, second=True)

    def _check_stdin(self, paths: Sequence[Path]) -> None:
        if paths.count(STDIN) + self._has_read_stdin > 1:
            raise InputError("Standard input (-) can be read only once. Save it to a file.")
        self._has_read_stdin |= STDIN in paths

    def _read(self, paths: Sequence[Path], reading: Reading, screen: Screen) -> Records:
        self._check_stdin(paths)
        try:
            with screen.working("Reading"):
                records = read(paths, reading)
        except NoTextColumnError as error:
            if self._has_judge and not reading.columns:
                raise InputError(f"{error} Or weigh them all with --metric auto.") from error
            raise
        screen.describe(records)
        return records
