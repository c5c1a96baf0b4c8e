"""The command or call that a page offers, to run again with the user's answers or another threshold."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from textsim.text.display import shell_word
from textsim.vectors.sides import Sides

DECISIONS_FILE = Path("decisions.csv")


class Invocation(NamedTuple):
    """The command line that gave a result. Its ``words`` leave out the threshold and the decisions."""

    words: list[str]
    decisions: Path | None = None
    second_input: str | None = None
    """What the command calls the second collection."""


class Rerun(NamedTuple):
    """What stands before and after the threshold: with no answers, with the run's own, and with new ones."""

    none: tuple[str, str]
    unchanged: tuple[str, str]
    changed: tuple[str, str]
    any_score: str
    """How to write a threshold of 0."""
    file: str = str(DECISIONS_FILE)
    """Where ``changed`` expects the new answers."""
    name: str = DECISIONS_FILE.name


def command_line(invocation: Invocation) -> Rerun:
    """The page saves CSV, whatever format the run's own decisions had."""
    given = invocation.decisions or DECISIONS_FILE
    saved = given.with_suffix(".csv")
    start = " ".join(map(shell_word, invocation.words)) + " --threshold "
    unchanged, changed = ((start, f" --decisions {shell_word(str(path))}") for path in (given, saved))
    return Rerun((start, ""), unchanged, changed, "0", str(saved), saved.name)


def python_call(job: str, sides: Sides, given_ids: Mapping[str, object]) -> Rerun:
    """The same for a result that Python made. ``given_ids`` holds the keywords that named its rows."""
    id_sources = [
        keyword if ids is not None else f"range(len({side.name}))" if side.labels is None else f"{side.name}.index"
        for (keyword, ids), side in zip(given_ids.items(), sides, strict=False)
    ]
    second = "" if sides.others is None else "others, " if job == "match" else "against=against, "
    start, rest = f"result = textsim.{job}(docs, {second}threshold=", ")  # and your other keywords"
    reading = f'decisions = textsim.read_decisions("{DECISIONS_FILE}", {", ".join(id_sources)})\n'
    with_decisions = f", decisions=decisions{rest}"
    return Rerun((start, rest), (start, with_decisions), (reading + start, with_decisions), "None")
