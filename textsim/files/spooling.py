"""Reads a large file's rows into a scratch file, where every job can use them as it uses those in memory."""

from array import array
from collections.abc import Iterator
from itertools import chain, repeat

from textsim.files.formats.base import Batch, Reader
from textsim.files.source.limits import check_shape
from textsim.runtime.memory import SMALLER_JOB, require_memory
from textsim.runtime.scratch import Scratch
from textsim.tables.cells import ABSENT
from textsim.tables.spooled import SpooledCells

BYTES_A_ROW = 250
"""What a row takes in memory all the same: its id, its place and its part in the result."""
_ROWS_A_STEP, _BATCHES_A_STEP = 512, 16


def spooled_rows(reader: Reader, scratch: Scratch) -> Batch:
    """What ``reader.whole()`` gives, with its columns in ``scratch``."""
    columns: dict[str, SpooledCells] = {}
    places = array("q")
    names_seen = 0
    for batches in _gathered(reader.batches()):
        names = dict.fromkeys(name for batch in batches for name in batch.columns)
        names_seen = max(names_seen, len(names))
        new = [name for name in names if name not in columns]
        n_rows = len(places) + sum(len(batch.places) for batch in batches)
        # Records that use ids as keys have no end of columns, nearly all of them absent.
        check_shape(reader.name, n_rows, len(columns) + len(new) - names_seen)
        check_shape(reader.name, _ROWS_A_STEP, len(names))
        if n_rows.bit_length() > len(places).bit_length():
            require_memory(BYTES_A_ROW * n_rows, f"{reader.name}, of over {n_rows:,} rows,", SMALLER_JOB)
        columns.update((name, SpooledCells(repeat(ABSENT, len(places)), scratch)) for name in new)
        for name, cells in columns.items():
            cells.extend(chain(*(batch.columns.get(name) or repeat(ABSENT, len(batch.places)) for batch in batches)))
        places.extend(chain.from_iterable(batch.places for batch in batches))
    return Batch(columns, places)


def _gathered(batches: Iterator[Batch]) -> Iterator[list[Batch]]:
    """Batches of few rows, some at a time."""
    held: list[Batch] = []
    for batch in batches:
        held.append(batch)
        if len(held) == _BATCHES_A_STEP or sum(len(each.places) for each in held) >= _ROWS_A_STEP:
            yield held
            held = []
    yield held
