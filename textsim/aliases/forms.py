"""A tag taken apart: its words, and the numbers and signs that set it apart from its neighbours."""

from functools import cached_property

import regex

_WORD = regex.compile(r"[\p{L}\p{M}]+|\p{N}+")
_NUMBER = regex.compile(r"\p{N}+")
_SIGN = regex.compile(r"^\.|--$|[^\p{L}\p{M}\p{N}\s\p{P}]|[#*]")
_SPOKEN_SIGNS = (("++", "pp"), ("++", "plusplus"), ("#", "sharp"), (".", "dot"), ("+", "plus"), ("&", "and"))
_VOWEL = regex.compile("[aeiouy]")

NOT_PLURALS = frozenset({"news", "windows", "pandas", "rails", "canvas", "kubernetes", "ios", "jenkins", "means"})
_PLURAL_ENDINGS = (
    ("automata", "automaton"), ("indices", "index"), ("matrices", "matrix"), ("corpora", "corpus"), ("yses", "ysis"),
    ("ies", "y"), ("sses", "ss"), ("shes", "sh"), ("tches", "tch"), ("rches", "rch"), ("xes", "x"),
    ("ss", "ss"), ("us", "us"), ("sis", "sis"), ("os", "os"), ("js", "js"), ("s", ""),
)  # fmt: skip
_BRITISH = regex.compile(r"(?<=\w{3})is(?=ation|e$|er$|ing$)|(?<=\w{3})our|(?<=\w)enc(?=e$)|(?<=\w{2}t)re$")
_AMERICAN = {"is": "iz", "our": "or", "enc": "ens", "re": "er"}


class Form:
    """One cleaned tag. Tags with different ``marks`` are never aliases: not C and C++, nor python2 and python3.

    >>> form = Form("colour pickers 2")
    >>> form.words, form.stems, form.marks
    (('colour', 'pickers', '2'), ('color', 'picker', '2'), ('2',))
    """

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.words: tuple[str, ...] = tuple(_WORD.findall(tag))
        self.stems = tuple(map(stem, self.words))
        self.signs: tuple[str, ...] = tuple(_SIGN.findall(tag))
        self.marks: tuple[str, ...] = (*_NUMBER.findall(tag), *self.signs)

    @cached_property
    def letters(self) -> str:
        """The words run together."""
        return "".join(self.words)

    def spoken(self) -> set[str]:
        """The letters of each way to write it where signs are not allowed.

        >>> sorted(Form("c++").spoken())
        ['cplusplus', 'cpp']
        """
        tags = (self.tag.replace(sign, name) for sign, name in _SPOKEN_SIGNS if sign in self.tag)
        return {form.letters for form in map(Form, tags) if not form.signs}


def stem(word: str) -> str:
    """An English word in the singular and in American spelling. A fuller stemmer would join animal and animation."""
    if word not in NOT_PLURALS and len(word) > 3 and _VOWEL.search(word):
        plural, singular = next((ends for ends in _PLURAL_ENDINGS if word.endswith(ends[0])), ("", ""))
        word = word.removesuffix(plural) + singular
    return str(_BRITISH.sub(lambda found: _AMERICAN[found[0]], word))
