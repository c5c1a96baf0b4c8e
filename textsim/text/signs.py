"""The signs that rules 2 keep: comparisons, and a plus or minus that ends a code.

No pattern here reads past the next ``<`` or ``>``, so a text is read in linear time.
"""

from textsim.text.characters import CURRENCY, DIGIT, LETTER, MARK, UNSPACED, WORD_PART

_BLANKS = r"[ \t]*+"
_ANY_LETTER = rf"[{LETTER}{UNSPACED}]"
_NUMBER = rf"[\-+.{CURRENCY}]*+[0-9]"


def _between_operands(sign: str) -> str:
    """A pattern for a sign that stands as a comparison does: before a number, or evenly spaced between two terms."""
    alone = rf"(?<![<>=\-]{sign})(?![<>=])"
    within_a_line = rf"(?<=[^\r\n<> \t]{_BLANKS}{sign})"
    before_a_number = rf"(?={_BLANKS}{_NUMBER})"
    spaced = rf"""(?<=[{WORD_PART})\]%"'_][ \t]++{sign})(?=[ \t]++[{WORD_PART}{CURRENCY}(\["'_@:])"""
    unspaced = rf"(?<=[{LETTER}{DIGIT}{MARK})\]]{sign})(?=[{LETTER}(])"
    return rf"{sign}{alone}{within_a_line}(?:{before_a_number}|{spaced}|{unspaced})"


_OR_EQUAL = r"(?<![<>=\-].)=(?![<>=])"
_GREATER = rf">{_OR_EQUAL}|{_between_operands('>')}"

_TAGS = (
    r"[/!?][^<>]*+>",
    rf"{_ANY_LETTER}[^<> \t\r\n]*+(?<!-)>",
    rf"{_ANY_LETTER}[^<>]*+(?<=/)>",
    rf"{_ANY_LETTER}(?=[^<>]*?=[^<> \t\r\n])[^<>]*+(?<!-)>",  # with an attribute, unlike "a<b and c>d"
)
_TAG = rf"<(?:{'|'.join(_TAGS)})"
_BRACKETS = rf"<(?![ \t])[^<>\r\n]*+(?<![ \t=\-])(?!{_GREATER})>"  # as around a title, unlike "age<18 or age>65"

_COMPARISONS = (
    r"!=(?!==)",
    rf"<{_OR_EQUAL}",
    _between_operands("<>"),
    rf"(?={_between_operands('<')})(?!{_TAG}|{_BRACKETS})<",
    rf"(?={_GREATER})(?<!(?={_TAG})<[^<>]*+)>=?",
)
COMPARISON = rf"(?=[<>!])(?:{'|'.join(_COMPARISONS)})"

_PLUS_ENDING = rf"\+{{2,3}}|\+(?![{LETTER}{DIGIT}]|/?-)"
_SHORT_CODES = (
    DIGIT,
    rf"(?<![{LETTER}{MARK}]){LETTER}{{1,2}}",
    rf"(?<![{LETTER}{MARK}])(?:aaa|bbb|ccc)",  # credit ratings
)
# Three letters are as often a prefix, as in "pre- and post-war".
_THREE_LETTERS = rf"(?<=(?<![{LETTER}{MARK}]){LETTER}{{3}})(?!-[ ,/\r\n]{{1,2}}+{LETTER})"
_LAST_HYPHEN = r"""-(?:[ \t\r\n.,;:!?)\]/"'<|*]|\Z)"""
_MINUS_ENDING = rf"""(?={_LAST_HYPHEN})(?:(?<={"|".join(_SHORT_CODES)})|{_THREE_LETTERS})-"""
CODE_ENDING = rf"(?=[+\-])(?<=[{LETTER}{DIGIT}])(?:{_PLUS_ENDING}|{_MINUS_ENDING})"
"""What follows a word and belongs to it, as in S4+, C++, A+++ and Rh-."""
