"""The single options that commands share, and the way that a command takes a whole group of them."""

import glob
import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from textsim.files.source.content import STDIN
from textsim.files.source.folders import natural_order
from textsim.search.floors import floor_or_positive


def _checked_threshold(threshold: float | None) -> float | None:
    floor_or_positive(threshold)
    return threshold


def _file_or_stdout(path: Path | None) -> Path | None:
    return None if path == STDIN else path


Threshold = Annotated[
    float | None,
    Option(
        "--threshold",
        "-t",
        metavar="0..1",
        callback=_checked_threshold,
        help="The lowest score that counts. [default: what suits the metric]",
    ),
]
Output = Annotated[
    Path | None,
    Option(
        "--output", "-o", metavar="OUT", callback=_file_or_stdout, help="Write here; the extension sets the format."
    ),
]
OtherColumns = Annotated[
    list[str] | None,
    Option("--other-column", metavar="NAME", help="As --column, for the second input, if its names differ."),
]


def expanded_paths(value: Any) -> Any:
    """An argument with ``~`` and patterns filled in if it is a path or a list of them, as no Windows shell does."""

    def matches(path: Path) -> list[Path]:
        path = Path(os.path.expanduser(path))  # noqa: PTH111  # Path's own raises on a name such as ~notes.txt
        names = [] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
        return list(map(Path, sorted(names, key=natural_order))) or [path]

    if isinstance(value, list):
        return [each for item in value for each in (matches(item) if isinstance(item, Path) else [item])]
    return found[0] if isinstance(value, Path) and len(found := matches(value)) == 1 else value


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options, and hand the command the filled dataclass."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: each.annotation for name, each in own.items() if is_dataclass(each.annotation)}
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in own.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]

    @wraps(command)
    def run(**values: Any) -> None:
        if sys.platform == "win32":
            values = {name: expanded_paths(value) for name, value in values.items()}
        filled = {
            name: group(**{field: values.pop(field) for field in members[name]}) for name, group in groups.items()
        }
        command(**values, **filled)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
