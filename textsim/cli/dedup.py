"""``textsim dedup``: remove near-duplicates, or check one collection against another."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import textsim
from textsim.api.deduplication import Deduplication, result_of
from textsim.cli.deciding import Deciding
from textsim.cli.dedup_summary import removals_table, summarize
from textsim.cli.failing import FailAbove
from textsim.cli.judging import Judging
from textsim.cli.options import OtherColumns, Output, Threshold
from textsim.cli.rules import RuleOptions
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.deduplication.run import DedupRun
from textsim.errors import InputError
from textsim.files.formats.base import RowEdit
from textsim.files.records import Records
from textsim.files.writing.kept import claim_kept, write_kept, write_marked, write_without
from textsim.files.writing.outputs import Outputs
from textsim.settings import Linkage


class KeepChoice(StrEnum):
    """Which document of a group stays."""

    first = "first"
    last = "last"
    longest = "longest"


def dedup(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    output: Output = None,
    threshold: Threshold = None,
    verify: Annotated[
        bool | None,
        Option(
            "--verify/--no-verify", help="Remove a text only if it differs by noise. [default: on, unless --metric]"
        ),
    ] = None,
    removed: Annotated[Path | None, Option(metavar="FILE", help="List each removal, its keeper and score.")] = None,
    mark: Annotated[bool, Option("--mark", help="Keep every row, and add the columns group, kept and score.")] = False,
    keep: Annotated[
        KeepChoice, Option(case_sensitive=False, help="Which document of a group stays.")
    ] = KeepChoice.first,
    linkage: Annotated[
        Linkage | None,
        Option(case_sensitive=False, help="How pairs become groups. [default: keeper; average for auto]"),
    ] = None,
    against: Annotated[
        list[Path] | None, Option(metavar="INPUT", help="Remove only the copies of documents in this input.")
    ] = None,
    other_column: OtherColumns = None,
    fail_above: Annotated[
        str | None, Option(metavar="SHARE", help="Exit with 1 if more than this share is removed, as in 1%.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share INPUT's shards among Dask workers; 'local' starts some here.")
    ] = None,
    *,
    rules: RuleOptions,
    deciding: Deciding,
    source: Source,
    scoring: Judging,
    screen: Screen,
) -> None:
    """Remove duplicates; kept rows come out as they went in.

    Texts go only if they are copies, and records if the judge takes them for one thing. Under --metric, every compared
    column must meet the threshold.

    \b
    Examples:
      textsim dedup notices.csv -o clean.csv --removed removed.csv --report report.html
      textsim dedup customers.csv --mark -o grouped.csv
      textsim dedup customers.csv -o clean.csv --serve
      textsim dedup articles/ -o clean-articles/
      textsim dedup 'shards/*.parquet' -o clean/ --scheduler local
      textsim dedup new.jsonl --against archive.jsonl --ignore boilerplate --fail-above 1%
    """
    limit = FailAbove(fail_above)
    if scheduler is not None:
        from textsim.cli.dedup_shards import ShardedDedup

        if deciding.report:
            raise InputError("--report needs every text in one place. Use --removed, or leave out --scheduler.")
        local_only = {
            f"--linkage {linkage}": linkage not in (None, "keeper"),
            "--ignore boilerplate": scoring.ignores_boilerplate,
            "--mark": mark,
            "--review": deciding.review,
            "--serve": deciding.serve,
            "--decisions": rules.decisions,
        }
        for option in filter(local_only.get, local_only):
            raise InputError(f"{option} needs every row in one place. Leave out that or --scheduler.")
        job = ShardedDedup(scheduler, threshold, verify, keep.value, rules, source, scoring, screen)
        result = job.run(inputs, against or (), other_column or (), output, removed)
        limit.check(len(result), len(result.kept) + len(result), "removed")
        return
    source.take_rows(True)

    def claim(outputs: Outputs) -> str | None:
        outputs.claim(scoring.save_judge)
        outputs.claim_table(removed)
        return claim_kept(outputs, output, inputs, source.reading, marks=mark) if output else None

    def edit_of(result: Deduplication) -> RowEdit:
        return RowEdit(added=result.marks()) if mark else RowEdit(result.removed.tolist())

    def write(outputs: Outputs, run: DedupRun) -> None:
        result = result_of(run)
        if output:
            write_kept(outputs, output, format, records, edit_of(result))
        scoring.write_judge(outputs, result)
        if removed:
            outputs.table(removed, removals_table(result, texts=True))

    format = deciding.prepare([*inputs, *(against or ())], scoring.files, claim, rules, screen)
    records = source.read(inputs, screen)
    others = source.read_second(against, other_column, screen) if against else None
    scoring.suit(records, screen)
    with screen.working("Comparing") as progress:
        result = textsim.dedup(
            records,
            against=others,
            threshold=threshold,
            verify=verify,
            keep=keep.value,
            linkage=linkage,
            n_jobs=scoring.jobs,
            progress=progress,
            **rules.keywords(records, others),
            **scoring.keywords(),
        )
    result = result_of(deciding.settle(result.run, write, screen))

    if not output and screen.pipes_data:
        _pipe(records, edit_of(result), screen)
    written = {
        "the marked rows" if mark else "the kept documents": output,
        "the removals": removed,
        "the report": deciding.report,
    }
    summarize(result, screen, written)
    scoring.advise(result, screen)
    limit.check(len(result), len(records), "removed")


def _pipe(records: Records, edit: RowEdit, screen: Screen) -> None:
    if edit.added:
        screen.pipe(lambda file: write_marked(records, file, records.piped_format, edit.added))
    else:
        screen.pipe(lambda file: write_without(records, file, records.piped_format, edit.removed))
