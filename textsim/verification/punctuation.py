"""Which signs say something. An operator, a currency or a question mark does; a comma or a bullet does not."""

import re
import unicodedata

from textsim.verification.wording import Wording

_LEFT_OPERAND = r"(?:[\d)\]]|(?<![^\W\d])[A-Za-z])"
_RIGHT_OPERAND = r"(?:[\d(]|-\d|[A-Za-z](?![^\W\d]))"
_BETWEEN_OPERANDS = re.compile(rf"{_LEFT_OPERAND} ?\0[*/^:&|~] ?{_RIGHT_OPERAND}|{_LEFT_OPERAND} \0- {_RIGHT_OPERAND}")
_TELLING = re.compile(
    r"(?<![\w)\]%-])\0-[$€£]?\.?\d"  # a minus
    r"|(?<![\w.])\0\.\d"  # the point of .5
    r"|(?<![^\s(=&|])\0![\w(=]|\0!=|\s['\"]\0!\w"  # "not"
    r"|\d\0!(?= ?[-+*/=?])"  # a factorial
    r"|(?<![A-Za-z])[A-Z]{1,3}\0[-#](?![\w-])"  # a grade, a blood group, C#
    r"|\0(?:&&|\|\|)|&\0&|\|\0\|"
    r"|[:;]-?\0[()](?!\w)"  # a smiley
    r"|\0-(?=>)|<\0-"
    r"|\0[+=%]|\0<(?![\w.+-]+@|https?:)"
    r"|[\w)\]\"'=-] ?\0>"  # not the mark of a quotation, which starts a line
)
_ADDRESS_END = re.compile(r"<(?:[\w.+-]+@|https?:)\S*\0>")
_RULE = re.compile(r"\0([-=+*~#])\1{3}|([-=+*~#])\0\2{3}|([-=+*~#])\3\0\3\3|([-=+*~#])\4\4\0\4|^ *\0\+ ", re.MULTILINE)
_FORMULA = re.compile(rf"{_LEFT_OPERAND} ?[+*/^] ?{_RIGHT_OPERAND}")
_PRIVATE_NAME = re.compile(r"(?<!\w)_+[A-Za-z]+(?:_[A-Za-z]+)+\b")
_QUOTATION_MARKS = frozenset("\"'`")
_DECORATION = frozenset("©•·▪■□▲△▶▷►◆◇○●※♥♡♪☞�│─")
_ASKS = re.compile(
    r"^\W*(?:who|whom|whose|what|when|where|why|how|which|is|are|was|were|do|does|did|can|could|should|would|will|has"
    r"|have|wer|wie|warum|wo|comment|pourquoi|qué|cómo|как|что|почему)(?:n't|'s)?\b"
    r"|(?:[까냐吗呢嗎か]|[나까]요|[인은는한던건]가요?)\W*$",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?]\s+(?=\S)")
REACH = 60


def telling_signs(wording: Wording, places: list[int], strict: bool) -> list[str]:
    """Those of the signs at some places that change what the text says. If ``strict``, nearly all do."""
    return [wording.keys[at] for at in places if _tells(wording, at, strict)]


def _tells(wording: Wording, at: int, strict: bool) -> bool:
    sign, start = wording.keys[at], wording.start(at)
    if sign in _QUOTATION_MARKS or sign in _DECORATION:
        return False
    if not sign.isascii() or sign == "$":
        return unicodedata.category(sign[0]).startswith("S") or sign in "‰¬"
    if strict:
        return True
    text = wording.text
    if sign == "?":
        return _makes_a_question(text, start)
    if sign in "()":
        if _FORMULA.search(text, max(0, start - 8), start + 8):
            return True
    elif sign == "_":
        return bool(_PRIVATE_NAME.match(text, start))
    elif sign in ",;[]{}\\@":
        return False
    around = f"{text[max(0, start - 6) : start]}\0{text[start : start + REACH]}"
    if not (_TELLING.search(around) or _BETWEEN_OPERANDS.search(around)) or _RULE.search(around):
        return False
    return sign != ">" or not _ADDRESS_END.search(f"{text[max(0, start - REACH) : start]}\0>")


def _makes_a_question(text: str, start: int) -> bool:
    """Whether the sentence would be a statement without this question mark."""
    if text[start - 1 : start] == "?":
        return False
    sentence = _SENTENCE_END.split(text[max(0, start - 5 * REACH) : start])[-1]
    return not _ASKS.search(sentence)
