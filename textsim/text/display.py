"""Users' text, made safe for a terminal."""

import os
import shlex
from math import floor, isfinite

import regex

_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]")


def printable(text: str) -> str:
    """Write control characters as escapes, so that they cannot act on a terminal."""
    return str(_UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text))


def count(number: int, noun: str) -> str:
    """A number with its noun.

    >>> count(1, "pair"), count(1225, "pair")
    ('1 pair', '1,225 pairs')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def excerpt(text: str, length: int = 160) -> str:
    """The start of a text, on one line.

    >>> excerpt("plum  jam and tart", 12)
    'plum jam...'
    """
    line = " ".join(text[: 20 * length].split())
    return line if len(line) <= length else f"{line[: length - 3].rstrip()}..."


def clipped(value: object, length: int) -> str:
    """The start of a value's text.

    >>> clipped("plum jam", 5)
    'plum…'
    """
    text = str(value)
    return text if len(text) <= length else text[: length - 1] + "…"


def score_text(score: float) -> str:
    """Three decimals, cut and not rounded, so that a near miss never reads as the threshold, nor a near copy as 1.

    >>> score_text(0.9556), score_text(0.8 - 1e-12), score_text(-0.25)
    ('0.955', '0.800', '-0.250')
    """
    if not isfinite(score * 1000):
        return f"{score:.3g}"
    return f"{'-' if score < 0 else ''}{floor(abs(score) * 1000 + 1e-6) / 1000:.3f}"


def shell_word(word: str) -> str:
    """An argument as it must be typed, so that the shell passes it on as it is."""
    quoted = shlex.quote(word)
    if os.name != "nt" or quoted == word:
        return quoted
    return '"' + word.replace('"', '""') + '"'
