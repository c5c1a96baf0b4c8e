"""How a result reaches its report. The report's code lies above the jobs, so the package binds it on import."""

from collections.abc import Iterable
from os import PathLike
from typing import ClassVar, Protocol

from textsim.jobs.result import PairedResult


class PageWriter(Protocol):
    """Renders the report of a dedup or a match, and writes it if there is a path."""

    def __call__(
        self,
        result: PairedResult,
        path: str | PathLike[str] | None,
        *,
        ids: Iterable[object] | None,
        other_ids: Iterable[object] | None,
        title: str | None,
    ) -> str: ...


class Pages:
    """Holds the writer."""

    write: ClassVar[PageWriter]


def bind_report(write: PageWriter) -> None:
    """Say what ``report`` calls."""
    Pages.write = write
