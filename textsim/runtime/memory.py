"""How much memory this process may still take, and the early refusal of work that needs more."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import psutil

from textsim.errors import LimitError
from textsim.runtime.address_space import address_space_left, cap_advice

SMALLER_JOB = "Split the input, give it more memory, or share it among machines (--scheduler, or textsim.distributed)."
OWN_GROUPS, GROUPS_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


class _GroupFiles(NamedTuple):
    """Where one version of Linux's control groups, by which containers are capped, keeps its figures."""

    folder: str
    limit: str
    usage: str
    cached: tuple[str, ...]
    """The lines of ``memory.stat`` for cached files, which count as used but are given back when needed."""


SMALL_BYTES = 1 << 24
"""Less is not asked for, since asking takes longer than a small job does."""
_BY_CONTROLLER = {
    "": _GroupFiles("", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": _GroupFiles(
        "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")
    ),
}


def free_memory() -> int:
    """The bytes left under the lowest of the machine's memory, a container's cap and ``ulimit -v``."""
    return int(max(0, min(psutil.virtual_memory().available, *_left_in_groups(), address_space_left())))


def require_memory(size: float, what: str, way_out: str) -> None:
    """Raise unless ``size`` bytes are free."""
    if size > SMALL_BYTES and size > (free := free_memory()):
        if address_space_left() < size:
            way_out = f"{way_out} {cap_advice()}"
        raise LimitError(f"{what} needs {_amount(size)}, and {_amount(free)} of memory is free. {way_out}")


class Forecast:
    """Refuses work whose memory grows step by step, as soon as its pace shows that the rest cannot fit."""

    CHECKS = 32

    def __init__(self, n_steps: int, what: str, way_out: str) -> None:
        self._n_steps, self._what, self._way_out = n_steps, what, way_out
        self._stretch = max(1, n_steps // self.CHECKS)
        self._done = self._size_before = 0
        self._slowest = float("inf")
        self._free_at_first = free_memory() if n_steps > self.CHECKS else 0

    def step(self, size: int) -> None:
        """Note that one more step is done, and that all so far hold ``size`` bytes."""
        self._done += 1
        if self._done % self._stretch:
            return
        # A vocabulary grows fast at first and then ever more slowly, so the lowest pace is the fair one.
        self._slowest, self._size_before = min(self._slowest, (size - self._size_before) / self._stretch), size
        needed = self._slowest * (self._n_steps - self._done)
        if self._done > self._stretch and size + needed > self._free_at_first / 4:
            require_memory(needed, f"{self._what} still", self._way_out)


def _amount(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _left_in_groups() -> Iterator[int]:
    """A cap may be on this process's own group or on any above it. Inside a container, the top one is its own."""
    for line in OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        own = PurePosixPath(path.lstrip("/"))
        for files in filter(None, map(_BY_CONTROLLER.get, controllers.split(","))):
            for group in (GROUPS_ROOT / files.folder / each for each in (own, *own.parents)):
                with suppress(OSError, ValueError):  # not mounted here, or the limit is "max"
                    limit, usage = (int((group / name).read_text()) for name in (files.limit, files.usage))
                    counts = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
                    yield limit - usage + sum(int(counts.get(name, 0)) for name in files.cached)
