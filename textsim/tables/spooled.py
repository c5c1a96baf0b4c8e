"""A column that is too large for memory, and lies in a scratch file."""

import pickle
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise, starmap
from typing import Any

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.memory import require_memory
from textsim.runtime.runs import run_bounds
from textsim.runtime.scratch import Scratch
from textsim.runtime.work import weighed_slices
from textsim.tuning import tuning

CHARACTERS_A_CELL = 32
"""What any cell counts for, so that a page of short ones is still quick to load."""
BYTES_A_CELL = 64
_CELLS_A_STEP = 1024
_SKIPPED_BYTES, _BYTES_A_READ = 1 << 14, 1 << 20


class SpooledCells(Sequence[Any]):
    """Cells of any type, read a page at a time. It is filled by one thread, and then any number may read it.

    Pages are pickled, which is safe here: the file has no name, and nothing but this object writes or reads it.
    """

    def __init__(self, cells: Iterable[Any] = (), scratch: Scratch | None = None) -> None:
        self.types: set[type] = set()
        self.scratch = scratch or Scratch()
        self.first_rows, self.starts, self.stops = array("q", [0]), array("q"), array("q")
        self.length_spans: list[tuple[int, int]] = []
        """Where the cells' lengths lie in the file."""
        self._latest: tuple[int, list[Any]] = 0, []
        """The first row and the cells of the page that was read last."""
        self.extend(cells)

    def extend(self, cells: Iterable[Any]) -> None:
        """Add cells at the end. Those of a column in the same file are not copied."""
        if isinstance(cells, SpooledCells) and cells.scratch is self.scratch:
            self.types |= cells.types
            self.first_rows += array("q", map(len(self).__add__, cells.first_rows[1:]))
            self.starts += cells.starts
            self.stops += cells.stops
            self.length_spans += cells.length_spans
            return
        unread = iter(cells)
        while some := list(islice(unread, _CELLS_A_STEP)):
            self._write(some)

    def _write(self, cells: list[Any]) -> None:
        self.types.update(map(type, cells))
        lengths = np.array([len(cell) if type(cell) is str else 0 for cell in cells], np.int64)
        pages, end = [], self.scratch.size
        for rows in weighed_slices(
            np.concatenate([[0], np.cumsum(lengths + CHARACTERS_A_CELL)]), tuning.step_size / 32
        ):
            pages.append(pickle.dumps(cells[rows], pickle.HIGHEST_PROTOCOL))
            self.first_rows.append(len(self) + rows.stop - rows.start)
            self.starts.append(end)
            end += len(pages[-1])
            self.stops.append(end)
        self.length_spans.append((end, end + lengths.nbytes))
        self.scratch.append(b"".join([*pages, lengths.data]))

    @property
    def lengths(self) -> Positions:
        """The characters of each cell that is a text, and 0 for any other."""
        return np.frombuffer(b"".join(starmap(self.scratch.read, self.length_spans)), np.int64)

    @property
    def bytes_in_memory(self) -> int:
        """About what the cells would take as a list."""
        return sum(self.stops) - sum(self.starts) + BYTES_A_CELL * len(self)

    def __len__(self) -> int:
        return self.first_rows[-1]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(self._page, range(len(self.starts))))

    def __getitem__(self, place: Any) -> Any:
        rows = range(len(self))[place]
        if isinstance(rows, int):
            first, cells = self._page_with(rows)
            return cells[rows - first]
        return self.take(np.arange(rows.start, rows.stop, rows.step))

    def take(self, rows: Positions) -> list[Any]:
        """The cells of some rows. Pages that lie together are read at once, as each read may wait for the GIL."""
        first_rows = np.frombuffer(self.first_rows, np.int64)
        pages = np.searchsorted(first_rows, rows, "right") - 1
        order = np.argsort(pages, kind="stable")
        places, bounds = (rows - first_rows[pages]).tolist(), run_bounds(pages[order])
        taken: list[Any] = [None] * len(rows)
        for cells, (start, stop) in zip(self._pages(pages[order[bounds[:-1]]]), pairwise(bounds.tolist()), strict=True):
            for at in order[start:stop].tolist():
                taken[at] = cells[places[at]]
        return taken

    def __reduce__(self) -> tuple[Any, ...]:
        return SpooledCells, (list(self),)

    def _page_with(self, row: int) -> tuple[int, list[Any]]:
        first, cells = latest = self._latest
        if not first <= row < first + len(cells):
            page = bisect_right(self.first_rows, row) - 1
            self._latest = latest = self.first_rows[page], self._page(page)
        return latest

    def _page(self, page: int) -> list[Any]:
        cells: list[Any] = pickle.loads(self.scratch.read(self.starts[page], self.stops[page]))
        return cells

    def _pages(self, pages: Positions) -> Iterator[list[Any]]:
        starts, stops = (np.frombuffer(each, np.int64)[pages] for each in (self.starts, self.stops))
        gaps = starts - np.roll(stops, 1)
        is_apart = (gaps < 0) | (gaps > _SKIPPED_BYTES) | (np.diff(starts // _BYTES_A_READ, prepend=0) != 0)
        for first, end in pairwise(run_bounds(np.cumsum(is_apart)).tolist()):
            offset = int(starts[first])
            content = memoryview(self.scratch.read(offset, int(stops[end - 1])))
            yield from (pickle.loads(content[start:]) for start in (starts[first:end] - offset).tolist())


def types_in(cells: Sequence[Any]) -> set[type]:
    """The types of a column's cells."""
    return cells.types if isinstance(cells, SpooledCells) else set(map(type, cells))


def in_memory(cells: Sequence[Any], what: str, way_out: str) -> list[Any]:
    """A column as a list, unless it is spooled and cannot fit."""
    if isinstance(cells, SpooledCells):
        require_memory(cells.bytes_in_memory, what, way_out)
    return cells if isinstance(cells, list) else list(cells)


def take_from(cells: Sequence[Any], rows: Positions) -> list[Any]:
    """The cells of some rows."""
    return cells.take(rows) if isinstance(cells, SpooledCells) else [cells[row] for row in rows.tolist()]


def lengths_in(docs: Sequence[Any]) -> Positions:
    """The length of each text or list of tokens."""
    if isinstance(docs, SpooledCells) and docs.types <= {str}:
        return docs.lengths
    return np.fromiter(map(len, docs), np.int64, len(docs))


def stored_like(column: Sequence[Any], cells: Iterable[Any]) -> Sequence[Any]:
    """New cells, in a scratch file if the column that they are made from is."""
    return SpooledCells(cells, column.scratch) if isinstance(column, SpooledCells) else list(cells)


def end_to_end(columns: Sequence[Iterable[Any]]) -> Sequence[Any]:
    """Several columns as one, in a scratch file if any of them is."""
    spooled = next((column for column in columns if isinstance(column, SpooledCells)), None)
    joined: list[Any] | SpooledCells = [] if spooled is None else SpooledCells((), spooled.scratch)
    for column in columns:
        joined.extend(column)
    return joined
