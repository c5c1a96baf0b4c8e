"""``--ignore boilerplate``, and what a summary says about boilerplate."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Option

from textsim.api.deduplication import Deduplication
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen
from textsim.compare.result import PairedResult
from textsim.text.display import count, excerpt

KIND = "boilerplate"
RUN_CHARACTERS = 100


@dataclass
class CollectionScoring(Scoring):
    """The scoring options of a command that has a whole collection before it, and so can tell boilerplate."""

    ignore: Annotated[
        list[str] | None, Option(metavar="KIND", help="Leave out markup, links, quotes or boilerplate; repeatable.")
    ] = None

    def __post_init__(self) -> None:
        kinds = [kind.strip() for kinds in self.ignore or () for kind in kinds.split(",")]
        self.ignores_boilerplate = KIND in kinds
        self.ignore = [kind for kind in kinds if kind != KIND]
        super().__post_init__()

    def keywords(self, metric: str | None = None, *, default_tokenizer: str = "auto") -> dict[str, Any]:
        """A metric that the user has not named is left to the plan."""
        keywords = super().keywords(metric, default_tokenizer=default_tokenizer) | {"metric": self.metric}
        return keywords | {"ignore_boilerplate": True} if self.ignores_boilerplate else keywords

    def say_boilerplate(self, result: PairedResult[Any], screen: Screen) -> None:
        """Name the commonest run that was set aside, or one that should have been."""
        if screen.quiet:
            return
        if run := result.boilerplate:
            text = excerpt(run.text, RUN_CHARACTERS)
            screen.say(f'Set boilerplate aside. The commonest run is in {count(run.documents, "document")}: "{text}"')
        elif self.ignores_boilerplate:
            screen.say("Found no boilerplate to set aside.")
        elif isinstance(result, Deduplication) and (run := result.suspected_boilerplate):
            text = excerpt(run.text, RUN_CHARACTERS)
            screen.say(f'Most removals rest on a run that otherwise different documents share: "{text}"')
            screen.say("--ignore boilerplate leaves such runs out of the score.")
