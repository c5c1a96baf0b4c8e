"""How ``textsim dedup`` gives the rows back: kept, marked or merged."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, cast

from typer import Option

from textsim.api.deduplication import Deduplication
from textsim.cli.options import Output
from textsim.cli.screen import Screen
from textsim.deduplication.marks import marks_in_time_order
from textsim.deduplication.merge import merge_groups, read_rules
from textsim.errors import InputError
from textsim.files.formats.base import RowEdit
from textsim.files.formats.registry import FORMATS
from textsim.files.records import Records
from textsim.files.source.options import Reading
from textsim.files.writing.composed import write_composed
from textsim.files.writing.kept import FOLDER, claim_kept, write_edited, write_kept
from textsim.files.writing.outputs import Outputs, table_format
from textsim.planning.sources import Stacked
from textsim.tables.cells import Columns
from textsim.tables.table import Table


@dataclass
class RowOutput:
    """Where the rows go, and in which form."""

    output: Output = None
    mark: Annotated[bool, Option("--mark", help="Keep every row, and add the columns group, kept and score.")] = False
    merge: Annotated[
        bool, Option("--merge", help="Write one row for each group, with the commonest value of each column.")
    ] = False
    prefer: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=RULE", help="For --merge: commonest, longest, first, last, max, min or all."),
    ] = None
    previous: Annotated[
        Path | None, Option(metavar="FILE", help="What --mark wrote last time; its rows keep their groups.")
    ] = None

    def __post_init__(self) -> None:
        if self.mark and self.merge:
            raise InputError("--mark keeps every row, and --merge one for each group. Choose one.")
        if self.prefer and not self.merge:
            raise InputError("--prefer chooses the values of merged rows. Add --merge.")
        for given in (given for given in self.prefer or () if "=" not in given):
            raise InputError(f'--prefer takes COLUMN=RULE, as in phone=last, not "{given}".')
        self.rules: dict[str, Any] = dict(given.rsplit("=", 1) for given in self.prefer or ())
        self._format: str | None = None

    @property
    def what(self) -> str:
        return "the marked rows" if self.mark else "the merged rows" if self.merge else "the kept documents"

    def claim(self, outputs: Outputs, inputs: Sequence[Path], reading: Reading) -> None:
        """Claim the output's place, and settle its format."""
        if self.output and (self.merge or (self.mark and self.previous)):
            outputs.claim_table(self.output)
            self._format = table_format(self.output)
        elif self.output:
            self._format = claim_kept(outputs, self.output, inputs, reading, marks=self.mark)

    def check(self, table: Table) -> None:
        """Refuse a wrong ``--prefer`` before the long work."""
        read_rules(table, self.rules)

    def write(self, outputs: Outputs, result: Deduplication, records: Records) -> None:
        """Write to the claimed place, if there is one."""
        if self.output is None:
            return
        if self._format == FOLDER or (columns := self._composed(result)) is None:
            write_kept(outputs, self.output, self._format, records, self._edit(result))
            return
        with outputs.file(self.output) as file:
            write_composed(file, self._format or records.format, columns, _inputs(result))

    def pipe(self, result: Deduplication, records: Records, screen: Screen) -> None:
        """Write to standard output."""
        format = records.piped_format
        if (columns := self._composed(result)) is None:
            screen.pipe(lambda file: write_edited(records, file, format, self._edit(result)))
            return
        format = format if format in FORMATS and FORMATS[format].write and format != "txt" else "csv"
        screen.pipe(lambda file: write_composed(file, format, columns, _inputs(result)))

    def _edit(self, result: Deduplication) -> RowEdit:
        return RowEdit(added=result.marks()) if self.mark else RowEdit(result.removed.tolist())

    def _composed(self, result: Deduplication) -> Columns | None:
        """The new table, unless the output is a copy of the input."""
        run, n_inputs = result.run, len(_inputs(result))
        if self.merge:
            return run.table.columns_at(*merge_groups(run, self.rules))
        if self.mark and n_inputs > 1:
            return run.table.columns_at(*marks_in_time_order(run))
        return run.table.columns_at(result.kept, {}) if n_inputs > 1 + bool(self.previous) else None


def _inputs(result: Deduplication) -> Sequence[Records]:
    table = result.run.table
    return cast(Sequence[Records], table.tables if isinstance(table, Stacked) else [table])
