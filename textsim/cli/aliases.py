"""``textsim aliases``: the tags that are other names for commoner ones."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import textsim
from textsim.aliases.api import USUAL_THRESHOLD, count_tags
from textsim.cli.options import Output
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.errors import InputError
from textsim.files.aliases import ALIAS_FORMATS, write_aliases
from textsim.files.writing.outputs import Outputs, table_format
from textsim.search.floors import check_threshold
from textsim.text.display import count


def aliases(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    output: Output = None,
    threshold: Annotated[
        float, Option("--threshold", "-t", metavar="0..1", help="The least strength of evidence.")
    ] = USUAL_THRESHOLD,
    model: Annotated[
        str | None, Option("--model", metavar="NAME|FOLDER", help="A sentence model, to go by meaning too.")
    ] = None,
    *,
    source: Source,
    screen: Screen,
) -> None:
    """Find the tags that are other names for a commoner one, and write a file for --aliases.

    Read the file before you use it, and delete the lines that are wrong.

    \b
    Examples:
      textsim aliases projects.jsonl --column tags -o aliases.csv
      textsim pairs projects.jsonl --column tags --aliases aliases.csv
    """
    check_threshold(threshold)
    if output and table_format(output) not in ALIAS_FORMATS:
        raise InputError(f"--aliases could not read {output}. End its name in .csv, .tsv or .json.")
    with Outputs(inputs) as outputs:
        outputs.claim(output)
        records = source.read(inputs, screen)
        uses = count_tags([doc for column in records.documents(tags=True) for doc in column])
        with screen.working("Comparing") as progress:
            found = textsim.find_aliases(uses, model=model, threshold=threshold, progress=progress)
        if output:
            with outputs.file(output) as file:
                write_aliases(file, found, table_format(output))

    screen.say(f"{count(len(uses), 'spelling')} of tags: {len(found):,} can give way to a commoner one.")
    if found and not screen.as_json and (output or not screen.pipes_data):
        most_used = sorted(found, key=uses.__getitem__, reverse=True)[: 2 * SAMPLES]
        rows = ((alias, uses[alias], found[alias], uses[found[alias]], found.reasons[alias]) for alias in most_used)
        screen.table(["alias", "uses", "tag", "uses", "clue"], rows)
    if output:
        screen.say(f"Wrote the aliases to {output}.")
    table = {"alias": list(found), "tag": list(found.values())}
    screen.deliver({"tags": len(uses), "aliases": len(found)}, None if output else table)
