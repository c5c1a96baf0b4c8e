"""A cap on address space (``ulimit -v``). Libraries and threads reserve much of it that they never fill.

So a run can fail under such a cap with little data, and in ways that name no cause: a library that does not load, a
thread that does not start, or OpenBLAS asking for its buffers for ever.
"""

import os
import sys
from importlib import import_module

import psutil

from textsim.errors import LimitError

BLAS_BYTES, COMPILER_BYTES, THREAD_BYTES = 150 << 20, 300 << 20, 200 << 20
"""What it takes to load SciPy's OpenBLAS, to load Numba with it, and to run one more thread."""


def address_limit() -> int | None:
    """The cap in bytes, if there is one."""
    if sys.platform != "linux":
        return None
    limit, _ = psutil.Process().rlimit(psutil.RLIMIT_AS)
    return None if limit == psutil.RLIM_INFINITY else int(limit)


def address_space_left() -> float:
    """The bytes that are left under the cap; infinite if there is none."""
    limit = address_limit()
    return float("inf") if limit is None else limit - psutil.Process().memory_info().vms


def cap_advice() -> str:
    """What to tell someone whose run has met the cap."""
    return (
        f"ulimit -v caps this process's memory at {(address_limit() or 0) / 1e6:,.0f} MB, and the libraries alone"
        f" reserve up to 900 MB of that, and each thread up to {THREAD_BYTES >> 20} MB."
        " Raise the cap, or use one thread (-j 1, or n_jobs=1)."
    )


def require_address_space(size: int) -> None:
    """Raise unless a library that reserves ``size`` bytes can be loaded."""
    if address_space_left() < size:
        raise LimitError(f"There is not enough memory to load textsim's libraries: {cap_advice()}")


def load_blas_under_cap() -> None:
    """Under a cap, load OpenBLAS now and with one thread. If it is loaded later and finds no room, it never returns."""
    if address_limit() is not None and "scipy.linalg" not in sys.modules:
        require_address_space(BLAS_BYTES)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        import_module("scipy.linalg")
