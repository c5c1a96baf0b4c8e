"""``textsim pairs``: every pair at or above a threshold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from typer import Argument, Option

import textsim
from textsim.cli.boilerplate import CollectionScoring
from textsim.cli.options import OtherColumns, Output, Threshold
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.compare.pairs import TooManyPairsError
from textsim.errors import LimitError
from textsim.files.records import Records
from textsim.files.writing.outputs import Outputs
from textsim.runtime.arrays import Positions
from textsim.tables.picked import Picked
from textsim.text.display import count, excerpt


def pairs(
    input: Annotated[Path, Argument(metavar="INPUT", help="A file, a folder, or - for standard input.")],
    other: Annotated[Path | None, Argument(metavar="OTHER", help="Pair INPUT with this, not with itself.")] = None,
    output: Output = None,
    threshold: Threshold = None,
    max_pairs: Annotated[int, Option(min=1, metavar="N", help="Refuse a result with more pairs.")] = 10_000_000,
    other_column: OtherColumns = None,
    *,
    source: Source,
    scoring: CollectionScoring,
    screen: Screen,
) -> None:
    """List every pair of documents that meets a threshold.

    \b
    Examples:
      textsim pairs reviews.txt --threshold 0.7 -o pairs.csv
      textsim pairs projects.jsonl --column tags --aliases aliases.csv
    """
    source.take_rows(scoring.takes_rows)
    with Outputs([input, other, *scoring.files]) as outputs:
        outputs.claim_table(output)
        left = source.read([input], screen)
        right = left if other is None else source.read_second([other], other_column, screen)
        scoring.suit(left, screen)
        documents = left, None if other is None else right
        with screen.working("Comparing") as progress:
            options = {"n_jobs": scoring.jobs, "progress": progress, **scoring.keywords()}
            try:
                found = textsim.pairs(*documents, threshold=threshold, max_pairs=max_pairs, **options)
            except TooManyPairsError as error:
                raise LimitError(
                    f"There are more than {max_pairs:,} pairs. Raise --threshold or --max-pairs, or use textsim dedup."
                ) from error
        left_ids, left_texts = _side(left, found.left)
        right_ids, right_texts = _side(right, found.right)
        scores = found.score.round(6)
        table: dict[str, Any] = {
            "left": left_ids,
            "right": right_ids,
            "score": scores,
            "left_text": left_texts,
            "right_text": right_texts,
        }
        if output:
            with screen.working("Writing"):
                outputs.table(output, table)

    total = len(left) + (0 if other is None else len(right))
    plan = found.plan
    screen.say(f"{count(total, 'document')}: {count(len(found), 'pair')} at {plan.metric} {plan.threshold:g} or more.")
    if output:
        screen.say(f"Wrote the pairs to {output}.")
    elif len(found) and not (screen.pipes_data or screen.as_json):
        best = (-found.score).argsort(kind="stable")[:SAMPLES]
        lines = (
            line
            for at in best
            for line in ((), (scores[at], left_ids[at], left_texts[at]), (None, right_ids[at], right_texts[at]))
        )
        screen.table(["score", "id", "text"], list(lines)[1:])
    scoring.say_boilerplate(found, screen)
    facts = {"documents": total, "pairs": len(found), "metric": plan.metric, "threshold": plan.threshold}
    screen.deliver(facts, None if output else table)


def _side(records: Records, rows: Positions) -> tuple[Sequence[Any], Sequence[str]]:
    """The id and the start of the text at each row. A row may be in thousands of pairs, so each is cut once."""
    distinct = np.unique(rows).tolist()
    starts = dict(zip(distinct, map(excerpt, records.shown(distinct)), strict=True))
    return Picked(records.ids, rows), Picked(starts, rows)
