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
from textsim.files.writing.outputs import Outputs
from textsim.settings import AUTO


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

    def write_judge(self, outputs: Outputs, result: PairedResult[Any]) -> None:
        """Carry out --save-judge, whose path must have been claimed."""
        if self.save_judge and result.judge:
            from textsim.scorers.judge.judge import as_file

            with outputs.file(self.save_judge) as file:
                file.write(as_file(result.judge))

    def advise(self, result: PairedResult[Any], screen: Screen) -> None:
        """Speak of any boilerplate, and of a judge that was saved."""
        self.say_boilerplate(result, screen)
        if self.save_judge:
            screen.say(f"Wrote the judge to {self.save_judge}.")
