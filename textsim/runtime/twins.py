"""For loops that run as plain Python on small input, which then never waits for Numba, and compiled on large input."""

from collections.abc import Callable
from functools import cache
from inspect import getmembers, getmodule, isfunction
from types import ModuleType
from typing import TypeVar

from textsim.tuning import tuning

Result = TypeVar("Result")


def compiled_if_large(function: Callable[..., Result], size: float, large: float) -> Callable[..., Result]:
    """The function itself, or its compiled twin if ``size`` is at least ``large``.

    It may call the other plain functions of its own file, which must not import ``textsim.runtime.jit``.
    """
    return _compiled(function) if size >= tuning.compile_delay * large else function


@cache
def _compiled(function: Callable[..., Result]) -> Callable[..., Result]:
    from textsim.runtime.jit import kernel

    _let_kernels_call(getmodule(function))
    return kernel(function)


@cache
def _let_kernels_call(module: ModuleType) -> None:
    from numba.extending import register_jitable

    for _, function in getmembers(module, isfunction):
        if getmodule(function) is module:
            register_jitable(error_model="numpy")(function)
