"""JSON Lines, and a JSON array. A record is an object, or a bare text or list of tags."""

import json
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, repeat
from typing import Any, BinaryIO, Self

from textsim.errors import InputError
from textsim.files.limits import check_shape
from textsim.files.lines import LinePart
from textsim.files.part import Part, Reading
from textsim.files.raw import Text
from textsim.tables.cells import ABSENT, Columns, is_blank

_SPACE = re.compile(r"[ \t\r\n]*")
_DECODER = json.JSONDecoder(strict=False)
_encode = json.JSONEncoder(ensure_ascii=False, default=lambda cell: getattr(cell, "item", cell.__str__)()).encode


@dataclass(kw_only=True)
class _ArrayPart(Part):
    unit = "record"

    text: Text
    starts: Sequence[int]
    stops: Sequence[int]

    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        whole, removed = self.text.whole(), set(parts[0][1])
        kept = [row for row in range(len(self)) if row not in removed]
        if len(self):
            comma = whole[self.stops[0] : self.starts[1]] if len(self) > 1 else ""
            records = comma.join(whole[self.starts[row] : self.stops[row]] for row in kept)
            whole = whole[: self.starts[0]] + records + whole[self.stops[-1] :]
        file.write(self.text.mark + whole.encode(self.text.file_codec))


def read_json(name: str, data: bytes, reading: Reading) -> Part:
    """Either form, whatever the file's extension says."""
    text = Text.of(name, data, reading.encoding)
    first, second, *_ = [*islice(filter(None, map(str.strip, text.lines())), 2), "", ""]
    if first.startswith("[") and not (first.endswith("]") and second):
        starts, stops = array("q"), array("q")
        records = _array_records(text, starts, stops)
        columns = _columns(name, iter(lambda: list(islice(records, 500)), []))
        places = range(1, len(starts) + 1)
        return _ArrayPart(
            name=name, columns=columns, places=places, notes=text.notes, text=text, starts=starts, stops=stops
        )
    lines = array("q")
    columns = _columns(name, _line_records(text, lines))
    return LinePart(name=name, columns=columns, places=lines, ends=lines, notes=text.notes, text=text)


def _line_records(text: Text, numbers: "array[int]") -> Iterator[list[Any]]:
    """Blocks of records. Parsing a block as one array is twice as quick; it fails on a blank or malformed line."""
    first = 1
    for block in text.blocks():
        records = []
        with suppress(ValueError, RecursionError):
            records = json.loads(f"[{b','.join(block).decode(text.codec)}]")
        if len(records) == len(block):
            numbers.extend(range(first, first + len(block)))
        else:
            records = list(_each_line(text, block, first, numbers))
        first += len(block)
        yield records


def _each_line(text: Text, block: list[bytes], first: int, numbers: "array[int]") -> Iterator[Any]:
    for number, line in enumerate(text.decoded(block), first):
        if line.strip():
            try:
                record = _DECODER.decode(line.rstrip())
            except (ValueError, RecursionError) as error:
                raise _malformed(text.name, number, error) from error
            numbers.append(number)
            yield record


def _array_records(text: Text, starts: "array[int]", stops: "array[int]") -> Iterator[Any]:
    whole = text.whole()

    def next_token(start: int) -> int:
        return _SPACE.match(whole, start).end()  # type: ignore[union-attr]  # it matches nothing too

    at = next_token(whole.index("[") + 1)
    try:
        while not whole.startswith("]", at):
            if starts:
                if not whole.startswith(",", at):
                    raise json.JSONDecodeError("Expecting ',' or ']'", whole, at)
                at = next_token(at + 1)
            record, stop = _DECODER.raw_decode(whole, at)
            starts.append(at)
            stops.append(stop)
            yield record
            at = next_token(stop)
        if next_token(at + 1) != len(whole):
            raise json.JSONDecodeError("Extra data", whole, at + 1)
    except (ValueError, RecursionError) as error:
        raise _malformed(text.name, getattr(error, "lineno", whole.count("\n", 0, at) + 1), error) from error


def _malformed(name: str, line: int, error: Exception) -> InputError:
    cause = "nested too deeply, or a number too long"
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno:,}"
    return InputError(
        f"{name}, line {line:,}: not valid JSON ({cause}). The file must be one record a line, or one array of records."
    )


def _columns(name: str, blocks: Iterator[list[Any]]) -> Columns:
    """Gather fields a few records at a time, so that their dictionaries never pile up."""
    columns: dict[str, list[Any]] = {}
    count = 0
    for records in blocks:
        block = [record if type(record) is dict else {"text": record} for record in records]
        new = [key for key in dict.fromkeys(chain.from_iterable(block)) if key not in columns]
        check_shape(name, count + len(block), len(columns) + len(new))
        columns.update((key, [ABSENT] * count) for key in new)
        for key, cells in columns.items():
            cells.extend(map(dict.get, block, repeat(key), repeat(ABSENT)))
        count += len(block)
    return columns or ({"text": [ABSENT] * count} if count else {})


def records_of(columns: Columns) -> Iterable[dict[str, Any]]:
    """Each row as a JSON object. NaN, which JSON lacks, becomes null."""
    for row in zip(*columns.values(), strict=True):
        yield {
            name: None if isinstance(cell, float) and is_blank(cell) else cell
            for name, cell in zip(columns, row, strict=True)
            if cell is not ABSENT
        }


def _encoded(record: dict[str, Any]) -> bytes:
    return _encode(record).encode("utf-8", "backslashreplace")  # a lone surrogate becomes its JSON escape


def write_json_lines(file: BinaryIO, columns: Columns) -> None:
    """One object a line."""
    file.writelines(_encoded(record) + b"\n" for record in records_of(columns))


def write_json_array(file: BinaryIO, columns: Columns) -> None:
    """An array of objects."""
    file.write(b"[")
    file.writelines((b",\n" if row else b"\n") + _encoded(record) for row, record in enumerate(records_of(columns)))
    file.write(b"\n]\n")
