"""Cuts a text into pieces that fit a model's window. Left whole, it would silently lose its end."""

from collections.abc import Sequence
from typing import NamedTuple


class Window(NamedTuple):
    """A stretch of a text, and how many tokens it has."""

    text: str
    tokens: int


def cut_to_fit(text: str, token_starts: Sequence[int], window: int) -> list[Window]:
    """Pieces of at most ``window`` tokens that together are the text. A cut falls between words where it can.

    >>> cut_to_fit("a ripe apricot tart", [0, 2, 7, 10, 15], window=3)
    [Window(text='a ripe ', tokens=2), Window(text='apricot tart', tokens=3)]
    """

    def starts_word(token: int) -> bool:
        start = token_starts[token]  # some tokenizers count the space before a word as part of it
        return any(map(str.isspace, text[start - 1 : start + 1]))

    pieces, first_token, start = [], 0, 0
    while len(token_starts) - first_token > window:
        latest = first_token + window
        second_half = range(latest, first_token + window // 2, -1)
        next_token = next(filter(starts_word, second_half), latest)
        pieces.append(Window(text[start : token_starts[next_token]], next_token - first_token))
        first_token, start = next_token, token_starts[next_token]
    return [*pieces, Window(text[start:], max(1, len(token_starts) - first_token))]
