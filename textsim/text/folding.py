"""What ``fold=True`` makes equal: the spellings of one name."""

import unicodedata
from functools import cache

import regex

from textsim.text.characters import HANGUL, LETTER, MARK, UNSPACED
from textsim.text.numerals import EXPONENT, is_address
from textsim.text.rewriting import Rewrite

# Accents, and the vowel marks that Hebrew, Arabic and Syriac may leave out. U+0338 strikes a sign through, and stays.
_OPTIONAL_MARK = (
    r"[\p{M}&&[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f\u0591-\u07bf\u08ca-\u08ff]--[\u0338\p{Thaana}]]"
)
_VARIANTS = {
    **dict(zip("ıłøđðħŧ", "iloddht", strict=True)),
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    **dict.fromkeys("یىےې", "ي"),
    **dict.fromkeys("کڪ", "ك"),
    **dict.fromkeys("ةۃہھە", "ه"),
    "ٱ": "ا",
    "ـ": "",  # stretches an Arabic word
    "\u200c": "",  # Persian keyboards have it, and Arabic ones do not
    **dict.fromkeys("‘ʻʹ′׳", "'"),
    **dict.fromkeys("·・", "・"),
    "־": "-",
    **{chr(katakana): chr(katakana - 0x60) for katakana in [*range(ord("ァ"), ord("ヶ") + 1), ord("ヽ"), ord("ヾ")]},
}
_LETTERS_OF_THEIR_OWN = "й"


class _FoldedCharacters(dict[int, str]):
    """A table for ``str.translate`` that fills as it is used."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character not in _LETTERS_OF_THEIR_OWN:
            bare = regex.sub(_OPTIONAL_MARK, "", unicodedata.normalize("NFD", character), flags=regex.V1)
            character = unicodedata.normalize("NFC", bare)
        self[code] = character.translate(str.maketrans(_VARIANTS))
        return self[code]


_FOLDED = _FoldedCharacters()


def fold_characters(text: str) -> str:
    """A normalised text without accents, optional vowel marks and keyboard variants.

    >>> fold_characters("kırmızı muñoz ミカン")
    'kirmizi munoz みかん'
    """
    return text.translate(_FOLDED)


def _joined_digits(run: str) -> str:
    groups = regex.findall("[0-9]+", run)
    digits = "".join(groups)
    chain = run.rpartition(" ")[2].rpartition(")")[2]
    if "." in chain and (chain.count(".") == 1 or "-" in chain or "/" in chain or is_address(chain)):
        return run
    # Seven digits in three groups may be a date, and 2025-1-11 is not 2025-11-1.
    return digits if len(digits) >= (7 if len(groups) == 2 else 8) else run


_ANY_LETTER = rf"[{LETTER}{UNSPACED}]"
_INSIDE_A_WORD = (
    rf"(?<=[{_ANY_LETTER}{MARK}].)(?={_ANY_LETTER})",
    rf"(?<=[0-9].)(?={LETTER})",
    rf"(?<={LETTER}.)(?<!{EXPONENT}-)(?=[0-9])",
)
JOINING = (
    # A telephone or card number: a few short groups that spaces set apart, then a chain of groups.
    Rewrite(r"(?<![0-9])(?:[0-9]{1,5}+(?:\) ?| )(?=[0-9])){0,5}+[0-9]++(?:[\-/.][0-9]++)*+", _joined_digits),
    Rewrite(rf"[.\-'`・](?:{'|'.join(_INSIDE_A_WORD)})", ""),
)
"""The steps that drop separators inside a long run of digits, and inside a word."""

DROP_LAST_DOT = Rewrite(rf"\.(?<=\.{LETTER}\.)(?![.\w])", "", needs=".")
"""K.L.T. ends as KLT does. Only those who compare whole texts need this, since the dot is in no word."""

_HANGUL_AND_OTHERS = regex.compile(rf"((?:{HANGUL}{MARK}*+)++)|(?:(?!{HANGUL}).)++", regex.V1)


def split_hangul(stretch: str) -> list[tuple[str, bool]]:
    """The parts of an unspaced stretch, each with whether it is Hangul."""
    return [(part[0], part[1] is not None) for part in _HANGUL_AND_OTHERS.finditer(stretch)]


@cache
def jamo_table() -> dict[int, str]:
    """Each Hangul character as the letters typed for it. First and last consonants are alike, and ㄲ is ㄱㄱ."""
    modern = [*range(0x1100, 0x1113), *range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]
    letters = {}
    for code in modern:
        name = unicodedata.name(chr(code)).split()[-1]  # such as SSANGKIYEOK, RIEUL-PIEUP or WA
        parts = [name.removeprefix("SSANG")] * 2 if name.startswith("SSANG") else name.split("-")
        letters[code] = "".join(unicodedata.lookup(f"HANGUL LETTER {part}") for part in parts)
    syllables = range(ord("가"), ord("힣") + 1)
    return letters | {code: unicodedata.normalize("NFD", chr(code)).translate(letters) for code in syllables}
