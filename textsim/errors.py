"""The errors textsim raises. Each says what to do next."""

import importlib
import inspect
import warnings
from numbers import Integral
from types import ModuleType


class TextsimError(Exception):
    """The base of every error that textsim raises."""


class InputError(TextsimError, ValueError):
    """A document, file or option has a value that cannot be used."""


class InputTypeError(InputError, TypeError):
    """A document, collection or option is of the wrong kind."""


class EmptyDocumentError(InputError):
    """A document is empty, and the call has ``on_empty="raise"``."""


class LimitError(InputError):
    """The work or its result is past a stated limit."""


class MissingExtraError(TextsimError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"This needs {module.partition('.')[0]}, from the extra '{extra}'. "
            f'In your copy of textsim, run: pip install ".[{extra}]"'
        ) from error


def warn(message: str) -> None:
    """Give a ``UserWarning`` that points at the line of the user's own code."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__name__", "").startswith("textsim."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def whole_number(name: str, value: object, least: int = 1) -> int:
    """Return an option that must be an integer of at least ``least``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
