"""The two exports of Web of Science, plain and tab-separated, with rispy's parser and its names for their fields."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rispy import WokParser

from textsim.files.detect.encoding import Text
from textsim.files.formats.base import Reader
from textsim.files.formats.blocks import BlockReader, as_columns
from textsim.files.formats.citations import WORK_COLUMNS, citation, tagged_fields, take
from textsim.files.formats.delimited import DelimitedReader
from textsim.files.formats.lines import RowLines
from textsim.files.source.content import Input
from textsim.files.source.options import Reading
from textsim.tables.cells import Columns

_TAGS = {
    "id": ("UT",),
    "title": ("TI",),
    "authors": ("AF", "AU", "CA", "GP"),
    "year": ("PY", "EY"),
    "journal": ("SO",),
    "number": ("IS",),
    "start_page": ("BP", "AR"),
    "end_page": ("EP",),
    "keywords": ("DE",),
}
_ITEM_A_LINE = ("AU", "AF", "BA", "BF", "BE", "CA", "GP", "CR", "C1")
_KINDS = {"J": "JOUR", "B": "BOOK", "S": "SER", "C": "CPAPER", "P": "PAT"}
_PARSER = WokParser()


def open_wos(source: Input, reading: Reading) -> Reader:
    """A reader of either export."""
    if next(Text(source, reading.encoding).lines(), "").startswith("PT\t"):
        return _TabbedReader(source, replace(reading, delimiter="\t", quotes=reading.quotes or "none", header_row=1))
    return _PlainReader(source, reading)


def _citation(tagged: Mapping[str, str]) -> dict[str, object]:
    """A record from its tags, whose items are parted by semicolons."""
    fields: dict[str, object] = {
        tag: text.split("; ") if tag in (*_ITEM_A_LINE, "DE") else text for tag, text in tagged.items() if text
    }
    common = {name: take(fields, *tags) for name, tags in _TAGS.items()}
    others = {_PARSER.mapping.get(tag, tag): cell for tag, cell in fields.items()}
    return citation(_KINDS.get(tagged.get("PT", ""), "GEN"), others | common)


class _PlainReader(BlockReader):
    kind, first_line, last_line = "Web of Science", "PT ", "ER"
    field = re.compile("(?!FN|VR)[A-Z][A-Z0-9] ")
    text_column, compared = "title", WORK_COLUMNS

    def record(self, lines: list[str]) -> dict[str, object]:
        tagged = tagged_fields(lines[:-1], _PARSER.parse_line, _ITEM_A_LINE)
        return _citation({tag: "; ".join(values) for tag, values in tagged.items()})

    def added_line(self, name: str, text: str) -> str:
        return f"N1 {name}: {text}"

    def joined(self, pieces: Iterator[bytes], is_first: bool, is_last: bool) -> Iterator[bytes]:
        """A file opens with the lines FN and VR, and other programs stop reading at the line EF."""
        unwanted = (() if is_first else (b"FN ", b"VR ")) + (() if is_last else (b"EF",))
        lines = (line for piece in pieces for line in piece.splitlines(keepends=True))
        return (line for line in lines if not line.startswith(unwanted))


class _TabbedReader(DelimitedReader):
    changes_cells = False
    text_column, compared = "title", WORK_COLUMNS

    def columns_of(self, spans: RowLines[list[str]]) -> Columns:
        columns = super().columns_of(spans)
        rows = zip(*columns.values(), strict=True)
        return as_columns(self.name, [_citation(dict(zip(columns, row, strict=True))) for row in rows])
