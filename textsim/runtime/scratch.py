"""Rows of any length, written once and read back in any order, from memory or from a scratch file."""

import io
import os
import tempfile
import weakref
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from threading import Lock
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from textsim.errors import LimitError
from textsim.runtime.arrays import Positions


class Scratch:
    """Bytes that only grow. Threads may read at the same time.

    On disk they lie in the system's temporary folder, in a file without a name, which goes with the process however
    that ends.
    """

    def __init__(self, on_disk: bool = True) -> None:
        with _explaining():
            self._file: IO[bytes] = tempfile.TemporaryFile(buffering=0) if on_disk else io.BytesIO()  # noqa: SIM115
        self._lock = Lock()
        self._reads_in_place = on_disk and hasattr(os, "pread")
        self.size = 0
        weakref.finalize(self, self._file.close)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scratch, (), self.read(0, self.size)

    def __setstate__(self, content: bytes) -> None:
        self.append(content)

    def append(self, content: bytes | memoryview) -> None:
        """Add bytes at the end."""
        unwritten = memoryview(content)
        with _explaining(), self._lock:
            self._file.seek(self.size)
            while unwritten:
                written = self._file.write(unwritten)
                self.size, unwritten = self.size + written, unwritten[written:]

    def read(self, start: int, stop: int) -> bytes:
        """The bytes between two offsets."""
        pieces = []
        while start < stop:  # a system gives at most about 2 GB at a time
            pieces.append(self._read_some(start, stop - start))
            start += len(pieces[-1])
        return b"".join(pieces)

    def _read_some(self, start: int, size: int) -> bytes:
        if self._reads_in_place:  # which forked processes can do too, where they would move each other's seek
            return os.pread(self._file.fileno(), size, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)


class ScratchFile(io.RawIOBase):
    """Reads scratch bytes as a file with a place of its own."""

    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._place = scratch, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = offset + {io.SEEK_SET: 0, io.SEEK_CUR: self._place, io.SEEK_END: self._scratch.size}[whence]
        return self._place

    def read(self, size: int = -1) -> bytes:
        end = self._scratch.size
        content = self._scratch.read(self._place, end if size < 0 else min(self._place + size, end))
        self._place += len(content)
        return content


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LimitError(
            f"Cannot write scratch files in {tempfile.gettempdir()}: {error.strerror}. They take about twice the size"
            " of the unpacked input, and 1.5 KB more for each record that is judged. Free some space, or name another"
            " folder in the variable TMPDIR."
        ) from error


class ScratchArrays:
    """Arrays that are put away, and come back read-only each time that they are iterated over."""

    def __init__(self, scratch: Scratch, arrays: Sequence[NDArray[Any]]) -> None:
        self._scratch, self._bounds = scratch, [scratch.size]
        self._forms = [(each.dtype, each.shape) for each in arrays]
        for each in arrays:
            scratch.append(each.tobytes())
            self._bounds.append(scratch.size)

    def __iter__(self) -> Iterator[NDArray[Any]]:
        for (dtype, shape), bounds in zip(self._forms, pairwise(self._bounds), strict=True):
            yield np.frombuffer(self._scratch.read(*bounds), dtype).reshape(shape)


class ScratchRows:
    """Rows of numbers of one type."""

    def __init__(self, dtype: DTypeLike, on_disk: bool = True) -> None:
        self.dtype, self.on_disk = np.dtype(dtype), on_disk
        self._scratch = Scratch(on_disk)
        self._offsets = array("q", [0])

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __reduce__(self) -> tuple[Any, ...]:
        return ScratchRows, (self.dtype, self.on_disk), self.take(np.arange(len(self)))

    def __setstate__(self, rows: tuple[Positions, NDArray[Any]]) -> None:
        self.extend(np.diff(rows[0]), rows[1])

    @property
    def offsets(self) -> Positions:
        """Where each row starts among all the values, and the last one ends."""
        return np.frombuffer(self._offsets, np.int64)

    def extend(self, sizes: NDArray[Any], values: NDArray[Any]) -> None:
        """Add rows of these sizes, given all their values end to end."""
        self._scratch.append(np.ascontiguousarray(values, self.dtype).view(np.uint8).data)
        self._offsets.frombytes((self._offsets[-1] + np.cumsum(sizes, dtype=np.int64)).tobytes())

    def raw(self, first: int, stop: int) -> bytes:
        """The bytes of some rows that follow each other."""
        width = self.dtype.itemsize
        return self._scratch.read(self._offsets[first] * width, self._offsets[stop] * width)

    def take(self, rows: Positions) -> tuple[Positions, NDArray[Any]]:
        """Where each of some rows starts among their values, and those values, read-only."""
        sizes = self.offsets[rows + 1] - self.offsets[rows]
        run_firsts = rows[np.diff(rows, prepend=-2) != 1]
        run_stops = rows[np.diff(rows, append=-2) != 1] + 1
        content = b"".join(map(self.raw, run_firsts.tolist(), run_stops.tolist()))
        return np.concatenate([[0], np.cumsum(sizes)]), np.frombuffer(content, self.dtype)
