"""The edits that turn one text into another, in stretches that people can read."""

from typing import Literal

from textsim.metrics.explanation import Edit

SWAP_REACH = 2
"""Two changes with up to this many characters between them are tried as one swap."""

Stretches = tuple[slice, slice]


def find_edits(a: str, b: str, measure: str) -> tuple[Edit, ...]:
    """The edits by which the measure of that name in ``rapidfuzz.distance`` counts. Jaro-Winkler gets Levenshtein's.

    >>> find_edits("javascript", "javascirpt", "DamerauLevenshtein")
    (Edit(kind='swap', start=6, old='ri', new='ir', cost=1),)
    """
    from rapidfuzz.distance import DamerauLevenshtein, Indel, Levenshtein

    aligner = Indel if measure == "Indel" else Levenshtein
    cost = DamerauLevenshtein.distance if measure == "DamerauLevenshtein" else aligner.distance
    changes: list[Stretches] = []
    for step in aligner.opcodes(a, b):
        if step.tag == "equal":
            continue
        old, new = slice(step.src_start, step.src_end), slice(step.dest_start, step.dest_end)
        if changes and (gap := old.start - changes[-1][0].stop) <= SWAP_REACH:
            last_old, last_new = changes[-1]
            both_old, both_new = slice(last_old.start, old.stop), slice(last_new.start, new.stop)
            apart = cost(a[last_old], b[last_new]) + cost(a[old], b[new])
            if gap == 0 or cost(a[both_old], b[both_new]) < apart:
                changes.pop()
                old, new = both_old, both_new
        changes.append((old, new))
    return tuple(_edit(old.start, a[old], b[new], cost(a[old], b[new])) for old, new in changes)


def _edit(start: int, old: str, new: str, cost: int) -> Edit:
    kind: Literal["insert", "delete", "replace", "swap"] = "replace"
    if not old or not new:
        kind = "delete" if old else "insert"
    elif cost == 1 and len(old) == 2:
        kind = "swap"
    return Edit(kind, start, old, new, cost)
