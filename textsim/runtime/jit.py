"""The one way that textsim compiles a function. Importing this module imports Numba."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile on first use, to run without the GIL.

    Numba's cache watches only a kernel's own file, so its helpers and constants must stand in that file too.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, njit(**options)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why a run pauses. Loading a cached kernel raises no event."""

    said = False

    def on_start(self, started: Any) -> None:
        if not self.said and started.data["dispatcher"].py_func.__module__.startswith("textsim."):
            self.said = True
            logging.getLogger("textsim").warning("Compiling textsim's kernels; later runs reuse them.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
