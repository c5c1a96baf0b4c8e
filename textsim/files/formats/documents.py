"""Files that are one document each, and folders of them."""

import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textsim.errors import InputError, TextsimError
from textsim.files.detect.encoding import Text, guess_note
from textsim.files.detect.format import DOCUMENT_EXTENSIONS
from textsim.files.formats.base import Batch, Reader, RowEdit
from textsim.files.formats.delimited import write_delimited
from textsim.files.formats.optional import optional
from textsim.files.source.content import Input, Stamp, check_stamp, extension, parsing
from textsim.files.source.folders import Listing, place_in, relative_names
from textsim.files.source.options import Reading
from textsim.tables.names import listed

_PAGES = ("html", "htm", "xhtml")
_EXTRACTORS = {
    "pdf": optional("pdf", "pdf_text"),
    "docx": optional("docx", "docx_text"),
    "hwpx": optional("hwpx", "hwpx_text"),
}
_BATCH_FILES = 16


class Extract(NamedTuple):
    """A file's text, and its encoding if that was guessed."""

    text: str
    guess: str | None = None


def extract(source: Input, encoding: str | None = None) -> Extract:
    """The text of one file; a type that has no reader of its own is taken as plain text."""
    kind = extension(source.path)
    if kind in _EXTRACTORS:
        with parsing(source.name, kind.upper()):
            return Extract(_EXTRACTORS[kind](source.name, source.read()))
    text = Text(source, encoding)
    guess = text.codec if text.is_guessed else None
    if kind not in _PAGES:
        return Extract(text.whole(), guess)
    from textsim.files.formats.html import declared_text, page_text

    with parsing(source.name, "HTML"):
        # A page that was saved again as UTF-8 often keeps its old declaration, so that outranks only a guess.
        if guess and (declared := declared_text(source.read(), is_xml=kind == "xhtml")) is not None:
            return Extract(declared)
        return Extract(page_text(text.whole(), is_xml=kind == "xhtml"), guess)


def read_document(path: Path, encoding: str | None = None) -> str:
    """As ``extract``, for the text alone."""
    return extract(Input(path), encoding).text


class FolderReader(Reader):
    """Some files, and the documents under some folders, with the columns ``path`` and ``text``."""

    unit = "file"
    id_column = "path"
    text_column = "text"

    def __init__(self, sources: Sequence[Path], reading: Reading, *, held: bool = True) -> None:
        """Unless the texts are ``held``, each pass reads the files, and the reader knows only those it has reached."""
        self.name = str(sources[0]) if len(sources) == 1 else f"{len(sources):,} inputs"
        self.paths: list[Path] = []
        self.unreadable: dict[str, str] = {}
        """Each file that could not be read, and why."""
        self._stamps: dict[Path, Stamp | None] = {}
        self._sources, self._encoding = sources, reading.encoding
        self._passed_over: Counter[str] = Counter()
        self._guesses: dict[Path, str] = {}
        self._texts = [text for _, text in self._read()] if held else None

    def _read(self) -> Iterator[tuple[Path, str]]:
        self.paths, self._passed_over, seen = [], Counter(), set()
        for source in self._sources:
            extracts = self._read_folder(source) if source.is_dir() else [(source, self._extract(source))]
            for path, (text, guess) in extracts:
                if path not in seen:
                    seen.add(path)
                    self.paths.append(path)
                    self._guesses |= {path: guess} if guess else {}
                    yield path, text
        if not self.paths and (self.unreadable or self._passed_over):
            only_others = f"It has {listed(self._passed_over)}; name tables one by one, as in *.csv."
            why = next(iter(self.unreadable.values()), only_others)
            raise InputError(f"{self.name} holds no readable text, Markdown, HTML, PDF, DOCX or HWPX file. {why}")

    def _read_folder(self, folder: Path) -> Iterator[tuple[Path, Extract]]:
        listing = Listing(folder)
        self.unreadable |= listing.unreadable
        self._passed_over += listing.passed_over
        for path in listing.files:
            if extension(path) not in DOCUMENT_EXTENSIONS:
                self._passed_over[path.suffix.lower() or "without extension"] += 1
            elif not path.is_file():
                self.unreadable[str(path)] = f"{path} is a broken link, or not a regular file."
            else:
                try:
                    yield path, self._extract(path)
                except TextsimError as error:
                    self.unreadable[str(path)] = str(error)

    def _extract(self, path: Path) -> Extract:
        source = Input(path)
        self._stamps[path] = source.stamp
        return extract(source, self._encoding)

    @property
    def modified(self) -> NDArray[np.float64]:
        """When each file was last modified, in seconds since 1970."""
        return np.array([stamp.modified_ns / 1e9 if (stamp := self._stamps[path]) else 0 for path in self.paths])

    def _check_unchanged(self) -> None:
        """A file that was edited since it was read may no longer be a copy, or hold what its copies do."""
        for path in self.paths:
            check_stamp(path, self._stamps[path])

    @property
    def notes(self) -> list[str]:
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self._passed_over.most_common())
        notes = [f"Passed over in {self.name}, as not documents: {kinds}."] if kinds else []
        guessed: dict[str, list[str]] = {}
        for name, guess in zip(relative_names(list(self._guesses), self._sources), self._guesses.values(), strict=True):
            guessed.setdefault(guess, []).append(name)
        return notes + [guess_note(listed(names, most=5), codec) for codec, names in guessed.items()]

    def batches(self) -> Iterator[Batch]:
        if self._texts is not None:
            yield self._batch(self.paths, self._texts)
            return
        files = self._read()
        while some := dict(islice(files, _BATCH_FILES)):
            yield self._batch(list(some), list(some.values()))

    def _batch(self, paths: Sequence[Path], texts: Sequence[str]) -> Batch:
        """The rows of the files that were read last."""
        numbers = range(len(self.paths) - len(paths) + 1, len(self.paths) + 1)
        return Batch({"path": relative_names(paths, self._sources), "text": texts}, numbers)

    def copy(self, file: BinaryIO, edits: Sequence[tuple[Self, RowEdit]]) -> None:
        """A stream cannot hold files, so it gets their paths: one a line, or beside the added columns as CSV."""
        self._check_unchanged()
        [(_, edit)] = edits
        kept = edit.kept(len(self.paths))
        if edit.added:
            columns = {"path": list(map(str, self.paths)), **edit.added}
            write_delimited(file, {name: [cells[row] for row in kept] for name, cells in columns.items()})
        else:
            file.writelines(os.fsencode(self.paths[row]) + b"\n" for row in kept)

    def copy_files(self, folder: Path, edit: RowEdit) -> None:
        """Copy the files that stay into ``folder``, in their subfolders. A changed one becomes plain text in UTF-8."""
        names = relative_names(self.paths, self._sources)
        taken = set(names)
        self._check_unchanged()
        for row in edit.kept(len(self.paths)):
            name, text = names[row], edit.changed_at(row).get("text")
            if text is None:
                shutil.copy2(self.paths[row], place_in(folder, name))
                continue
            while extension(self.paths[row]) in (*_PAGES, *_EXTRACTORS) and name in taken:
                name += ".txt"
            place_in(folder, name).write_bytes(str(text).encode("utf-8", "backslashreplace"))
