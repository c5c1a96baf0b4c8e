"""The edits that turn one text into another, in stretches that people can read."""

from collections.abc import Callable
from itertools import groupby
from typing import Literal

from textsim.metrics.explanation import Edit

Stretches = tuple[slice, slice]
"""A part of the first text, and what stands for it in the second."""


def find_edits(a: str, b: str, measure: str) -> tuple[Edit, ...]:
    """The edits by which the measure of that name in ``rapidfuzz.distance`` counts. Jaro-Winkler gets Levenshtein's.

    >>> find_edits("javascript", "javascirpt", "DamerauLevenshtein")
    (Edit(kind='swap', start=6, old='ri', new='ir', cost=1),)
    """
    from rapidfuzz.distance import DamerauLevenshtein, Indel, Levenshtein

    aligner = Indel if measure == "Indel" else Levenshtein
    distance = DamerauLevenshtein.distance if measure == "DamerauLevenshtein" else aligner.distance

    def cost(change: Stretches) -> int:
        return distance(a[change[0]], b[change[1]])

    runs = groupby(aligner.opcodes(a, b), lambda step: step.tag == "equal")
    changes = [
        _spanning([(slice(step.src_start, step.src_end), slice(step.dest_start, step.dest_end)) for step in steps])
        for is_equal, steps in runs
        if not is_equal
    ]
    if measure == "DamerauLevenshtein":
        changes = _independent(changes, cost)
    return tuple(_edit(old.start, a[old], b[new], cost((old, new))) for old, new in changes)


def _spanning(changes: list[Stretches]) -> Stretches:
    (first_old, first_new), (last_old, last_new) = changes[0], changes[-1]
    return slice(first_old.start, last_old.stop), slice(first_new.start, last_new.stop)


def _independent(changes: list[Stretches], cost: Callable[[Stretches], int]) -> list[Stretches]:
    """Join the changes that a swap reaches across, so that their costs add up to the cost of the whole."""
    whole = cost(_spanning(changes)) if len(changes) > 1 else 0
    while middle := len(changes) // 2:
        earlier, later = changes[:middle], changes[middle:]
        if cost(_spanning(earlier)) + cost(_spanning(later)) == whole:
            return _independent(earlier, cost) + _independent(later, cost)
        changes = [*earlier[:-1], _spanning([earlier[-1], later[0]]), *later[1:]]
    return changes


def _edit(start: int, old: str, new: str, cost: int) -> Edit:
    kind: Literal["insert", "delete", "replace", "swap"] = "replace"
    if not old or not new:
        kind = "delete" if old else "insert"
    elif cost == 1 and len(old) == 2:
        kind = "swap"
    return Edit(kind, start, old, new, cost)
