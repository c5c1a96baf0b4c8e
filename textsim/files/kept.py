"""Writes the rows that a dedup keeps."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import BinaryIO

from textsim.files.formats import FORMATS
from textsim.files.records import Records


def write_without(records: Records, file: BinaryIO, format: str, removed: Sequence[int]) -> None:
    """Write every row but the ascending ``removed`` ones: as they came if the format allows, else converted."""
    if keeps_form(records, format):
        _copy_without(records, file, removed)
        return
    gone = set(removed)
    kept = [row for row in range(len(records)) if row not in gone]
    FORMATS[format].write(file, {"text": records.shown(kept)} if format == "txt" else records.take(kept))


def keeps_form(records: Records, format: str) -> bool:
    """Whether rows written in ``format`` come out as they came in."""
    layouts = {part.layout for part in records.parts if part.columns}
    return set(records.formats) == {format} and len(layouts) <= 1


def _copy_without(records: Records, file: BinaryIO, removed: Sequence[int]) -> None:
    parts = []
    for part, (start, stop) in zip(records.parts, pairwise(records.starts), strict=True):
        own = removed[bisect_left(removed, start) : bisect_left(removed, stop)]
        parts.append((part, [row - start for row in own]))
    parts = [(part, rows) for part, rows in parts if part.columns] or parts[:1]
    first, _ = parts[0]
    first.copy(file, parts)
