"""``textsim cluster``: group documents by topic."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import textsim
from textsim.cli.options import Output
from textsim.cli.scoring import Scoring
from textsim.cli.screen import SAMPLES, Screen
from textsim.cli.source import Source
from textsim.files.writing.outputs import Outputs
from textsim.tables.names import unique_names
from textsim.text.display import count, excerpt


def cluster(
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    k: Annotated[
        int | None, Option("-k", "--clusters", min=1, metavar="N", help="How many. [default: the best silhouette]")
    ] = None,
    output: Output = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="The random start of k-means.")] = 0,
    *,
    source: Source,
    scoring: Scoring,
    screen: Screen,
) -> None:
    """Group documents by topic, with k-means.

    The result has the input's columns, each row's cluster (-1 if it is empty) and its similarity to the centre.

    \b
    Example:
      textsim cluster reviews.txt -k 4 -o clusters.csv
    """
    with Outputs([*inputs, *scoring.files]) as outputs:
        outputs.claim_table(output)
        records = source.read(inputs, screen)
        scoring.suit(records, screen)
        with screen.working("Clustering") as progress:
            texts = records.texts(tags=scoring.tags)
            found = textsim.cluster(texts, k, seed=seed, n_jobs=scoring.jobs, progress=progress, **scoring.keywords())
        own = records.take(range(len(records)), with_ids=True)
        added = found.labels.tolist(), found.similarity.round(6).tolist()
        table = dict(zip(unique_names([*own, "cluster", "similarity"]), [*own.values(), *added], strict=True))
        if output:
            outputs.table(output, table)

    members = [(found.labels == label).nonzero()[0] for label in range(found.k)]
    screen.say(f"{count(len(records), 'document')} in {count(found.k, 'cluster')}, silhouette {found.silhouette:.2f}.")
    if not screen.as_json and (output or not screen.pipes_data):
        largest = sorted((label for label in range(found.k) if len(members[label])), key=lambda at: -len(members[at]))
        rows = []
        for label in largest[: 2 * SAMPLES]:
            [central] = records.shown([members[label][found.similarity[members[label]].argmax()]])
            rows.append((label, len(members[label]), ", ".join(found.terms[label][:5]), excerpt(central, 80)))
        screen.table(["cluster", "size", "terms", "nearest to the centre"], rows)
    if output:
        screen.say(f"Wrote the rows to {output}.")
    clusters = [{"size": len(rows), "terms": terms} for rows, terms in zip(members, found.terms, strict=True)]
    silhouette = found.silhouette if found.silhouette == found.silhouette else None
    facts = {"documents": len(records), "k": found.k, "silhouette": silhouette, "clusters": clusters}
    screen.deliver(facts, None if output else table)
