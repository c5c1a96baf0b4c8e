"""What ``dedup`` and ``match`` share for ``--review`` and ``--report``."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Context, Option

from textsim.cli.rules import RuleOptions
from textsim.errors import InputError
from textsim.files.records import Records
from textsim.files.source.content import STDIN
from textsim.files.writing.outputs import Outputs
from textsim.review.session import Decided

_SET_BY_THE_PAGE = ("threshold", "decisions", "review")


@dataclass
class Deciding:
    """Where the user looks at pairs and answers them."""

    context: Context
    report: Annotated[
        Path | None, Option(metavar="FILE.html", help="Write a page that shows the pairs, and takes your answers.")
    ] = None
    review: Annotated[
        bool, Option("--review", help="Answer the doubtful pairs here, one key each; they go to --decisions.")
    ] = False

    def prepare(self, outputs: Outputs, rules: RuleOptions, inputs: list[Path]) -> None:
        """Before the long work: claim the page, make sure that a review can be held, and give it a decisions file."""
        outputs.claim_page(self.report)
        self._decisions = rules.decisions
        if not self.review:
            return
        from textsim.files.answer_log import check_log

        if STDIN in inputs or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            raise InputError(
                "--review needs a terminal for its keys, and its input in a file. Without one, answer in the page of"
                " --report, and pass the saved file to --decisions."
            )
        name = inputs[0].resolve().name.partition(".")[0]
        self._decisions = rules.decisions or Path(f"{name}-decisions.csv")
        check_log(self._decisions, inputs, outputs)
        rules.decisions = self._decisions if self._decisions.exists() else None

    def reviewed(self, result: Decided, records: Records, others: Records | None) -> Decided:
        """The result under the user's answers, if they asked to give some."""
        if not self.review:
            return result
        from textsim.cli.review import review

        assert self._decisions is not None
        return review(result, self._decisions, records.ids, None if others is None else others.ids)

    def write_report(self, outputs: Outputs, result: Decided, records: Records, others: Records | None) -> None:
        """Write the page, if one was asked for, to its claimed file."""
        if self.report is None:
            return
        from textsim.report.page import render_report
        from textsim.report.rerun import Invocation

        other_ids, other_name = (None, None) if others is None else (others.ids, others.name)
        invocation = Invocation(_words(self.context), self._decisions, other_name)
        page = render_report(result, ids=records.ids, other_ids=other_ids, title=records.name, invocation=invocation)
        outputs.page(self.report, page)


def _words(context: Context) -> list[str]:
    """The command line, spelled out again from what was parsed."""
    arguments, options = [], []
    for parameter in context.command.params:
        given = context.params.get(parameter.name or "")
        source = context.get_parameter_source(parameter.name or "")
        if given is None or parameter.name in _SET_BY_THE_PAGE or source is None or source.name != "COMMANDLINE":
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
