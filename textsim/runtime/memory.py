"""Refuses at once a result that could never fit."""

import psutil

from textsim.errors import LimitError


def require_memory(size: int, what: str, way_out: str) -> None:
    """Raise unless ``size`` bytes are free."""
    free = psutil.virtual_memory().available
    if size > free:
        raise LimitError(f"{what} needs {size / 1e9:,.1f} GB, and {free / 1e9:,.1f} GB of memory is free. {way_out}")
