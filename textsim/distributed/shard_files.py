"""Finds the files that a pattern names, in a shared folder or at any address that fsspec reads."""

import glob
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from textsim.errors import InputError, import_extra
from textsim.files.api import PathName
from textsim.files.source.folders import natural_order

_ADDRESS = re.compile(r"[\w+.-]{2,}(://|::)")
_ADVICE = "On a cluster, name shards, as in 'shards/*.parquet'."


@dataclass(frozen=True)
class ShardFile:
    """A file in a folder that all machines share. ``stamp`` changes when the file does."""

    name: str
    path: Path
    stamp: object

    @contextmanager
    def local(self) -> Iterator[Path]:
        """Where this machine can read the file, for the while."""
        if not self.path.is_file():
            raise InputError(f"A worker cannot see {self.path}. Keep shards in a folder that all machines share.")
        self._check(_stamp(self.path))
        yield self.path
        self._check(_stamp(self.path))

    def _check(self, stamp: object) -> None:
        if stamp != self.stamp:
            raise InputError(f"{self.name} changed during the run. Run again once it is complete.")


@dataclass(frozen=True)
class RemoteFile(ShardFile):
    """A file that a worker downloads. Its ``path`` only says what its output is called."""

    filesystem: Any
    place: str

    @contextmanager
    def local(self) -> Iterator[Path]:
        with TemporaryDirectory(prefix="textsim-") as folder:
            copy = Path(folder, self.path.name)
            with _reaching(self.name):
                self.filesystem.get_file(self.place, str(copy))
                self._check(self.filesystem.ukey(self.place))
            yield copy


def find_files(pattern: PathName) -> list[ShardFile]:
    """The files that a name, a pattern or an address stands for, in natural order."""
    is_address = isinstance(pattern, str) and _ADDRESS.match(pattern)
    files = list(_remote_files(str(pattern)) if is_address else _local_files(Path(pattern).expanduser()))
    if not files:
        raise InputError(f"No file matches {pattern}. {_ADVICE}")
    return sorted(files, key=lambda file: natural_order(file.name))


def not_a_table(name: str) -> InputError:
    """The error for a folder, or a file that is one document."""
    return InputError(f"{name} is not a table. {_ADVICE}")


def _local_files(pattern: Path) -> Iterator[ShardFile]:
    for name in [str(pattern)] if pattern.exists() else glob.glob(str(pattern), recursive=True):  # noqa: PTH207
        path = Path(os.path.normpath(Path(name).absolute()))
        if not path.is_file():
            raise not_a_table(name)
        yield ShardFile(name, path, _stamp(path))


def _remote_files(pattern: str) -> Iterator[ShardFile]:
    with _reaching(pattern):
        filesystem, _, places = import_extra("fsspec", "dask").get_fs_token_paths(pattern)
        for place in places:
            name = filesystem.unstrip_protocol(place)
            if not filesystem.isfile(place):
                raise not_a_table(name) if filesystem.exists(place) else FileNotFoundError("no such file")
            address = urlsplit(name)
            path = Path(os.path.normpath(f"/{address.hostname or ''}/{address.path}"))
            yield RemoteFile(name, path, filesystem.ukey(place), filesystem, place)


@contextmanager
def _reaching(address: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each file system has errors of its own, and may need a package that is missing
        raise InputError(f"Cannot read {address}: {error}") from error


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)
