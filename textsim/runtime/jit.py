"""The one way that textsim compiles a function. Importing this module imports Numba."""

import logging
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

from textsim.runtime.address_space import COMPILER_BYTES, require_address_space
from textsim.runtime.arrays import Array as Array

if "numba" not in sys.modules:
    require_address_space(COMPILER_BYTES)

from numba import njit
from numba.core import event

SparseRows = tuple[Array, Array, Array]
"""Where each row starts, then the columns and the values of all rows."""
Result = TypeVar("Result")


def kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Compile on first use, to run without the GIL.

    Numba's cache watches only a kernel's own file, so its helpers and constants must stand in that file too.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Callable[..., Result], njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Callable[..., Result], njit(**options)(function))


def csr_parts(matrix: Any) -> SparseRows:
    """Offsets, indices and values in the one set of types that kernels are compiled for."""
    return (
        np.require(matrix.indptr, np.int64, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]).view(np.uint32),
        np.require(matrix.data, np.float64, ["C", "W"]),
    )


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why a run pauses. Loading a cached kernel raises no event."""

    said = False

    def on_start(self, started: Any) -> None:
        # The listener hears of everything that the process compiles. A jitclass's constructor has no module.
        module = started.data["dispatcher"].py_func.__module__ or ""
        if not self.said and module.startswith("textsim."):
            self.said = True
            logging.getLogger("textsim").warning("Compiling textsim's kernels; later runs reuse them.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
