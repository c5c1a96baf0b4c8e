"""``textsim match``: each row's best partner in another list."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

import textsim
from textsim.api.match import Matches, matches_of
from textsim.cli.deciding import Deciding, say_applied
from textsim.cli.judging import Judging
from textsim.cli.options import OtherColumns, Output
from textsim.cli.rules import RuleOptions
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.cli.truth import TruthOption, say_score, truth_facts
from textsim.files.records import Records
from textsim.files.writing.outputs import Outputs
from textsim.matching.run import MatchRun
from textsim.runtime.arrays import Floats, Positions
from textsim.search.floors import check_threshold
from textsim.settings import AUTO
from textsim.text.display import count


def match(
    left: Annotated[Path, Argument(metavar="LEFT", help="The rows that need a partner.")],
    right: Annotated[Path, Argument(metavar="RIGHT", help="The rows to choose from.")],
    output: Output = None,
    threshold: Annotated[
        float | None,
        Option(
            "--threshold",
            "-t",
            metavar="0..1",
            help="The lowest score that counts; 0 for any above 0. [default: 0.5 for the judge, else 0.3]",
        ),
    ] = None,
    k: Annotated[int, Option("-k", min=1, metavar="N", help="The most partners for each LEFT row.")] = 1,
    one_to_one: Annotated[bool, Option("--one-to-one", help="Use each RIGHT row at most once.")] = False,
    other_column: OtherColumns = None,
    *,
    truth: TruthOption,
    rules: RuleOptions,
    deciding: Deciding,
    source: Source,
    scoring: Judging,
    screen: Screen,
) -> None:
    """Find each row's best partner in another list.

    The result has every LEFT row, matched or not, with the score, the margin over the runner-up, and both sides'
    columns. Names and records go to the judge, and paragraphs to the cosine of chars.

    \b
    Examples:
      textsim match products.csv catalogue.csv -o matched.csv
      textsim match orders.xlsx stock.csv --column item --other-column name --one-to-one
    """
    if threshold:
        check_threshold(threshold)
    source.take_rows(True)

    def claim(outputs: Outputs) -> None:
        outputs.claim(scoring.save_judge)
        outputs.claim_table(output)

    def write(outputs: Outputs, run: MatchRun) -> None:
        scoring.write_judge(outputs, matches_of(run))
        if output:
            outputs.table(output, _table(matches_of(run), ours, theirs))

    deciding.prepare([left, right], [*scoring.files, *truth.files], claim, rules, screen)
    ours, theirs = source.read([left], screen), source.read_second([right], other_column, screen)
    scoring.suit(ours, screen)
    may_be_judged = scoring.metric is None and max(len(ours.compared), len(theirs.compared)) > 1
    with screen.working("Matching") as progress:
        found = textsim.match(
            truth.hide_in(ours),
            truth.hide_in(theirs),
            threshold=AUTO if threshold is None else threshold or None,
            k=k,
            one_to_one=one_to_one,
            n_jobs=scoring.jobs,
            progress=progress,
            **rules.keywords(ours, theirs),
            **scoring.keywords(default_tokenizer="auto" if may_be_judged else "chars"),
        )
    truth.evaluate(found)  # refuses a wrong truth before anything is written
    found = matches_of(deciding.settle(found.run, write, screen))

    plan, matched = found.plan, len(ours) - len(found.unmatched)
    screen.say(f"{count(len(ours), 'row')}: {matched:,} matched, {len(found.unmatched):,} unmatched.")
    screen.say(str(plan))
    say_applied(found.run.rule.decisions, screen)
    if deciding.report:
        screen.say(f"Wrote the report to {deciding.report}.")
    if output:
        screen.say(f"Wrote the rows to {output}.")
    elif not (screen.pipes_data or screen.as_json):
        screen.say("The narrowest margins first, then rows without a partner:")
        doubtful, alone = found.margin.argsort(kind="stable")[:SAMPLES], found.unmatched[: SAMPLES // 2]
        texts = ours.shown(found.left[doubtful]), theirs.shown(found.right[doubtful])
        rows = [*zip(found.score[doubtful], found.margin[doubtful], *texts, strict=True)]
        screen.table(["score", "margin", "left", "right"], [*rows, *(("-", "-", text) for text in ours.shown(alone))])
    say_score(score := truth.evaluate(found), found, screen)
    scoring.advise(found, screen)
    counts = {"documents": len(ours), "matched": matched, "unmatched": len(found.unmatched)}
    counts["answers"] = len(found.run.rule.decisions)
    screen.deliver(
        {
            **counts,
            "metric": plan.metric,
            "threshold": plan.threshold or 0.0,
            "plan": asdict(plan),
            **truth_facts(score, found),
        },
        None if output else _table(found, ours, theirs),
    )


def _table(found: Matches, ours: Records, theirs: Records) -> dict[str, Sequence[Any]]:
    """A row for each match and for each unmatched row, in the order of the left input."""
    left = np.concatenate([found.left, found.unmatched])
    order = np.argsort(left, kind="stable").tolist()

    def in_order(of_matches: Positions | Floats) -> list[Any]:
        cells = of_matches.tolist() + [None] * len(found.unmatched)
        return [cells[at] for at in order]

    return {
        **_side("left", ours, left[order].tolist()),
        **_side("right", theirs, in_order(found.right)),
        "score": in_order(found.score.round(6)),
        "margin": in_order(found.margin.round(6)),
    }


def _side(side: str, records: Records, rows: Sequence[int | None]) -> dict[str, Sequence[Any]]:
    return {f"{side}_{name}": cells for name, cells in records.take(rows, with_ids=True).items()}
