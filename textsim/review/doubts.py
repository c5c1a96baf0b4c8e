"""The removals that deserve a look: those that the verifier would have turned down."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import ColumnPair, aligned_columns, tokenizer_of
from textsim.search.found import Found
from textsim.tables.spooled import lengths_in
from textsim.vectors.collection import Vectors
from textsim.vectors.sides import Sides
from textsim.verification.verifier import Difference, Verifier
from textsim.verification.word_counts import WordCounts

MANY, NOISY_SHARE = 20, 0.1
"""A column that raises doubts on this many of the judge's removals, and on this share of them, is noisy."""
COUNTED_CHARACTERS = 4_000_000
"""Of a larger column, the words of a sample are counted."""

_known: WeakKeyDictionary[Sides, dict[tuple[str, int, int], Difference | None]] = WeakKeyDictionary()
"""The cells that have been compared, for a result that is given again with more decisions."""


class Doubt(NamedTuple):
    """The positions of a removed document and of its keeper, and why the removal deserves a look."""

    removed: int
    keeper: int
    reason: str


class Finding(NamedTuple):
    """A doubt, with what it was made from. ``column`` is empty unless several were compared."""

    removed: int
    keeper: int
    score: float
    column: str
    difference: Difference

    @property
    def doubt(self) -> Doubt:
        reason = self.difference.reason
        return Doubt(self.removed, self.keeper, f"{self.column}: {reason}" if self.column else reason)


def find_doubts(fitted: Fitted, pairs: Found, *, paraphrases: bool = False) -> list[Finding]:
    """The doubtful ones of some pairs of positions: the gravest kind first, and of one kind the lowest score.

    With ``paraphrases``, under the judge or with a model, other wording is expected and raises no doubt.
    """
    tokenizer = tokenizer_of(fitted)
    if tokenizer is not None and tokenizer.kind == "tags":
        return []
    is_judged = fitted.scorer.judge is not None
    paraphrases = paraphrases or is_judged or fitted.settings.model is not None
    columns = aligned_columns(fitted)
    findings = []
    for column in columns:
        in_column = list(_findings(fitted, column, pairs, paraphrases, named=len(columns) > 1))
        if not is_judged or len(in_column) <= max(MANY, NOISY_SHARE * pairs.size):
            findings += in_column
    findings.sort(key=lambda finding: (finding.difference.rank, finding.score, finding.removed))
    gravest: dict[tuple[int, int], Finding] = {}
    for finding in findings:
        gravest.setdefault((finding.removed, finding.keeper), finding)
    return list(gravest.values())


def reasons_of(findings: list[Finding]) -> dict[tuple[int, int], str]:
    """The reason for each doubtful pair."""
    return {(finding.removed, finding.keeper): finding.doubt.reason for finding in findings}


def _findings(fitted: Fitted, column: ColumnPair, pairs: Found, paraphrases: bool, named: bool) -> Iterator[Finding]:
    known, compare = _known.setdefault(fitted.sides, {}), None
    for row, keeper, score, text, keeper_text in _unequal_texts(column, pairs):
        cells = column.name, row, keeper
        if cells not in known:
            if compare is None:
                verifier = Verifier(WordCounts() if paraphrases else _counts(column), tokenizer_of(fitted), paraphrases)
                compare = lru_cache(maxsize=1 << 12)(verifier)  # copies of one text come in crowds
            known[cells] = compare(text, keeper_text)
        if difference := known[cells]:
            yield Finding(row, keeper, score, column.name if named else "", difference)


def _counts(column: ColumnPair) -> WordCounts:
    texts: list[str] = []
    for docs in (column.docs,) if column.docs is column.partners else (column.docs, column.partners):
        assert not isinstance(docs, Vectors)
        step = 1 + int(lengths_in(docs).sum()) // COUNTED_CHARACTERS
        texts += [doc for doc in docs[::step] if isinstance(doc, str)]
    return WordCounts.of(texts)


def _unequal_texts(column: ColumnPair, pairs: Found) -> Iterator[tuple[int, int, float, str, str]]:
    """Tokens and vectors have no wording to read, and a blank cell is unknown."""
    if isinstance(column.docs, Vectors) or isinstance(column.partners, Vectors):
        return
    for row, keeper, score in zip(*(part.tolist() for part in pairs), strict=True):
        text, keeper_text = column.docs[row], column.partners[keeper]
        if isinstance(text, str) and isinstance(keeper_text, str) and text and keeper_text and text != keeper_text:
            yield row, keeper, score, text, keeper_text


READ_IN_FULL, SAMPLE_SIZE = 4_000_000, 500_000
"""In characters: a tally reads this much at most, and past it a sample of that size."""
CHARACTERS_A_PAIR = 300
"""What a pair costs beside its length."""
FEWEST_SAMPLED = 10


class Tally(NamedTuple):
    """The ``findings`` among ``read`` of ``total`` pairs."""

    findings: list[Finding]
    read: int
    total: int

    @property
    def exact(self) -> bool:
        return self.read == self.total

    def scaled(self, number: int) -> int:
        """A count among the pairs that were read, as one among all."""
        return number if self.exact else round(number * self.total / self.read)


def tally_doubts(fitted: Fitted, pairs: Found) -> Tally:
    """Count the doubts in a bounded time: exactly, or from a random sample of the pairs."""
    order = np.random.default_rng(0).permutation(pairs.size)
    columns, size, sampled = aligned_columns(fitted), 0, FEWEST_SAMPLED
    for start in range(0, pairs.size, FEWEST_SAMPLED):
        batch = pairs.where(order[start : start + FEWEST_SAMPLED])
        texts = (both for column in columns for _, _, _, *both in _unequal_texts(column, batch))
        size += sum(len(text) + len(keeper_text) + CHARACTERS_A_PAIR for text, keeper_text in texts)
        if size <= SAMPLE_SIZE:
            sampled = start + FEWEST_SAMPLED
        elif size > READ_IN_FULL and sampled < pairs.size:
            return Tally(find_doubts(fitted, pairs.where(order[:sampled])), sampled, pairs.size)
    return Tally(find_doubts(fitted, pairs), pairs.size, pairs.size)
