"""The numbers of a text, in digits and in words."""

import re

from textsim.text.numbers import numbers_in

_COUNTING = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
    " eighteen nineteen twenty"
)
_VALUES = {word: str(value) for value, word in enumerate(_COUNTING.split())}
NUMBER_WORDS = frozenset(
    f"""{_COUNTING} thirty forty fifty sixty seventy eighty ninety hundred thousand million billion trillion once twice
    first second third fourth fifth sixth seventh eighth ninth tenth ii iii iv vi vii viii ix xi xii
    january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday
    一 二 两 三 四 五 六 七 八 九 十 百 千 万 億 亿 두 세 네 다섯 여섯 일곱 여덟 아홉 열
    상반기 하반기 오전 오후""".split()
)
_KOREAN_DATE_OR_SUM = re.compile(r"[월화수목금토일]요일|[일이삼사오육칠팔구십]+[십백천만억월]")
_DIGIT = re.compile(r"\d")
_SHORTENED_RANGE = re.compile(r"(?<![\d-])(\d+)-{1,2}(\d+)(?![\d-])")


def is_number(unit: str) -> bool:
    """Whether a unit is a number or names one, or a month or a day."""
    return unit[0].isdigit() or unit in NUMBER_WORDS or (unit[0] > "\x7f" and bool(_KOREAN_DATE_OR_SUM.match(unit)))


def in_digits(word: str) -> str:
    """A word that counts, as its number; any other as it is."""
    return _VALUES.get(word, word)


def values_in(text: str) -> list[str]:
    """The numbers in digits, each in one spelling. A page range is written out.

    >>> values_in("pp. 221-8: $1,900.00 or 05 mg")
    ['221', '228', '1900', '5']
    """
    if not _DIGIT.search(text):
        return []
    numbers = numbers_in(_SHORTENED_RANGE.sub(_in_full, text))
    return [(number.rstrip("0").rstrip(".") if "." in number else number).lstrip("0") for number in numbers]


def _in_full(found: re.Match[str]) -> str:
    first, last = found.groups()
    written_out = first[: -len(last)] + last
    return f"{first}-{written_out if written_out > first and len(first) > 2 else last}"
