"""Tells a document that says something of its own from an edited copy.

Both leave gaps between the windows that they share with other documents, and two small edits close together leave a
gap of many words. But the source of a copy has most of those words at the same place. So a word in a gap is *new*
only if the source, next to the shared window, has it beside neither of its neighbours.
"""

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

BREAK = -1  # as in span_kernels.py; Numba's cache would miss a change to a constant that is imported
MOST_COMPARED = 40
"""Of a longer gap, only this many words at each end are compared."""
SLACK = 10
"""How many more words than the gap has are read in the source, in case the copy dropped some."""


def _reach(words: Array, at: int, step: int, most: int) -> int:
    """The position ``most`` steps away, or the last one within the document."""
    for _ in range(most):
        if words[at + step] == BREAK:
            break
        at += step
    return at


def _has_neighbour(words: Array, at: int, first: int, last: int) -> bool:
    """Whether ``words[first:last + 1]`` has the word at ``at``, beside the word before it or the one after."""
    for other in range(first, last + 1):
        if words[other] == words[at] and (words[other - 1] == words[at - 1] or words[other + 1] == words[at + 1]):
            return True
    return False


def _is_new(words: Array, start: int, stop: int, before: int, after: int, least: int, share: float) -> bool:
    """Whether a gap's new words weigh ``least``, and are ``share`` of it.

    ``before`` and ``after`` are where the words on each side of the gap stand in their sources, or 0 for none.
    """
    onwards = _reach(words, before, 1, stop - start + SLACK) if before else -1
    backwards = _reach(words, after, -1, stop - start + SLACK) if after else 1
    total = new = 0
    for at in range(start, stop):
        weight = 1 + (words[at] & 1)
        total += weight
        if not (_has_neighbour(words, at, before, onwards) or _has_neighbour(words, at, backwards, after)):
            new += weight
    return new >= least and new >= share * total


def _is_own(words: Array, start: int, stop: int, before: int, after: int, least: int, share: float) -> bool:
    """As ``_is_new``, for a gap of any length."""
    if stop - start <= MOST_COMPARED:
        return _is_new(words, start, stop, before, after, least, share)
    if not (before or after):
        return True
    begins_anew = before > 0 and _is_new(words, start, start + MOST_COMPARED, before, after, least, share)
    return begins_anew or (after > 0 and _is_new(words, stop - MOST_COMPARED, stop, before, after, least, share))


@kernel
def mark_originals(
    words: Array, offsets: Array, spans: Array, sources: Array, docs: Array,
    least: int, share: float, is_original: Array,
) -> None:  # fmt: skip
    """Mark each document that has words of its own outside some ascending spans.

    Each span lies in the document ``docs[i]``, and first occurs at ``sources[i]``. That may be the span itself.
    """
    covered = before = 0
    for span in range(len(spans)):
        doc, start, stop, source = docs[span], spans[span, 0], spans[span, 1], sources[span]
        if span == 0 or docs[span - 1] != doc:
            covered, before = offsets[doc], 0
        is_borrowed = source < offsets[doc]
        if covered < start and not is_original[doc]:
            is_original[doc] = _is_own(words, covered, start, before, source if is_borrowed else 0, least, share)
        covered, before = stop, source + stop - start - 1 if is_borrowed else 0
        if (span + 1 == len(spans) or docs[span + 1] != doc) and not is_original[doc]:
            is_original[doc] = _is_own(words, covered, offsets[doc + 1] - 1, before, 0, least, share)
