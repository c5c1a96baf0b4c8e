"""The options that say how documents are compared."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Protocol

from typer import Option

from textsim.cli.screen import Screen
from textsim.cli.tokenizing import Tokenizing
from textsim.errors import InputError
from textsim.metrics.table import METRICS
from textsim.planning.defaults import plain_metric
from textsim.scorers.table import SCORERS, scorer_name


class ScoredInput(Protocol):
    """What the choice of a default metric needs to know of the input."""

    @property
    def holds_tags(self) -> bool: ...


@dataclass
class Scoring(Tokenizing):
    """How documents are compared."""

    allows_all: ClassVar[bool] = False

    metric: Annotated[
        str | None,
        Option(
            "--metric",
            "-m",
            metavar="NAME",
            help="cosine, jaccard, levenshtein, auto and more. [default: what suits the input]",
        ),
    ] = None
    p: Annotated[float | None, Option("--p", metavar="P", help="The order of minkowski: 1 or more, or inf.")] = None
    model: Annotated[
        str | None, Option("--model", metavar="NAME|FOLDER", help="Blend in a sentence model, so that meaning counts.")
    ] = None
    blend: Annotated[
        float | None, Option("--blend", metavar="0..1", help="The model's share of the score. [default: by command]")
    ] = None
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, metavar="N", help="Threads. [default: all cores]")] = None

    def __post_init__(self) -> None:
        if self.metric == "all" and not self.allows_all:
            raise InputError("--metric all is for textsim compare. Name one metric here.")
        if self.metric is not None and self.metric != "all":
            self.metric = scorer_name(self.metric)
        if self.p is not None and (self.metric not in ("minkowski", "all") or not self.p >= 1):
            raise InputError("--p goes with --metric minkowski, and must be 1 or more.")
        if self.blend is not None and (self.model is None or not 0 <= self.blend <= 1):
            raise InputError("--blend goes with --model, and must be from 0 to 1.")
        if self.model is not None and (self.metric == "all" or "model" not in SCORERS[self.metric_name].takes):
            raise InputError(f"--model cannot be blended with --metric {self.metric}. Leave out one of them.")
        super().__post_init__()

    @property
    def metric_name(self) -> str:
        """The metric asked for, or the default for these documents."""
        return self.metric or plain_metric(tags=self.tags)

    @property
    def takes_rows(self) -> bool:
        """Whether the metric compares every column of a table, unless some are named."""
        return self.metric in SCORERS and SCORERS[self.metric].takes_rows

    def suit(self, records: ScoredInput, screen: Screen) -> None:
        """Take the input as tags if it holds tags and no tokenizer was named."""
        if self.tokenizer is None and records.holds_tags and self.metric_name in METRICS:
            self.tokenizer = "tags"
            screen.say(f"Comparing as tags, by {self.metric_name}; see --tokenizer and --metric.")

    def keywords(self, metric: str | None = None, *, default_tokenizer: str = "auto") -> dict[str, Any]:
        """The library's options for the metric, the tokenizer and the model."""
        keywords: dict[str, Any] = {"metric": metric or self.metric_name}
        if tokenizer := self.chosen_tokenizer("auto" if self.takes_rows else default_tokenizer):
            keywords["tokenizer"] = tokenizer
        if self.p is not None and keywords["metric"] == "minkowski":
            keywords["p"] = self.p
        if self.model is not None:
            keywords |= {"model": self.model, "blend": self.blend}
        return keywords
