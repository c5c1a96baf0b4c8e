"""The output files of one run, which never harm its input."""

import gzip
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from textsim.errors import InputError, import_extra
from textsim.files.documents import extension
from textsim.files.formats import FORMATS, named_format
from textsim.files.raw import STDIN
from textsim.runtime.atomic import Drafts, writing
from textsim.tables.cells import Columns


def table_format(path: Path) -> str:
    """The format to write a table in: the one that the extension names, or CSV if there is none."""
    format = named_format(path)
    if format is None and extension(path):
        known = ", ".join(f".{name}" for name in FORMATS)
        raise InputError(f"Cannot write {path}: textsim writes no .{extension(path)} tables. End the name in {known}.")
    format = format or "csv"
    if module := FORMATS[format].needs:
        import_extra(module, "files")
    return format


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

    def claim(self, path: Path | None, *, folder: bool = False) -> None:
        """Make sure, before the long work, that a path can be written and harms no input."""
        if path is None:
            return
        with writing(path):
            if _is_stream(path):
                return
            target = path.resolve()
            self._protect_inputs(path, target)
            if any(target.is_relative_to(other) for other in self.by_target):
                raise InputError(f"{path} is, or is inside, another output of this run. Give each its own name.")
        self.start(path, folder=folder)

    def _protect_inputs(self, path: Path, target: Path) -> None:
        for source in self._inputs:
            if source != STDIN and source.is_dir():
                if target.is_relative_to(source.resolve()):
                    raise InputError(f"{path} is inside the input {source}, which is never changed. Write elsewhere.")
            elif target.exists() and os.path.samestat(target.stat(), os.fstat(0) if source == STDIN else source.stat()):
                raise InputError(f"{path} is an input, and input is never changed. Choose another name.")

    @contextmanager
    def file(self, path: Path) -> Iterator[BinaryIO]:
        """Open a claimed file for writing; it is gzipped if its name ends in ``.gz``."""
        with writing(path), path.open("wb") if _is_stream(path) else self.open(path) as file:
            if path.suffix.lower() == ".gz":
                with io.BufferedWriter(gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)) as packer:
                    yield cast(BinaryIO, packer)
            else:
                yield file

    @contextmanager
    def folder(self, path: Path) -> Iterator[Path]:
        """Where to put the content of a claimed folder."""
        with writing(path):
            yield self.by_target[path.resolve()]

    def table(self, path: Path, columns: Columns) -> None:
        """Write a new table to a claimed file, in the format that its extension names."""
        with self.file(path) as file:
            FORMATS[table_format(path)].write(file, columns)


def _is_stream(path: Path) -> bool:
    """A device or pipe is written in place: renaming would replace it."""
    return path.exists() and not path.is_file() and not path.is_dir()
