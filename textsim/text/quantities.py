"""The numbers of a text with the part that each plays: a price, a date, a counter."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from textsim.text.numbers import numbers_in

Role = Literal["amount", "number", "date", "incidental"]
"""An amount is money, a dose or a measure. An incidental number says when or how often a text was served."""

REACH = 60
"""How far along its line a number's label is looked for."""

_CURRENCY = "$€£¥₩₹₽₺₫฿¢"
_UNITS = (
    r"[mµμnk]?g|mcg|[mcdµμ]?l|iu|mmol|oz|lbs?|[mck]m|[kmgt]b|[kmg]?hz|k?wh?|mah|usd|eur|gbp|krw|jpy|cny|chf"
    r"|dollars?|euros?|pounds?|cents?|won|yen|percent|(?:milli|micro|kilo)?grams?|(?:milli)?lit(?:re|er)s?"
    r"|tablets?|pills?|capsules?|drops?|doses?|units?|million|billion|руб\w*|мг|мл|кг"
)
_UNIT = (
    rf"[%‰°{_CURRENCY}]|(?:{_UNITS})(?![a-zа-я])|[십백천만억조]* ?(?:원|달러|퍼센트|그램|리터)|[만억정알万億亿元円圓]"
)
_NUMERAL = re.compile(rf"(\d+(?:(?:[.,:/'’\u00a0\u202f]|[-–]{{1,2}})\d+)*)(?: ?((?i:{_UNIT})))?")
_SIGNS = re.compile(rf"((?:[<>≤≥]=? ?)?(?:[-−]?[{_CURRENCY}] ?)?)((?<![\w.)\]-])[-−]?\.?)?\Z")
_LONGEST_SIGNS = 7
_SIGN_ENDS = frozenset(f"<>≤≥=-−.{_CURRENCY}")
_SHORTENED_RANGE = re.compile(r"(\d+)[-–]{1,2}(\d+)")

_MONTHS = "january|february|march|april|may|june|july|august|september|october|november|december"
_MONTH = rf"(?:{_MONTHS}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
_DATE = re.compile(r"(?:19|20)\d\d(?:[-–./]\d+)*|\d\d?[-./]\d\d?[-./]\d{2,4}|\d\d?:\d\d")
_BEFORE_A_DATE = re.compile(rf"\b{_MONTH}\.? $")
_AFTER_A_DATE = re.compile(rf"(?:st|nd|rd|th|\.)? ?{_MONTH}| ?[ap]\.?m\b|[년월일시年月日時点]")

_AMOUNT_LABEL = re.compile(
    r"(?:(?<![a-z])(?:prices?|costs?|rent|fees?|fare|total|amount|balance|salary|wages?|pay|deposit|dos(?:e|age)|tax"
    r"|usd|eur|gbp|krw|preis|miete|prix|loyer|precio|prezzo|preço|цена|сумма)(?![a-z])|가격|금액|요금|월세|보증금|임대료"
    r"|급여|용량|단가|价格|金额|価格|料金)[^\d.;]{0,20}$"
)
_STAMP_LABEL = re.compile(
    r"(?:^\W*(?:date|sent|received|time|datum|날짜|日期)\s*[:：]|copyright|©|\b(?:updated?|modified|posted|published"
    r"|printed|generated|retrieved|accessed|fetched|created|exported|timestamp)|작성일|등록일|수정일?|입력|게시일"
    r"|更新|发布)"
)
_COUNTER_LABEL = re.compile(
    r"(?:\b(?:views|viewed|hits|likes|visitors?|downloads|followers|(?:comments|replies|lines):|page(?: \d+ of)?)"
    r"|조회수?|추천수?|댓글|좋아요|阅读|浏览|閲覧数?)\W{0,3}$|^(?:message-id|references|in-reply-to|xref|path|x-[\w-]+):"
    r"|(?:https?://|www\.)\S*$"
)
_COUNTED = re.compile(
    r"k? (?:views?|hits|likes|comments|replies|visitors|downloads|followers|\w+ ago)\b|(?:분|시간|일) 전\b"
)
_TIME_STAMP = re.compile(r"\d:\d\d:\d\d")
_HASH = re.compile(r"(?=\d*[a-f])[0-9a-f-]{12}")

_NAMED: dict[Role, list[str]] = {
    "number": [
        "one two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty sixty ninety"
        " hundred thousand million billion once twice",
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "i ii iii iv v vi vii viii ix x xi xii",
        "一 二 两 三 四 五 六 七 八 九 十 百 千 万",
        "한 두 세 네 다섯 여섯 일곱 여덟 아홉 열",
        "상반기 하반기",
    ],
    "date": [
        _MONTHS.replace("|", " "),
        "monday tuesday wednesday thursday friday saturday sunday",
        "월요일 화요일 수요일 목요일 금요일 토요일 일요일",
        "오전 오후",
    ],
}
_SERIES = {
    word: (role, series) for role, all_series in _NAMED.items() for series in all_series for word in series.split()
}
_WORD = re.compile(r".요일|오[전후]|[상하]반기|[\u4e00-\u9fff]|[^\W\d_\u4e00-\u9fff]+")


class Quantity(NamedTuple):
    """A number as it is written at ``start``, with any currency, comparison or unit."""

    start: int
    written: str
    value: tuple[str, ...]
    """The same for every way to write the number. A date or a range has several parts."""
    sign: str
    unit: str

    @property
    def is_measured(self) -> bool:
        """Whether it has a currency or a unit."""
        return bool(self.unit or self.sign.strip("<>≤≥= "))

    def equals(self, other: "Quantity") -> bool:
        """Whether two say the same. A sign or unit that only one of them has, or spells out, is no difference."""
        signs_differ = self.sign and other.sign and self.sign != other.sign
        units_differ = self.unit != other.unit and all(0 < len(unit) <= 3 for unit in (self.unit, other.unit))
        return self.value == other.value and not signs_differ and not units_differ


def quantities_in(text: str, start: int, end: int) -> Iterator[Quantity]:
    """The numbers that start in a stretch of a text.

    >>> [(each.written, each.value) for each in quantities_in("pp. 221-8: $1,900.00 or 5 mg", 0, 25)]
    [('221-8', ('221', '228')), ('$1,900.00', ('1900',)), ('5 mg', ('5',))]
    """
    for found in _NUMERAL.finditer(text, start, end + 12):  # a unit may follow the stretch
        first = found.start()
        if first >= end:
            return
        has_signs = not _SIGN_ENDS.isdisjoint(text[max(0, first - 2) : first])
        signs = _SIGNS.search(text, max(0, first - _LONGEST_SIGNS), first) if has_signs else None
        prefix, sign = (signs[0], signs[1].strip("-− ")) if signs else ("", "")
        unit = (found[2] or "").lower().replace(" ", "")
        yield Quantity(first - len(prefix), prefix + found[0], _value(prefix + found[1]), sign, unit)


@lru_cache(maxsize=1 << 14)
def _value(numeral: str) -> tuple[str, ...]:
    if ends := _SHORTENED_RANGE.fullmatch(numeral):
        first, last = ends.groups()
        in_full = first[: -len(last)] + last
        return first.lstrip("0"), (in_full if in_full > first else last).lstrip("0")
    numbers = numbers_in(numeral)
    return tuple((number.rstrip("0").rstrip(".") if "." in number else number).lstrip("0") for number in numbers)


def role_of(quantity: Quantity, text: str, column: str = "") -> Role:
    """What a number is, by its form and by the words beside it. The name of its column counts as a label.

    >>> text = "Posted: 2025-03-04\\nFrom 1 May, rent in block 7 is $900."
    >>> [role_of(each, text) for each in quantities_in(text, 0, len(text))]
    ['incidental', 'date', 'amount', 'amount']
    """
    if quantity.is_measured:
        return "amount"
    end = quantity.start + len(quantity.written)
    before = _line_before(text, quantity.start)
    after = text[end : end + REACH].partition("\n")[0].lower()
    label = before or f"{column.lower().replace('_', ' ')}: "
    if _is_incidental(quantity.written, label, after):
        return "incidental"
    if _DATE.fullmatch(quantity.written) or _BEFORE_A_DATE.search(before) or _AFTER_A_DATE.match(after):
        if _STAMP_LABEL.search(label):
            return "incidental"
        could_be_a_sum = quantity.written.isdigit() and not _AFTER_A_DATE.match(after)  # 1900
        if not (could_be_a_sum and _AMOUNT_LABEL.search(label) and not _BEFORE_A_DATE.search(before)):
            return "date"
    if not before.strip() and after.startswith((". ", ") ")) and len(quantity.written) < 3:  # an item of a list
        return "incidental"
    return "amount" if _AMOUNT_LABEL.search(label) else "number"


def is_stamp(text: str, start: int) -> bool:
    """Whether a date at this place says when the text was written or fetched."""
    return bool(_STAMP_LABEL.search(_line_before(text, start)))


def _line_before(text: str, start: int) -> str:
    return text[max(0, start - REACH) : start].rpartition("\n")[2].lower()


def _is_incidental(written: str, before: str, after: str) -> bool:
    word = before.rpartition(" ")[2] + written + after.partition(" ")[0]
    return bool(
        _COUNTER_LABEL.search(before) or _COUNTED.match(after) or _TIME_STAMP.search(written) or _HASH.search(word)
    )


def changed_name(a: str, b: str) -> tuple[Role, str, str] | None:
    """A number, month or day that two short normalised texts name differently, and each one's word for it.

    >>> changed_name("on tuesday", "by friday"), changed_name("two", "2")
    (('date', 'tuesday', 'friday'), None)
    """
    in_a = [word for word in _WORD.findall(a) if word in _SERIES]
    in_b = [word for word in _WORD.findall(b) if word in _SERIES] if in_a else []
    for word in in_a:
        for other in in_b:
            if _SERIES[word] == _SERIES[other] and word not in in_b and other not in in_a:
                return _SERIES[word][0], word, other
    return None
