"""Noun phrases in English, without a tagger: the runs of words between function words, verbs and punctuation.

Other scripts pass through here too. Hiragana writes the particles and endings of Japanese, so it ends a run as well.
"""

from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import regex

from textsim.keyphrases.phrase import MOST_WORDS, Phrase
from textsim.text.characters import UNSPACED, normalize
from textsim.text.stemming import stemmer
from textsim.text.tokenizer import DEFAULT_RULES

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}]"
_CHINESE_FUNCTION_WORDS = "的了是在和与與及或也都就而把被这這那我你他她们們很吗嗎呢"
_TOKEN = regex.compile(
    rf"(?:https?://|www\.)\S+|[\w.+-]{{1,64}}@\w[\w.-]+"
    rf"|(?P<word>{_LETTER}+(?:(?:[-_'’]|\.(?=[\p{{Ll}}\d])){_LETTER}+)*(?:\+\+|#)?)"
    rf"|(?P<unspaced>[[\p{{Han}}\p{{Katakana}}ー]--[{_CHINESE_FUNCTION_WORDS}]]+)|\S|[\r\n\v\f\x85\u2028\u2029]",
    regex.V1,
)
_ADVERB = regex.compile(r".{3,}(?<!app|supp|fami|anoma|assemb|monopo|ita|butterf)ly")
_ADJECTIVE = regex.compile(r".{3,}(?:al|ic|ive|ous|able|ible|ful|less|ent|ant|ar|est)")
_PARTICIPLE = regex.compile(r".{2,}[^e]ed")
UNSPACED_LENGTHS = range(2, 11)
NAMES_LIKE_FUNCTION_WORDS = ("IT", "US", "WHO")

_normalised = lru_cache(1 << 16)(normalize)


class WordLists(NamedTuple):
    """The sections of ``english_words.txt``, with each verb in all its forms."""

    determiners: set[str]
    before_verb: set[str]
    breaking: set[str]
    verbs: set[str]
    nouns_or_verbs: set[str]
    vague_nouns: set[str]


class Token(NamedTuple):
    """A normalised word and its place. Punctuation is the empty word."""

    word: str
    start: int
    end: int


def english_phrases(text: str, stop_words: Collection[str]) -> Iterator[Phrase]:
    """The candidates of a text. None crosses a line's end or holds a comma, so each is one tag as it stands."""
    lexicon, before = _lexicon(), ""
    run: list[Token] = []
    for found in _TOKEN.finditer(text + "."):
        word = _normalised(found["word"] or "")
        if (found[0] in NAMES_LIKE_FUNCTION_WORDS or may_be_in_phrase(word)) and word not in stop_words:
            run.append(Token(word, *found.span()))
            continue
        if run:
            yield from _noun_phrases(run, before, word, lexicon)
        run, before = [], word
        if found["unspaced"] and len(found[0]) in UNSPACED_LENGTHS and normalize(found[0]) not in stop_words:
            yield Phrase(found.start(), found.end(), (normalize(found[0]),), is_one_word=len(found[0]) < 4)


@lru_cache(1 << 16)
def may_be_in_phrase(word: str) -> bool:
    """Whether a normalised word is none of a number, a function word and an adverb."""
    has_letter = any(map(str.isalpha, word))
    return has_letter and word not in _lexicon().breaking and not _ADVERB.fullmatch(word)


def _noun_phrases(run: list[Token], before: str, after: str, lexicon: WordLists) -> Iterator[Phrase]:
    """Cut a run of content words at its verbs. ``before`` and ``after`` are the words around it."""
    words = [before, *(token.word for token in run), after]
    phrase: list[Token] = []
    for at, token in enumerate(run):
        if _is_verb(*words[at : at + 3], is_first=not phrase, is_last=at == len(run) - 1, lexicon=lexicon):
            yield from _as_phrase(phrase, lexicon)
            phrase = []
        else:
            phrase.append(token)
    yield from _as_phrase(phrase, lexicon)


def _is_verb(before: str, word: str, after: str, *, is_first: bool, is_last: bool, lexicon: WordLists) -> bool:
    has_object = after in lexicon.determiners
    if is_first and before in lexicon.before_verb:
        return True
    if _PARTICIPLE.fullmatch(word):  # an adjective in "distributed systems" and "web-based tools"
        return is_last or word in lexicon.verbs or (not is_first and "-" not in word)
    if word.endswith("ing"):  # a noun in "problem solving"
        is_known_verb = word in lexicon.verbs or word in lexicon.nouns_or_verbs
        return has_object or (is_known_verb and (is_first or not is_last))
    if word in lexicon.nouns_or_verbs:
        return has_object or (is_first and before in ("to", "that", "which")) or (word.endswith("s") and not is_last)
    return has_object or word in lexicon.verbs


def _as_phrase(tokens: list[Token], lexicon: WordLists) -> Iterator[Phrase]:
    tokens = tokens[-MOST_WORDS:]  # the head of a noun phrase is at its end
    if not tokens or (len(tokens) == 1 and (tokens[0].word in lexicon.vague_nouns or len(tokens[0].word) == 1)):
        return
    stem, head = stemmer("english", DEFAULT_RULES), tokens[-1].word
    words = tuple(stem(part) for token in tokens for part in token.word.split("-"))
    may_be_verb = len(tokens) == 1 and head.endswith("ing")
    is_doubtful = may_be_verb or head in lexicon.vague_nouns or _ADJECTIVE.fullmatch(head) is not None
    yield Phrase(tokens[0].start, tokens[-1].end, words, len(words) == 1, is_doubtful)


@cache
def _lexicon() -> WordLists:
    _, *parts = regex.split(r"\[(.*)\]", files(__package__).joinpath("english_words.txt").read_text("utf-8"))
    section = {name: set(words.split()) for name, words in zip(parts[::2], parts[1::2], strict=True)}
    determiners, before_verb = section["determiners"], section["before a verb"]
    return WordLists(
        determiners,
        before_verb,
        breaking=determiners | before_verb | section["other function words"] | section["vague adjectives"],
        verbs=_inflected(section["verbs"]),
        nouns_or_verbs=_inflected(section["verbs that are also nouns"]),
        vague_nouns={noun + ending for noun in section["vague nouns"] for ending in ("", "s", "es")},
    )


def _inflected(verbs: set[str]) -> set[str]:
    """Every regular form of each verb, among some that no one writes."""
    forms = set()
    for verb in verbs:
        bases = verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"
        forms |= {verb, verb + "s", *(base + ending for base in bases for ending in ("es", "ed", "ing"))}
    return forms
