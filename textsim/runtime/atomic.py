"""Files and folders that appear whole and together, or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from textsim.errors import InputError

REMOVAL_ATTEMPTS = 100


class Drafts:
    """Outputs under hidden names. They take their real names when the ``with`` block ends, unless it fails."""

    def __init__(self) -> None:
        self.by_target: dict[Path, Path] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if failure is None:
                for target in self.by_target:  # all first, so that one that is locked holds back the rest
                    _check_replaceable(target)
                for target, draft in self.by_target.items():
                    _publish(draft, target)
        finally:
            self.discard()

    def discard(self) -> None:
        """Drop every draft, so that nothing is published."""
        while self.by_target:
            _discard(self.by_target.popitem()[1])

    def start(self, path: Path, *, folder: bool = False) -> Path:
        """Make the empty draft of a file or folder, once it is sure that the draft can take that path."""
        with writing(path):
            target = real_path(path)
            if folder and target.exists() and (not target.is_dir() or any(target.iterdir())):
                raise InputError(f"{path} already exists. Name a new or empty folder.")
            if not folder and target.is_dir():
                raise InputError(f"{path} is a folder. Name a file to write.")
            if not target.parent.is_dir():
                raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")
            _check_replaceable(target)
            draft = self.by_target[target] = target.with_name(f".textsim-{secrets.token_hex(6)}.part")
            if folder:
                draft.mkdir()
            else:
                draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
        return draft

    @contextmanager
    def open(self, path: Path) -> Iterator[BinaryIO]:
        """Open the draft of a file. What is written is on disk when the block ends."""
        with writing(path), self.by_target[real_path(path)].open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())


def write_whole(path: Path, content: bytes) -> None:
    """Write one file, whole or not at all. A file that it replaces passes on its permissions."""
    with Drafts() as drafts:
        drafts.start(path)
        with drafts.open(path) as file:
            file.write(content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write into one plain error."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}. Nothing was written to it.") from error


def real_path(path: Path) -> Path:
    """Where a path leads, through any links. Nothing need be there yet, but a loop of links is an error."""
    with writing(path), suppress(FileNotFoundError):
        path.stat()
    return path.resolve()


def _check_replaceable(target: Path) -> None:
    with writing(target):
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {target}: it is read-only. Choose another name.")
        try:
            if target.is_file():
                os.close(os.open(target, os.O_WRONLY))
        except PermissionError as error:  # how Windows says that another program holds the file
            raise InputError(
                f"Cannot write {target}: it is open in another program, such as Excel. Close it, and run again."
            ) from error


def _publish(draft: Path, target: Path) -> None:
    with writing(target):
        if target.is_dir():
            target.rmdir()
        draft.replace(target)


def _discard(draft: Path) -> None:
    if draft.is_dir():
        remove_folder(draft)
    else:
        draft.unlink(missing_ok=True)


def remove_folder(folder: Path) -> None:
    """Remove a folder that other processes may still write to, as Dask tasks do, which cannot be stopped once begun.

    A file that appears during one attempt keeps the folder alive. Once the folder is gone, none can appear.
    """
    for _ in range(REMOVAL_ATTEMPTS):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return
        time.sleep(0.05)
