"""A dedup's report as one web page that needs nothing else."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from textsim.jobs.deduplication import Deduplication
from textsim.report.data import gather
from textsim.report.writing import template, write_page


def render_report(
    result: Deduplication,
    *,
    ids: Iterable[Any] | None = None,
    against_ids: Iterable[Any] | None = None,
    title: str | None = None,
) -> str:
    """The HTML of a dedup's report. ``ids`` and ``against_ids`` name the documents, in place of their positions.

    >>> import textsim
    >>> "<title>Jams" in render_report(textsim.dedup(["plum jam", "Plum jam!"]), title="Jams")
    True
    """
    report = gather(result, ids, against_ids)
    return template("page.html").render(report=report, title=None if title is None else str(title))


def write_report(result: Deduplication, path: str | PathLike[str] | None, **keywords: Any) -> str:
    """As ``render_report``. If there is a path, the page is also written there, whole or not at all."""
    return write_page(path, lambda: render_report(result, **keywords))
