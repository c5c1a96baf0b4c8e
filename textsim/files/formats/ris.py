"""RIS, the format of citation exports, through rispy. A record runs from its ``TY`` line to its ``ER`` line."""

import re
from collections.abc import Iterator, Mapping
from typing import BinaryIO

import rispy

from textsim.errors import InputError
from textsim.files.detect.encoding import LineBlock
from textsim.files.formats.lines import LineReader, RowLines, on_one_line
from textsim.files.source.content import parsing
from textsim.tables.cells import Columns, is_blank
from textsim.tables.names import plain_name

_TAG = re.compile("[A-Z][A-Z0-9]")
_LISTS = {rispy.TAG_KEY_MAPPING[tag] for tag in rispy.LIST_TYPE_TAGS}
_OLDER_NAMES = {
    "primary_title": "title",
    "first_authors": "authors",
    "publication_year": "year",
    "notes_abstract": "abstract",
}
_WRITABLE = set(rispy.TAG_KEY_MAPPING.values()) - {"end_of_reference", "unknown_tag"}


class RisReader(LineReader[list[str]]):
    """Citations, with rispy's names for their fields. What stands between records belongs to none."""

    text_column = "title"
    changes_cells = False

    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[list[str]]]:
        start, found = 0, 0
        record: list[str] = []
        for block in blocks:
            starts, ends, records = [], [], []
            for number, line in enumerate(self.text.decoded(block), block.first):
                line = line.strip("\ufeff\r\n")  # exports that were joined with cat keep their marks
                if line.startswith("TY  -"):
                    if record:
                        raise self._unfinished(start)
                    start = number
                elif not record and (_TAG.match(line) and line[2:5] == "  -"):
                    raise InputError(f'{self.name}, line {number:,}: a field outside a record. Start it with "TY  - ".')
                if start and line.strip():
                    record.append(line)
                if line.startswith("ER  -"):
                    starts.append(start)
                    ends.append(number)
                    records.append(record)
                    start, record, found = 0, [], found + 1
            yield RowLines(starts, ends, records)
        if record:
            raise self._unfinished(start)
        if not found and any(map(str.strip, self.text.lines())):
            raise InputError(f'{self.name} has no RIS record, which starts with "TY  - ". See --format.')

    def columns_of(self, spans: RowLines[list[str]]) -> Columns:
        with parsing(self.name, "RIS"):
            # Every tag is read as a list, or rispy would keep only the first of two lines that have the same one.
            parser = rispy.RisParser(list_tags=list(rispy.TAG_KEY_MAPPING), delimiter_tags_mapping={})
            records = [_fields(entry) for lines in spans.contents for entry in parser.parse_lines(iter(lines))]
        names = dict.fromkeys(name for record in records for name in record)
        return {name: [record.get(name) for record in records] for name in names}

    def extended(self, row: bytes, content: list[str], added: Mapping[str, object]) -> bytes:
        *fields, last = row.splitlines(keepends=True)
        line_end = fields[0][len(fields[0].rstrip(b"\r\n")) :]
        notes = [
            self.text.encoded(f"N1  - {_note(*item)}") + line_end for item in added.items() if not is_blank(item[1])
        ]
        return b"".join([*fields, *notes, last])

    def _unfinished(self, start: int) -> InputError:
        return InputError(
            f'{self.name}, line {start:,}: the record has no end. Add the line "ER  - ", or export again.'
        )


def _fields(entry: dict[str, list[str]]) -> dict[str, object]:
    """A record's fields. Exports differ in the tag that they use for a title, so the older tags join the newer."""
    entry = {**entry, **dict(entry.get("unknown_tag", {}))}  # type: ignore[arg-type]  # it maps tags to lines
    fields: dict[str, object] = {}
    for name, lines in entry.items():
        newer = _OLDER_NAMES.get(name, name)
        if name != "unknown_tag":
            is_one_text = name not in _LISTS and isinstance(lines, list)
            fields[str(name if newer in entry else newer)] = " ".join(lines) if is_one_text else lines
    return fields


def _note(name: str, cell: object) -> str:
    return f"{on_one_line(name)}: {on_one_line(cell)}"


class _Writer(rispy.RisWriter):  # type: ignore[misc]
    def set_header(self, count: int) -> str:
        return ""  # rispy numbers the records, which is no part of RIS


def write_ris(file: BinaryIO, columns: Columns) -> None:
    """One record a row. A column that has no tag in RIS becomes a note."""
    fields = {name: plain_name(name) for name in columns}
    if "title" not in fields.values():
        fields = {name: "title" if field == "text" else field for name, field in fields.items()}
    for row in zip(*columns.values(), strict=True):
        notes: list[str] = []
        other_tags: dict[str, list[str]] = {}
        entry: dict[str, object] = {}
        for (name, field), cell in zip(fields.items(), row, strict=True):
            lines = list(map(on_one_line, cell if isinstance(cell, list) and field in _LISTS else [cell]))
            if is_blank(cell):
                continue
            if field == "notes":
                notes += lines
            elif field in _WRITABLE and field not in entry:
                entry[field] = lines if field in _LISTS else lines[0]
            elif _TAG.fullmatch(name) and name not in rispy.TAG_KEY_MAPPING:
                other_tags[name] = lines
            else:
                notes.append(_note(name, cell))
        text = rispy.dumps([{**entry, "notes": notes, "unknown_tag": other_tags}], implementation=_Writer)
        file.write(f"{text}\n".encode("utf-8", "backslashreplace"))
