"""Files that are one document each, and folders of them."""

import io
import logging
import os
import shutil
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from typing import BinaryIO, Self

from textsim.errors import InputError, TextsimError, import_extra
from textsim.files.limits import check_archive
from textsim.files.part import Part, Reading
from textsim.files.raw import Text, name_of, parsing, read_bytes
from textsim.tables.names import listed

_UNSEEN_TAGS = {"script", "style", "template"}
_INLINE_TAGS = {"a", "abbr", "b", "code", "em", "font", "i", "mark", "s", "small", "span", "strong", "sub", "sup", "u"}


class _PageText(HTMLParser):
    """Gathers what a browser would show."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.unseen: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self.unseen is None and tag in _UNSEEN_TAGS:
            self.unseen = tag
        self.handle_data("" if tag in _INLINE_TAGS else "\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self.unseen:
            self.unseen = None
        self.handle_data("" if tag in _INLINE_TAGS else "\n")

    def handle_data(self, data: str) -> None:
        if self.unseen is None:
            self.pieces.append(data)


def _plain(name: str, data: bytes, encoding: str | None) -> str:
    return Text.of(name, data, encoding).whole()


def _html(name: str, data: bytes, encoding: str | None) -> str:
    page = _PageText()
    with parsing(name, "HTML"):
        page.feed(_plain(name, data, encoding))
        page.close()
    return "\n".join(filter(None, map(str.strip, "".join(page.pieces).splitlines())))


def _pdf(name: str, data: bytes, encoding: str | None) -> str:
    pypdf = import_extra("pypdf", "files")
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it works around
    with parsing(name, "PDF"):
        return "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)


def _docx(name: str, data: bytes, encoding: str | None) -> str:
    docx = import_extra("docx", "files")
    with parsing(name, "DOCX"):
        check_archive(name, io.BytesIO(data))
        # Document.paragraphs leaves out those in tables.
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).element.xpath("//w:p"))


EXTRACTORS: dict[str, Callable[[str, bytes, str | None], str]] = {
    **dict.fromkeys(("txt", "text", "md", "markdown", "rst"), _plain),
    **dict.fromkeys(("html", "htm", "xhtml"), _html),
    "pdf": _pdf,
    "docx": _docx,
}


def extension(path: Path) -> str:
    """A path's extension in lower case, before any ``.gz``.

    >>> extension(Path("Export.CSV.gz"))
    'csv'
    """
    return Path(path.name.lower().removesuffix(".gz") or "_").suffix[1:]


def read_document(path: Path, encoding: str | None = None) -> str:
    """The text of one file; a type that has no reader of its own is taken as plain text."""
    return EXTRACTORS.get(extension(path), _plain)(name_of(path), read_bytes(path), encoding)


@dataclass(kw_only=True)
class FolderPart(Part):
    """Documents that are whole files, with the columns ``path`` and ``text``."""

    unit = "file"

    paths: list[Path]
    unreadable: dict[str, str] = field(default_factory=dict)
    """Each file that could not be read, and why."""

    @property
    def layout(self) -> Hashable:
        return FolderPart

    def copy(self, file: BinaryIO, parts: Sequence[tuple[Self, Sequence[int]]]) -> None:
        """A stream cannot hold files, so it gets their paths."""
        file.writelines(os.fsencode(path) + b"\n" for path, _ in self._without(parts[0][1]))

    def copy_files(self, folder: Path, removed: Sequence[int]) -> None:
        """Copy the files that stay into ``folder``, in their subfolders."""
        for path, relative in self._without(removed):
            (folder / relative).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, folder / relative)

    def _without(self, removed: Sequence[int]) -> list[tuple[Path, str]]:
        gone = set(removed)
        return [both for row, both in enumerate(zip(self.paths, self.columns["path"], strict=True)) if row not in gone]


def read_documents(sources: Sequence[Path], reading: Reading) -> FolderPart:
    """Each file, and each document under each folder in the order of its path, named from their common folder."""
    unreadable: dict[str, str] = {}
    passed_over: Counter[str] = Counter()
    texts: dict[Path, str] = {}
    for source in sources:
        if not source.is_dir():
            texts[source] = read_document(source, reading.encoding)
            continue
        for path in _walk(source, unreadable, passed_over):
            try:
                texts[path] = read_document(path, reading.encoding)
            except TextsimError as error:
                unreadable[str(path)] = str(error)

    name = str(sources[0]) if len(sources) == 1 else f"{len(sources):,} inputs"
    if not texts and (unreadable or passed_over):
        why = next(iter(unreadable.values()), f"It has {listed(passed_over)}; name tables one by one, as in *.csv.")
        raise InputError(f"{name} holds no readable text, Markdown, HTML, PDF or DOCX file. {why}")
    root = os.path.commonpath([_absolute(source if source.is_dir() else source.parent) for source in sources])
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in passed_over.most_common())
    return FolderPart(
        name=name,
        columns={"path": [_absolute(path).relative_to(root).as_posix() for path in texts], "text": [*texts.values()]},
        places=range(1, len(texts) + 1),
        notes=[f"Passed over in {name}, as not documents: {kinds}."] if kinds else [],
        paths=list(texts),
        unreadable=unreadable,
    )


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # resolve() would follow a link out of its folder


def _walk(folder: Path, unreadable: dict[str, str], passed_over: Counter[str]) -> list[Path]:
    """The documents under a folder; everything else is counted."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        unreadable[str(folder)] = f"Cannot list {folder}: {error.strerror}."
        return []
    documents, folders = [], []
    for entry in entries:
        path = folder / entry.name
        if entry.name.startswith((".", "~$")):
            passed_over["hidden"] += 1
        elif entry.is_dir(follow_symlinks=False):
            folders.append(path)
        elif path.is_dir():
            passed_over["linked folder"] += 1
        elif extension(path) not in EXTRACTORS:
            passed_over[path.suffix.lower() or "without extension"] += 1
        elif path.is_file():
            documents.append(path)
        else:
            unreadable[str(path)] = f"{path} is a broken link, or not a regular file."
    # A folder's own files come before its subfolders', so that "first" prefers them to drafts and backups.
    return documents + [path for inner in folders for path in _walk(inner, unreadable, passed_over)]
