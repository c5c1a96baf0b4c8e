"""Korean loanwords: the spellings that one has, and the English word that it comes from."""

import re
import unicodedata

SHORTEST_SOURCE = 4
"""Some word of Hangul fits any shorter one."""

_ONSETS = dict(zip(map(chr, range(0x1100, 0x1113)), "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ", strict=True))
_VOWELS = {chr(0x1161 + at): chr(ord("ㅏ") + at) for at in range(21)}
_CODAS = {"ᆨ": "k", "ᆫ": "n", "ᆯ": "l", "ᆷ": "m", "ᆸ": "p", "ᆺ": "t", "ᆼ": "g", "ᆿ": "k", "ᇁ": "p"}
_LETTERS = str.maketrans(_ONSETS | _VOWELS | _CODAS)
_HANGUL_WORD = re.compile("[가-힣]{2,15}")

_NO_SINO_KOREAN_SYLLABLE = re.compile(
    "ㅋ[^ㅙ]|[ㄱㄷㄹㅂㅅㅈㅊㅌㅍ]ㅡ(?![a-z])|[ㅂㅌㅍ]ㅡl|[ㄴㄷㄹㅁㅂㅇㅌㅍㅎ]ㅔ|ㅔ[a-z]|[ㄷㅌ]ㅣ"
    "|[ㄹㅁㅌㅍ]ㅓ|[ㄷㅂ]ㅓ(?![a-z])|[ㅅㅈㅊ][ㅑㅕㅛㅠ]|ㅅㅟ|ㅆㅓ|ㄷㅗㅇㅜ$|ㅎㅘㅇㅣl"
)
# Each spelling that people vary, with the one that stands for all. The comments give examples.
_RESPELLINGS = [
    (re.compile(pattern), usual)
    for pattern, usual in [
        ("^ㄲ", "ㄱ"), ("^ㄸ", "ㄷ"), ("^ㅃ", "ㅂ"), ("ㅆ", "ㅅ"), ("^ㅉ", "ㅈ"), ("(?<=.{4})lㄹ", "ㄹ"),  # 파이썬
        ("(?<=[ㅈㅊ])ㅠ", "ㅜ"), ("(?<=[ㅈㅊ])ㅕ", "ㅓ"), ("(?<=[ㅈㅊ])ㅛ", "ㅗ"), ("(?<=[ㅈㅊ])ㅑ", "ㅏ"),  # 쥬스
        ("ㅅㅟ", "ㅅㅣ"), ("ㅅㅑ(?=[a-z])", "ㅅㅛ"), ("ㅖ", "ㅔ"), ("ㅎㅘㅇㅣ", "ㅍㅏㅇㅣ"),  # 리더쉽, 워크샵, 화일
        ("(?<=[ㅣㅝ])ㅋㅡ$", "k"), ("ㅇㅣㅍㅡ$", "ㅇㅣp"),  # 케잌, 테잎
        ("(?<=p)ㅌㅡ$", ""), ("(?<=ㅗ)ㅇㅜ", ""),  # 컨셉, 윈도우
        ("^ㅇ[ㅓㅏ](?=.{5})", "ㅇㅐ"), ("(?<=.{3})ㅏ(?![a-z]|ㅇㅣ)", "ㅓ"),  # 어플리케이션, 데이타
        ("(?<=ㅋ)ㅗ(?=[nm])|(?<=.{3})ㅗ(?=[a-z]|ㄹㅣ$|ㄷㅡ$)|(?<=.{5})ㅔ(?=nㅅㅡ$)", "ㅓ"),  # 컨텐츠, 블럭, 라이센스
        ("(?<=.{3})ㅔ(?=ㅈㅣ$|t$)", "ㅣ"), ("(?<=ㅣ)ㅈㅣ(?=ㄴ)", "ㅈㅡ"),  # 메세지, 초콜렛, 비지니스
        ("(?<=.{3})ㅐ|ㅐ(?=.{5})", "ㅔ"),  # 네비게이션
    ]
]  # fmt: skip

# The reverse of the Korean rules for writing English words: the letters that each sound may stand for.
_ENGLISH = {
    "ㅏㅇㅣ": "ai|[iy]|igh|ie|eye|ui", "ㅔㅇㅣ": "a|ai|ay|ei|ey|eigh|ea", "ㅏㅇㅜ": "ou|ow|au", "ㅗㅇㅜ": "ow|o|ou",
    "ㅏㅇㅝ": "ower|our", "ㅅㅕ": "(?:ss?h?|t|c)i?[aeou]r?", "ㅅㅟ": "shi?", "ㅅㅑ": "[sc]h[ao]r?",
    "kㅅ": "xc?|ks|cks|cs|cc", "gㅋ": "n(?:k|c|ch|q)", "gㄱ": "ng", "lㄹ": "ll?", "nㄴ": "nn?", "mㅁ": "mm?",
    "ㅋㅝ": "qu[aeo]r?", "ㅋㅟ": "qu[ie]e?", "ㅋㅞ": "que",
    "ㄱ": "gg?|gh|gu", "ㄲ": "g|c|k", "ㄴ": "k?nn?", "ㄷ": "dd?|th", "ㄹ": "w?rr?|ll?|rh", "ㅁ": "mm?", "ㅂ": "bb?|v",
    "ㅅ": "ss?|ch?|sc|th|sh|ps", "ㅆ": "ss?|c|th", "ㅇ": "", "ㅈ": "d?j|zz?|d?g(?![aou])|s|x|th",
    "ㅊ": "t?ch|t(?=u|io)|ts|tz|zz", "ㅋ": "c?k|cc?|ch|qu?", "ㅌ": "tt?|th|ed", "ㅍ": "pp?|ff?|ph", "ㅎ": "w?h",
    "ㅏ": "ar?|ah", "ㅐ": "a", "ㅑ": "[yi]?ar?", "ㅓ": "[aeiou]r?|ou|[oe][ua]r|io|ure|re", "ㅔ": "e|ea|ai|a",
    "ㅖ": "ye", "ㅕ": "[yi][aeou]r?", "ㅗ": "or?|oa|ow|au|aw|a|oo?re?|our|oar", "ㅘ": "[wu]h?a", "ㅙ": "wa",
    "ㅚ": "oe", "ㅛ": "[yi]?or?|ow", "ㅜ": "u|oo|ou|ew|ue|ui|o", "ㅝ": "wh?[aeo]r?", "ㅞ": "wh?[ea]",
    "ㅟ": "wh?(?:i|ee|ea)", "ㅠ": "y?u|i?ew|ue|eu|you", "ㅡ": "(?<![aeiou])e?",
    "ㅣ": "[iy]|e(?![^aeiou][^aeiour])|ee|ea|ie|ey|a(?=ge)|(?<=[hg])",
    "k": "c?k|c|g|ch", "n": "nn?e?|gn", "l": "ll?e?", "m": "mm?e?|mn|mb", "p": "pp?e?|b", "t": "tt?", "g": "ng",
}  # fmt: skip
_SOUND = re.compile("|".join(_ENGLISH) + "|.")
_SILENT = re.compile("(?<=i)gh|^k(?=n)|^p(?=s)|(?<=m)[nb]$|(?<=i)g(?=n)")
_CLASSES = {"p": "bfpvㅂㅃㅍ", "t": "cdgjkqstxzㄱㄲㄷㄸㅅㅆㅈㅉㅊㅋㅌ", "m": "mㅁ", "n": "nㄴ"}
_CLASS_OF = {letter: name for name, letters in _CLASSES.items() for letter in letters}


def hangul_letters(word: str) -> str:
    """A word of Hangul as its letters, a syllable's last consonant in Latin. Empty for any other word.

    >>> hangul_letters("콘텐츠")
    'ㅋㅗnㅌㅔnㅊㅡ'
    """
    return unicodedata.normalize("NFD", word).translate(_LETTERS) if _HANGUL_WORD.fullmatch(word) else ""


def is_loanword(word: str) -> bool:
    """Whether a word of Hangul has a syllable that words of Chinese origin lack, as most from English do.

    >>> is_loanword("메시지"), is_loanword("감사원")
    (True, False)
    """
    return bool(_NO_SINO_KOREAN_SYLLABLE.search(hangul_letters(word)))


def loanword_key(word: str) -> str:
    """What the usual spellings of a loanword share. In any other word, one vowel makes another word.

    >>> loanword_key("메세지") == loanword_key("메시지")
    True
    """
    letters = hangul_letters(word)
    for pattern, usual in _RESPELLINGS if letters else ():
        letters = pattern.sub(usual, letters)
    return letters or word


def consonant_key(word: str) -> str:
    """The broad classes of a word's consonants, which an English word shares with its loanword. For looking it up."""
    letters = hangul_letters(word).replace("g", "ng") or _SILENT.sub("", word)
    return re.sub(r"(.)\1+", r"\1", "".join(_CLASS_OF.get(letter, "") for letter in letters))


def is_borrowed_from(loanword: str, english: str) -> bool:
    """Whether a word of Hangul is a way to write an English word.

    >>> is_borrowed_from("파이썬", "python"), is_borrowed_from("파이썬", "poison")
    (True, False)
    """
    if len(english) < SHORTEST_SOURCE:
        return False
    sounds = _SOUND.findall(hangul_letters(loanword))
    pattern = "".join(f"(?:{_ENGLISH.get(sound, sound)})" for sound in sounds)
    return bool(re.fullmatch(f"{pattern}e?", english))
