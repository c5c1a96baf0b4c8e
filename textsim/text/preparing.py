"""The steps that a text passes before it is split, for each choice of ``rules``, ``fold`` and ``ignore``."""

from dataclasses import dataclass
from functools import cache, cached_property

from textsim.text import folding
from textsim.text.characters import LETTER, MARK
from textsim.text.ignoring import IGNORING, Ignorable
from textsim.text.normalizing import Normalizer
from textsim.text.numerals import COMPLETING, PLAIN_NUMERALS
from textsim.text.rewriting import Rewrite, Step

# Typesetters leave two letters on each side, so the A- that ends a line is a grade.
_LINE_BREAK = r"[ \t]*+(?:\r\n?|\n)[ \t\f]*+"
_MEND_BROKEN_WORDS = Rewrite(
    rf"-(?={_LINE_BREAK})(?<=[{LETTER}{MARK}]{{2}}-){_LINE_BREAK}(?={LETTER}[{LETTER}{MARK}])", "", needs="-"
)


@dataclass(frozen=True)
class Preparation:
    """The three stages, in order."""

    ignoring: tuple[Step, ...]
    normalizer: Normalizer
    respelling: tuple[Step, ...]
    """The kernels have twins of these steps, and share the others."""

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return (*self.ignoring, self.normalizer, *self.respelling)


@cache
def preparation(rules: int, fold: bool, ignore: tuple[Ignorable, ...]) -> Preparation:
    """The steps for a tokenizer's settings."""
    ignoring = tuple(step for kind, steps in IGNORING.items() if kind in ignore for step in steps)
    joining = folding.JOINING if fold else ()
    respelling = (_MEND_BROKEN_WORDS, PLAIN_NUMERALS, *joining, *COMPLETING) if rules > 1 else joining
    return Preparation(ignoring, Normalizer(rules, fold), respelling)
