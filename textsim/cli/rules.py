"""The options of ``dedup`` and ``match`` that hold whatever the scores say."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from textsim.files.records import Records


@dataclass
class RuleOptions:
    """What must hold in the result."""

    same: Annotated[
        list[str] | None,
        Option("--same", metavar="COLUMN", help="A column that must be equal, or blank; repeat it for several."),
    ] = None
    same_numbers: Annotated[bool, Option("--same-numbers", help="Require the same numbers in the same order.")] = False
    decisions: Annotated[
        Path | None, Option(metavar="FILE", help="Your answers, as --serve, --review or the report saved them.")
    ] = None

    def keywords(self, records: Records, others: Records | None) -> dict[str, Any]:
        """The library's ``same``, ``same_numbers`` and ``decisions``."""
        decisions = self.decisions or ()
        return {"same": self._columns(records, others), "same_numbers": self.same_numbers, "decisions": decisions}

    def named_columns(self, *, crossed: bool) -> dict[str, str]:
        """Each column of ``--same``, and its name in the second input: ``OURS=THEIRS`` gives another."""
        names = [given.split("=", 1) if crossed else [given] for given in self.same or ()]
        return {both[0]: both[-1] for both in names}

    def _columns(self, records: Records, others: Records | None) -> list[str] | dict[str, str]:
        """A name may be a dotted path. Only a list lets the library find a column's partner among those compared."""
        partners, names = records if others is None else others, self.named_columns(crossed=others is not None)
        reached = {records.reach(ours) or ours: partners.reach(theirs) or theirs for ours, theirs in names.items()}
        return list(reached) if list(names) == list(names.values()) else reached
