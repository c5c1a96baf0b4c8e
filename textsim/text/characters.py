"""Character classes and normalisation, shared by the plain and the compiled tokenizer."""

import unicodedata

import regex

from textsim.text.rewriting import Rewrite

# Scripts without dependable spaces between words. Line_Break=SA is Thai, Lao, Khmer, Myanmar and their kin.
_UNSPACED_SCRIPTS = r"\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}\p{Bopomofo}\p{Yi}\p{Javanese}\p{Balinese}\p{lb=SA}ー〆"

UNSPACED = rf"[[\p{{L}}\p{{Nl}}]&&[{_UNSPACED_SCRIPTS}]]"
LETTER = rf"[\p{{L}}--[{_UNSPACED_SCRIPTS}]]"
DIGIT = rf"[\p{{N}}--{UNSPACED}]"
MARK = r"[\p{M}\u200c]"
EMOJI = r"[\p{Extended_Pictographic}--[©®\p{L}]]"
EMOJI_TRIM = r"[\p{Emoji_Modifier}\U000e0020-\U000e007f]"  # skin tones, and the letters of a region's flag
FLAG_HALF = r"\p{Regional_Indicator}"
CURRENCY = r"\p{Sc}"
INVISIBLE = r"\p{Default_Ignorable_Code_Point}"
WORD_PART = r"[\p{L}\p{N}\p{M}\u200c]"  # LETTER, DIGIT, UNSPACED and MARK together
HANGUL = r"[\u1100-\u11ff\uac00-\ud7a3]"  # as NFKC leaves it: jamo and syllables

_MEANINGFUL = (
    rf"[{EMOJI}{EMOJI_TRIM}]\ufe0f?\u200d(?={EMOJI})",  # joins emoji into one
    r"\p{Arabic}\u200c(?=\p{Arabic})",  # tells Persian words apart
    r"🏴[\U000e0020-\U000e007f]{1,8}",
)
_ANY_INVISIBLE = regex.compile(INVISIBLE)  # a quicker first look
DROP_INVISIBLE = Rewrite(rf"{INVISIBLE}(?<!{'|'.join(_MEANINGFUL)})", "")


def normalize(text: str) -> str:
    """Drop invisible characters, apply NFKC, fold case, and make apostrophes alike. This is all that rules 1 do."""
    if text.isascii():
        return text.lower()
    if len(text) > 500 and "\n" in text:  # most lines of a long text may still be plain ASCII
        return "\n".join(map(normalize, text.split("\n")))
    return caseless(DROP_INVISIBLE(text) if _ANY_INVISIBLE.search(text) else text)


def caseless(text: str) -> str:
    """Apply NFKC, fold case, and make apostrophes alike."""
    text = unicodedata.normalize("NFKC", text)
    folded = text.casefold()
    if folded != text:
        # Folding can take a letter apart, and leaves the dot of Turkish İ on an i that has one.
        folded = unicodedata.normalize("NFKC", folded.replace("i\u0307", "i"))
    return folded.replace("’", "'").replace("ʼ", "'")
