"""From the paths that the user gave to a reader for each file."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from textsim.errors import InputError
from textsim.files.detect.dataset import dataset_files, partition_values
from textsim.files.detect.format import DOCUMENT_EXTENSIONS, WHOLE_FILES, found_format, named_format, stated_format
from textsim.files.formats.base import Reader
from textsim.files.formats.documents import FolderReader
from textsim.files.formats.optional import optional
from textsim.files.formats.registry import FORMATS
from textsim.files.source import limits
from textsim.files.source.content import Input, extension
from textsim.files.source.folders import relative_names
from textsim.files.source.options import Reading


def table_files(paths: Sequence[Path], reading: Reading) -> list[Path]:
    """The paths, with the files of each folder that is a table in its place."""
    return [file for path in paths for file in (dataset_files(path, reading) if path.is_dir() else []) or [path]]


def are_documents(paths: Sequence[Path], reading: Reading) -> bool:
    """Whether each file is one document: so in folders, and beside Markdown, HTML, PDF, DOCX or HWPX files."""
    paths = table_files(paths, reading)
    if reading.format and not any(path.is_dir() for path in paths):
        return reading.format == WHOLE_FILES
    whole = [
        path for path in paths if path.is_dir() or (extension(path) in DOCUMENT_EXTENSIONS and not named_format(path))
    ]
    tables = [path for path in paths if not path.is_dir() and named_format(path) not in (None, "txt")]
    if whole and tables:
        raise InputError(f"{tables[0]} is a table, and {whole[0]} is not. Give one kind at a time.")
    return bool(whole)


def open_readers(paths: Sequence[Path], reading: Reading, *, held: bool = True) -> Iterator[tuple[str, Reader]]:
    """Each file's format and reader. The first ``HELD_BYTES`` may be ``held`` in memory; the rest stay on disk."""
    room = limits.HELD_BYTES if held else 0

    def opened(path: Path) -> Input:
        nonlocal room
        source = Input(path, room)
        room = max(0, room - source.stored_size)
        return source

    if are_documents(paths, reading):
        yield WHOLE_FILES, FolderReader(paths, reading, held=held)
        return
    files = table_files(paths, reading)
    stated = [stated_format(path, reading) for path in files]
    if all((format or named_format(path)) == "parquet" for path, format in zip(files, stated, strict=True)):
        partitions = [reading.partition] if reading.partition else partition_values(relative_names(files, paths))
        for reader in optional("parquet", "open_partitioned")(map(opened, files), reading, partitions):
            yield "parquet", reader
        return
    for path, format in zip(files, stated, strict=True):
        source = opened(path)
        format = format or found_format(source, reading)
        yield format, FORMATS[format].open(source, reading)
