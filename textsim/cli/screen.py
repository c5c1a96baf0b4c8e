"""What a command shows. Data goes to standard output, and everything else to standard error."""

import errno
import logging
import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, BinaryIO, TextIO

from typer import Option

from textsim.cli.json_stream import json_pieces
from textsim.errors import InputError
from textsim.files.formats.delimited import FORMULA_GUARD, write_delimited
from textsim.files.formats.json_records import records_of
from textsim.files.records import Records
from textsim.tables.cells import Columns, cell_text
from textsim.text.display import count, excerpt, printable, score_text

SAMPLES = 8
"""How many rows or groups a summary shows."""


@contextmanager
def _until_closed(stream: TextIO) -> Iterator[None]:
    """A reader that stops early, as ``head`` does, is no error and leaves the exit code alone."""
    try:
        yield
        stream.flush()
    except OSError as error:
        # Windows reports a closed pipe as an invalid argument.
        is_closed = error.errno in (errno.EPIPE, errno.EINVAL) and not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python tries the rest again at exit
        if not is_closed:
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from error


def tell(message: str) -> None:
    """Write one line to standard error."""
    with _until_closed(sys.stderr):
        print(printable(message), file=sys.stderr)


def show(text: str) -> None:
    """Write text that is already safe for a terminal to standard output."""
    with _until_closed(sys.stdout):
        print(text)


@dataclass
class Screen:
    """Where a command's words and data go."""

    as_json: Annotated[bool, Option("--json", help="Print the result as one JSON object.")] = False
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress and no summary.")] = False
    no_formula_guard: Annotated[
        bool, Option("--no-formula-guard", help="In new CSV and TSV, put no apostrophe before =, +, - and @.")
    ] = False

    def __post_init__(self) -> None:
        logging.getLogger("textsim").setLevel(logging.ERROR if self.quiet else logging.NOTSET)
        FORMULA_GUARD.set(not self.no_formula_guard)
        self._unreadable: list[str] = []

    @property
    def pipes_data(self) -> bool:
        """Whether rows go to standard output when there is no ``-o``. A terminal gets a summary in their place."""
        return not (self.as_json or sys.stdout.isatty())

    def say(self, message: str = "") -> None:
        """Add a line to the summary."""
        if not self.quiet:
            tell(message)

    def describe(self, records: Records) -> None:
        """Pass on the reader's notes. Unreadable files are named even under ``--quiet``."""
        for note in records.notes:
            self.say(note)
        unreadable = records.files.unreadable if records.files else {}
        for reason in unreadable.values():
            tell(f"Unreadable: {reason}")
        if unreadable:
            tell(f"{count(len(unreadable), 'unreadable file')} left out of the comparison and of the output.")
        self._unreadable += unreadable

    @contextmanager
    def working(self, stage: str) -> Iterator[Callable[[str, int, int], None] | None]:
        """Show a bar on a terminal while the block runs, and yield the library's ``progress`` option."""
        if self.quiet or not sys.stderr.isatty():
            yield None
            return
        from rich import progress
        from rich.console import Console

        parts = progress.TextColumn("{task.description}"), progress.BarColumn(), progress.TimeElapsedColumn()
        with progress.Progress(*parts, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            bar = bars.add_task(stage, total=None)
            # One step short, or Rich stops the clock when the first stage ends.
            yield lambda stage, done, total: bars.update(bar, description=stage, completed=done, total=total + 1)

    def table(self, heads: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        """Add a table to the summary."""
        if self.quiet:
            return
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text

        def safe(cell: Any) -> Text:
            if isinstance(cell, Text):
                return cell
            return Text(score_text(cell) if isinstance(cell, float) else printable(excerpt(cell_text(cell))))

        columns = [Column(Text(printable(head)), overflow="fold") for head in heads]
        table = Table(*columns, box=None, pad_edge=False)
        for row in rows:
            table.add_row(*map(safe, row))
        console = Console(stderr=True, width=None if sys.stderr.isatty() else 110)
        with console.capture() as captured:
            console.print(table)
        with _until_closed(sys.stderr):
            print("", *map(str.rstrip, captured.get().splitlines()), "", sep="\n", file=sys.stderr)

    def pipe(self, write: Callable[[BinaryIO], object]) -> None:
        """Write data to standard output."""
        with _until_closed(sys.stdout):
            write(sys.stdout.buffer)

    def json(self, facts: Mapping[str, Any]) -> None:
        """Print the one object of ``--json``, in ASCII, which is safe in any terminal and locale.

        Give a long list as an iterator: it is then written as it is read.
        """
        if self.as_json:
            with _until_closed(sys.stdout):
                sys.stdout.writelines(json_pieces({**facts, "unreadable": self._unreadable}))
                print()

    def deliver(self, facts: Mapping[str, Any], columns: Columns | None) -> None:
        """Hand over a table that no ``-o`` took: as ``rows`` in the JSON object, or as CSV down a pipe."""
        if self.as_json:
            self.json(facts if columns is None else {**facts, "rows": iter(records_of(columns))})
        elif columns is not None and self.pipes_data:
            self.pipe(lambda file: write_delimited(file, columns))
        elif columns is not None:
            self.say("Add -o FILE.csv to save the whole table.")
