"""Numbers under rules 2: their signs, their separators, and their one spelling."""

import re

from textsim.text.characters import CURRENCY, DIGIT, HANGUL, LETTER, MARK, UNSPACED, WORD_PART
from textsim.text.rewriting import Rewrite

EXPONENT = "[0-9]e"
_UNIT = rf"""[%°'"′”{CURRENCY}{UNSPACED}]"""
_LINKED_TO_THE_LEFT = (
    rf"[{LETTER}{DIGIT}{MARK}{HANGUL}\-+.)\]}}_]-",  # COVID-19, 73-76, 73--76
    rf"[0-9]{_UNIT}-",  # 5%-10%, 3月-5月
    r"\+/-",
)
MINUS = rf"-(?:(?<!{'|'.join(_LINKED_TO_THE_LEFT)})|(?<={EXPONENT}-))"
"""A hyphen that is a sign, if a digit follows."""

_GROUPED = re.compile(
    r"""[1-9]\d{0,2} (?:,\d{3})+ (?:\.(?P<after_commas>\d+))?
      | [1-9]\d? (?:,\d\d)+ ,\d{3} (?:\.(?P<after_lakhs>\d+))?
      | [1-9]\d{0,2} (?:'\d{3})+ (?:[.,](?P<after_apostrophes>\d+))?
      | [1-9]\d{0,2} (?:\.\d{3})+ ,(?P<after_dots>\d+)
      | [1-9]\d{0,2} (?:\.\d{3}){2,}""",
    re.VERBOSE,
)


def is_address(numeral: str) -> bool:
    """Whether digits and dots may be an IP address: four groups up to 255, none with a leading zero."""
    groups = numeral.split(".")
    return len(groups) == 4 and all(re.fullmatch(r"0|[1-9]\d{0,2}", group) and int(group) < 256 for group in groups)


def _plain_numeral(numeral: str) -> str:
    """Drop thousands separators, and write a decimal comma as a point. A list such as 1,2,3 stays as it is."""
    if (grouped := _GROUPED.fullmatch(numeral)) and not is_address(numeral):
        whole = numeral[: grouped.start(grouped.lastgroup)] if grouped.lastgroup else numeral
        decimals = f".{grouped[grouped.lastgroup]}" if grouped.lastgroup else ""
        return re.sub(r"\D", "", whole) + decimals
    return numeral.replace(",", ".") if re.fullmatch(r"\d+,\d+", numeral) else numeral


_FIRST_DIGIT = "[0-9](?<![0-9]{2})"  # a pattern that opens with the look behind is ten times as slow
_REST_OF_A_PLAIN_DECIMAL = r"[0-9]*+\.[0-9]++(?![.,'][0-9])"
PLAIN_NUMERALS = Rewrite(rf"{_FIRST_DIGIT}(?!{_REST_OF_A_PLAIN_DECIMAL})[0-9]*+(?:[.,'][0-9]++)++", _plain_numeral)

COMPLETING = (
    Rewrite(rf"\.(?=[0-9])(?<![{WORD_PART}.)\]}}%!?_*]\.)", "0.", needs="."),
    Rewrite(rf"{MINUS}{CURRENCY} ?\K(?=[0-9])", "-", needs="-"),
)
"""The steps that write .5 as 0.5, and hand the sign of -$5 on to the number."""
