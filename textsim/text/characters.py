"""Character classes and normalisation, shared by the plain and the compiled tokenizer."""

import unicodedata

import regex

# Scripts without dependable spaces between words. Line_Break=SA is Thai, Lao, Khmer, Myanmar and their kin.
_UNSPACED_SCRIPTS = r"\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Javanese}\p{Balinese}\p{lb=SA}ー〆"

UNSPACED = rf"[[\p{{L}}\p{{Nl}}]&&[{_UNSPACED_SCRIPTS}]]"
LETTER = rf"[\p{{L}}--[{_UNSPACED_SCRIPTS}]]"
DIGIT = rf"[\p{{N}}--{UNSPACED}]"
MARK = r"[\p{M}\u200c]"
EMOJI = r"[\p{Extended_Pictographic}--[©®\p{L}]]"
EMOJI_TRIM = r"[\p{Emoji_Modifier}\U000e0020-\U000e007f]"  # skin tones, and the letters of a region's flag
FLAG_HALF = r"\p{Regional_Indicator}"

_MEANINGFUL = (
    rf"[{EMOJI}{EMOJI_TRIM}]\ufe0f?\u200d(?={EMOJI})",  # joins emoji into one
    r"\p{Arabic}\u200c(?=\p{Arabic})",  # tells Persian words apart
    r"🏴[\U000e0020-\U000e007f]{1,8}",
)
_ANY_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")  # a quicker first look
_INVISIBLE = regex.compile(rf"{_ANY_INVISIBLE.pattern}(?<!{'|'.join(_MEANINGFUL)})", regex.V1)


def normalize(text: str) -> str:
    """Drop invisible characters, apply NFKC, fold case, and make apostrophes alike."""
    if text.isascii():
        return text.lower()
    if len(text) > 500 and "\n" in text:  # most lines of a long text may still be plain ASCII
        return "\n".join(map(normalize, text.split("\n")))
    if _ANY_INVISIBLE.search(text):
        text = _INVISIBLE.sub("", text)
    text = unicodedata.normalize("NFKC", text)
    folded = text.casefold()
    if folded != text:
        # Folding can take a letter apart, and leaves the dot of Turkish İ on an i that has one.
        folded = unicodedata.normalize("NFKC", folded.replace("i\u0307", "i"))
    return folded.replace("’", "'").replace("ʼ", "'")
