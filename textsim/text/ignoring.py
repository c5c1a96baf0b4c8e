"""The parts of a text that ``ignore=`` leaves out. These steps see the text as it was given."""

import html
import re
from typing import Literal

from textsim.text.characters import DIGIT, LETTER, MARK, UNSPACED
from textsim.text.quotes import DropQuotes
from textsim.text.rewriting import Rewrite, Step

Ignorable = Literal["markup", "quotes", "links"]

INLINE_TAGS = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "inf",
    "ins", "kbd", "mark", "nobr", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u",
    "var", "wbr",
})  # fmt: skip
"""Tags that may stand inside a word."""

_NAME = r"[a-zA-Z][\w:.\-]*+"
# Without a value among them, several "attributes" are more likely the middle of "a<b and c>d".
_ATTRIBUTES = rf"""(?:\s++{_NAME})?\s*+/?|\s(?=[^<>=]*+=)(?:=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|[^<>])*+"""
_UNSEEN = (
    r"<!--(?:(?!<!--|-->).)*+-->",
    r"<script\b(?:(?!</?script\b).)*+</script\s*+>",
    r"<style\b(?:(?!</?style\b).)*+</style\s*+>",
    r"<!\[CDATA\[|\]\]>",
    r"<[!?][a-z\[][^<>]*+>",
)


def _in_place_of(tag: str) -> str:
    name = re.split(r"[\s/>]", tag.lstrip("</"), maxsplit=1)[0]
    return "" if name.lower() in INLINE_TAGS else "\n"


_MARKUP = (
    Rewrite(rf"(?is-f){'|'.join(_UNSEEN)}", "", needs="<"),
    Rewrite(r"(?i-f)<sup>(?<=\d<sup>)(?=[\d\-−])", " ", needs="<"),  # a power is no further digit
    Rewrite(rf"</?{_NAME}(?:{_ATTRIBUTES})>", _in_place_of, needs="<"),
    Rewrite(r"&(?:#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,31};|nbsp)", html.unescape, needs="&"),
)

_SPACED = rf"{LETTER}{DIGIT}{MARK}"
_HOST = rf"(?:[{_SPACED}\-]{{1,63}}+\.){{1,8}}"
# A host without a scheme needs a path and a usual ending, since Amazon.com is a name and Node.js/React is two.
_USUAL_ENDINGS = (
    "com|org|net|edu|gov|info|biz|app|dev|link|page|shop|site|xyz"
    "|ai|at|au|be|br|ca|cc|ch|cn|co|de|do|ee|es|eu|fm|fr|gd|gg|gl|gy|in|io|is|it|jp|kr|la|li|ly|me|ms|nl|ru|st|to|tv|tw|uk|us"
)
_URL_START = rf"[a-z]{{2,10}}+://|www\.(?=\w)|mailto:|{_HOST}(?:{_USUAL_ENDINGS})/"
_URL_PART = rf"[{_SPACED}\-._~:/?#@!$&*+,;=%]"
# An unspaced script is part of a URL where it opens a segment. Anywhere else it is the sentence going on.
_URL_REST = rf"(?:{_URL_PART}++|(?<=[/=#_+\-]){UNSPACED}++|\({_URL_PART}*+\))*+"
_LINKS = (
    Rewrite(rf"(?i-f)(?<![{_SPACED}])(?<![{_SPACED}][.\-@](?![a-z]{{2,10}}+://))(?:{_URL_START}){_URL_REST}", " "),
    Rewrite(rf"(?<![{_SPACED}._%+\-])[{_SPACED}._%+\-]++@{_HOST}{LETTER}{{2,}}+", " ", needs="@"),
    Rewrite(rf"@(?<![{_SPACED}]@)(?=\d*+[\p{{L}}_])\w{{1,30}}+(?:[.\-][{_SPACED}_]++)*+", " ", needs="@"),
)

IGNORING: dict[Ignorable, tuple[Step, ...]] = {"markup": _MARKUP, "quotes": (DropQuotes(),), "links": _LINKS}
"""In the order of use: markup may hide a quotation mark, and an address helps to tell an attribution."""
