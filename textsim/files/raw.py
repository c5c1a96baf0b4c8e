"""From a path to bytes, and from bytes to lines of text."""

import codecs
import gzip
import io
import re
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import BinaryIO, Self, cast

from textsim.errors import InputError, TextsimError
from textsim.files.limits import check_bytes, check_shape

STDIN = Path("-")

# With more code pages to choose from, chardet takes short Windows-1252 files for Polish, Russian or Big5.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp949", "cp932", "gb18030")
_PLAIN_CODECS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "utf-16": "utf-16-le", "utf-32": "utf-32-le"}
_MARKS = {
    "utf-8": {codecs.BOM_UTF8: "utf-8"},
    "utf-16": {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_LINE_END = re.compile(rb"\r\n?|\n")


def name_of(path: Path) -> str:
    """What messages call an input."""
    return "standard input" if path == STDIN else str(path)


def read_bytes(path: Path) -> bytes:
    """The content of a file or of standard input, unpacked if it is gzipped."""
    name = name_of(path)
    try:
        if path == STDIN:
            return _drain(name, sys.stdin.buffer)
        check_bytes(name, path.stat().st_size)
        with path.open("rb") as file:
            return _drain(name, file)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or cut-off gzip file ({error}). Get a fresh copy.") from error
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder named {name}. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error


class _Counted:
    """A stream, perhaps a pipe, whose first bytes have been looked at, and which counts what is read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.start, self.count = file, file.read(2), 0

    def read(self, size: int) -> bytes:
        block = self.start[self.count : self.count + size] or self._file.read(size)
        self.count += len(block)
        return block


def _drain(name: str, file: BinaryIO) -> bytes:
    """Unpack while reading, so that a stream without end meets a limit."""
    packed, content = _Counted(file), io.BytesIO()
    stream = gzip.GzipFile(mode="rb", fileobj=cast(BinaryIO, packed)) if packed.start == b"\x1f\x8b" else packed
    for block in iter(partial(stream.read, 1 << 22), b""):
        content.write(block)
        check_bytes(name, content.tell(), packed.count)
    return content.getvalue()


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a format's library raises on a damaged file into one plain error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (TextsimError, MemoryError):
        raise
    except Exception as error:
        raise InputError(
            f"{name} cannot be read as {kind} ({error}). It may be damaged, locked by a password or of another type."
        ) from error


@dataclass(frozen=True)
class Text:
    """A text file, held as bytes so that lines can be copied out unchanged: decoding loses some of cp932's."""

    name: str
    body: bytes
    codec: str
    """The codec of the body, in which a line end is always its ASCII byte."""
    file_codec: str
    """The same, except for UTF-16 and its like, whose body is held as UTF-8."""
    mark: bytes
    """The byte-order mark that stood before the body."""

    @classmethod
    def of(cls, name: str, data: bytes, encoding: str | None = None) -> Self:
        """Take ``data`` as text in ``encoding``, or in the one that chardet finds."""
        codec = codecs.lookup(encoding or _detect(name, data)).name
        codec = _PLAIN_CODECS.get(codec, codec)
        marks = _MARKS.get(codec[:6], {})
        mark = next(filter(data.startswith, marks), b"")
        codec = marks.get(mark, codec)
        check_shape(name, max(data.count(b"\n"), data.count(b"\r")))
        text = cls(name, data[len(mark) :], codec, codec, mark)
        return text if "\n".encode(codec) == b"\n" else replace(text, body=text.whole().encode(), codec="utf-8")

    @property
    def notes(self) -> list[str]:
        """What to tell the user about the encoding."""
        sure = self.codec == "utf-8" or self.body.isascii()
        return [] if sure else [f"Read {self.name} as {self.codec}; if its text looks wrong, pass --encoding."]

    def blocks(self) -> Iterator[list[bytes]]:
        """The lines, a few hundred at a time, each with its line end: LF, CRLF or CR."""
        start = 0
        while start < len(self.body):
            found = _LINE_END.search(self.body, start + (1 << 15))
            stop = found.end() if found else len(self.body)
            yield self.body[start:stop].splitlines(keepends=True)
            start = stop

    def lines(self) -> Iterator[str]:
        """Each line as text, with its line end."""
        return chain.from_iterable(map(self.decoded, self.blocks()))

    def decoded(self, block: list[bytes]) -> list[str]:
        """The lines of one block as text."""
        try:
            return list(map(bytes.decode, block, repeat(self.codec)))
        except UnicodeDecodeError:
            self.whole()  # names the line
            raise

    def whole(self) -> str:
        """All of the text."""
        try:
            return self.body.decode(self.codec)
        except UnicodeDecodeError as error:
            line = self.body[: error.start].decode(self.codec).count("\n") + 1
            raise InputError(
                f"{self.name}, line {line:,}: this is not {self.codec} text. Name the file's encoding with --encoding."
            ) from error

    def as_stored(self, part: bytes) -> bytes:
        """Part of the body, as the file had it."""
        return part if self.codec == self.file_codec else part.decode(self.codec).encode(self.file_codec)


def _detect(name: str, data: bytes) -> str:
    import chardet

    # chardet looks only at the start of what it is given, and more than a word or two of ASCII there misleads it.
    telling = None if data.isascii() else _NOT_ASCII.search(data)
    start = max(0, telling.start() - 12) if telling else 0
    sample = data[start : start + (1 << 20)]
    encoding = chardet.detect(sample, include_encodings=_DETECTED)["encoding"]
    if encoding is None and sample.count(0) * 4 > len(sample):
        raise InputError(f"{name} is not text. If it is UTF-16 without its mark, pass --encoding utf-16-le.")
    return encoding or "ascii"  # it names none for ASCII with many control characters, such as a coloured log
