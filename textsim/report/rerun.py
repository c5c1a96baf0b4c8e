"""The command or call that a page offers, to run again with the user's answers or another threshold."""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Invocation(NamedTuple):
    """The command line that gave a result. Its ``words`` leave out the threshold and the decisions."""

    words: list[str]
    threshold: float | None = None
    """The one that was typed, if any. To name even the default may choose another plan."""


class Rerun(NamedTuple):
    """The command for each shell, and where it expects the answers that a page saves."""

    commands: dict[str, dict[str, object]]
    file: str
    name: str


def command_line(invocation: Invocation, decisions: Path) -> Rerun:
    """The page saves CSV, whatever format the run's own decisions had."""
    saved = decisions.with_suffix(".csv")
    own_threshold = "" if invocation.threshold is None else f" --threshold {invocation.threshold:.12g}"
    commands = {}
    for shell, quote in SHELLS.items():
        start = " ".join(map(quote, invocation.words))
        endings = ("", *(f" --decisions {quote(str(path))}" for path in (decisions, saved)))
        commands[shell] = _command(start, endings, " --threshold ", own_threshold, "0")
    return Rerun(commands, str(saved), saved.name)


def python_call(job: str, has_others: bool, decisions: Path) -> Rerun:
    """The same for a result that Python made."""
    second = "" if not has_others else ", others" if job == "match" else ", against=against"
    rest, decisions = ")  # and your other keywords", decisions.with_suffix(".csv")
    endings = (
        rest,
        f", decisions=decisions{rest}",
        f", decisions={json.dumps(str(decisions), ensure_ascii=False)}{rest}",
    )
    command = _command(f"result = textsim.{job}(docs{second}", endings, ", threshold=", "", "None")
    return Rerun({"Python": command}, str(decisions), decisions.name)


def _command(start: str, endings: tuple[str, ...], option: str, own_threshold: str, zero: str) -> dict[str, object]:
    """What stands before and after the threshold: with no answers, with the run's own, and with new ones."""
    forms = {form: (start, ending) for form, ending in zip(("none", "unchanged", "changed"), endings, strict=True)}
    return {**forms, "threshold": option, "own_threshold": own_threshold, "any_score": zero}


_PLAIN_ON_WINDOWS = re.compile(r"--?[a-z][a-z-]*|[\w/\\][\w./\\:-]*")


def _for_powershell(word: str) -> str:
    """Only a quotation mark is special inside single ones, and PowerShell counts the curly ones too.

    >>> print(_for_powershell("it's $5.csv"))
    'it''s $5.csv'
    """
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _for_cmd(word: str) -> str:
    r"""A percent sign expands even inside quotation marks, so it stands outside them. Backslashes before one double.

    >>> print(_for_cmd('50% & "b"\\'))
    "50"^%" & ""b""\\"
    """
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return "^%".join('"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') + '"' for part in word.split("%"))


SHELLS: dict[str, Callable[[str], str]] = {
    "bash or zsh": shlex.quote,
    "PowerShell": _for_powershell,
    "cmd.exe": _for_cmd,
}
