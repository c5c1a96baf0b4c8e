"""The part of a hit that shows why a query found it."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from textsim.errors import InputTypeError, whole_number
from textsim.settings import DocumentLike, TokenizerChoice
from textsim.text.cuts import Span
from textsim.text.tokenizer import Splitter, Tokenizer, as_tokenizer
from textsim.text.words import Word, locate_words
from textsim.vectors.collection import Vectors, read_document

CUT = "..."
LONGEST_WORD_KEPT_WHOLE = 20


class Snippet(NamedTuple):
    """One line from a document, and the start and end in it of each word that matched. ``str`` puts those in ``**``.

    >>> str(Snippet("plum jam", marks=((5, 8),)))
    'plum **jam**'
    """

    text: str
    marks: tuple[Span, ...]

    def __str__(self) -> str:
        return "".join(f"**{part}**" if marked else part for part, marked in self.parts())

    def parts(self) -> list[tuple[str, bool]]:
        """The text in stretches, each with whether it is marked, to render in your own way.

        >>> Snippet("plum jam", marks=((5, 8),)).parts()
        [('plum ', False), ('jam', True)]
        """
        edges = [0, *(edge for mark in self.marks for edge in mark), len(self.text)]
        return [(self.text[start:end], at % 2 == 1) for at, (start, end) in enumerate(pairwise(edges)) if start < end]


def snippet(
    doc: DocumentLike, query: DocumentLike, *, tokenizer: TokenizerChoice | None = None, width: int = 160
) -> Snippet:
    """The stretch of a document that has the most of a query's words, with those words marked.

    Args:
        doc: A text, or a list or set of tokens.
        query: What was searched for.
        tokenizer: The one that the search used, so that stems match and stop words do not.
        width: The most characters to take from the document.

    >>> recipe = "Wash the fruit, and boil the plums with sugar. Pour into jars."
    >>> str(snippet(recipe, "boiled plum", tokenizer=Tokenizer(stem="english"), width=30))
    '...and **boil** the **plums** with...'
    """
    width, splitter = whole_number("width", width), as_tokenizer("auto" if tokenizer is None else tokenizer)
    text = _as_text(doc, "doc")
    matches = _matching_words(text, _as_text(query, "query"), splitter)
    start, end = _with_context(text, _richest_stretch(matches, width), width)
    shown = [(max(word.start, start), min(word.end, end)) for word in matches if start < word.end and word.start < end]
    return _on_one_line(text, start, end, _merged(shown))


def _as_text(doc: DocumentLike, name: str) -> str:
    docs = read_document(doc, name)
    if isinstance(docs, Vectors):
        raise InputTypeError(f"{name} is a vector, which has no words to show. Pass a text.")
    return docs[0] if isinstance(docs[0], str) else ", ".join(map(str, docs[0]))


def _matching_words(text: str, query: str, tokenizer: Splitter) -> list[Word]:
    if not isinstance(tokenizer, Tokenizer):  # a function does not say where its tokens are, so ask it word by word
        wanted, words = set(tokenizer(query)), locate_words(text, Tokenizer("words"))
        return [word for word in words if not wanted.isdisjoint(tokenizer(text[word.start : word.end]))]
    asked, words = locate_words(query, tokenizer), locate_words(text, tokenizer)
    # In an unspaced script one character in common is mostly chance, unless it stands alone in the query.
    asked_pairs = _character_pairs(asked)
    alone = {word.text for word in set(asked).difference(*asked_pairs)}
    wanted_pairs = {first.text + second.text for first, second in asked_pairs}
    in_pairs = {
        word for pair in _character_pairs(words) if pair[0].text + pair[1].text in wanted_pairs for word in pair
    }
    return [word for word in words if word.text in alone or word in in_pairs]


def _character_pairs(words: list[Word]) -> list[tuple[Word, Word]]:
    return [
        (one, other) for one, other in pairwise(words) if one.unspaced and other.unspaced and one.end == other.start
    ]


def _richest_stretch(matches: list[Word], width: int) -> Span:
    """The first stretch of at most ``width`` characters whose distinct matches have the most letters."""
    best, most = (0, 0), 0
    inside: Counter[str] = Counter()
    first = letters = 0
    for word in matches:
        letters += 0 if inside[word.text] else len(word.text)
        inside[word.text] += 1
        while word.end - matches[first].start > width and matches[first] is not word:
            leaving = matches[first].text
            inside[leaving] -= 1
            letters -= 0 if inside[leaving] else len(leaving)
            first += 1
        if letters > most:
            best, most = (matches[first].start, min(word.end, matches[first].start + width)), letters
    return best


def _with_context(text: str, stretch: Span, width: int) -> Span:
    """The stretch, grown on both sides to ``width`` characters, less any word that an end would cut."""
    spare = width - (stretch[1] - stretch[0])
    start = max(0, min(stretch[0] - spare // 2, len(text) - width))
    end = min(len(text), start + width)

    def is_between_words(place: int) -> bool:
        return place in (0, len(text)) or text[place - 1].isspace() or text[place].isspace()

    later_starts = range(start, stretch[0] + 1)[:LONGEST_WORD_KEPT_WHOLE]
    earlier_ends = range(end, max(stretch[1], 1) - 1, -1)[:LONGEST_WORD_KEPT_WHOLE]
    return next(filter(is_between_words, later_starts), start), next(filter(is_between_words, earlier_ends), end)


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _on_one_line(text: str, start: int, end: int, marks: list[Span]) -> Snippet:
    """Make each gap one space, show where the text was cut, and move the marks to match."""
    lead, trail = (CUT if rest.strip() else "" for rest in (text[:start], text[end:]))

    def line_up_to(place: int) -> str:
        return lead + " ".join(text[start:place].split())

    # A mark starts where the line would end with its first character, which is no space.
    moved = tuple((len(line_up_to(first + 1)) - 1, len(line_up_to(stop))) for first, stop in marks)
    return Snippet(line_up_to(end) + trail, moved)
