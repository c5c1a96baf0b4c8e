"""The public calls. The search itself is imported on use, because it loads Numba."""

from collections.abc import Iterable

from textsim.api.passages_result import Passages, as_passages
from textsim.errors import InputTypeError, whole_number
from textsim.runtime.work import Progress, Work
from textsim.settings import CollectionLike, takes_settings
from textsim.text.cuts import Cuts, without_cuts
from textsim.text_reuse.inputs import NamedTexts, in_steps, read_batches, read_texts
from textsim.text_reuse.result import PassageRun

MIN_WORDS = 20


@takes_settings
def passages(
    docs: CollectionLike,
    others: CollectionLike = None,
    *,
    min_words: int = MIN_WORDS,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Passages:
    """Find every run of words that a document shares with ``others``, or without them with an earlier document.

    The answer is exact. Letter case, punctuation and line breaks do not count. Nor do the spaces of an unspaced
    script, such as Korean or Chinese, where each character is half a word.

    Args:
        docs: The texts to search in.
        others: The texts that they may have copied. An iterator is read once, a little at a time, so it may be larger
            than memory. A document shorter than ``min_words`` is a passage if it occurs there whole.
        min_words: The length of the shortest run that counts.
        n_jobs, progress: Shared settings.

    >>> docs = ["The ferry leaves the north pier at noon.", "Note: the ferry LEAVES the north pier today."]
    >>> found = passages(docs, min_words=5)
    >>> list(found), found.coverage.tolist()
    ([Passage(doc=1, start=6, end=37, source=0, source_start=0, source_end=31)], [0.0, 0.75])
    """
    work, min_words = Work.of(n_jobs, progress), whole_number("min_words", min_words)
    texts = read_texts(docs, "docs")
    batches = None if others is None else read_batches(others, "others")
    return as_passages(find_passages(texts, batches, min_words, work))


@takes_settings
def strip_repeats(
    docs: CollectionLike,
    *,
    min_words: int = MIN_WORDS,
    min_docs: int = 2,
    keep_first: bool = True,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> list[str]:
    """Cut out the runs of words that several documents hold, and leave every other character as it was.

    A cut goes from the first character of a run's first word to the last of its last. Words are compared as in
    ``passages``.

    Args:
        docs: The texts. A missing one comes back as ``""``.
        min_words: The length of the shortest run that is cut.
        min_docs: How many documents must hold a run; at least 2.
        keep_first: Whether the first of those documents keeps it.
        n_jobs, progress: Shared settings.

    >>> strip_repeats(["Hello. Sent from my phone", "Thanks! Sent from my phone"], min_words=4)
    ['Hello. Sent from my phone', 'Thanks! ']
    """
    work, min_words = Work.of(n_jobs, progress), whole_number("min_words", min_words)
    min_docs = whole_number("min_docs", min_docs, least=2)
    if keep_first not in (True, False):
        raise InputTypeError(f"keep_first must be True or False, not {keep_first!r}.")
    texts = read_texts(docs, "docs").texts
    return without_cuts(texts, find_cuts(texts, min_words, min_docs, keep_first, work))


def find_passages(docs: NamedTexts, others: Iterable[NamedTexts] | None, min_words: int, work: Work) -> PassageRun:
    """``passages``, for checked arguments. ``others`` comes in batches of any size."""
    from textsim.text_reuse.against import passages_against
    from textsim.text_reuse.within import passages_within

    if others is None:
        return passages_within(docs, min_words, work)
    return passages_against(docs, in_steps(others), min_words, work)


def find_cuts(texts: list[str], min_words: int, min_docs: int, keep_first: bool, work: Work) -> Cuts:
    """The cuts that ``strip_repeats`` makes, for checked arguments."""
    from textsim.text_reuse.within import repeated_cuts

    return repeated_cuts(texts, min_words, min_docs, keep_first, work)
