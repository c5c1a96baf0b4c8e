"""What ``dedup`` and ``match`` share for ``--serve``, ``--review`` and ``--report``."""

import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Context, Option

from textsim.cli.rules import RuleOptions
from textsim.cli.screen import Screen
from textsim.constraints.decisions import Decisions
from textsim.deduplication.merge import Prefer
from textsim.errors import InputError
from textsim.files.answer_log import check_log, default_path
from textsim.files.decisions import SavedDecisions
from textsim.files.source.content import STDIN
from textsim.files.writing.outputs import Outputs
from textsim.report.live import LiveReview
from textsim.report.offline import offline_html
from textsim.report.page import Page
from textsim.report.rerun import Invocation
from textsim.report.server import serve
from textsim.review.session import Decided, Session
from textsim.text.display import count

_SET_BY_THE_PAGE = ("threshold", "decisions", "review")

Claimed = TypeVar("Claimed")


@dataclass
class Deciding:
    """Where the user looks at pairs and answers them, and when the outputs are written."""

    context: Context
    serve: Annotated[
        bool, Option("--serve", help="Review the result in your browser, live; answers go to --decisions.")
    ] = False
    review: Annotated[
        bool, Option("--review", help="Answer the doubtful pairs here, one key each; they go to --decisions.")
    ] = False
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page to share, which also takes answers.")
    ] = None

    def prepare(
        self,
        inputs: list[Path],
        also_read: Iterable[Path],
        claim: Callable[[Outputs], Claimed],
        rules: RuleOptions,
        screen: Screen,
        prefer: Prefer = None,
    ) -> Claimed:
        """Before the long work, try to ``claim`` the outputs, and make sure that a review can be held."""
        self._prefer = prefer
        self._protected = [*inputs, *also_read, rules.decisions]
        self._claim: Callable[[Outputs], object] = claim
        self._path = rules.decisions or (None if STDIN in inputs else default_path(inputs))
        with Outputs(self._protected) as trial:
            claimed = claim(trial)
            trial.claim_page(self.report)
            targets = list(trial.by_target)
            self._writes_folder = any(draft.is_dir() for draft in trial.by_target.values())
            trial.discard()
        self._names = [target.name for target in targets]
        if self.serve and self.review:
            raise InputError("--serve and --review are two places to answer. Choose one.")
        if self.review and (STDIN in inputs or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())):
            raise InputError("--review needs a terminal for its keys, and its input in a file. Use --serve.")
        if self._path and (self.serve or self.review):
            check_log(self._path, inputs, targets)
            shared = Path(f"{inputs[0].resolve().name.partition('.')[0]}-decisions.csv")
            if not (rules.decisions or self._path.exists()) and shared.exists():
                screen.say(f"If {shared} holds this input's answers, go on from them with --decisions.")
            rules.decisions = self._path if self._path.exists() else None
        return claimed

    def settle(self, run: Decided, write: Callable[[Outputs, Decided], None], screen: Screen) -> Decided:
        """Hold the review, if one was asked for; write the outputs under its answers, and return that run."""

        def write_all(run: Decided) -> str:
            with Outputs(self._protected) as outputs:
                self._claim(outputs)
                outputs.claim_page(self.report)
                write(outputs, run)
                if self.report:
                    outputs.page(self.report, offline_html(self._page(run, "serve")))
            return f"Wrote {', '.join(self._names)}."

        if self.review:
            from textsim.cli.review import review  # here, since it loads Rich

            run = review(Session(run, self._path))
        elif self.serve:
            can_write_again = self._names and not self._writes_folder  # a folder is never replaced
            run = serve(LiveReview(self._page(run), write_all if can_write_again else None))
        with screen.working("Writing"):
            write_all(run)
        return run

    def _page(self, run: Decided, *without: str) -> Page[Decided]:
        words = _words(self.context, (*_SET_BY_THE_PAGE, *without))
        return Page.of_command(run, self._path, Invocation(words, self.context.params["threshold"]), self._prefer)


def say_applied(decisions: Decisions, screen: Screen) -> None:
    """The summary's line on the user's answers."""
    if len(decisions):
        screen.say(f"Applied {count(len(decisions), 'answer')}: {decisions}.")
    elif isinstance(decisions, SavedDecisions):
        screen.say(f"Applied 0 answers: {decisions.path} holds none.")


def _words(context: Context, without: tuple[str, ...]) -> list[str]:
    """The command line, spelled out again from what was parsed."""
    arguments, options = [], []
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "")
        source = context.get_parameter_source(parameter.name or "")
        if given is None or parameter.name in without or source is None or source.name != "COMMANDLINE":
            continue
        for value in given if isinstance(given, list | tuple) else [given]:
            if parameter.param_type_name == "argument":
                arguments.append(f"./{value}" if str(value).startswith("-") and str(value) != "-" else str(value))
            elif isinstance(value, bool):
                options.append(
                    (parameter.opts if value or not parameter.secondary_opts else parameter.secondary_opts)[0]
                )
            else:
                options += [parameter.opts[0], str(value)]
    return ["textsim", context.info_name or "", *arguments, *options]
