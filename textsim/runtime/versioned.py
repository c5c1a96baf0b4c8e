"""Reads a JSON file that names its format and version."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from textsim.errors import InputError

Stored = TypeVar("Stored")


def read_versioned(
    path: Path, format: str, version: int, build: Callable[[dict[str, Any]], Stored], owner: str
) -> Stored:
    """What ``build`` makes of a file of at most this ``version``. ``owner`` is the class that saves such files."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != format:
            raise ValueError(stored["format"])
        if stored["version"] <= version:
            return build(stored)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged or is not a saved {owner.lower()}. Write one with {owner}.save."
        ) from error
    raise InputError(f"{path} has format version {stored['version']}, from a newer textsim. Upgrade to open it.")
