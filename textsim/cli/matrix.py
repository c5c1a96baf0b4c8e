"""``textsim matrix``: every document's score against every other."""

import shutil
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import textsim
from textsim.cli.options import Output
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen
from textsim.cli.source import Source
from textsim.errors import InputError, LimitError, import_extra
from textsim.files.writing.outputs import Outputs
from textsim.tables.names import unique_names
from textsim.text.display import count, excerpt

MAX_DOCUMENTS = 10_000
_PLOT_FORMATS = ("png", "svg", "pdf")


def matrix(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    output: Output = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Draw a heat map: .png, .svg or .pdf.")] = None,
    distance: Annotated[bool, Option("--distance", help="Give distances, not similarities.")] = False,
    *,
    source: Source,
    scoring: Scoring,
    screen: Screen,
) -> None:
    """Score every document against every other, as a table or a heat map.

    \b
    Examples:
      textsim matrix articles/ --plot heat.png
      textsim matrix notices.jsonl --metric euclidean --distance -o distances.csv
    """
    plot_format = plot.suffix.lower()[1:] if plot else ""
    if plot:
        if plot_format not in _PLOT_FORMATS:
            raise InputError(f"Cannot draw {plot}. End its name in .png, .svg or .pdf.")
        import_extra("matplotlib", "plot")
    with Outputs([*inputs, *scoring.files]) as outputs:
        outputs.claim_table(output)
        outputs.claim(plot)
        records = source.read(inputs, screen)
        if len(records) > MAX_DOCUMENTS:
            raise LimitError(
                f"{records.name} has {len(records):,} documents, and a matrix takes up to {MAX_DOCUMENTS:,}. "
                "Use textsim pairs, which lists only the alike ones."
            )
        scoring.suit(records, screen)
        title = f"{scoring.metric_name} {'distance' if distance else 'similarity'}"
        with screen.working("Comparing") as progress:
            compute = textsim.distance_matrix if distance else textsim.similarity_matrix
            texts = records.texts(tags=scoring.tags)
            scores = compute(texts, n_jobs=scoring.jobs, progress=progress, **scoring.keywords()).round(6)
        labels = list(map(str, records.ids))
        table = dict(zip(unique_names(["id", *labels]), [records.ids, *scores.T], strict=True))
        with screen.working("Writing"):
            if output:
                outputs.table(output, table)
            if plot:
                from textsim.report.plots import heat_map

                with outputs.file(plot) as file:
                    heat_map(scores, labels, file, title=title, format=plot_format)

    screen.say(f"{count(len(records), 'document')}, by {title}.")
    for path in filter(None, (output, plot)):
        screen.say(f"Wrote {path}.")
    if len(records) and not (output or plot or screen.pipes_data or screen.as_json):
        shown = min(len(records), max(2, (shutil.get_terminal_size().columns - 36) // 8))
        rows = ([at + 1, excerpt(labels[at], 28), *scores[at, :shown]] for at in range(shown))
        screen.table(["", "id", *map(str, range(1, shown + 1))], rows)
        if shown < len(records):
            screen.say(f"Only the first {shown} fit here.")
    facts = {"documents": len(records), "metric": scoring.metric_name, "distance": distance}
    if screen.as_json:
        screen.json(
            facts if output else {**facts, "ids": list(records.ids), "matrix": (row.tolist() for row in scores)}
        )
    elif not (output or plot):
        screen.deliver(facts, table)
