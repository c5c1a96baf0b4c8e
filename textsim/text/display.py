"""Users' text, made safe and aligned for a terminal."""

import regex

_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]")
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]")
_NO_WIDTH = regex.compile(r"[\p{Mn}\p{Me}\p{Cf}]")


def printable(text: str) -> str:
    """Write control characters as escapes, so that they cannot act on a terminal."""
    return str(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text))


def width(text: str) -> int:
    """The number of terminal cells that a text takes."""
    return len(text) + len(_WIDE.findall(text)) - len(_NO_WIDTH.findall(text))
