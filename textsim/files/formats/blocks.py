"""Formats in which a record is a block of lines, with a field on each: RIS, PubMed, Web of Science and vCard."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar

from textsim.errors import InputError
from textsim.files.detect.encoding import LineBlock, Text
from textsim.files.formats.lines import LineReader, RowLines, on_one_line
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_shape
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns, is_blank


class BlockReader(LineReader[list[str]]):
    """What stands between records belongs to none, and stays in a copy."""

    changes_cells = False
    kind: ClassVar[str]
    """The format's name, for messages."""
    first_line: ClassVar[str]
    """How a record starts, in any letter case."""
    last_line: ClassVar[str | None]
    """How its last line starts. Without one, it runs up to the next record."""
    field: ClassVar[re.Pattern[str]]
    """The start of a line that belongs inside a record."""

    def __init__(self, source: Input, reading: Reading) -> None:
        super().__init__(Text(source, reading.encoding))

    @abstractmethod
    def record(self, lines: list[str]) -> Mapping[str, object]:
        """The cells of one record, whose lines have no line ends."""

    @abstractmethod
    def added_line(self, name: str, text: str) -> str:
        """The line that holds a new cell."""

    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[list[str]]]:
        found: list[tuple[int, int, list[str]]] = []
        start = end = 0
        record: list[str] = []
        for block in blocks:
            for number, line in enumerate(self.text.decoded(block), block.first):
                line = line.strip("\ufeff\r\n")  # exports that were joined with cat keep their marks
                if _starts(line, self.first_line):
                    found += self._finished(start, end, record)
                    start, record = number, []
                elif not record:
                    if self.field.match(line):
                        raise InputError(f"{self.name}, line {number:,}: a field outside a record. See --format.")
                    continue
                record.append(line)
                end = number if line.strip() else end
                if self.last_line and _starts(line, self.last_line):
                    found.append((start, end, record))
                    record = []
            if found:
                yield RowLines(*zip(*found, strict=True))
                found = []
        if found := self._finished(start, end, record):
            yield RowLines(*zip(*found, strict=True))
        if not start and any(map(str.strip, self.text.lines())):
            raise InputError(
                f'{self.name} has no {self.kind} record, which starts with "{self.first_line}". See --format.'
            )

    def _finished(self, start: int, end: int, record: list[str]) -> list[tuple[int, int, list[str]]]:
        """The record, if any, that is still open where the next one starts or the file ends."""
        if record and self.last_line:
            raise InputError(
                f'{self.name}, line {start:,}: the record has no end. Add the line "{self.last_line}", or export again.'
            )
        return [(start, end, record)] if record else []

    def columns_of(self, spans: RowLines[list[str]]) -> Columns:
        records = []
        for start, lines in zip(spans.starts, spans.contents, strict=True):
            with parsing(f"{self.name}, line {start:,},", self.kind):
                records.append(self.record(lines))
        return as_columns(self.name, records)

    def extended(self, row: bytes, content: list[str], added: Mapping[str, object]) -> bytes:
        lines = row.splitlines()
        new = (
            self.added_line(on_one_line(name), on_one_line(cell)) for name, cell in added.items() if not is_blank(cell)
        )
        at = len(lines) - bool(self.last_line)
        lines[at:at] = map(self.text.encoded, new)
        return (b"\r\n" if b"\r\n" in row else b"\r" if b"\r" in row else b"\n").join(lines)


def _starts(line: str, start: str) -> bool:
    return line[: len(start)].upper() == start


def as_columns(name: str, records: Sequence[Mapping[str, object]]) -> Columns:
    """Some records as a table, in which a field that one of them lacks is blank."""
    fields = dict.fromkeys(field for record in records for field in record)
    check_shape(name, len(records), len(fields))
    return {field: [record.get(field) for record in records] for field in fields}
