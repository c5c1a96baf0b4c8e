"""``--fail-above``, which lets a command serve as a check in CI."""

import re
from fractions import Fraction

from typer import Exit

from textsim.cli.screen import tell
from textsim.errors import InputError


class FailAbove:
    """The option's value, which is checked at once."""

    def __init__(self, given: str | None) -> None:
        self._given = given
        self._share = None if given is None else _share(given)

    def check(self, found: int, documents: int, what: str) -> None:
        """Exit with 1 if too many of the documents are ``what``."""
        if self._share is not None and found > self._share * documents:
            tell(f"Failed: {found / documents:.2%} {what} is above --fail-above {self._given}.")
            raise Exit(1)


def _share(text: str) -> Fraction:
    """A percentage, or a fraction below 1. A bare 1 could mean either.

    >>> _share("1.5%"), _share("0.015")
    (Fraction(3, 200), Fraction(3, 200))
    """
    if found := re.fullmatch(r"(\d{0,3}\.?\d{1,20}) ?(%?)", text.strip()):
        share = Fraction(found[1]) / (100 if found[2] else 1)
        if share < 1 or (share == 1 and found[2]):
            return share
    raise InputError(f"--fail-above must be a share such as 1% or 0.01, not {text}.")
