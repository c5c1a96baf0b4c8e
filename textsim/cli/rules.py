"""The options of ``dedup`` and ``match`` that hold whatever the scores say."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from textsim.files.decisions import read_decisions
from textsim.files.records import Records
from textsim.jobs.decisions import Decisions, as_decisions


@dataclass
class Rules:
    """What must hold in the result."""

    same: Annotated[
        list[str] | None,
        Option("--same", metavar="COLUMN", help="A column that must be equal, or blank; repeat it for several."),
    ] = None
    same_numbers: Annotated[bool, Option("--same-numbers", help="Require the same numbers in the same order.")] = False
    decisions: Annotated[
        Path | None, Option(metavar="FILE", help="Your answers on pairs, by id: the columns left, right and same.")
    ] = None

    def keywords(self, records: Records, others: Records | None) -> dict[str, Any]:
        """The library's ``same``, ``same_numbers`` and ``decisions``."""
        decisions = self.read_decisions(records, others)
        return {"same": self._columns(records, others), "same_numbers": self.same_numbers, "decisions": decisions}

    def read_decisions(self, records: Records, others: Records | None) -> Decisions:
        """Those in the file, if one was named."""
        if self.decisions is None:
            return as_decisions(())
        return read_decisions(self.decisions, records.ids, None if others is None else others.ids)

    def _columns(self, records: Records, others: Records | None) -> list[str] | dict[str, str]:
        """``OURS=THEIRS`` names a column that the second input calls otherwise."""
        names = {}
        for given in self.same or ():
            is_pair = others is not None and "=" in given and records.reach(given) is None
            ours, theirs = given.split("=", 1) if is_pair else (given, given)
            names[records.reach(ours) or ours] = (None if others is None else others.reach(theirs)) or theirs
        return names if any("=" in given for given in self.same or ()) else list(names)
