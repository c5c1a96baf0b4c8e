"""Noun phrases in Korean: runs of nouns by Kiwi's analysis, which leaves each particle outside."""

from collections.abc import Collection, Iterator, Sequence

from textsim.keyphrases.english import may_be_in_phrase
from textsim.keyphrases.phrase import MOST_WORDS, Phrase
from textsim.text.characters import normalize
from textsim.text.morphemes import Morpheme, tagged_morphemes

NOUNS = ("NNG", "NNP", "SL", "SH")
"""Common and proper nouns, and words in Latin letters or Chinese characters, by Kiwi's tags."""
PREDICATE_SUFFIXES = ("XSV", "XSA", "XSM")
"""What makes a verb, an adjective or an adverb of the noun before it, as 하 does in 발표하다."""
VAGUE_NOUNS = frozenset({
    "가운데", "결과", "경우", "관련", "그동안", "내일", "다음", "당시", "대부분", "동안", "때문", "마지막",
    "모두", "사실", "어제", "오늘", "올해", "요즘", "이날", "이번", "이상", "이전", "이하", "이후",
    "일부", "자체", "정도", "지금", "지난해", "진짜", "처음", "최근", "현재",
})  # fmt: skip
LONGEST_PLAIN_NOUN = 2
"""In syllables. A longer noun is nearly always a compound."""
PLURAL_AND_ADJECTIVE_SUFFIXES = ("들", "적", "님", "씩", "쯤", "끼리")


def korean_phrases(text: str, stop_words: Collection[str]) -> Iterator[Phrase]:
    """The candidates of a text, with the foreign words that stand among its nouns."""
    morphemes = tagged_morphemes(text)
    run: list[Morpheme] = []
    for morpheme, following in zip(morphemes, [*morphemes[1:], None], strict=False):
        gap = text[run[-1].end : morpheme.start] if run else " "
        belongs = _belongs(morpheme, following, is_attached=not gap) and normalize(morpheme.text) not in stop_words
        if not belongs or gap not in ("", " "):
            yield from _as_phrases(run, text)
            run = []
        if belongs:
            run.append(morpheme)
    yield from _as_phrases(run, text)


def _belongs(morpheme: Morpheme, following: Morpheme | None, is_attached: bool) -> bool:
    next_part = following if following is not None and following.start == morpheme.end else None
    if morpheme.tag == "SL" and morpheme.text.islower() and not may_be_in_phrase(morpheme.text):
        return False
    if morpheme.tag in NOUNS:
        is_predicate = next_part is not None and _makes_predicate(next_part)
        return not is_predicate and morpheme.text not in VAGUE_NOUNS
    if morpheme.tag == "XSN":
        return is_attached and morpheme.text not in PLURAL_AND_ADJECTIVE_SUFFIXES
    if morpheme.tag in ("XPN", "SN", "SO"):  # a prefix, or a number or hyphen inside a name: 코로나19, 5G, GPT-4
        leads_on = next_part is not None and next_part.tag in (*NOUNS, "SN")
        return leads_on or (is_attached and morpheme.tag == "SN")
    return is_attached and morpheme.text in ("++", "#")


def _makes_predicate(suffix: Morpheme) -> bool:
    return suffix.tag.startswith(PREDICATE_SUFFIXES) or suffix.text == "적"


def _as_phrases(run: Sequence[Morpheme], text: str) -> Iterator[Phrase]:
    """A long run, as in a headline, is cut at its spaces."""
    word_starts = [at for at, morpheme in enumerate(run) if at == 0 or morpheme.start > run[at - 1].end]
    size = MOST_WORDS if len(word_starts) <= MOST_WORDS else 2
    cuts = word_starts[::size]
    for first, stop in zip(cuts, [*cuts[1:], len(run)], strict=False):
        part = run[first:stop]
        start, end = part[0].start, part[-1].end
        if end - start > 1 and any(morpheme.tag in NOUNS for morpheme in part):
            unspaced = normalize(text[start:end]).replace(" ", "")  # writers space a compound as they please
            is_plain_noun = [morpheme.tag for morpheme in part] == ["NNG"] and end - start <= LONGEST_PLAIN_NOUN
            yield Phrase(start, end, (unspaced,), is_one_word=is_plain_noun)
