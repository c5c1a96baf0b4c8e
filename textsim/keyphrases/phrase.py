"""What the finders of each language hand on."""

from typing import NamedTuple

MOST_WORDS = 4


class Phrase(NamedTuple):
    """A place in a text that may be a key phrase, and its words in the form by which repeats are counted."""

    start: int
    end: int
    words: tuple[str, ...]
    is_one_word: bool
    """Whether it is one plain word, which seldom names a topic as well as a compound does."""
    is_doubtful: bool = False
    """Whether it may be no noun phrase, or a noun that says little."""
