"""Formats whose rows are runs of lines, and the plainest of them: one document a line."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice, repeat
from typing import BinaryIO, Self

from textsim.files.part import Part, Reading
from textsim.files.raw import Text
from textsim.tables.cells import Columns, cell_text


@dataclass(kw_only=True)
class LinePart(Part):
    """A table that is copied by leaving out the lines of removed rows, so every other byte stays."""

    text: Text
    ends: Sequence[int]
    """Each row's last line."""
    header_end: int = 0
    dialect: Hashable = None

    @property
    def layout(self) -> Hashable:
        return self.text.file_codec, self.dialect

    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        file.write(self.text.mark)
        last = b"\n"
        for table, removed in parts:
            keep = bytearray(b"\1") * (table.ends[-1] if len(table) else table.header_end)
            for row in removed:
                start, stop = table.places[row] - 1, table.ends[row]
                keep[start:stop] = bytes(stop - start)
            if table is not self:
                keep[: table.header_end] = bytes(table.header_end)
            if not last.endswith((b"\n", b"\r")):
                file.write(self.text.as_stored(last := b"\r\n" if b"\r" in self.text.body else b"\n"))
            lines = compress(chain.from_iterable(table.text.blocks()), chain(keep, repeat(1)))
            while block := b"".join(islice(lines, 1000)):
                file.write(self.text.as_stored(last := block))


def read_lines(name: str, data: bytes, reading: Reading) -> Part:
    """One document a line. A blank line is an empty document, unless only blank lines follow it."""
    text = Text.of(name, data, reading.encoding)
    documents = [line.rstrip("\r\n") for line in text.lines()]
    while documents and not documents[-1].strip():
        documents.pop()
    places = range(1, len(documents) + 1)
    return LinePart(name=name, columns={"text": documents}, places=places, ends=places, text=text, notes=text.notes)


def write_lines(file: BinaryIO, columns: Columns) -> None:
    """One row a line, with tabs between its cells and spaces for the line ends inside them."""
    for row in zip(*columns.values(), strict=True):
        line = "\t".join(" ".join(cell_text(cell).splitlines()) for cell in row)
        file.write(f"{line}\n".encode("utf-8", "backslashreplace"))
