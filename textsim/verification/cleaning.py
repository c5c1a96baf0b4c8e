"""Undoes what storage and typesetting do to a text: mojibake, markup, and the variants of a character."""

import re
import unicodedata

from textsim.text.characters import DROP_INVISIBLE
from textsim.text.ignoring import IGNORING, INLINE_TAGS
from textsim.text.rewriting import rewritten

_BLOCK_TAGS = "html|head|body|title|div|p|br|hr|h[1-6]|ul|ol|li|table|tr|td|th|blockquote|pre|article|section"
_INLINE_TAGS = "|".join(sorted(INLINE_TAGS))
# Only HTML's own tags show markup, since vector<int> is none.
_HTML = re.compile(rf"<(?:/(?:{_BLOCK_TAGS}|{_INLINE_TAGS})|(?:p|br|hr) ?/?)>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d+|#x[0-9a-fA-F]+|[a-zA-Z]{2,8});")
_PLAIN = r"\0-\x7f가-힣一-鿿"
_UNUSUAL_STRETCH = re.compile(rf"[^{_PLAIN}][^{_PLAIN}]*")  # a first class of its own is searched for sooner
_MOJIBAKE = re.compile(r"[Â-ô][\x80-¿Œ-ƒˆ˜–-›€™]")
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]")
_POWER = re.compile(r"[⁰¹²³⁴-⁹⁻]+")
_PIECE = re.compile(r".{1,120}[^ ]*", re.DOTALL)
_VARIANTS = {
    **dict.fromkeys("‐‑‒–—―−", "-"),
    **dict.fromkeys("‘’‚ʼ´′", "'"),
    **dict.fromkeys("“”„«»「」『』", '"'),
    **dict.fromkeys("™℠®", ""),
    **dict.fromkeys("≤≦⩽", "<="),
    **dict.fromkeys("≥≧⩾", ">="),
    "≠": "!=",
    "×": "*",
    "。": ".",
    "、": ",",
    "؟": "?",
    "ⓒ": "©",
}
_VARIANT = re.compile(f"[{''.join(_VARIANTS)}]")


def cleaned(text: str) -> str:
    """A text as its reader sees it. Case and white space stay.

    >>> cleaned("<p>ZoÃ« said “１０² ≥ 5”</p>").strip()
    'Zoë said "10^2 >= 5"'
    """
    if ("<" in text and _HTML.search(text)) or ("&" in text and _ENTITY.search(text)):
        text = rewritten(text, IGNORING["markup"] if _HTML.search(text) else IGNORING["markup"][-1:])
    if text.isascii():
        return text
    unusual = "".join(_UNUSUAL_STRETCH.findall(text))  # most of a long text is plain, and need not be read again
    if not unusual:
        return text
    if _MOJIBAKE.search(unusual) and _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        unusual = text = fix_encoding(text)
    if _INVISIBLE.search(unusual):
        text = DROP_INVISIBLE(text)
    if _POWER.search(unusual):
        text = _POWER.sub(r"^\g<0>", text)
    for variant in set(_VARIANT.findall(unusual)):
        text = text.replace(variant, _VARIANTS[variant])
    # Normalising is slow for all of a text that needs it anywhere. Nothing combines with a space that follows it.
    pieces = _PIECE.findall(text) if len(text) > 20 * len(unusual) else [text]
    return "".join([unicodedata.normalize("NFKC", piece) for piece in pieces])
