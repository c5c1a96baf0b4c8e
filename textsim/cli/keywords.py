"""``textsim keywords``: each document's key phrases."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import textsim
from textsim.cli.options import Output
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.cli.tokenizing import listed_words
from textsim.files.formats.documents import read_document
from textsim.files.writing.outputs import Outputs, table_format
from textsim.text.display import count

FORMATS_WITH_LISTS = ("json", "jsonl", "parquet")


def keywords(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    k: Annotated[int, Option("-k", min=1, metavar="N", help="Phrases for each document, at most.")] = 10,
    output: Output = None,
    stop_words: Annotated[Path | None, Option(metavar="FILE", help="More words that no phrase may hold.")] = None,
    *,
    source: Source,
    screen: Screen,
) -> None:
    """Find each document's key phrases, in English or Korean.

    The result has each row's id and its keywords, best first. The other commands compare that column as tags.

    \b
    Examples:
      textsim keywords articles/ -k 5 -o keywords.csv
      textsim pairs keywords.csv --column keywords --threshold 0.3
    """
    with Outputs([*inputs, stop_words]) as outputs:
        outputs.claim_table(output)
        left_out = listed_words(read_document(stop_words)) if stop_words else ()
        records = source.read(inputs, screen)
        with screen.working("Finding phrases") as progress:
            found = textsim.keywords(records.texts(), k, stop_words=left_out, progress=progress)
        as_lists = table_format(output) in FORMATS_WITH_LISTS if output else screen.as_json
        table = {"id": records.ids, "keywords": found if as_lists else list(map("; ".join, found))}
        if output:
            outputs.table(output, table)

    without = sum(not phrases for phrases in found)
    screen.say(f"{count(len(found), 'document')}: {count(sum(map(len, found)), 'phrase')}; {without:,} without any.")
    if output:
        screen.say(f"Wrote the keywords to {output}.")
    elif found and not (screen.pipes_data or screen.as_json):
        screen.table(list(table), zip(records.ids[: 2 * SAMPLES], table["keywords"], strict=False))
    screen.deliver({"documents": len(found), "without_keywords": without}, None if output else table)
