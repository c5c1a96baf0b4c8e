"""The files under a folder, and their names from a common root."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path, PurePath

from textsim.tables.ordering import natural_key


class Listing:
    """The files under a folder by name. Its own come before its subfolders', so that "first" prefers them to drafts."""

    def __init__(self, folder: Path) -> None:
        self.files: list[Path] = []
        self.passed_over: Counter[str] = Counter()
        self.unreadable: dict[str, str] = {}
        waiting = [folder]
        while waiting:
            waiting += reversed(self._list(waiting.pop()))

    def _list(self, folder: Path) -> list[Path]:
        """Take in a folder's files, and return its subfolders."""
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: natural_order(entry.name))
        except OSError as error:
            self.unreadable[str(folder)] = f"Cannot list {folder}: {error.strerror}."
            return []
        subfolders = []
        for entry in entries:
            path = folder / entry.name
            if entry.name.startswith((".", "~$")):
                self.passed_over["hidden"] += 1
            elif entry.is_dir(follow_symlinks=False):
                subfolders.append(path)
            elif path.is_dir():
                self.passed_over["linked folder"] += 1
            else:
                self.files.append(path)
        return subfolders


def natural_order(path: str) -> list[object]:
    """A key that sorts paths as people do: numbers by their value, and a name before the longer ones that it starts.

    >>> sorted(["v10.md", "v9 (copy).md", "v9.md"], key=natural_order)
    ['v9.md', 'v9 (copy).md', 'v10.md']
    """
    pieces = (piece for name in map(PurePath, PurePath(path).parts) for piece in (name.stem, name.suffix))
    return [list(map(natural_key, pieces)), path]


def relative_names(paths: Sequence[Path], sources: Sequence[Path]) -> list[str]:
    """The path of each file from the folder that the ``sources``, files or folders, have in common."""
    folders = [_absolute(source if source.is_dir() else source.parent) for source in sources]
    return names_from_common_root(list(map(_absolute, paths)), folders)


def names_from_common_root(paths: Sequence[PurePath], folders: Sequence[PurePath]) -> list[str]:
    """Folders on different drives have no common root, so there each name starts with its drive.

    >>> from pathlib import PureWindowsPath as Windows
    >>> names_from_common_root([Windows("C:/a/x.md"), Windows("D:/b/y.md")], [Windows("C:/a"), Windows("D:/b")])
    ['C/a/x.md', 'D/b/y.md']
    """
    levels = zip(*(folder.parts for folder in folders), strict=False)
    shared = len(list(takewhile(lambda names: len(set(map(os.path.normcase, names))) == 1, levels)))
    if shared:
        return ["/".join(path.parts[shared:]) for path in paths]
    return ["/".join([re.sub(r"\W+", "-", path.drive).strip("-"), *path.parts[1:]]) for path in paths]


def place_in(folder: Path, name: str) -> Path:
    """The path for a relative name in an output folder, whose subfolders are made if need be."""
    target = folder / name
    target.parent.mkdir(parents=True, exist_ok=True)
    return target


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # resolve() would follow a link out of its folder
