"""``keywords``: the phrases that say what each document is about."""

from collections import Counter
from collections.abc import Collection, Iterable

import regex

from textsim.errors import InputTypeError, whole_number
from textsim.keyphrases.english import english_phrases
from textsim.keyphrases.korean import korean_phrases
from textsim.keyphrases.phrase import Phrase
from textsim.keyphrases.ranking import best_phrases
from textsim.runtime.work import Progress, Work
from textsim.settings import CollectionLike, takes_settings
from textsim.text.characters import HANGUL, normalize
from textsim.vectors.collection import Vectors, read_collection

_HANGUL = regex.compile(HANGUL)
_LINE = regex.compile(r".+")


@takes_settings
def keywords(
    docs: CollectionLike,
    k: int = 10,
    *,
    stop_words: Iterable[str] = (),
    progress: Progress | bool | None = None,
) -> list[list[str]]:
    """Each document's key phrases, best first, as they stand in its text. The lists can be compared as tags.

    A phrase that most of the documents have counts for less, so pass them all in one call. Korean needs the extra
    ``korean``.

    Args:
        docs: The texts.
        k: How many phrases for each, at most.
        stop_words: More words that no phrase may hold. For a language other than English, Korean or Japanese, pass
            its function words.
        progress: Shared settings.

    >>> keywords(["We describe a water pump that runs on solar power. The water pump needs no battery."], k=2)
    [['water pump', 'solar power']]
    """
    k, work = whole_number("k", k), Work.of(1, progress)
    if isinstance(stop_words, str) or not isinstance(stop_words, Iterable):
        raise InputTypeError(f"stop_words must be a list of words, not {stop_words!r}. English ones are built in.")
    texts, left_out = _read_texts(docs), {normalize(str(word)) for word in stop_words}
    phrases = list(work.map(lambda text: find_phrases(text, left_out), texts, "Finding phrases"))
    spread = Counter(words for found in phrases for words in {phrase.words for phrase in found})
    return [
        [text[phrase.start : phrase.end] for phrase in best_phrases(found, spread, len(texts), k)]
        for text, found in zip(texts, phrases, strict=True)
    ]


def find_phrases(text: str, stop_words: Collection[str] = ()) -> list[Phrase]:
    """A text's candidates in order. A line with any Hangul is read as Korean, and any other as English."""
    if text.isascii() or not _HANGUL.search(text):
        return list(english_phrases(text, stop_words))
    phrases = []
    for line in _LINE.finditer(text):
        find, offset = korean_phrases if _HANGUL.search(line[0]) else english_phrases, line.start()
        phrases += [
            each._replace(start=offset + each.start, end=offset + each.end) for each in find(line[0], stop_words)
        ]
    return phrases


def _read_texts(docs: CollectionLike) -> list[str]:
    read = read_collection(docs)
    if isinstance(read, Vectors) or any(doc and not isinstance(doc, str) for doc in read):
        raise InputTypeError("keywords finds phrases in texts, but docs holds tokens or vectors. Pass the texts.")
    return [doc if isinstance(doc, str) else "" for doc in read]
