"""The page of a dedup or a match. ``offline.py`` and ``live.py`` each fill it in their way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, Self

from textsim.deduplication.merge import Prefer
from textsim.errors import InputError
from textsim.files.named_rows import named_rows
from textsim.matching.run import MatchRun
from textsim.report.data import Json
from textsim.report.rerun import Invocation, Rerun, command_line, python_call
from textsim.report.settings import settings_of
from textsim.report.writing import read_ids, template
from textsim.review.session import Decided, Session


@dataclass(frozen=True)
class Page(Generic[Decided]):
    """A session, with what its page says of where the result came from."""

    session: Session[Decided]
    rerun: Rerun
    title: str | None = None
    prefer: Prefer = None
    """The rules by which a group is shown merged."""

    @classmethod
    def of_command(cls, run: Decided, path: Path | None, invocation: Invocation, prefer: Prefer) -> Self:
        session = Session(run, path)
        title = " and ".join(side.name for side in session.rows)
        return cls(session, command_line(invocation, session.path), title, prefer)

    @classmethod
    def of_call(
        cls, run: Decided, ids: Mapping[str, Iterable[object] | None], title: str | None, path: Path | None = None
    ) -> Self:
        """``ids`` holds the keyword that names the rows of each collection, with its value."""
        rows = named_rows(run.inputs)
        for at, (keyword, given) in enumerate(ids.items()):
            if given is not None and at == len(rows):
                raise InputError(
                    f"{keyword} names the documents of against=, which this dedup did not have. Leave it out."
                )
            if given is not None:
                rows[at] = replace(rows[at], given_ids=read_ids(keyword, given, len(rows[at])))
        session = Session(run, path, rows)
        rerun = python_call(_job(run), len(rows) == 2, session.path)
        return cls(session, rerun, None if title is None else str(title))

    def html(self, own_data: Json, *, live: bool = False, writes: bool = False) -> str:
        """The page around the data of its kind."""
        run = self.session.run
        most_partners = [len(self.session.rows) - 1, 0]  # of a left row and of a right one, where 0 is no limit
        if isinstance(run, MatchRun):
            most_partners = [run.rule.k, int(run.rule.one_to_one)]
        data = {
            "job": _job(run),
            "threshold": run.plan.threshold or 0,
            "most_partners": most_partners,
            "rerun": self.rerun._asdict(),
        }
        return template("page.html").render(
            job=_job(run),
            title=self.title,
            plan=str(run.plan),
            settings=settings_of(run),
            has_threshold=isinstance(run, MatchRun) or run.plan.threshold is not None,
            live=live,
            writes=writes,
            data=data | own_data,
        )


def _job(run: object) -> str:
    return "match" if isinstance(run, MatchRun) else "dedup"
