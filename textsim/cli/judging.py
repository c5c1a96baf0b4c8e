"""The options of the commands that can keep a judge, and use one again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import textsim
from textsim.cli.boilerplate import CollectionScoring
from textsim.cli.screen import Screen
from textsim.compare.result import PairedResult
from textsim.errors import InputError
from textsim.files.records import Records
from textsim.files.writing.outputs import Outputs
from textsim.settings import AUTO
from textsim.tables.table import all_but_the_id


@dataclass
class Judging(CollectionScoring):
    """How rows are compared, and where a judge is kept."""

    judge: Annotated[
        Path | None, Option("--judge", metavar="FILE", help="Judge as the run that saved this file did.")
    ] = None
    save_judge: Annotated[
        Path | None, Option("--save-judge", metavar="FILE", help="Save what --metric auto has learnt, as JSON.")
    ] = None

    def __post_init__(self) -> None:
        if self.judge or self.save_judge:
            self.metric = self.metric or AUTO
        super().__post_init__()
        if (self.judge or self.save_judge) and self.metric != AUTO:
            raise InputError(f"--judge and --save-judge go with --metric auto, not {self.metric}.")
        self._loaded = textsim.Judge.load(self.judge) if self.judge else None

    @property
    def files(self) -> list[Path]:
        return [*super().files, *filter(None, [self.judge])]

    def keywords(self, metric: str | None = None, *, default_tokenizer: str = "auto") -> dict[str, Any]:
        keywords = super().keywords(metric, default_tokenizer=default_tokenizer)
        return keywords if self._loaded is None else keywords | {"metric": self._loaded}

    def write_judge(self, outputs: Outputs, result: PairedResult) -> None:
        """Carry out --save-judge, whose path must have been claimed."""
        if self.save_judge and result.judge:
            from textsim.scorers.judge.judge import as_file

            with outputs.file(self.save_judge) as file:
                file.write(as_file(result.judge))

    def advise(self, records: Records, result: PairedResult, screen: Screen) -> None:
        """Speak of any boilerplate, and say which columns the judge compared, or that it could compare them all."""
        self.say_boilerplate(result, screen)
        if result.judge is None:
            if len(all_but_the_id(records.stored, records.id_column)) > 1 and not records.files:
                screen.say("For records, --metric auto weighs every column and needs no threshold.")
            return
        if len(records.fields) > 1:
            screen.say(f"Judged by {', '.join(result.judge.columns)}.")
        if self.save_judge:
            screen.say(f"Wrote the judge to {self.save_judge}.")
