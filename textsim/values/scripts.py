"""One spelling for a name in several scripts and encodings."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from textsim.text.folding import fold_characters

if TYPE_CHECKING:
    from opencc import OpenCC

KOREAN_SURNAMES = {
    "김": "kim gim", "이": "lee yi rhee ri li i", "박": "park pak bak", "최": "choi choe",
    "정": "jung jeong chung chong", "곽": "kwak",
    "강": "kang", "조": "cho", "윤": "yoon", "장": "jang", "임": "lim im yim rim", "한": "han hahn", "오": "oh",
    "서": "seo suh", "신": "shin", "권": "kwon", "황": "hwang whang", "안": "ahn", "송": "song", "류": "ryu yoo lyu",
    "유": "yoo you ryu", "전": "jeon", "홍": "hong", "고": "ko koh", "문": "moon", "양": "yang ryang", "손": "son sohn",
    "배": "bae", "백": "baek paik", "허": "heo huh hur", "남": "nam", "심": "shim", "노": "noh roh", "하": "ha",
    "성": "sung", "차": "cha", "주": "joo", "우": "woo", "구": "koo", "민": "min", "나": "na ra",
    "진": "jin", "지": "ji", "엄": "um eom", "채": "chae", "원": "won", "천": "chun", "방": "bang", "공": "kong",
    "현": "hyun", "함": "ham", "변": "byun", "염": "yeom", "여": "yeo", "추": "choo", "도": "do", "소": "so",
    "석": "seok", "선": "sun", "설": "seol", "마": "ma", "길": "gil", "연": "yeon", "위": "wi", "표": "pyo",
    "명": "myung", "기": "ki", "반": "ban", "왕": "wang", "금": "keum", "옥": "ok", "육": "yook", "리": "ri lee",
}  # fmt: skip
"""The commonest, with the spellings that their bearers use."""

_MOJIBAKE = re.compile("[Â-ô][\x80-¿ŒœŠšŸŽžƒˆ˜–-›€™]|[РС][Ђ-Џђ-џ°-»].?[РС]")
_LATEX_ACCENT = re.compile(
    r"""\{?\\(?:["'`^~=.]|[cuvHkr](?=[{ ]) ?)\{?\\?([A-Za-z])\}*|\{\\(ss|ae|oe|aa|o|l|i)\}""", re.IGNORECASE
)
_HAN = re.compile("[\u3400-\u9fff]")
_ALPHABETS = re.compile("[\u0370-\u052f\u0531-\u058f\u10a0-\u10ff]+")  # Greek, Cyrillic, Armenian and Georgian
_SYLLABIC_NAME = re.compile("[가-힣\u3400-\u9fffぁ-ゖー ]{2,12}")
_LATIN_NAME = re.compile("[a-z]+(?: [a-z]+){0,3}")

_SOUND_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("x", "ks"), ("ph", "f"), ("w", "v"), ("[jy]", "i"), ("[kc]k|c(?!h)|q", "k"), ("kh", "h"), ("t?s?ch", "ch"),
        ("ou|oo", "u"), ("ee", "i"), ("ie", "e"), (r"(.)\1+", r"\1"),
    ]
]  # fmt: skip
_SYLLABLE_RULES = [
    (re.compile(pattern), sound)
    for pattern, sound in [
        ("sh", "s"), ("ch", "j"), ("k", "g"), ("t", "d"), ("p", "b"), ("r", "l"), ("e?ui|ee|yi", "i"), ("ae", "e"),
        ("e?[ou]+", "o"), ("wo", "o"), ("h(?![aeiowy])", ""), (r"(.)\1+", r"\1"),
    ]
]  # fmt: skip


def without_mojibake(text: str) -> str:
    """A text whose UTF-8 was read in another encoding, as it was meant.

    >>> without_mojibake("ZoÃ« MÃ¼ller")
    'Zoë Müller'
    """
    if not _MOJIBAKE.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def plain_letters(text: str) -> str:
    """Lower case with no accents or escapes, Han simplified, and other alphabets in Latin letters.

    >>> plain_letters("Sch&#228;uble"), plain_letters("遠方的燈"), plain_letters("Волков")
    ('schauble', '远方的灯', 'volkov')
    """
    if "&" in text and ";" in text:
        text = html.unescape(text)
    if "\\" in text:
        text = _LATEX_ACCENT.sub(lambda found: found[1] or found[2], text)
    if text.isascii():
        return text.lower()
    text = _ALPHABETS.sub(lambda found: romanised(found[0]).replace("'", ""), unicodedata.normalize("NFKC", text))
    text = fold_characters(text.casefold())
    return str(_simplifier().convert(text.encode(errors="replace").decode())) if _HAN.search(text) else text


def romanised(text: str) -> str:
    """In Latin letters, character by character. Hangul follows the Revised Romanization, and Han follows pinyin."""
    from anyascii import anyascii

    return anyascii(text).lower()


@lru_cache(maxsize=1 << 16)
def sound_of(word: str) -> str:
    """A key that the usual transliterations of a word share.

    >>> sound_of("arkadiy") == sound_of("arkadii"), sound_of("aleksey") == sound_of("alexei")
    (True, True)
    """
    return _respelled(word, _SOUND_RULES)


def latin_names(spellings: Sequence[str]) -> dict[int, int]:
    """For each name in Latin letters that romanises another of the names, in Hangul, Han or kana, that one's place.

    Romanisations lose distinctions. Of several names that fit, the one whose standard spelling is nearest is taken.

    >>> latin_names(["박지민", "ji min park", "choi eun young", "최은영", "kim do hyun"])
    {1: 0, 2: 3}
    """
    originals = {at: name for at, name in enumerate(spellings) if not name.isascii() and _SYLLABIC_NAME.fullmatch(name)}
    latin = [at for at, name in enumerate(spellings) if _LATIN_NAME.fullmatch(name)] if originals else []
    by_sound = defaultdict(list)
    for at, name in originals.items() if latin else ():
        for spelling in _romanisations(name.replace(" ", "")):
            by_sound[_respelled(spelling, _SYLLABLE_RULES)].append((spelling, name, at))
    links = {}
    for at in latin:
        words = spellings[at].split()
        orders = {"".join(words), "".join(words[-1:] + words[:-1])}
        fits = [
            (OSA.distance(order, spelling), name, original)
            for order in orders
            for spelling, name, original in by_sound.get(_respelled(order, _SYLLABLE_RULES), ())
        ]
        if fits:
            links[at] = min(fits)[2]
    return links


def _romanisations(name: str) -> Iterator[str]:
    yield romanised(name)
    if len(name) <= 4:
        yield from (surname + romanised(name[1:]) for surname in KOREAN_SURNAMES.get(name[0], "").split())


def _respelled(word: str, rules: Sequence[tuple[re.Pattern[str], str]]) -> str:
    for pattern, sound in rules:
        word = pattern.sub(sound, word)
    return word


@cache
def _simplifier() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")
