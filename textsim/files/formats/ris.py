"""RIS, the common format of citation exports, through rispy."""

import json
import re
from contextlib import suppress
from typing import BinaryIO

import rispy

from textsim.files.formats.blocks import BlockReader
from textsim.files.formats.citations import WORK_COLUMNS, citation, tagged_fields, take
from textsim.files.formats.lines import on_one_line
from textsim.tables.cells import Columns, is_blank
from textsim.tables.names import plain_name

_TAG = re.compile("[A-Z][A-Z0-9]")
_LISTS = {rispy.TAG_KEY_MAPPING[tag] for tag in rispy.LIST_TYPE_TAGS}
_OTHER_NAMES = {
    "title": "primary_title",
    "authors": "first_authors",
    "year": "publication_year",
    "abstract": "notes_abstract",
}
_JOURNALS = ("alternate_title3", "secondary_title", "journal_name", "alternate_title2", "alternate_title1", "BT")
_WRITABLE = set(rispy.TAG_KEY_MAPPING.values()) - {"end_of_reference", "unknown_tag"}
_PARSER = rispy.RisParser()


class RisReader(BlockReader):
    """Citations, with rispy's names for their fields."""

    kind, first_line, last_line = "RIS", "TY  -", "ER  -"
    field = re.compile("[A-Z][A-Z0-9]  -")
    text_column, compared = "title", WORK_COLUMNS

    def record(self, lines: list[str]) -> dict[str, object]:
        fields: dict[str, object] = {}
        # rispy's own assembly of records drops the second of two lines with one tag, and splits a wrapped name.
        for tag, values in tagged_fields(lines[:-1], _PARSER.parse_line, item_a_line=("KW", "UR")).items():
            name = rispy.TAG_KEY_MAPPING.get(tag, tag)
            fields[name] = values if name in _LISTS else " ".join(values)
        for name, other in _OTHER_NAMES.items():
            fields[name] = take(fields, name, other)
        fields["title"] = take(fields, "title", "CT", "BT")  # of a chapter, or a whole book
        fields["journal"] = next(filter(None, map(fields.get, _JOURNALS)), None)
        return citation(take(fields, "type_of_reference"), fields)

    def added_line(self, name: str, text: str) -> str:
        return f"N1  - {name}: {text}"


class _Writer(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        return ""  # rispy numbers the records, which is no part of RIS


def write_ris(file: BinaryIO, columns: Columns) -> None:
    """One record a row. A column that has no tag in RIS becomes a note."""
    fields = {name: plain_name(name) for name in columns}
    if "title" not in fields.values():
        fields = {name: "title" if field == "text" else field for name, field in fields.items()}
    for cells in zip(*columns.values(), strict=True):
        row = {name: cell for name, cell in zip(columns, cells, strict=True) if not is_blank(cell)}
        notes: list[str] = []
        other_tags: dict[str, list[str]] = {}
        entry: dict[str, object] = {}
        for name, cell in row.items():
            field = fields[name]
            if field == "journal":
                if cell in map(row.get, _JOURNALS):  # it was read from that field
                    continue
                field = "secondary_title"
            if field == "notes":
                notes += _items(cell)
            elif field in _WRITABLE and field not in entry:
                entry[field] = _items(cell) if field in _LISTS else on_one_line(cell)
            elif _TAG.fullmatch(name) and name not in rispy.TAG_KEY_MAPPING:
                other_tags[name] = [on_one_line(cell)]
            else:
                notes.append(f"{on_one_line(name)}: {on_one_line(cell)}")
        text = rispy.dumps([{**entry, "notes": notes, "unknown_tag": other_tags}], implementation=_Writer)
        file.write(f"{text}\n".encode("utf-8", "backslashreplace"))


def in_one_cell(cell: object) -> object:
    """A list of authors or keywords as reference managers put it into a sheet, unless that could not be undone."""
    if not isinstance(cell, list):
        return cell
    joined = "; ".join(map(str, cell))
    return joined if _items(joined) == cell else json.dumps(cell, ensure_ascii=False)


def _items(cell: object) -> list[str]:
    """The authors or keywords in a cell: a list, a list written as JSON, or a text with semicolons."""
    if isinstance(cell, str) and cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    return list(map(on_one_line, cell)) if isinstance(cell, list) else on_one_line(cell).split("; ")
