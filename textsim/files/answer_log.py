"""A decisions file that grows while the user answers. The rows and columns that it had stay."""

from collections.abc import Sequence
from pathlib import Path

from textsim.constraints.decisions import COLUMNS, DecisionsLike, as_decisions
from textsim.errors import InputError
from textsim.files.decisions import decisions_table
from textsim.files.records import read
from textsim.files.source.content import extension
from textsim.files.source.options import Reading
from textsim.files.writing.outputs import Outputs
from textsim.tables.cells import ABSENT, Columns, cell_text

PLAIN_FORMATS = ("csv", "tsv", "jsonl")


def check_log(path: Path, inputs: Sequence[Path], outputs: Outputs) -> None:
    """Refuse a file that has another use or no folder, or that would lose its formatting if written again."""
    if extension(path) not in PLAIN_FORMATS:
        raise InputError(f"Answers cannot be added to {path}. Save the decisions as a .csv file, and name that.")
    if any(path.resolve().is_relative_to(source.resolve()) for source in inputs):
        raise InputError(f"{path} would be part of the input, which is never changed. Name another with --decisions.")
    if any(path.resolve().is_relative_to(target) for target in outputs.by_target):
        raise InputError(f"{path} is, or is inside, another output of this run. Give each its own name.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}. Create it first.")


class AnswerLog:
    """Writes the file again, whole or not at all, for each answer."""

    def __init__(self, path: Path, ids: Sequence[object], other_ids: Sequence[object] | None) -> None:
        for each in (ids, other_ids or ()):
            if len(set(map(cell_text, each))) < len(each):
                raise InputError("Answers name rows by their ids, and some rows share one. Name a unique --id.")
        self.path, self.ids, self.other_ids = path, ids, other_ids
        self._earlier: Columns = {name: [] for name in COLUMNS}
        self._names: Sequence[str] = COLUMNS
        if path.exists() and len(table := read([path], Reading(columns=COLUMNS))):
            self._earlier, self._names = table.columns, table.compared

    def write(self, answers: DecisionsLike) -> None:
        """Put these answers after the file's own."""
        decisions = as_decisions(answers)
        new = dict(zip(self._names, decisions_table(decisions, self.ids, self.other_ids).values(), strict=True))
        table = {name: [*cells, *new.get(name, [ABSENT] * len(decisions))] for name, cells in self._earlier.items()}
        with Outputs([]) as outputs:
            outputs.claim_table(self.path)
            outputs.table(self.path, table)
