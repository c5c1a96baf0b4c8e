"""``textsim index``: keep documents in a file, and search them later."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from textsim import Index, Snippet, Tokenizer, snippet
from textsim.cli.options import Output, with_option_groups
from textsim.cli.scoring import Scoring
from textsim.cli.screen import Screen, show
from textsim.cli.source import Source
from textsim.errors import InputError
from textsim.files.records import Records, join_parts, read
from textsim.files.writing.outputs import Outputs
from textsim.index.results import Id, Rejection
from textsim.runtime.atomic import real_path
from textsim.scorers.table import ranking_floor
from textsim.search.floors import floor_or_positive
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import find_column
from textsim.text.display import count, printable

if TYPE_CHECKING:
    from rich.text import Text

HITS_SHOWN = 50

IndexPath = Annotated[Path, Argument(metavar="INDEX", help="The index's file.")]


class IdType(StrEnum):
    """How ids on the command line are read."""

    text = "text"
    integer = "integer"


def add(
    path: IndexPath,
    inputs: Annotated[list[Path], Argument(metavar="INPUT", help="Files, folders, or - for standard input.")],
    replacing: Annotated[bool, Option("--replace", help="Replace the documents whose ids are stored.")] = False,
    new: Annotated[bool, Option("--new", help="Leave out near-copies of stored or earlier documents.")] = False,
    threshold: Annotated[
        float | None, Option("--threshold", "-t", metavar="0..1", help="With --new, a copy's score. [default: 0.8]")
    ] = None,
    rejected: Annotated[Path | None, Option(metavar="FILE", help="With --new, list what was left out.")] = None,
    *,
    source: Source,
    scoring: Scoring,
    screen: Screen,
) -> None:
    """Add documents, making the index if need be. Rows without an id column get new integers.

    \b
    Examples:
      textsim index add notices.db notices.jsonl
      textsim index add notices.db today.jsonl --new --rejected copies.csv
    """
    if new and replacing:
        raise InputError("--new leaves stored documents as they are, and --replace changes them. Choose one.")
    if not new and (threshold is not None or rejected or scoring.metric or scoring.model):
        raise InputError(
            "--threshold, --metric, --model and --rejected say how to find near-copies. Add --new, or drop them."
        )
    if rejected and real_path(rejected) == real_path(path):
        raise InputError(f"{rejected} is the index itself. Choose another name for --rejected.")
    floor_or_positive(threshold)
    with Outputs([path, *inputs, *scoring.files]) as outputs:
        outputs.claim_table(rejected)
        records, ids = _read_with_ids(inputs, source, screen)
        if not _exists(path):
            scoring.suit(records, screen)
        with _open_or_new(path, scoring.keywords().get("tokenizer")) as index, screen.working("Adding") as progress:
            options, before = _search_options(index, scoring), len(index)
            if not scoring.tags:
                options["metric"] = scoring.metric  # one that the user has not named is left to the plan
            docs = records.texts(tags=scoring.tags)
            with index.transaction() if rejected else nullcontext():  # nothing is added unless the list is written
                if new:
                    intake = index.add_new(docs, ids, threshold, progress=progress, **options)
                    added, rejections = intake.added, intake.rejected
                else:
                    added, rejections = index.add(docs, ids, replacing, n_jobs=scoring.jobs, progress=progress), []
                table = _rejections(rejections, index, records, has_ids=ids is not None)
                if rejected:
                    outputs.table(rejected, table)
            total = len(index)

    left_out = f", and left out {count(len(rejections), 'duplicate')}" if new else ""
    screen.say(f"Added {count(len(added), 'document')}{left_out}. {path} had {before:,}, and has {total:,}.")
    facts = {"documents": total, "added": len(added), "rejected": len(rejections), "ids": added}
    if new and not rejected and (screen.pipes_data or screen.as_json):
        screen.deliver(facts, table)
    else:
        screen.json(facts)


def remove(
    path: IndexPath,
    ids: Annotated[list[str], Argument(metavar="ID", help="The ids of the documents.")],
    id_type: Annotated[IdType | None, Option(help='Needed only if the index holds both 1 and "1".')] = None,
    *,
    screen: Screen,
) -> None:
    """Remove documents. If an id is not stored, none is removed.

    \b
    Example:
      textsim index remove notices.db n01 n07
    """
    with _existing(path) as index:
        stored = list(dict.fromkeys(_stored_id(index, typed, id_type) for typed in ids))
        index.remove(stored)
        total = len(index)
    screen.say(f"Removed {count(len(stored), 'document')}. {path} has {total:,}.")
    screen.json({"documents": total, "removed": len(stored)})


def query(
    path: IndexPath,
    texts: Annotated[list[str] | None, Argument(metavar="TEXT", help="Each is one query.")] = None,
    input: Annotated[Path | None, Option("--input", "-i", metavar="INPUT", help="Read the queries from here.")] = None,
    output: Output = None,
    k: Annotated[int, Option("-k", min=0, metavar="N", help="Hits for each query; 0 for all.")] = 5,
    threshold: Annotated[
        float | None, Option("--threshold", "-t", metavar="SCORE", help="The lowest score that counts.")
    ] = None,
    k1: Annotated[
        float | None, Option("--k1", metavar="K1", help="With bm25, how long a word's repeats count. [default: 1.5]")
    ] = None,
    b: Annotated[
        float | None, Option("--b", metavar="0..1", help="With bm25, the discount for length. [default: 0.75]")
    ] = None,
    *,
    source: Source,
    scoring: Scoring,
    screen: Screen,
) -> None:
    """Find the stored documents most like each query.

    For a few words to look up, --metric bm25 ranks as a search engine does, and adds a snippet to each row.

    \b
    Examples:
      textsim index query notices.db "water pump" --metric bm25
      textsim index query notices.db --input today.jsonl -k 1 -o hits.csv
    """
    if bool(texts) == bool(input):
        raise InputError("Give either the text to look for, in quotes, or --input FILE.")
    if (k1, b) != (None, None) and scoring.metric != "bm25":
        raise InputError("--k1 and --b go with --metric bm25.")
    ranking_floor(scoring.metric_name, threshold)
    with Outputs([path, input, *scoring.files]) as outputs:
        outputs.claim_table(output)
        with _existing(path, scoring.keywords().get("tokenizer")) as index:
            options = _search_options(index, scoring)
            records = source.read([input], screen) if input else None
            docs = texts or [] if records is None else records.texts(tags=scoring.tags)
            with screen.working("Searching") as progress:
                found = index.query_many(docs, k or None, threshold, k1=k1, b=b, progress=progress, **options)
            names = docs if records is None else records.ids
            rows = [(name, *hit) for name, hits in zip(names, found, strict=True) for hit in hits]
            table: Columns = {
                "query": [name for name, _, _ in rows],
                "id": [id for _, id, _ in rows],
                "score": [round(score, 6) for _, _, score in rows],
                "text": _texts(index, [id for _, id, _ in rows]),
            }
            on_screen = not (output or screen.pipes_data or screen.as_json)
            queries = [doc for doc, hits in zip(docs, found, strict=True) for _ in hits]
            snippets = map(partial(snippet, tokenizer=index.tokenizer), table["text"], queries)
            if on_screen:
                table = {**table, "text": list(map(_highlighted, islice(snippets, HITS_SHOWN)))}
            elif scoring.metric == "bm25":
                table = {**table, "snippet": list(map(str, snippets))}
        if output:
            outputs.table(output, table)

    screen.say(f"{count(len(rows), 'hit')} by {scoring.metric_name}.")
    if rows and on_screen:
        screen.table(list(table), zip(*table.values(), strict=False))
    screen.deliver({"queries": len(docs), "hits": len(rows), "metric": scoring.metric_name}, None if output else table)


def info(path: IndexPath, *, screen: Screen) -> None:
    """Check the whole index for damage, and describe it.

    \b
    Example:
      textsim index info notices.db
    """
    with _existing(path) as index, screen.working("Checking"):
        index.check()
        facts = {"documents": len(index), "tokenizer": repr(index.tokenizer), "bytes": path.stat().st_size}
    screen.json(facts)
    if not screen.as_json:
        show("\n".join(printable(f"{name}: {value}") for name, value in facts.items()))


commands = Typer(name="index", help="Keep documents in a file, and search them later.", no_args_is_help=True)
for command in (add, remove, query, info):
    commands.command(no_args_is_help=True)(with_option_groups(command))


def _exists(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@contextmanager
def _open_or_new(path: Path, tokenizer: Tokenizer | None) -> Iterator[Index]:
    """An index that is made for a run that fails goes again, or it would hold the next run to its tokenizer."""
    is_new = not _exists(path)
    with Index(path, tokenizer=tokenizer) as index:
        try:
            yield index
        except BaseException:
            if is_new and not len(index):  # another process may have added to it
                index.close()
                path.resolve().unlink()
            raise


def _rejections(rejections: list[Rejection], index: Index, records: Records, *, has_ids: bool) -> Columns:
    """Both id columns hold the index's ids. A row that was never given one is told by its place in the input."""
    places = {} if has_ids else {records.unit: [records.ids[each.position] for each in rejections]}
    return {
        "id": [each.id for each in rejections],
        "duplicate_of": [each.duplicate_of for each in rejections],
        "score": [round(each.score, 6) for each in rejections],
        "text": records.shown(each.position for each in rejections),
        "kept_text": _texts(index, [each.duplicate_of for each in rejections]),
        **places,
    }


def _existing(path: Path, tokenizer: Tokenizer | None = None) -> Index:
    if not _exists(path):
        raise InputError(f"There is no index at {path}. Make one with: textsim index add INDEX INPUT")
    return Index(path, tokenizer=tokenizer)


def _search_options(index: Index, scoring: Scoring) -> dict[str, Any]:
    """Also tells ``scoring`` of the stored tokenizer, which decides whether input is tags."""
    scoring.tokenizer = getattr(index.tokenizer, "kind", None)
    options = {"p": scoring.p, "model": scoring.model, "blend": scoring.blend}
    return {"metric": scoring.metric_name, "n_jobs": scoring.jobs, **options}


def _read_with_ids(inputs: list[Path], source: Source, screen: Screen) -> tuple[Records, list[Id] | None]:
    """Other commands fall back on line numbers, which here would collide with those of the next file."""
    with screen.working("Reading"):
        records = read(inputs, source.reading)
    column = "path" if records.files else find_column(records.columns, source.id or "id")
    if column and not records.files:
        records = join_parts(inputs, records.parts, replace(source.reading, id=column))
    screen.describe(records)
    ids = list(records.ids) if column else None
    if ids and "" in ids:
        raise InputError(f'Record {ids.index("") + 1:,} of {records.name} has no "{column}". Fill it in, or see --id.')
    return records, ids


def _stored_id(index: Index, typed: str, id_type: IdType | None) -> Id:
    if id_type is IdType.text or not re.fullmatch(r"0|-?[1-9][0-9]{0,99}", typed):
        return typed
    if id_type is None and typed in index:
        if int(typed) in index:
            raise InputError(f"The index holds {typed} both as text and as an integer. Choose with --id-type.")
        return typed
    return int(typed)


def _highlighted(found: Snippet) -> "Text":
    from rich.text import Text

    return Text.assemble(*((printable(part), "bold underline" if marked else "") for part, marked in found.parts()))


def _texts(index: Index, ids: list[Id]) -> list[str]:
    """A long document may be named by thousands of rows, so each is read once."""
    texts = {id: _text(index, id) for id in set(ids)}
    return [texts[id] for id in ids]


def _text(index: Index, id: Id) -> str:
    doc = index.get(id) or ""  # another process may have removed it since the search
    return doc if isinstance(doc, str) else ", ".join(map(cell_text, doc))
