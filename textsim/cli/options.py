"""The single options that commands share, and the way that a command takes a whole group of them."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from textsim.files.raw import STDIN
from textsim.search.floors import check_threshold


def _checked_threshold(threshold: float) -> float:
    check_threshold(threshold)
    return threshold


def _file_or_stdout(path: Path | None) -> Path | None:
    return None if path == STDIN else path


Threshold = Annotated[
    float,
    Option("--threshold", "-t", metavar="0..1", callback=_checked_threshold, help="The lowest score that counts."),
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
        filled = {
            name: group(**{field: values.pop(field) for field in members[name]}) for name, group in groups.items()
        }
        command(**values, **filled)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
