"""JSON Lines, and an array in a JSON document. A record is an object, or a bare text or list of tags."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, compress, islice, repeat
from typing import BinaryIO, Self

import numpy as np

from textsim.errors import InputError
from textsim.files.detect.encoding import LineBlock, Text
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.files.formats.lines import LineReader, RowLines
from textsim.files.source.content import Input
from textsim.files.source.limits import check_shape
from textsim.files.source.options import Reading
from textsim.tables.cells import ABSENT, Columns, cell_text
from textsim.tables.names import find_column, listed, plain_name
from textsim.tables.table import TAG_NAMES

_SPACE = re.compile(r"[ \t\r\n]*")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_BATCH_RECORDS = 500
_CHAT_KEYS = ({"role", "content"}, {"from", "value"})


def open_json(source: Input, reading: Reading, *, by_line: bool) -> Reader:
    """A reader of either form. Where the start leaves it open, ``by_line`` says which."""
    text = Text(source, reading.encoding)
    first, second, *_ = [*islice(filter(None, map(str.strip, text.lines())), 2), "", ""]
    if first.startswith("["):
        is_document = not (first.endswith("]") and second)
    elif second:
        is_document = first == "{" or (first.startswith("{") and not by_line and not _is_json(first))
    else:
        is_document = first.startswith("{") and not by_line
    if is_document:
        whole = text.whole()
        if (path := [] if first.startswith("[") else _path_to_records(text.name, whole, reading)) is not None:
            return _ArrayReader(text, whole, path)
        if second:
            return _LoneRecordReader(text)
    return _LinesReader(text)


def _is_json(line: str) -> bool:
    try:
        _DECODER.raw_decode(line)
    except (ValueError, RecursionError):
        return False
    return True


class _LinesReader(LineReader[str]):
    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[str]]:
        for block in blocks:
            lines = list(map(str.rstrip, self.text.decoded(block)))
            numbers = list(compress(range(block.first, block.first + len(lines)), lines))
            yield RowLines(numbers, numbers, list(filter(None, lines)))

    def columns_of(self, spans: RowLines[str]) -> Columns:
        records = []
        for number, line in zip(spans.starts, spans.contents, strict=True):
            try:
                record, end = _DECODER.raw_decode(line, len(line) - len(line.lstrip(" \t")))
                if end < len(line):
                    raise json.JSONDecodeError("Extra data", line, end)
            except (ValueError, RecursionError) as error:
                raise _malformed(self.name, number, error) from error
            records.append(record)
        return _columns(self.name, records)

    def extended(self, row: bytes, content: str, added: Mapping[str, object]) -> bytes:
        return self.text.encoded(_extended(content, added))

    def changed(self, content: str, cells: Mapping[str, object]) -> str:
        return _changed(content, cells)


class _LoneRecordReader(_LinesReader):
    """One object that is spread over the whole file."""

    def spans(self, blocks: Iterator[LineBlock]) -> Iterator[RowLines[str]]:
        lines = list(chain.from_iterable(map(self.text.decoded, blocks)))
        yield RowLines([1], [len(lines)], ["".join(lines).strip()])


class _ArrayReader(Reader):
    """The items of the array that some keys lead to."""

    unit = "record"

    def __init__(self, text: Text, whole: str, path: Sequence[str]) -> None:
        self.name = text.name
        self.prefix = "".join(f"{key}." for key in path)
        self._text, self._whole, self._path = text, whole, path

    @property
    def notes(self) -> list[str]:
        inner = [f'Read the records under "{self.prefix[:-1]}" in {self.name}.'] if self._path else []
        return self._text.notes + inner

    def batches(self) -> Iterator[Batch]:
        records = (record for _, record in self._items())
        first = 1
        while some := list(islice(records, _BATCH_RECORDS)):  # so that their dictionaries never pile up
            yield Batch(_columns(self.name, some), range(first, first + len(some)))
            first += len(some)

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        [(_, edit)] = edits
        whole = self._whole
        if spans := [place for place, _ in self._items()]:
            comma = whole[spans[0].stop : spans[1].start] if len(spans) > 1 else ""
            rows = edit.kept(len(spans))
            kept = (_extended(_changed(whole[spans[row]], edit.changed_at(row)), edit.added_at(row)) for row in rows)
            whole = whole[: spans[0].start] + comma.join(kept) + whole[spans[-1].stop :]
        file.write(self._text.mark + whole.encode(self._text.file_codec))

    def _items(self) -> Iterator[tuple[slice, object]]:
        """The place and value of each item."""
        whole = self._whole
        at = len(whole) - len(whole.lstrip())
        try:
            for key in self._path:
                at = _fields(whole, at)[key].start
            opening, at = at, at + 1
            for place, record in _values(whole, opening):
                yield place, record
                at = place.stop
            if not self._path and whole[at:].strip() != "]":
                raise json.JSONDecodeError("Extra data", whole, whole.index("]", at) + 1)
        except (ValueError, RecursionError) as error:
            raise _malformed(self.name, getattr(error, "lineno", whole.count("\n", 0, at) + 1), error) from error


def _values(text: str, opening: int) -> Iterator[tuple[slice, object]]:
    """The place and value of each item of an array, or of each key and value of an object. ``json`` gives no places."""
    closer, separators = ("]", ",") if text[opening] == "[" else ("}", (",", ":"))
    at = first = _past_space(text, opening + 1)
    while not text.startswith(closer, at):
        if at > first:
            if not text.startswith(separators, at):
                raise json.JSONDecodeError(f"Expecting ',' or '{closer}'", text, at)
            at = _past_space(text, at + 1)
        value, stop = _DECODER.raw_decode(text, at)
        yield slice(at, stop), value
        at = _past_space(text, stop)


def _fields(text: str, opening: int) -> dict[object, slice]:
    """The place of each value in an object that is known to be well formed. Of keys that repeat, the last counts."""
    in_turn = _values(text, opening)
    return {key: place for (_, key), (place, _) in zip(in_turn, in_turn, strict=True)}


def _path_to_records(name: str, whole: str, reading: Reading) -> list[str] | None:
    """The keys to the list that an object wraps, as in ``{"total": 3, "items": [...]}``; None if it is a record."""
    try:
        document = _DECODER.decode(whole)
        lists = dict(_lists_in(document))
    except (ValueError, RecursionError) as error:
        raise _malformed(name, getattr(error, "lineno", 1), error) from error
    if any(isinstance(document.get(find_column(document, own)), str) for own in reading.columns or ["text"]):
        return None
    of_records = [path for path, items in lists.items() if items and isinstance(items[0], dict)]
    asked = [path for path in of_records if any(own.startswith(".".join([*path, ""])) for own in reading.columns)]
    candidates = asked or of_records
    if not candidates and not any(isinstance(value, str) for value in document.values()):
        if not reading.columns and _is_keyed_table(document):
            raise InputError(f'{name} holds no list of records. From pandas, save it with orient="records".')
        candidates = [path for path in lists if all(isinstance(item, str) for item in lists[path])]
    if len(candidates) > 1:
        paths = [".".join(path) for path in candidates]
        raise InputError(f"{name} holds several lists: {listed(paths)}. Choose one, as in --column {paths[0]}.NAME.")
    return list(candidates[0]) if candidates else None


def _is_keyed_table(document: dict[str, object]) -> bool:
    """Whether an object holds rows or columns by key, or names apart from their cells, as pandas writes unless told."""
    is_nested = len(document) > 1 and all(isinstance(value, dict) for value in document.values())
    return is_nested or document.keys() >= {"columns", "data"}


def _lists_in(record: dict[str, object], path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], list[object]]]:
    """Each list that may hold rows. Tags and the turns of a chat are parts of one record."""
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _lists_in(value, (*path, key))
        elif isinstance(value, list) and plain_name(key) not in TAG_NAMES:
            is_chat = value and isinstance(value[0], dict) and any(keys <= value[0].keys() for keys in _CHAT_KEYS)
            if not is_chat:
                yield (*path, key), value


def _malformed(name: str, line: int, error: Exception) -> InputError:
    cause = "nested too deeply, or a number too long"
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno:,}"
    return InputError(
        f"{name}, line {line:,}: not valid JSON ({cause}). The file must be one record a line, or one array of records."
    )


def _columns(name: str, records: Sequence[object]) -> Columns:
    objects = [record if type(record) is dict else {"text": record} for record in records]
    keys = dict.fromkeys(chain.from_iterable(objects))
    check_shape(name, len(objects), len(keys))
    return {key: list(map(dict.get, objects, repeat(key), repeat(ABSENT))) for key in keys}


def _extended(record: str, added: Mapping[str, object]) -> str:
    """A record's text with more fields. A bare value becomes the field ``text``."""
    if not added:
        return record
    unclosed = record[:-1].rstrip() if record.lstrip().startswith("{") else '{"text": ' + record
    comma = "" if unclosed.lstrip() == "{" else ", "
    return unclosed + comma + json.dumps(_storable(dict(added))).removeprefix("{")


def _changed(record: str, cells: Mapping[str, object]) -> str:
    """A record's text with new values for some fields. All else stays as it was spelled, long numbers too."""
    if not cells:
        return record
    if not record.lstrip().startswith("{"):
        return _spelled_like(record, cells["text"])
    places = _fields(record, record.index("{"))
    last_first = sorted(cells, key=lambda key: places[key].start, reverse=True)  # so that the other places hold
    for key in last_first:
        place = places[key]
        record = record[: place.start] + _spelled_like(record[place], cells[key]) + record[place.stop :]
    return record


def _past_space(text: str, at: int) -> int:
    return _SPACE.match(text, at).end()  # type: ignore[union-attr]  # it matches nothing too


def _spelled_like(old: str, value: object) -> str:
    """A value as JSON. Only the characters that the old one had unescaped are sure to exist in the file's encoding."""
    unescaped = set(old)
    return _NOT_ASCII.sub(
        lambda found: found[0] if found[0] in unescaped else json.dumps(found[0])[1:-1], _ENCODER.encode(value)
    )


def _storable(cell: object) -> object:
    """A value that JSON holds; text if it has no other way. NaN becomes null."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else cell_text(cell) or None
    if isinstance(cell, dict):
        return {cell_text(key): _storable(inner) for key, inner in cell.items() if inner is not ABSENT}
    if isinstance(cell, list | tuple):
        return list(map(_storable, cell))
    return _storable(cell.tolist()) if isinstance(cell, np.generic | np.ndarray) else cell_text(cell)


def records_of(columns: Columns) -> Iterable[dict[str, object]]:
    """Each row as an object that JSON can hold."""
    for row in zip(*columns.values(), strict=True):
        yield {name: _storable(cell) for name, cell in zip(columns, row, strict=True) if cell is not ABSENT}


def _encoded(record: dict[str, object]) -> bytes:
    return _ENCODER.encode(record).encode("utf-8", "backslashreplace")  # a lone surrogate becomes its JSON escape


def write_json_lines(file: BinaryIO, columns: Columns) -> None:
    """One object a line."""
    file.writelines(_encoded(record) + b"\n" for record in records_of(columns))


def write_json_array(file: BinaryIO, columns: Columns) -> None:
    """An array of objects."""
    file.write(b"[")
    file.writelines((b",\n" if row else b"\n") + _encoded(record) for row, record in enumerate(records_of(columns)))
    file.write(b"\n]\n")
