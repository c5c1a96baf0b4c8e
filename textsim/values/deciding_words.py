"""The words that tell apart two things whose names are otherwise alike: sizes, numerals, colours and opposites."""

import re
from enum import IntFlag, auto

from textsim.values.quantities import UNITS


class Role(IntFlag):
    """What a word does in a name."""

    OPTIONAL = auto()
    """An article, a title or a legal form: nothing is lost if one name leaves it out."""
    MARKS_VARIANT = auto()
    """A name with it is not the name without it."""
    NUMBER = auto()
    CODE = auto()


OPTIONAL = "~"
"""What the word for a title, a legal form or a work's year starts with, as no word of a text can."""

_ALTERNATIVES = (
    "jr sr",
    "~mr ~mrs",
    "xxs xs s m l xl xxl xxxl small medium large 소형 중형 대형",
    "black white red blue green yellow pink purple orange brown gray silver gold navy beige"
    " 블랙 화이트 레드 블루 그린 핑크 그레이 실버 골드 네이비 베이지",
    "men mens women womens boys girls kids male female 남성 여성 남자 여자 남성용 여성용",
    "north south east west northern southern eastern western northeast northwest southeast southwest",
    "left right", "upper lower", "front rear", "indoor outdoor", "inner outer", "bull bear", "long short", "buy sell",
    "import export", "junior senior", "major minor", "spring summer autumn fall winter", "wired wireless",
    "상 중 하", "상권 중권 하권", "상반기 하반기",
)  # fmt: skip
_GROUPS = {word: group for group, words in enumerate(_ALTERNATIVES) for word in words.split()}
_BASE_UNITS = sorted({base for base, _ in UNITS.values()})
FIRST_AMOUNT_GROUP = len(_ALTERNATIVES)
FORM_GROUP = FIRST_AMOUNT_GROUP + len(_BASE_UNITS)
NUMBER_GROUP = FORM_GROUP + 1
NO_GROUP = NUMBER_GROUP + 1

_MARKS = (
    "non not no without anti un decaf inverse 비 무",
    "erratum errata corrigendum correction retraction reply 정정",
    "live remix acoustic instrumental unplugged karaoke demo",
    "upgrade refurbished refill plus pro max mini ultra lite 플러스 프로 미니",
)
_VARIANT_MARKS = {word for words in _MARKS for word in words.split()}
_ARTICLES = {"the", "and", "of"}
_NUMERALS = (
    "one two three four five six seven eight nine ten eleven twelve",
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx",
)
NUMERALS = {word: str(value) for words in _NUMERALS for value, word in enumerate(words.split(), 1)}
_AMOUNT = re.compile(rf"[0-9.]+({'|'.join(_BASE_UNITS)})")
_NUMBER = re.compile(r"-?[0-9]{1,4}(?:[.\-][0-9]+)*[^\W\d]?|[a-z][0-9]{1,2}")


def role_and_group(word: str) -> tuple[int, int]:
    """A word's ``Role``, and its group: two names that each have their own word of one group name two things."""
    if word.isalpha():
        role = Role.OPTIONAL if word in _ARTICLES else Role.MARKS_VARIANT if word in _VARIANT_MARKS else 0
        return role, _GROUPS.get(word, NO_GROUP)
    if word.startswith(OPTIONAL) and word[1:].isdigit():
        return Role.OPTIONAL, NUMBER_GROUP
    if word.startswith(OPTIONAL):
        return Role.OPTIONAL, _GROUPS.get(word, NO_GROUP if word in ("~co", "~title") else FORM_GROUP)
    if amount := _AMOUNT.fullmatch(word):
        return Role.NUMBER, FIRST_AMOUNT_GROUP + _BASE_UNITS.index(amount[1])
    if _NUMBER.fullmatch(word):
        return Role.NUMBER, NUMBER_GROUP
    if not any(map(str.isdigit, word)):
        return 0, NO_GROUP
    return (Role.NUMBER | Role.CODE, NO_GROUP) if word.isascii() and len(word) >= 4 else (Role.NUMBER, NUMBER_GROUP)
