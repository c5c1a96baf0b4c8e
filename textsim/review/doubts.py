"""The removals that deserve a look, because the keeper does not say all that the removed document did."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import ColumnPair, column_pairs, tokenizer_of
from textsim.search.found import Found
from textsim.text.words import normalized_text, without_ignored
from textsim.vectors.collection import Vectors
from textsim.vectors.sides import Sides

if TYPE_CHECKING:
    from textsim.text.differences import Difference, DifferenceKind

FEW = 5
"""If more removals than this differ only in a time stamp, a counter or a notice, that is the collection's habit."""
MANY = 20
SERIAL_SHARE = 0.5
"""A bare number that changes in many of the removals, and in this share of them, is a serial number."""
NOISY_SHARE = 0.1
"""A table's column whose numbers change in many of the removals, and in this share of them, is noisy."""

_known: WeakKeyDictionary[Sides, dict[tuple[str, int, int], "Difference | None"]] = WeakKeyDictionary()
"""The cells that have been compared, for a result that is given again with more decisions."""


class Doubt(NamedTuple):
    """The positions of a removed document and of its keeper, and why the removal deserves a look."""

    removed: int
    keeper: int
    reason: str


class Remedy(NamedTuple):
    """The keyword that would keep a doubtful removal, and its value, if it takes one."""

    keyword: str
    value: str = ""


class Finding(NamedTuple):
    """A doubt, with what it was made from. ``column`` is empty unless several were compared."""

    removed: int
    keeper: int
    score: float
    column: str
    difference: "Difference"

    @property
    def doubt(self) -> Doubt:
        reason = self.difference.reason
        return Doubt(self.removed, self.keeper, f"{self.column}: {reason}" if self.column else reason)

    @property
    def remedy(self) -> Remedy | None:
        if self.difference.kind == "reply":
            return Remedy("ignore", "quotes")
        if self.column:
            return Remedy("same", self.column)
        return Remedy("same_numbers") if self.difference.in_digits else None


def find_doubts(fitted: Fitted, pairs: Found) -> list[Finding]:
    """The doubtful ones of some pairs of positions: the gravest kind first, and of one kind the lowest score."""
    tokenizer = tokenizer_of(fitted)
    if tokenizer is not None and tokenizer.kind == "tags":
        return []
    columns = column_pairs(fitted)
    findings = []
    for column in columns:
        in_column = list(_findings(fitted, column, pairs, named=len(columns) > 1))
        in_column = _unless_habitual(in_column, ("bare number",), SERIAL_SHARE * pairs.size)
        if len(columns) > 1:
            in_column = _unless_habitual(
                in_column, ("number", "date", "bare number", "extra"), NOISY_SHARE * pairs.size
            )
        findings += in_column
    findings.sort(key=lambda finding: (finding.difference.rank, finding.score, finding.removed))
    gravest: dict[tuple[int, int], Finding] = {}
    for finding in findings:
        gravest.setdefault((finding.removed, finding.keeper), finding)
    serious = [finding for finding in gravest.values() if finding.difference.kind != "incidental"]
    return list(gravest.values()) if len(gravest) - len(serious) <= FEW else serious


def reasons_of(findings: list[Finding]) -> dict[tuple[int, int], str]:
    """The reason for each doubtful pair."""
    return {(finding.removed, finding.keeper): finding.doubt.reason for finding in findings}


def _reader(fitted: Fitted) -> Callable[[str], str]:
    """What the run left out or made alike raises no doubt."""
    tokenizer = tokenizer_of(fitted)
    if tokenizer is None:
        return str
    return partial(normalized_text if tokenizer.fold else without_ignored, tokenizer=tokenizer)


def _findings(fitted: Fitted, column: ColumnPair, pairs: Found, named: bool) -> Iterator[Finding]:
    from textsim.text.differences import gravest_difference  # only now, as it compiles many patterns

    read, known = _reader(fitted), _known.setdefault(fitted.sides, {})

    @lru_cache(maxsize=1 << 12)  # copies of one text come in crowds
    def compare(text: str, keeper_text: str) -> "Difference | None":
        return gravest_difference(read(text), read(keeper_text), column.name)

    for row, keeper, score, text, keeper_text in _unequal_texts(column, pairs):
        cells = column.name, row, keeper
        if cells not in known:
            known[cells] = compare(text, keeper_text)
        if difference := known[cells]:
            yield Finding(row, keeper, score, column.name if named else "", difference)


def _unequal_texts(column: ColumnPair, pairs: Found) -> Iterator[tuple[int, int, float, str, str]]:
    """Tokens and vectors have no wording to read, and a blank cell is unknown."""
    if isinstance(column.docs, Vectors) or isinstance(column.partners, Vectors):
        return
    for row, keeper, score in zip(*(part.tolist() for part in pairs), strict=True):
        text, keeper_text = column.docs[row], column.partners[keeper]
        if isinstance(text, str) and isinstance(keeper_text, str) and text and keeper_text and text != keeper_text:
            yield row, keeper, score, text, keeper_text


def _unless_habitual(findings: list[Finding], kinds: tuple["DifferenceKind", ...], most: float) -> list[Finding]:
    """A doubt that is raised on most pairs says nothing."""
    others = [finding for finding in findings if finding.difference.kind not in kinds]
    return others if len(findings) - len(others) > max(MANY, most) else findings


READ_IN_FULL, SAMPLE_SIZE = 8_000_000, 1_000_000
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

    @property
    def remedies(self) -> list[tuple[Remedy | None, int]]:
        """How many doubts each keyword would settle, the most first."""
        counts = Counter(finding.remedy for finding in self.findings).most_common()
        return [(remedy, self.scaled(number)) for remedy, number in counts]


def tally_doubts(fitted: Fitted, pairs: Found) -> Tally:
    """Count the doubts in a bounded time: exactly, or from a random sample of the pairs."""
    order = np.random.default_rng(0).permutation(pairs.size)
    columns, size, sampled = column_pairs(fitted), 0, FEWEST_SAMPLED
    for start in range(0, pairs.size, FEWEST_SAMPLED):
        batch = pairs.where(order[start : start + FEWEST_SAMPLED])
        texts = (both for column in columns for _, _, _, *both in _unequal_texts(column, batch))
        size += sum(len(text) + len(keeper_text) + CHARACTERS_A_PAIR for text, keeper_text in texts)
        if size <= SAMPLE_SIZE:
            sampled = start + FEWEST_SAMPLED
        elif size > READ_IN_FULL and sampled < pairs.size:
            return Tally(find_doubts(fitted, pairs.where(order[:sampled])), sampled, pairs.size)
    return Tally(find_doubts(fitted, pairs), pairs.size, pairs.size)
