"""``--truth``: score a dedup or a match on the rows whose answer is known."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Option

from textsim.api.deduplication import Deduplication
from textsim.api.match import Matches
from textsim.cli.screen import SAMPLES, Screen
from textsim.errors import InputError
from textsim.review.evaluation import Evaluation
from textsim.tables.table import Table

SomeTable = TypeVar("SomeTable", bound=Table)


@dataclass
class TruthOption:
    """Where the right answers are."""

    truth: Annotated[
        str | None,
        Option(metavar="COLUMN_OR_FILE", help="Score the result on true groups, or on a file of groups or decisions."),
    ] = None

    @property
    def files(self) -> list[Path]:
        """Those that it reads, which no output may replace."""
        return [Path(self.truth)] if self.truth else []

    def hide_in(self, table: SomeTable) -> SomeTable:
        """The table, with the truth out of the comparison."""
        if self.truth is None or (Path(self.truth).exists() and not table.reach(self.truth)):
            return table
        if table.is_chosen and table.require(self.truth) in table.compared:
            raise InputError(f'The truth "{self.truth}" is never compared. Leave it out of --column.')
        return table.setting_aside(self.truth, "the truth")

    def evaluate(self, result: Deduplication | Matches) -> Evaluation | None:
        return None if self.truth is None else result.evaluate(self.truth)


def truth_facts(evaluation: Evaluation | None, result: Deduplication | Matches) -> dict[str, object]:
    """For ``--json``."""
    if evaluation is None:
        return {}
    ours, theirs = (_tables(result)[at].ids for at in (0, -1))
    faults = {"wrong": evaluation.wrong, "missed": evaluation.missed}
    named = {fault: [[ours[left], theirs[right]] for left, right in pairs] for fault, pairs in faults.items()}
    shares = {"precision": evaluation.precision, "recall": evaluation.recall, "f1": evaluation.f1}
    return {"truth": {**shares, "right": evaluation.right, **named}}


def say_score(evaluation: Evaluation | None, result: Deduplication | Matches, screen: Screen) -> None:
    """The figures, and the first wrong and missed pairs."""
    if evaluation is None:
        return
    screen.say(f"Against the truth: {evaluation}.")
    ours, theirs = _tables(result)[0], _tables(result)[-1]
    rows = []
    for fault, pairs in (("wrong", evaluation.wrong), ("missed", evaluation.missed)):
        for left, right in pairs[:SAMPLES]:
            rows += [(fault, ours.ids[left], *ours.shown([left])), ("", theirs.ids[right], *theirs.shown([right]))]
    if rows:
        screen.table(["", "id", "text"], rows)
    if max(len(evaluation.wrong), len(evaluation.missed)) > SAMPLES:
        screen.say("--json lists every wrong and missed pair.")


def _tables(result: Deduplication | Matches) -> list[Table]:
    return [table for table in result.run.inputs.tables if table is not None]
