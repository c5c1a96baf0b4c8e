"""Formats whose rows are runs of lines, and the plainest of them: one document a line."""

from abc import abstractmethod
from array import array
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, tee
from typing import BinaryIO, Generic, Self, TypeVar

from textsim.files.detect.encoding import LineBlock, Text
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.runtime.work import ahead
from textsim.tables.cells import Columns, cell_text

Content = TypeVar("Content")


@dataclass
class RowLines(Generic[Content]):
    """The first and last line of some rows, and what was parsed of each to find them."""

    starts: Sequence[int]
    ends: Sequence[int]
    contents: Sequence[Content]


class LineReader(Reader, Generic[Content]):
    """A table that is copied by leaving out or extending the lines of rows, so that every other byte stays."""

    header_end = 0

    def __init__(self, text: Text) -> None:
        text.check_length()
        self.text = text
        self.name = text.name
        self._found: list[RowLines[Content]] | None = None
        """The lines of the rows, once all have been read. To leave some out then needs no second parsing."""

    @abstractmethod
    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[Content]]:
        """Find the rows, about a block's worth at a time."""

    @abstractmethod
    def columns_of(self, spans: RowLines[Content]) -> Columns:
        """The cells of some rows."""

    @abstractmethod
    def extended(self, row: bytes, content: Content, added: Mapping[str, object]) -> bytes:
        """A row's lines, less the last line end, with more cells."""

    def changed(self, content: Content, cells: Mapping[str, object]) -> str:
        """A row's lines, less the last line end, with some of its cells replaced."""
        raise NotImplementedError

    def extended_header(self, header: bytes, names: Sequence[str]) -> bytes:
        """The lines up to ``header_end``, less the last line end, with more names."""
        return header

    def joined(self, pieces: Iterator[bytes], is_first: bool, is_last: bool) -> Iterator[bytes]:
        """The lines of a copy, as they stand among those of other files in one output."""
        return pieces

    @property
    def notes(self) -> list[str]:
        return self.text.notes

    @property
    def layout(self) -> Hashable:
        return self.text.file_codec

    def is_large(self) -> bool:
        return self.text.source.content is None

    def batches(self) -> Iterator[Batch]:
        found: list[RowLines[Content]] = []
        for spans in self.spans(self.text.blocks()):
            found.append(RowLines(array("q", spans.starts), array("q", spans.ends), ()))
            yield Batch(self.columns_of(spans), spans.starts)
        self._found = found

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        file.write(self.text.mark)
        last = b"\n"
        for at, (reader, edit) in enumerate(edits):
            if not last.endswith((b"\n", b"\r")):
                last = self.text.line_end
                file.write(self.text.as_stored(last))
            pieces = reader.joined(reader.edited(edit, with_header=at == 0), at == 0, at == len(edits) - 1)
            for last in filter(None, ahead(pieces) if reader.is_large() else pieces):
                file.write(self.text.as_stored(last))

    def edited(self, edit: RowEdit, with_header: bool) -> Iterator[bytes]:
        """The bytes of the copy, a piece at a time."""
        to_copy = self.text.blocks()
        found: Iterable[RowLines[Content]] | None = self._found
        if found is None or edit.added or edit.changed:
            to_parse, to_copy = tee(to_copy)
            found = self.spans(to_parse)
        unwritten = chain.from_iterable(block.lines for block in to_copy)
        header, line_end = _without_line_end(islice(unwritten, self.header_end))
        if with_header:
            yield (self.extended_header(header, list(edit.added)) if header and edit.added else header) + line_end
        first_line, first_row = self.header_end + 1, 0
        for spans in found:
            if spans.starts:
                lines = list(islice(unwritten, spans.ends[-1] + 1 - first_line))
                self._edit(lines, first_line, spans, edit.within(first_row, first_row + len(spans.starts)))
                yield b"".join(lines)
                first_line += len(lines)
                first_row += len(spans.starts)
        yield from unwritten

    def _edit(self, lines: list[bytes], first_line: int, spans: RowLines[Content], edit: RowEdit) -> None:
        def take(row: int) -> tuple[int, list[bytes]]:
            """Empty a row's lines; return where they start and what they were."""
            start, stop = spans.starts[row] - first_line, spans.ends[row] + 1 - first_line
            taken, lines[start:stop] = lines[start:stop], [b""] * (stop - start)
            return start, taken

        for row in edit.removed:
            take(row)
        for row in edit.kept(len(spans.starts)) if edit.added else ():
            start, taken = take(row)
            body, line_end = _without_line_end(taken)
            lines[start] = self.extended(body, spans.contents[row], edit.added_at(row)) + line_end
        for row in edit.kept(len(spans.starts)) if edit.changed else ():
            if cells := edit.changed_at(row):
                start, taken = take(row)
                lines[start] = self.text.encoded(self.changed(spans.contents[row], cells)) + _without_line_end(taken)[1]


def _without_line_end(lines: Iterable[bytes]) -> tuple[bytes, bytes]:
    joined = b"".join(lines)
    body = joined.rstrip(b"\r\n")
    return body, joined[len(body) :]


class PlainReader(LineReader[str]):
    """One document a line. A blank line is an empty document, unless only blank lines follow it."""

    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[str]]:
        first = 1
        waiting: list[str] = []
        for block in blocks:
            documents = [line.rstrip("\r\n") for line in self.text.decoded(block)]
            filled = next((count for count in range(len(documents), 0, -1) if documents[count - 1].strip()), 0)
            if filled:
                numbers = range(first, block.first + filled)
                yield RowLines(numbers, numbers, waiting + documents[:filled])
                first, waiting = numbers.stop, []
            waiting += documents[filled:]
        yield RowLines((), (), ())  # so that even an empty file has its column

    def columns_of(self, spans: RowLines[str]) -> Columns:
        return {"text": spans.contents}

    def extended(self, row: bytes, content: str, added: Mapping[str, object]) -> bytes:
        return row + self.text.encoded("\t" + _tabbed(added.values()))

    def changed(self, content: str, cells: Mapping[str, object]) -> str:
        return cell_text(cells["text"])


def on_one_line(cell: object) -> str:
    """A cell's text, with spaces for the line ends inside it."""
    return " ".join(cell_text(cell).splitlines())


def _tabbed(cells: Iterable[object]) -> str:
    return "\t".join(map(on_one_line, cells))


def write_lines(file: BinaryIO, columns: Columns) -> None:
    """One row a line, with tabs between its cells."""
    for row in zip(*columns.values(), strict=True):
        file.write(f"{_tabbed(row)}\n".encode("utf-8", "backslashreplace"))
