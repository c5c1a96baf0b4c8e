"""``textsim passages``: find copied passages, check a test set for leaks, or cut repeats out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option
from typer.core import TyperCommand

from textsim.api.passages import MIN_WORDS, find_cuts, find_passages
from textsim.cli.failing import FailAbove
from textsim.cli.options import OtherColumns, Output, expanded_paths
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.errors import InputError
from textsim.files.records import Records
from textsim.files.source.content import STDIN
from textsim.files.writing.kept import claim_kept, write_edited, write_kept
from textsim.files.writing.outputs import Outputs
from textsim.files.writing.shortening import shortening_edit
from textsim.report.passages import render_passages
from textsim.runtime.work import Work
from textsim.tables.cells import Columns
from textsim.text.display import count, excerpt
from textsim.text_reuse.common import common_passages
from textsim.text_reuse.inputs import read_texts
from textsim.text_reuse.result import PassageRun


class PassagesCommand(TyperCommand):
    """Lets ``--strip`` go without a file, which Typer has no way to declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for at, argument in enumerate(args):
            following = args[at + 1] if at + 1 < len(args) else "--"
            if argument == "--strip" and following.startswith("-") and following != "-":
                args[at] = "--strip=-"
        return super().parse_args(ctx, args)


def passages(
    input: Annotated[Path, Argument(metavar="INPUT", help="A file, a folder, or - for standard input.")],
    against: Annotated[
        list[Path] | None,
        Option(metavar="INPUT", help="Look for sources here, not in earlier documents. It may be larger than memory."),
    ] = None,
    min_words: Annotated[int, Option(min=1, metavar="N", help="The shortest run that counts.")] = MIN_WORDS,
    output: Output = None,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write a page with each passage marked.")] = None,
    strip: Annotated[
        Path | None,
        Option(metavar="[OUT]", help="Write INPUT with the passages cut: here, or else to -o or standard output."),
    ] = None,
    min_docs: Annotated[
        int, Option(min=2, metavar="N", help="With --strip, cut only runs in this many documents.")
    ] = 2,
    keep_first: Annotated[bool, Option(help="With --strip, leave each run in its first document.")] = True,
    fail_above: Annotated[
        str | None, Option(metavar="SHARE", help="Exit with 1 if more than this share has a passage, as in 1%.")
    ] = None,
    other_column: OtherColumns = None,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, metavar="N", help="Threads. [default: all cores]")
    ] = None,
    *,
    source: Source,
    screen: Screen,
) -> None:
    """Find the runs of words that documents copy, whatever their case, punctuation or line breaks.

    A character of Korean, Chinese, Japanese or Thai counts as half a word.

    \b
    Examples:
      textsim passages essays/ --report passages.html
      textsim passages test.jsonl --against 'train/*.jsonl.zst' -o leaks.csv --fail-above 1%
      textsim passages pages.jsonl --min-words 50 --strip clean.jsonl
    """
    limit = FailAbove(fail_above)
    if (min_docs != 2 or not keep_first) and (against or not strip):
        raise InputError("--min-docs and --no-keep-first go with --strip, and not with --against.")
    against = expanded_paths(against)  # a shell would hand the option only its first match
    table_path, stripped_path = (None, output) if strip == STDIN else (output, strip)

    with Outputs([input, *(against or ())]) as outputs:
        outputs.claim_table(table_path)
        outputs.claim_page(report)
        format = claim_kept(outputs, stripped_path, [input], source.reading) if stripped_path else None
        records = source.read([input], screen)
        docs = read_texts(records, records.name)
        batches = source.stream_second(against, other_column, screen) if against else None
        with screen.working("Searching") as progress:
            work = Work.of(jobs, progress)
            others = None if batches is None else (read_texts(batch, batch.name) for batch in batches)
            found = find_passages(docs, others, min_words, work)
            if strip:
                cuts = found.cuts() if against else find_cuts(docs.texts, min_words, min_docs, keep_first, work)
                edit = shortening_edit(records, docs.texts, cuts)
        with screen.working("Writing"):
            if table_path:
                outputs.table(table_path, _table(found, records))
            if stripped_path:
                write_kept(outputs, stripped_path, format, records, edit)
            if report:
                outputs.page(report, render_passages(found, title=records.name))

    written = {"the passages": table_path, "the stripped documents": stripped_path, "the report": report}
    _summarize(found, records, screen, written)
    if strip and not stripped_path and screen.pipes_data:
        screen.pipe(lambda file: write_edited(records, file, "jsonl" if records.files else records.piped_format, edit))
    elif strip and not stripped_path:
        screen.say("Add -o FILE to save the stripped documents.")
    delivers_table = not table_path and (screen.as_json or not (strip or report))
    screen.deliver(_facts(found, records), _table(found, records) if delivers_table else None)
    limit.check(int(np.count_nonzero(found.coverage)), len(records), "with a passage")


def _table(found: PassageRun, records: Records) -> Columns:
    """One row for each passage, with the coverage of its document and the start of its text."""
    docs = found.column("doc").tolist()
    sources = found.source_labels or {}
    return {
        "id": [records.ids[doc] for doc in docs],
        "start": found.column("start").tolist(),
        "end": found.column("end").tolist(),
        "source": [sources[source] for source in found.column("source").tolist()],
        "source_start": found.column("source_start").tolist(),
        "source_end": found.column("source_end").tolist(),
        "coverage": found.coverage[docs].round(6).tolist(),
        "text": [excerpt(found.text(row)) for row in range(len(docs))],
    }


def _facts(found: PassageRun, records: Records) -> dict[str, object]:
    return {
        "documents": len(records),
        **({} if found.n_others is None else {"against": found.n_others}),
        "covered": int(np.count_nonzero(found.coverage)),
        "passages": len(found.table),
        "min_words": found.min_words,
        "columns": records.compared,
    }


def _summarize(found: PassageRun, records: Records, screen: Screen, written: dict[str, Path | None]) -> None:
    covered = int(np.count_nonzero(found.coverage))
    share = f" ({covered / len(records):.1%})" if covered else ""
    sources = "an earlier one" if found.n_others is None else f"any of {count(found.n_others, 'other document')}"
    screen.say(
        f"{count(len(records), 'document')}: {covered:,}{share} with a run of {count(found.min_words, 'word')} or "
        f"more from {sources}, in {count(len(found.table), 'passage')}."
    )
    for text, docs in common_passages(found, 1):
        screen.say(f'The commonest passage is in {count(len(docs), "document")}: "{excerpt(text, 100)}"')
    for what, path in written.items():
        if path:
            screen.say(f"Wrote {what} to {path}.")
    if len(found.table) and not (any(written.values()) or screen.pipes_data or screen.as_json):
        screen.say("The most covered documents, each with its longest passage:")
        screen.table(["id", "covered", "source", "passage"], _sample_rows(found, records))


def _sample_rows(found: PassageRun, records: Records) -> Iterator[Sequence[object]]:
    for doc in found.most_covered()[:SAMPLES].tolist():
        rows = np.flatnonzero(found.column("doc") == doc)
        longest = rows[(found.column("end")[rows] - found.column("start")[rows]).argmax()]
        source = (found.source_labels or {})[found.passage(longest).source]
        yield records.ids[doc], f"{found.coverage[doc]:.1%}", source, found.text(longest)
