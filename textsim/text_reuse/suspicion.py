"""A quick look at a few pairs of texts, for boilerplate that alone makes them alike. It needs no compiled code."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property
from itertools import groupby, pairwise

import regex

from textsim.text.characters import UNSPACED, WORD_PART
from textsim.text_reuse.criteria import CRITERIA

END_CHARACTERS = 3000
"""Of a long text, only this much is read at each end."""

WordRun = tuple[str, ...]


@cache
def _word_pattern() -> regex.Pattern:
    return regex.compile(rf"[a-zA-Z0-9]++|({UNSPACED})|[{WORD_PART}--{UNSPACED}]++", regex.V1)


class _Text:
    """A text as rough words, and the runs of them."""

    def __init__(self, text: str) -> None:
        self.text = text if len(text) <= 2 * END_CHARACTERS else f"{text[:END_CHARACTERS]} {text[-END_CHARACTERS:]}"
        self.matches = list(_word_pattern().finditer(self.text))
        self.words = [found[0].casefold() for found in self.matches]
        self.runs: list[WordRun] = list(
            zip(*(self.words[skipped:] for skipped in range(CRITERIA.min_words)), strict=False)
        )

    @cached_property
    def neighbours(self) -> set[tuple[str, str]]:
        return set(pairwise(self.words))

    def stretches(self, runs: set[WordRun], *, inside: bool) -> list[list[int]]:
        """The positions of the words that lie in some runs, or else in none of them, by unbroken stretch."""
        is_covered = [False] * len(self.words)
        for start, run in enumerate(self.runs):
            if run in runs:
                is_covered[start : start + len(run)] = [True] * len(run)
        grouped = groupby(range(len(self.words)), is_covered.__getitem__)
        return [list(positions) for covered, positions in grouped if covered == inside]

    def is_new(self, positions: Sequence[int], other: "_Text") -> bool:
        """Whether enough of some words stand in another text beside neither of their neighbours."""
        pairs = ((at, pairwise(self.words[max(0, at - 1) : at + 2])) for at in positions)
        new = self._length(at for at, around in pairs if other.neighbours.isdisjoint(around))
        return new >= max(CRITERIA.own_words, CRITERIA.own_share * self._length(positions))

    def _length(self, positions: Iterable[int]) -> float:
        return sum(0.5 if self.matches[at][1] else 1 for at in positions)


def run_behind(pairs: Sequence[tuple[str, str]]) -> tuple[str, int] | None:
    """The commonest shared run, and how many pairs differ apart from such runs; None unless most pairs do.

    >>> prompt = "You are a helpful assistant who answers in one short line. "
    >>> asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
    >>> run_behind([(prompt + ask, prompt + asks[0]) for ask in asks[1:]])
    ('You are a helpful assistant who answers in one short line', 2)
    """
    unequal = [(copy, keeper) for copy, keeper in pairs if copy != keeper and len(copy) > 2 * CRITERIA.min_words]
    if 2 * len(unequal) <= len(pairs):
        return None
    texts = {text: _Text(text) for text in {text for pair in unequal for text in pair}}
    holders = Counter(run for text in texts.values() for run in set(text.runs))
    common = {run for run, count in holders.items() if count >= CRITERIA.min_originals}
    resting = [texts[copy] for copy, keeper in unequal if _differs(texts[copy], texts[keeper], common)]
    if 2 * len(resting) <= len(pairs):
        return None

    text = max(resting, key=lambda text: max(map(holders.__getitem__, text.runs)))
    most = max(map(holders.__getitem__, text.runs))
    longest = max(text.stretches({run for run in common if holders[run] == most}, inside=True), key=len)
    return text.text[text.matches[longest[0]].start() : text.matches[longest[-1]].end()], len(resting)


def _differs(copy: _Text, keeper: _Text, common: set[WordRun]) -> bool:
    """Whether two texts share a common run, and what else the first has is mostly new, and no scattering of edits."""
    if common.intersection(copy.runs).isdisjoint(keeper.runs):
        return False
    rest = copy.stretches(common, inside=False)
    everything = [at for stretch in rest for at in stretch]
    return copy.is_new(everything, keeper) and any(copy.is_new(stretch, keeper) for stretch in rest)
