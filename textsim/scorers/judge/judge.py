"""The public ``Judge``, and its file."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

from textsim.runtime.atomic import write_whole
from textsim.runtime.versioned import read_versioned
from textsim.scorers.judge.model import Model, from_json, to_json
from textsim.settings import FittedMetric

FORMAT = "textsim-judge"
VERSION = 2


@dataclass(frozen=True, eq=False, repr=False)
class Judge(FittedMetric):
    """What ``metric="auto"`` learnt from a table and your answers. Pass it as ``metric=`` to judge others alike.

    It holds the columns' names, how duplicates differ in each, and how common they are. It holds no cell of the table.

    >>> import textsim
    >>> shops = [{"name": "Harbour Cafe", "city": "Leeds"}, {"name": "Harbor Cafe", "city": "Leeds"}]
    >>> textsim.dedup(shops).judge
    <Judge: name, city>
    """

    model: Model = field(kw_only=True)
    """What it knows, for textsim's own use."""

    def __repr__(self) -> str:
        return f"<Judge: {', '.join(self.columns) or 'texts'}>"

    @property
    def columns(self) -> list[str]:
        """The columns that it compares. Two that stand for each other under different headers read ``left / right``.

        >>> import textsim
        >>> textsim.match([{"firm": "Harbour Cafe"}], [{"name": "Harbor Cafe"}]).judge.columns
        ['firm / name']
        """
        return [each.name for each in self.model.fields if each.name]

    def save(self, path: str | PathLike[str]) -> None:
        """Write the judge as JSON, whole or not at all.

        Args:
            path: The file to write.

        >>> import tempfile, textsim
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     textsim.dedup(["Harbour Cafe", "Harbor Cafe"], metric="auto").judge.save(f"{folder}/judge.json")
        """
        write_whole(Path(path), as_file(self))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Read a judge that this or an earlier release saved.

        Args:
            path: The file that ``save`` wrote.

        >>> import tempfile, textsim
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     textsim.dedup(["Harbour Cafe", "Harbor Cafe"], metric="auto").judge.save(f"{folder}/judge.json")
        ...     judge = Judge.load(f"{folder}/judge.json")
        >>> textsim.dedup(["Hilltop Bakery", "Zinc Bar", "The Hilltop Bakery"], metric=judge).labels.tolist()
        [0, 1, 0]
        """
        return cls(model=read_versioned(Path(path), FORMAT, VERSION, from_json, "Judge"))


def as_file(judge: Judge) -> bytes:
    """The content of a judge's file."""
    stored = {"format": FORMAT, "version": VERSION, **to_json(judge.model)}
    return json.dumps(stored, separators=(",", ":")).encode("ascii")
