"""Output files that appear whole and together, or not at all."""

import gzip
import io
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, Self, cast

from textsim.errors import InputError, import_extra
from textsim.files.documents import extension
from textsim.files.formats import FORMATS, named_format
from textsim.files.raw import STDIN
from textsim.files.table import Columns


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


class Outputs:
    """The files of one run. Each is written under a hidden name, and all are renamed when the ``with`` block ends."""

    def __init__(self, inputs: Iterable[Path | None]) -> None:
        self._inputs = [path for path in inputs if path and (path.exists() or path == STDIN)]
        self._drafts: dict[Path, Path] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for target, draft in self._drafts.items() if failure is None else ():
                with _writing(target):
                    if target.exists():
                        shutil.copymode(target, draft)
                    if target.is_dir():
                        target.rmdir()
                    draft.replace(target)
        finally:
            for draft in self._drafts.values():
                if draft.is_dir():
                    shutil.rmtree(draft, ignore_errors=True)
                else:
                    draft.unlink(missing_ok=True)

    def claim_table(self, path: Path | None) -> None:
        """As ``claim``, for a table in the format that the extension names."""
        if path is not None:
            table_format(path)
            self.claim(path)

    def claim(self, path: Path | None, *, folder: bool = False) -> None:
        """Make sure, before the long work, that a path can be written and harms no input."""
        if path is None:
            return
        with _writing(path):
            if _is_stream(path):
                return
            target = path.resolve()
            self._protect_inputs(path, target)
            if any(target.is_relative_to(other) for other in self._drafts):
                raise InputError(f"{path} is, or is inside, another output of this run. Give each its own name.")
            if folder and target.exists() and (not target.is_dir() or any(target.iterdir())):
                raise InputError(f"{path} already exists. Name a new or empty folder for the kept files.")
            if not folder and target.is_dir():
                raise InputError(f"{path} is a folder. Name a file to write.")
            if not target.parent.is_dir():
                raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
            if target.exists() and not os.access(target, os.W_OK):
                raise InputError(f"Cannot write {path}: it is read-only. Choose another name.")
            draft = self._drafts[target] = target.with_name(f".textsim-{secrets.token_hex(6)}.part")
            draft.mkdir() if folder else draft.touch(exist_ok=False)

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
        is_stream = _is_stream(path)
        with _writing(path), (path if is_stream else self._drafts[path.resolve()]).open("wb") as file:
            with ExitStack() as stack:
                if path.suffix.lower() == ".gz":
                    packer = gzip.GzipFile("", "wb", compresslevel=3, fileobj=file, mtime=0)
                    yield cast(BinaryIO, stack.enter_context(io.BufferedWriter(packer)))
                else:
                    yield file
            file.flush()
            if not is_stream:
                os.fsync(file.fileno())

    @contextmanager
    def folder(self, path: Path) -> Iterator[Path]:
        """Where to put the content of a claimed folder."""
        with _writing(path):
            yield self._drafts[path.resolve()]

    def table(self, path: Path, columns: Columns) -> None:
        """Write a new table to a claimed file, in the format that its extension names."""
        with self.file(path) as file:
            FORMATS[table_format(path)].write(file, columns)


def _is_stream(path: Path) -> bool:
    """A device or pipe is written in place: renaming would replace it."""
    return path.exists() and not path.is_file() and not path.is_dir()


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Nothing was written to it.") from error
