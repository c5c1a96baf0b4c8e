"""``textsim dedup``: remove near-duplicates, or check one collection against another."""

import re
from enum import StrEnum
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import textsim
from textsim.cli.dedup_summary import removals_table, summarize
from textsim.cli.options import OtherColumns, Output
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen, tell
from textsim.cli.source import Source
from textsim.errors import InputError
from textsim.files.documents import extension
from textsim.files.kept import claim_kept, write_kept, write_without
from textsim.files.output import Outputs
from textsim.files.part import Edit
from textsim.files.records import Records
from textsim.jobs.deduplication import Deduplication
from textsim.jobs.pairs import USUAL_THRESHOLD
from textsim.search.floors import check_threshold
from textsim.settings import Linkage


class Keep(StrEnum):
    """Which document of a group stays."""

    first = "first"
    last = "last"
    longest = "longest"


def dedup(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    output: Output = None,
    threshold: Annotated[
        float | None,
        Option("--threshold", "-t", metavar="0..1", help="The lowest score that counts. [default: 0.8; 0.5 for auto]"),
    ] = None,
    removed: Annotated[Path | None, Option(metavar="FILE", help="List each removal, its keeper and score.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write a page on what went and why.")] = None,
    keep: Annotated[Keep, Option(case_sensitive=False, help="Which document of a group stays.")] = Keep.first,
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
    source: Source,
    scoring: Scoring,
    screen: Screen,
) -> None:
    """Remove near-duplicates; kept rows come out as they went in.

    With several --column, every one of them must meet the threshold.

    \b
    Examples:
      textsim dedup notices.csv -o clean.csv --removed removed.csv --report report.html
      textsim dedup articles/ -o clean-articles/
      textsim dedup 'shards/*.parquet' -o clean/ --scheduler local
      textsim dedup test.jsonl --against train.jsonl -m containment --tokenizer shingles --fail-above 1%
    """
    threshold = USUAL_THRESHOLD if threshold is None else threshold
    check_threshold(threshold)
    limit = None if fail_above is None else _share(fail_above)
    if report and extension(report) not in ("html", "htm", ""):
        raise InputError(f"--report writes a web page. End its name in .html, not .{extension(report)}.")
    if scheduler is not None:
        from textsim.cli.dedup_shards import ShardedDedup

        if report:
            raise InputError("--report needs every text in one place. Use --removed, or leave out --scheduler.")
        if linkage not in (None, "keeper"):
            raise InputError(f"--linkage {linkage} needs every row in one place. Leave out that or --scheduler.")
        job = ShardedDedup(scheduler, threshold, keep.value, source, scoring, screen)
        _check_share(job.run(inputs, against or (), other_column or (), output, removed), limit, fail_above)
        return
    with Outputs([*inputs, *(against or ()), *scoring.files]) as outputs:
        outputs.claim_table(removed)
        outputs.claim(report)
        format = claim_kept(outputs, output, inputs, source.reading) if output else None
        records = source.read(inputs, screen)
        others = source.read_second(against, other_column, screen) if against else None
        if others is not None and len(others.compared) != len(records.compared):
            raise InputError(f"Name as many columns of {others.name}, with --other-column, as of {records.name}.")
        scoring.suit(records, screen)

        with screen.working("Comparing") as progress:
            result = textsim.dedup(
                records,
                against=others,
                threshold=threshold,
                keep=keep.value,
                linkage=linkage,
                n_jobs=scoring.jobs,
                progress=progress,
                **scoring.keywords(),
            )
        gone: list[int] = result.removed.tolist()
        keepers = records if others is None else others
        with screen.working("Writing"):
            if output:
                write_kept(outputs, output, format, records, Edit(gone))
            if removed:
                outputs.table(removed, removals_table(result, records, keepers, texts=True))
            if report:
                _write_report(outputs, report, result, records, others)

    if not output and screen.pipes_data:
        screen.pipe(lambda file: write_without(records, file, records.piped_format, gone))
    written = {"the kept documents": output, "the removals": removed, "the report": report}
    summarize(result, records, keepers, scoring, screen, written)
    _check_share(result, limit, fail_above)


def _check_share(result: Deduplication, limit: Fraction | None, fail_above: str | None) -> None:
    documents = len(result.kept) + len(result)
    if limit is not None and len(result) > limit * documents:
        tell(f"Failed: {len(result) / documents:.2%} removed is above --fail-above {fail_above}.")
        raise Exit(1)


def _share(text: str) -> Fraction:
    """A percentage, or a fraction below 1. A bare 1 could mean either.

    >>> _share("1.5%"), _share("0.015")
    (Fraction(3, 200), Fraction(3, 200))
    """
    if found := re.fullmatch(r"(\d{0,3}\.?\d{1,20}) ?(%?)", text.strip()):
        share = Fraction(found[1]) / (100 if found[2] else 1)
        if share < 1 or (share == 1 and found[2]):
            return share
    raise InputError(f"--fail-above must be a share such as 1% or 0.01, not {text}.")


def _write_report(
    outputs: Outputs, path: Path, result: Deduplication, records: Records, others: Records | None
) -> None:
    from textsim.report.page import render_report

    against_ids = None if others is None else others.ids
    page = render_report(result, ids=records.ids, against_ids=against_ids, title=records.name)
    with outputs.file(path) as file:
        file.write(page.encode("utf-8", "backslashreplace"))
