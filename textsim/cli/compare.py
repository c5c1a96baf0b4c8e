"""``textsim compare``: two texts' score, and why."""

import os
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import textsim
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen, show
from textsim.cli.source import Source
from textsim.errors import InputError
from textsim.files.formats.documents import read_document
from textsim.metrics.formula import NeedsCorpusError
from textsim.scorers.strings import STRING_METRICS


class _AnyScoring(Scoring):
    allows_all = True


def compare(
    a: Annotated[str, Argument(metavar="A", help="A text.")],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    files: Annotated[bool, Option("--files", help="A and B are files: text, Markdown, HTML, PDF or DOCX.")] = False,
    corpus: Annotated[
        list[Path] | None, Option(metavar="INPUT", help="Weigh terms by how rare they are in these documents.")
    ] = None,
    *,
    scoring: _AnyScoring,
    source: Source,
    screen: Screen,
) -> None:
    """Score two texts, and show why.

    With --metric all, show every metric side by side.

    \b
    Examples:
      textsim compare "red apple" "green apple"
      textsim compare --files draft.md final.docx --metric all
      textsim compare "python, ML" "Python; web" --tokenizer tags
    """
    if files:
        a, b = (read_document(Path(name), source.encoding) for name in (a, b))
    elif all(map(os.path.isfile, (a, b))):
        screen.say("Comparing these two names as text. To compare the files, add --files.")
    documents = None
    if corpus:
        records = source.read(corpus, screen)
        scoring.suit(records, screen)
        documents = list(records.texts(tags=scoring.tags))

    if scoring.metric == "all":
        _compare_by_all(a, b, documents, scoring, screen)
        return
    try:
        why = textsim.explain(a, b, corpus=documents, **scoring.keywords())
    except NeedsCorpusError as error:
        raise InputError(f"{scoring.metric} needs --corpus: two texts alone do not show how terms vary.") from error
    if screen.as_json:
        terms = {"shared": dict(why.shared), "only_a": dict(why.only_a), "only_b": dict(why.only_b)}
        edits = {"edits": [edit._asdict() for edit in why.edits]} if why.metric in STRING_METRICS else {}
        model = {} if why.model is None else {"model": why.model._asdict()}
        screen.json({"metric": why.metric, "score": why.score, "distance": why.distance, **terms, **edits, **model})
    else:
        show(str(why))


def _compare_by_all(a: str, b: str, corpus: list[Any] | None, scoring: Scoring, screen: Screen) -> None:
    scores: dict[str, dict[str, float] | None] = {}
    lines = [f"{'metric':<21}{'similarity':>10}{'distance':>12}"]
    for name in [*textsim.METRICS, *STRING_METRICS]:
        options = {"corpus": corpus, **scoring.keywords(name)}
        if name in STRING_METRICS:
            options = {"metric": name, "tokenizer": scoring.whole_text_tokenizer()}
        try:
            score, distance = textsim.similarity(a, b, **options), textsim.distance(a, b, **options)
        except NeedsCorpusError:
            scores[name] = None
            lines.append(f"{name:<21}needs --corpus")
        else:
            scores[name] = {"score": score, "distance": distance}
            lines.append(f"{name:<21}{score:>10.4f}{distance:>12.4f}")
    if screen.as_json:
        screen.json({"metrics": scores})
    else:
        show("\n".join(lines))
