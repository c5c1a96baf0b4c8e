"""The one way that textsim compiles a function. Numba is imported only when a kernel is first needed.

A kernel may call the plain functions of its own file, which are compiled into it. Numba's cache watches only that file,
so the kernel's helpers and constants must all stand there. A file whose helpers are called too often to
pass arrays cheaply sets ``INLINE_HELPERS``.
"""

import gc
import logging
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, wraps
from inspect import getmembers, isfunction, unwrap
from threading import Lock
from typing import Any, TypeVar, cast

import numpy as np

from textsim.runtime.address_space import COMPILER_BYTES, require_address_space
from textsim.runtime.arrays import Array as Array
from textsim.tuning import tuning

SparseRows = tuple[Array, Array, Array]
"""Where each row starts, then the columns and the values of all rows."""
Scalar = Any
"""In a kernel: a number of any of Python's or NumPy's types, or a field of a record."""
Result = TypeVar("Result")

_work_done: defaultdict[object, float] = defaultdict(float)
_setting_up = Lock()


def kernel(function: Callable[..., Result]) -> Callable[..., Result]:
    """Decorate a function that always runs compiled, and without the GIL."""

    @wraps(function)
    def run(*arguments: object) -> Result:
        return _compiled(function)(*arguments)

    return run


def compiled_if_large(function: Callable[..., Result], size: float, large: float) -> Callable[..., Result]:
    """A plain function itself, so that small input never waits for Numba, or its compiled twin.

    The twin takes over once the sizes of all calls so far add up to ``large``.
    """
    _work_done[function] += size
    return _compiled(function) if _work_done[function] >= tuning.compile_delay * large else function


def csr_parts(matrix: Any) -> SparseRows:
    """Offsets, indices and values in the one set of types that kernels are compiled for."""
    return (
        np.require(matrix.indptr, np.int64, ["C", "W"]),
        np.require(matrix.indices, np.int32, ["C", "W"]).view(np.uint32),
        np.require(matrix.data, np.float64, ["C", "W"]),
    )


def _compiled(function: Callable[..., Result]) -> Callable[..., Result]:
    with _setting_up:  # or each thread would compile a twin of its own
        return _twin(function)


@cache
def _twin(function: Callable[..., Result]) -> Callable[..., Result]:
    _load_numba()
    from numba import njit

    _let_kernels_call(function.__module__)
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Callable[..., Result], njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Callable[..., Result], njit(**options)(function))


@cache
def _let_kernels_call(module: str) -> None:
    from numba.extending import overload

    options = {"error_model": "numpy", "forceinline": getattr(sys.modules[module], "INLINE_HELPERS", False)}

    def register(function: Callable[..., object]) -> None:
        overload(function, jit_options=options, strict=False)(lambda *_: unwrap(function))

    for _, function in getmembers(sys.modules[module], isfunction):
        if function.__module__ == module:
            register(function)


@cache
def _load_numba() -> None:
    if "numba" not in sys.modules:
        require_address_space(COMPILER_BYTES)
    from numba.core import event

    class Compiling(event.Listener):  # type: ignore[misc]
        """Says once why a run pauses. Loading a cached kernel raises no event.

        The garbage collector rests meanwhile, since it would take a quarter of the time.
        """

        said = False
        paused_for: object = None

        def on_start(self, started: Any) -> None:
            # The listener hears of everything that the process compiles. A jitclass's constructor has no module.
            dispatcher = started.data["dispatcher"]
            if not (dispatcher.py_func.__module__ or "").startswith("textsim."):
                return
            if not self.said:
                self.said = True
                logging.getLogger("textsim").warning("Compiling textsim's kernels; later runs reuse them.")
            if gc.isenabled():
                self.paused_for = dispatcher
                gc.disable()

        def on_end(self, ended: Any) -> None:
            if ended.data["dispatcher"] is self.paused_for:
                self.paused_for = None
                gc.enable()

    event.register("numba:compile", Compiling())
