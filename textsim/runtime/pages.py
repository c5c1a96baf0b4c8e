"""How a result reaches its report. The report's code lies above the jobs, so the package binds it on import."""

from collections.abc import Callable
from typing import ClassVar


class Pages:
    """Each takes a result and the arguments of its ``report``, and gives the page."""

    of_pairs: ClassVar[Callable[..., str]]
    """For a dedup or a match."""
