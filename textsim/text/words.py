"""A text as a tokenizer sees it: whole, or as words that know their place in the text as it was given."""

import regex

from textsim.text import folding, splitting, stemming, tags
from textsim.text.morphemes import content_morphemes
from textsim.text.rewriting import Traced, rewritten, traced_through
from textsim.text.splitting import Word
from textsim.text.tokenizer import Tokenizer, named_tags, preparation_of

__all__ = ["Word", "locate_words", "normalized_text", "without_ignored"]

_MARKS = regex.compile(r"\p{M}*")


def without_ignored(text: str, tokenizer: Tokenizer) -> str:
    """A text without the parts that a tokenizer ignores, and otherwise as it was.

    >>> without_ignored("<b>Tea</b> &amp; cake", Tokenizer(ignore="markup"))
    'Tea & cake'
    """
    return rewritten(text, preparation_of(tokenizer).ignoring)


def normalized_text(text: str, tokenizer: Tokenizer) -> str:
    """A text before it is split: without ignored parts, normalised, and folded if the tokenizer folds.

    Punctuation stays. So does white space, except that with ``ignore`` each gap becomes one space.

    >>> normalized_text("Café  K.L.T. 1,000", Tokenizer())
    'café  k.l.t. 1,000'
    >>> normalized_text("<p>Café  K.L.T. 1,000</p>", Tokenizer(fold=True, ignore="markup"))
    'cafe klt 1000'
    """
    steps = preparation_of(tokenizer)
    text = steps.normalizer(rewritten(text, steps.ignoring))
    if tokenizer.fold:
        text = rewritten(text, (folding.DROP_LAST_DOT, *steps.respelling))
    return " ".join(text.split()) if tokenizer.ignore else text


def locate_words(text: str, tokenizer: Tokenizer) -> list[Word]:
    """The words from which a tokenizer makes its n-grams, in order, each with its start and end in ``text``.

    Stop words are left out, and the others stemmed. Each character of an unspaced script is a ``Word`` marked
    ``unspaced``, except under ``words`` (whole runs), ``kiwi`` (morphemes) and ``tags``. Words that came from one
    character, as the 1 and 2 of ½ do, share its place.

    >>> [word[:3] for word in locate_words("Straße: recom-\\nmended 녹차", Tokenizer())]
    [('strasse', 0, 6), ('recommended', 8, 21), ('녹', 22, 23), ('차', 23, 24)]
    """
    steps = preparation_of(tokenizer)
    if tokenizer.kind == "tags":
        traced = traced_through(Traced.of(text), (*steps.ignoring, steps.normalizer))
        places = tags.locate_tags(traced.text)
        words = [
            Word(tag, start, end) for start, end in places for tag in named_tags([traced.text[start:end]], tokenizer)
        ]
    else:
        traced = traced_through(Traced.of(text), steps.steps)
        words = _words(traced.text, tokenizer)
    starts = traced.starts[[word.start for word in words]].tolist()
    ends = traced.ends[[word.end - 1 for word in words]].tolist()
    if tokenizer.fold:  # a mark that was folded away still belongs to its word
        ends = [_MARKS.match(text, end).end() for end in ends]
    return [Word(word.text, start, end, word.unspaced) for word, start, end in zip(words, starts, ends, strict=True)]


def _words(prepared: str, tokenizer: Tokenizer) -> list[Word]:
    if tokenizer.kind == "kiwi":
        runs = content_morphemes(prepared, tokenizer.rules)
    else:
        runs = splitting.locate_runs(prepared, tokenizer.kind != "words", tokenizer.rules)
    stem = stemming.stemmer(tokenizer.stem, tokenizer.rules) if tokenizer.stem else None
    words = []
    for run in runs:
        if run.text in tokenizer.stop_words:
            continue
        if run.unspaced:
            words += splitting.locate_characters(run)
        else:
            words.append(run._replace(text=stem(run.text)) if stem else run)
    return words
