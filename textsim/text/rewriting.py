"""Steps that rewrite a text, and can say where each character of the result came from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
import regex
from numpy.typing import NDArray


class Replacement(NamedTuple):
    """Puts ``new`` in the place of ``text[start:end]``."""

    start: int
    end: int
    new: str


class Traced(NamedTuple):
    """A rewritten text, whose character ``i`` stands for ``original[starts[i]:ends[i]]``."""

    text: str
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]

    @classmethod
    def of(cls, text: str) -> Self:
        """A text that nothing has changed yet."""
        places = np.arange(len(text) + 1)
        return cls(text, places[:-1], places[1:])

    def edited(self, edits: Iterable[Replacement]) -> "Traced":
        """Apply edits that come in order and do not overlap. An insertion must have a character after it."""
        pieces, starts, ends, done = [], [], [], 0
        for start, end, new in edits:
            pieces += [self.text[done:start], new]
            starts.append(self.starts[done:start])
            ends.append(self.ends[done:start])
            if len(new) == end - start:
                starts.append(self.starts[start:end])
                ends.append(self.ends[start:end])
            else:
                starts.append(np.full(len(new), self.starts[start]))
                ends.append(np.full(len(new), self.ends[end - 1] if end > start else self.starts[start]))
            done = end
        if not pieces:
            return self
        text = "".join([*pieces, self.text[done:]])
        return Traced(text, np.concatenate([*starts, self.starts[done:]]), np.concatenate([*ends, self.ends[done:]]))


class Step(Protocol):
    """One rewriting of a text."""

    def __call__(self, text: str) -> str:
        """The rewritten text."""

    def trace(self, traced: Traced) -> Traced:
        """The same rewriting, keeping track of each character's origin."""


@dataclass(frozen=True)
class Rewrite:
    """A step that replaces each match of a pattern, which is compiled on first use."""

    pattern: str
    replacement: str | Callable[[str], str]
    """A text, or a function of the matched text."""
    needs: str = ""
    """A string that every text with a match holds. Looking for it is far quicker than the pattern."""

    @cached_property
    def _compiled(self) -> regex.Pattern:
        return regex.compile(self.pattern, regex.V1)

    def _replace(self, found: regex.Match) -> str:
        return self.replacement if isinstance(self.replacement, str) else self.replacement(found[0])

    def __call__(self, text: str) -> str:
        return str(self._compiled.sub(self._replace, text)) if self.needs in text else text

    def trace(self, traced: Traced) -> Traced:
        if self.needs not in traced.text:
            return traced
        matches = self._compiled.finditer(traced.text)
        return traced.edited(Replacement(found.start(), found.end(), self._replace(found)) for found in matches)


def rewritten(text: str, steps: Iterable[Step]) -> str:
    """A text after each of the steps in turn."""
    for step in steps:
        text = step(text)
    return text


def traced_through(traced: Traced, steps: Iterable[Step]) -> Traced:
    """As ``rewritten``, keeping track of each character's origin."""
    for step in steps:
        traced = step.trace(traced)
    return traced
