"""The output files of one run, which never harm its input."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from textsim.errors import InputError
from textsim.files.detect.format import named_format
from textsim.files.formats.delimited import FORMULA_GUARD
from textsim.files.formats.registry import FORMATS, writer_of
from textsim.files.source.content import STDIN, extension, packing
from textsim.files.source.folders import Listing
from textsim.runtime.atomic import Drafts, real_path, writing
from textsim.tables.cells import Columns


def table_format(path: Path) -> str:
    """The format to write a table in: the one that the extension names, or CSV if there is none."""
    format = named_format(path)
    if format is None and extension(path):
        known = ", ".join(f".{name}" for name, own in FORMATS.items() if own.write)
        raise InputError(f"Cannot write {path}: textsim writes no .{extension(path)} tables. End the name in {known}.")
    writer_of(format or "csv")
    return format or "csv"


@contextmanager
def formula_guard(is_on: bool) -> Iterator[None]:
    """Say, for a block, whether new CSV and TSV tables put an apostrophe before text that a spreadsheet would run."""
    token = FORMULA_GUARD.set(is_on)
    try:
        yield
    finally:
        FORMULA_GUARD.reset(token)


class Outputs(Drafts):
    """The files of one run. Each is written under a hidden name, and all are renamed when the ``with`` block ends."""

    def __init__(self, inputs: Iterable[Path | None]) -> None:
        super().__init__()
        self._inputs = [path for path in inputs if path and (path.exists() or path == STDIN)]

    def claim_table(self, path: Path | None) -> None:
        """As ``claim``, for a table in the format that the extension names."""
        if path is not None:
            table_format(path)
            self.claim(path)

    def claim_page(self, path: Path | None) -> None:
        """As ``claim``, for the web page of ``--report``."""
        if path is not None and extension(path) not in ("html", "htm", ""):
            raise InputError(f"--report writes a web page. End its name in .html, not .{extension(path)}.")
        self.claim(path)

    def claim(self, path: Path | None, *, folder: bool = False) -> None:
        """Make sure, before the long work, that a path can be written and harms no input."""
        if path is None:
            return
        with writing(path):
            target = real_path(path)
            if is_stream(path):
                self._protect_files(path)  # it may be a redirected standard output
                return
            for source in self._inputs:
                if source != STDIN and source.is_dir() and target.is_relative_to(source.resolve()):
                    raise InputError(f"{path} is inside the input {source}, which is never changed. Write elsewhere.")
            self._protect_files(path)
            if any(_folded(target).is_relative_to(_folded(other)) for other in self.by_target):
                raise InputError(f"{path} is, or is inside, another output of this run. Give each its own name.")
        self.start(path, folder=folder)

    def _protect_files(self, path: Path) -> None:
        """Refuse a file that is an input under any name, such as that of a link in an input folder."""
        if not path.is_file():
            return
        status = path.stat()
        for source in self._inputs:
            files = Listing(source).files if source != STDIN and source.is_dir() else [source]
            statuses = (
                os.fstat(0) if file == STDIN else file.stat() for file in files if file == STDIN or file.exists()
            )
            if any(os.path.samestat(status, other) for other in statuses):
                raise InputError(f"{path} is an input, and input is never changed. Choose another name.")

    @contextmanager
    def file(self, path: Path) -> Iterator[BinaryIO]:
        """Open a claimed file for writing; it is packed if its name ends in ``.gz`` or ``.zst``."""
        opening = _open_stream if is_stream(path) else self.open
        with writing(path), opening(path) as plain, packing(path, plain) as file:
            yield file

    @contextmanager
    def folder(self, path: Path) -> Iterator[Path]:
        """Where to put the content of a claimed folder."""
        with writing(path):
            yield self.by_target[real_path(path)]

    def page(self, path: Path, html: str) -> None:
        """Write a web page to a claimed file."""
        with self.file(path) as file:
            file.write(html.encode("utf-8", "backslashreplace"))

    def table(self, path: Path, columns: Columns) -> None:
        """Write a new table to a claimed file, in the format that its extension names."""
        with self.file(path) as file:
            writer_of(table_format(path))(file, columns)


def _folded(path: Path) -> Path:
    """On macOS and Windows, names that differ only in letter case or Unicode form are one file."""
    return Path(unicodedata.normalize("NFD", str(path)).casefold())


def is_stream(path: Path) -> bool:
    """Whether a path is a device, a pipe or an open file, which is written in place: renaming would replace it."""
    return path.exists() and not path.is_dir() and (not path.is_file() or _descriptor(path) is not None)


@contextmanager
def _open_stream(path: Path) -> Iterator[BinaryIO]:
    """An open file is written where it stands. To open it again by name would empty it."""
    number = _descriptor(path)
    if number == 1:
        yield sys.stdout.buffer
        sys.stdout.flush()
    else:
        with path.open("wb") if number is None else os.fdopen(os.dup(number), "wb") as file:
            yield file


def _descriptor(path: Path) -> int | None:
    """The number of the open file that a path such as /dev/stdout stands for."""
    while path.parent.resolve() != Path("/dev/fd").resolve():
        if not path.is_symlink():
            return None
        path = path.parent / path.readlink()
    return int(path.name)
