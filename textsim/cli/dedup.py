"""``textsim dedup``: remove near-duplicates, or check one collection against another."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Option

import textsim
from textsim.api.deduplication import result_of
from textsim.cli.deciding import Deciding
from textsim.cli.dedup_summary import removals_table, summarize
from textsim.cli.failing import FailAbove
from textsim.cli.judging import Judging
from textsim.cli.options import OtherColumns, Threshold, expanded_paths
from textsim.cli.row_output import RowOutput
from textsim.cli.rules import RuleOptions
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.cli.truth import TruthOption
from textsim.deduplication.priority import keep_column
from textsim.deduplication.run import DedupRun
from textsim.errors import InputError
from textsim.files.writing.outputs import Outputs
from textsim.planning.sources import as_one_table
from textsim.settings import Linkage
from textsim.tables.table import Table


def dedup(
    names: Annotated[list[str], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    threshold: Threshold = None,
    verify: Annotated[
        bool | None,
        Option(
            "--verify/--no-verify", help="Remove a text only if it differs by noise. [default: on, unless --metric]"
        ),
    ] = None,
    removed: Annotated[Path | None, Option(metavar="FILE", help="List each removal, its keeper and score.")] = None,
    keep: Annotated[
        str,
        Option(
            metavar="RULE", help="Which row of a group stays: first, last, longest, newest, max:COLUMN, min:COLUMN."
        ),
    ] = "first",
    linkage: Annotated[
        Linkage | None,
        Option(case_sensitive=False, help="How pairs become groups. [default: keeper; average for auto]"),
    ] = None,
    against: Annotated[
        list[str] | None, Option(metavar="INPUT", help="Remove only the copies of documents in this input.")
    ] = None,
    other_column: OtherColumns = None,
    fail_above: Annotated[
        str | None, Option(metavar="SHARE", help="Exit with 1 if more than this share is removed, as in 1%.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Share INPUT's shards among Dask workers; 'local' starts some here.")
    ] = None,
    *,
    rows: RowOutput,
    truth: TruthOption,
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
      textsim dedup april.csv --previous grouped.csv --mark -o grouped-april.csv
      textsim dedup shop.csv crm.xlsx --merge --prefer phone=last -o customers.csv
      textsim dedup customers.csv -o clean.csv --serve
      textsim dedup articles/ -o clean-articles/
      textsim dedup 'shards/*.parquet' -o clean/ --scheduler local
      textsim dedup new.jsonl --against archive.jsonl --ignore boilerplate --fail-above 1%
    """
    limit, keep = FailAbove(fail_above), keep if keep_column(keep) else keep.lower()
    if against and (rows.merge or rows.previous):
        raise InputError("--against leaves its rows out of the groups. To merge or extend them, use --previous alone.")
    if scheduler is not None:
        from textsim.cli.dedup_shards import ShardedDedup

        if deciding.report:
            raise InputError("--report needs every text in one place. Use --removed, or leave out --scheduler.")
        local_only = {
            "--ignore boilerplate": scoring.ignores_boilerplate,
            "--merge": rows.merge,
            "--previous": rows.previous,
            "--truth": truth.truth,
            "--review": deciding.review,
            "--serve": deciding.serve,
            "--save-judge": scoring.save_judge,
        }
        for option in filter(local_only.get, local_only):
            raise InputError(f"{option} needs every row in one place. Leave out that or --scheduler.")
        job = ShardedDedup(scheduler, threshold, verify, keep, linkage, rows.mark, rules, source, scoring, screen)
        result = job.run(names, against or (), other_column or (), rows.output, removed)
        limit.check(len(result), len(result.kept) + len(result), "removed")
        return
    source.take_rows(True)
    inputs, against_paths = (expanded_paths(list(map(Path, given or ()))) for given in (names, against))

    def claim(outputs: Outputs) -> None:
        outputs.claim(scoring.save_judge)
        outputs.claim_table(removed)
        rows.claim(outputs, inputs, source.reading)

    def write(outputs: Outputs, run: DedupRun) -> None:
        result = result_of(run)
        rows.write(outputs, result, records)
        scoring.write_judge(outputs, result)
        if removed:
            outputs.table(removed, removals_table(result, texts=True))

    older = against_paths or list(filter(None, [rows.previous]))
    deciding.prepare([*inputs, *older], [*scoring.files, *truth.files], claim, rules, screen, rows.rules)
    records = source.read(inputs, screen)
    others = truth.hide_in(source.read_second(against_paths, other_column, screen)) if against else None
    previous = source.read_marked(rows.previous, screen) if rows.previous else None
    docs = as_one_table(truth.hide_in(records), previous)
    rows.check(cast(Table, docs))
    scoring.suit(records, screen)
    with screen.working("Comparing") as progress:
        result = textsim.dedup(
            docs,
            against=others,
            threshold=threshold,
            verify=verify,
            keep=keep,
            linkage=linkage,
            n_jobs=scoring.jobs,
            progress=progress,
            **rules.keywords(records, others),
            **scoring.keywords(),
        )
    truth.evaluate(result)  # refuses a wrong truth before anything is written
    result = result_of(deciding.settle(result.run, write, screen))

    if not rows.output and screen.pipes_data:
        rows.pipe(result, records, screen)
    written = {rows.what: rows.output, "the removals": removed, "the report": deciding.report}
    summarize(result, screen, written, truth.evaluate(result), loses_values=not (rows.mark or rows.merge))
    scoring.advise(result, screen)
    limit.check(len(result), len(records), "removed")
