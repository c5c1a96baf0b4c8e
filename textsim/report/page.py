"""The report of a dedup or a match, as one web page that needs nothing else."""

from collections.abc import Iterable
from os import PathLike

from textsim.deduplication.run import DedupRun
from textsim.errors import InputError
from textsim.files.formats.delimited import FORMULA
from textsim.matching.run import MatchRun
from textsim.report.data import Names, Report
from textsim.report.dedup_data import gather_dedup
from textsim.report.match_data import gather_match
from textsim.report.rerun import Invocation, command_line, python_call
from textsim.report.writing import read_ids, template, write_page
from textsim.tables.cells import cell_text


def render_report(
    run: DedupRun | MatchRun,
    *,
    ids: Iterable[object] | None = None,
    other_ids: Iterable[object] | None = None,
    title: str | None = None,
    invocation: Invocation | None = None,
) -> str:
    """The HTML of a report. ``ids`` and ``other_ids`` name the documents, in place of their labels or positions.

    >>> import textsim
    >>> "<title>Jams" in render_report(textsim.dedup(["plum jam", "Plum jam!"]).run, title="Jams")
    True
    """
    sides = run.fitted.sides
    if sides.others is None and other_ids is not None:
        raise InputError("against_ids names the documents of against=, which this dedup did not have. Leave it out.")
    job = "match" if isinstance(run, MatchRun) else "dedup"
    given = {"ids": ids, "other_ids" if job == "match" else "against_ids": other_ids}
    id_lists = [
        list(map(cell_text, read_ids(keyword, given[keyword], len(side), side.labels)))
        for keyword, side in zip(given, sides, strict=False)
    ]
    report = gather(run, Names(*id_lists))
    rerun = python_call(job, sides, given) if invocation is None else command_line(invocation)
    return template(f"{job}.html").render(
        job=job,
        report=report,
        title=None if title is None else str(title),
        second_input=invocation and invocation.second_input,
        script_data=report.for_script() | {"job": job, "rerun": rerun._asdict(), "formula": FORMULA.pattern},
    )


def gather(run: DedupRun | MatchRun, names: Names) -> Report:
    """The content of a result's page."""
    if isinstance(run, MatchRun):
        return gather_match(run, names)
    return gather_dedup(run, names)


def write_report(
    run: DedupRun | MatchRun,
    path: str | PathLike[str] | None,
    *,
    ids: Iterable[object] | None,
    other_ids: Iterable[object] | None,
    title: str | None,
) -> str:
    """As ``render_report``. If there is a path, the page is also written there, whole or not at all."""
    return write_page(path, lambda: render_report(run, ids=ids, other_ids=other_ids, title=title))
