"""From a path to bytes, and from bytes to lines of text."""

import codecs
import gzip
import io
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self

from textsim.errors import InputError, TextsimError
from textsim.files.limits import check_bytes, check_shape

STDIN = Path("-")

# One code page for each script: chardet confuses the Latin ones on short files.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp1251", "cp949", "cp932", "gb18030", "big5")
_MARKS = {
    "utf-8": {codecs.BOM_UTF8: "utf-8"},
    "utf-16": {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {codecs.BOM_UTF32_LE: "utf-32-le", codecs.BOM_UTF32_BE: "utf-32-be"},
}


def name_of(path: Path) -> str:
    """What messages call an input."""
    return "standard input" if path == STDIN else str(path)


def read_bytes(path: Path) -> bytes:
    """The content of a file or of standard input, unpacked if it is gzipped."""
    name = name_of(path)
    try:
        if path == STDIN:
            data = _drain(name, sys.stdin.buffer)
        else:
            check_bytes(name, path.stat().st_size)
            with path.open("rb") as file:
                data = _drain(name, file)
        return _drain(name, gzip.GzipFile(fileobj=io.BytesIO(data)), len(data)) if data[:2] == b"\x1f\x8b" else data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} is a damaged or cut-off gzip file ({error}). Get a fresh copy.") from error
    except FileNotFoundError as error:
        raise InputError(f"There is no file or folder named {name}. Check the path.") from error
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from error


def _drain(name: str, file: BinaryIO | gzip.GzipFile, packed: int | None = None) -> bytes:
    content = io.BytesIO()
    for block in iter(partial(file.read, 1 << 22), b""):
        content.write(block)
        check_bytes(name, content.tell(), packed)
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
    """A text file, held as its bytes so that lines can be copied out unchanged."""

    name: str
    body: bytes
    codec: str
    mark: bytes
    """The byte-order mark that stood before the body."""

    @classmethod
    def of(cls, name: str, data: bytes, encoding: str | None = None) -> Self:
        """Take ``data`` as text in ``encoding``, or in the one that chardet finds."""
        import chardet

        # chardet names no encoding for ASCII with many control characters, such as a coloured log.
        named = encoding or chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_DETECTED)["encoding"]
        codec = codecs.lookup(named or "ascii").name
        codec = "utf-8" if codec in ("ascii", "utf-8-sig") else codec
        for mark, marked_codec in _MARKS.get(codec[:6], {}).items():
            if data.startswith(mark):
                return cls(name, data[len(mark) :], marked_codec, mark)
        if named is None and data.count(0) * 4 > len(data):
            raise InputError(f"{name} is not text. If it is UTF-16 without its mark, pass --encoding utf-16-le.")
        return cls(name, data, f"{codec}-le" if codec in ("utf-16", "utf-32") else codec, b"")

    @property
    def notes(self) -> list[str]:
        """What to tell the user about the encoding."""
        sure = self.codec.startswith("utf") or self.body.isascii()
        return [] if sure else [f"Read {self.name} as {self.codec}; if its text looks wrong, pass --encoding."]

    @property
    def copy_codec(self) -> str:
        """A codec that finds the line ends and gives back the same bytes, which cp932 and Big5 do not."""
        return "latin-1" if "\n".encode(self.codec) == b"\n" else self.codec

    def lines(self, codec: str | None = None) -> Iterator[str]:
        """Each line with its line end: LF, CRLF or CR."""
        check_shape(self.name, max(self.body.count(b"\n"), self.body.count(b"\r")))
        try:
            yield from io.TextIOWrapper(io.BytesIO(self.body), codec or self.codec, newline="")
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
