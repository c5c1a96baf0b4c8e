"""From a path to its bytes, unpacked if they are gzip or zstd."""

import gzip
import io
import re
import sys
import warnings
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from textsim.errors import InputError, TextsimError
from textsim.files.source.limits import HELD_BYTES, MAX_GROWTH, check_growth, check_size
from textsim.runtime.scratch import Scratch

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

STDIN = Path("-")
CHUNK_BYTES = 1 << 17

_GZIP_START = b"\x1f\x8b"
_ZSTD_START = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")  # a frame, or the skippable one of pzstd
_ZSTD_WINDOW = {int(zstd.DecompressionParameter.window_log_max): 31}  # large dumps are packed with --long=31


def extension(path: Path) -> str:
    """A path's extension in lower case, before any that says how it is packed.

    >>> extension(Path("Export.CSV.gz"))
    'csv'
    """
    unpacked_name = re.sub(r"\.(gz|zstd?)$", "", path.name.lower())
    return Path(unpacked_name).suffix[1:]


@contextmanager
def packing(path: Path, file: BinaryIO) -> Iterator[BinaryIO]:
    """A stream into ``file`` that packs as the end of ``path`` says."""
    if path.suffix.lower() == ".gz":
        with io.BufferedWriter(gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)) as packer:
            yield cast(BinaryIO, packer)
    elif path.suffix.lower() in (".zst", ".zstd"):
        with zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1}) as packer:
            yield cast(BinaryIO, packer)
    else:
        yield file


class Stamp(NamedTuple):
    """What changes when a file does. A program can set the time of modification back, but not that of the change."""

    size: int
    modified_ns: int
    changed_ns: int
    inode: int


def stamp_of(path: Path) -> Stamp | None:
    """The present stamp of a file; None for anything else, such as a pipe."""
    if path == STDIN or not path.is_file():
        return None
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino)


def check_stamp(path: Path, stamp: Stamp | None) -> None:
    """Refuse to go on with a file that is no longer what was read before."""
    if stamp_of(path) != stamp:
        raise InputError(f"{path} changed during the run. Run again once it is complete.")


class Input:
    """A file or standard input, to be read any number of times.

    Its content is held in memory, if it takes no more than ``room`` bytes. Otherwise a file is read from disk each
    time, where it must not change meanwhile, and a pipe is copied to a scratch file.
    """

    def __init__(self, path: Path, room: int = HELD_BYTES) -> None:
        self.path = path
        self.name = "standard input" if path == STDIN else str(path)
        self.content: bytes | None = None
        self._spool: Scratch | None = None
        with self._explaining():
            self.stamp = stamp_of(path)
        if self.stored_size <= room:
            self._hold(room)

    @property
    def stored_size(self) -> int:
        """The bytes of the content, or of the file if that is on disk."""
        if self.content is not None:
            return len(self.content)
        return self.stamp.size if self.stamp else self._spool.size if self._spool else 0

    def _hold(self, room: int) -> None:
        content, chunks = io.BytesIO(), self.chunks()
        while content.tell() <= room and (chunk := next(chunks, b"")):
            content.write(chunk)
        if content.tell() <= room:
            self.content = content.getvalue()
        elif self.stamp is None:  # a pipe can be read only once
            self._spool = _spooled(chain([content.getvalue()], chunks))
        elif content.tell() > MAX_GROWTH * self.stored_size:
            deque(chunks, maxlen=0)  # so that what unpacks without end is refused before any of it is parsed

    def read(self) -> bytes:
        """All of the content."""
        check_size(self.name, self.stored_size)
        if self.content is not None:
            return self.content
        content = io.BytesIO()
        for chunk in self.chunks():
            content.write(chunk)
            check_size(self.name, content.tell())
        return content.getvalue()

    def start(self) -> bytes:
        """The first chunk."""
        return next(self.chunks(), b"")

    def chunks(self) -> Iterator[bytes]:
        """The content, a piece at a time."""
        if self.content is not None:
            yield from (self.content[at : at + CHUNK_BYTES] for at in range(0, len(self.content), CHUNK_BYTES))
        elif spool := self._spool:
            yield from (spool.read(at, min(at + CHUNK_BYTES, spool.size)) for at in range(0, spool.size, CHUNK_BYTES))
        elif self.path == STDIN:
            with self._explaining():
                yield from self._unpacked(sys.stdin.buffer)
        else:
            with self._explaining(), self.path.open("rb") as file:
                self.check_unchanged()
                yield from self._unpacked(file)
                self.check_unchanged()

    @property
    def is_packed(self) -> bool:
        """Whether a file on disk is gzip or zstd."""
        with self._explaining(), self.path.open("rb") as file:
            start = file.read(4)
        return start.startswith(_GZIP_START) or bool(_ZSTD_START.match(start))

    def seekable(self) -> Path | bytes | Scratch:
        """For a format that is not read from start to end: the path if that can be read in place, else the content."""
        if self.content is not None:
            return self.content
        if self._spool is None and self.is_packed:
            self._spool = _spooled(self.chunks())
        return self._spool or self.path

    def check_unchanged(self) -> None:
        """As ``check_stamp``, unless the content is held."""
        if self.content is None:
            with self._explaining():
                check_stamp(self.path, self.stamp)

    def _unpacked(self, file: BinaryIO) -> Iterator[bytes]:
        packed = _Counted(file)
        stream = cast(BinaryIO, packed)
        if packed.start.startswith(_GZIP_START):
            stream = cast(BinaryIO, gzip.GzipFile(mode="rb", fileobj=stream))
        elif _ZSTD_START.match(packed.start):
            stream = cast(BinaryIO, zstd.ZstdFile(stream, options=_ZSTD_WINDOW))
        size = 0
        while chunk := stream.read(CHUNK_BYTES):
            size += len(chunk)
            check_growth(self.name, size, packed.count)
            yield chunk

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error, zstd.ZstdError) as error:
            raise InputError(
                f"{self.name} is a damaged or cut-off gzip or zstd file ({error}). Get a fresh copy."
            ) from error
        except FileNotFoundError as error:
            raise InputError(f"There is no file or folder named {self.name}. Check the path.") from error
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {error.strerror}.") from error


def _spooled(chunks: Iterable[bytes]) -> Scratch:
    spool = Scratch()
    for chunk in chunks:
        spool.append(chunk)
    return spool


class _Counted:
    """A stream, perhaps a pipe, whose first bytes have been looked at, and which counts what is read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._unread = self.start = file.read(4)
        self.count = 0

    def read(self, size: int) -> bytes:
        chunk, self._unread = self._unread[:size], self._unread[size:]
        chunk += self._file.read(size - len(chunk))
        self.count += len(chunk)
        return chunk


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a format's library raises on a damaged file into one plain error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (TextsimError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(
            f"{name} cannot be read as {kind} ({cause}). It may be damaged, locked by a password or of another type."
        ) from error
