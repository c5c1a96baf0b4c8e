"""Users' text, made safe for a terminal."""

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
