"""Whether two words are one word, misspelled or spelled another way.

Letters alone cannot tell: "hired" is as near to "fired" as to "hirde". So a typo must be a word that the collection
hardly knows. A small collection hardly knows any word, and there the slip must also be of a kind that seldom makes
another word.
"""

import re
import unicodedata

from rapidfuzz.distance import OSA, Postfix, Prefix

from textsim.text.folding import fold_characters
from textsim.verification.word_counts import WordCounts

SOME_WORDS, MANY_WORDS = 3_000, 30_000
"""From these sizes on, a collection's counts are some evidence, and good evidence."""
OUTNUMBERED = 100
"""A typo that many texts share is still this many times rarer than its word."""

_REGIONAL = re.compile(r"(?<=\w{3})ou(?=r)|(?<=\w{3}[iy])s(?=e|ing|ation)|(?<=\w{2}[tb])re(?=s?$)|(?<=\w{3}n)c(?=es?$)")
_AMERICAN = {"ou": "o", "s": "z", "re": "er", "c": "s"}
_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 2) for row, keys in enumerate(_KEYBOARD) for column, key in enumerate(keys)}
_ALIKE = ("aeiouy", "csz", "ck", "ce", "il", "mn", "bh", "ft", "ᅢᅦ", "ᅤᅨᅦ", "ᅫᅬᅰ", "ᆺᆻ", "ᆷᆸ", "ᆫᆭ")
"""Letters that sound or look alike."""
_CONFUSABLE_WORDS = """
    form from trail trial casual causal quiet quite dairy diary angel angle sacred scared united untied marital
    martial board broad fried fired tired tried three there lose loose chose choose later latter diner dinner
    desert dessert super supper hoping hopping coma comma county country contact contract though through thought
    thorough complement compliment stationary stationery principal principle precede proceed internet intranet
    interstate intrastate statue statute status state current currant exit exist expert export import impart
    breath breathe cloth clothe bought brought sweat sweet steam stream planet plant plane waiter water winter
    writer father farther further personal personnel moral morale mortal simulate stimulate simulation stimulation
    conversation conservation reserve reverse prefect perfect public pubic revolution resolution addition edition
    adopt adapt adopted adapted insure ensure accept except affect effect bitter better batter butter latest
    largest lowest slowest higher highest ingress egress inflation deflation reflation absorption adsorption
    friend fiend drive derive driver diver
"""
_CONFUSABLE = frozenset(_CONFUSABLE_WORDS.split())
_OPPOSED_STARTS = (
    ("in", "ex", "de", "out", "im", "en", "re", "un", "em"),
    ("hyper", "hypo"),
    ("micro", "macro"),
    ("inter", "intra"),
    ("min", "max"),
    ("pre", "pro", "post"),
    ("sub", "sup"),
)
_KOREAN_NAME = re.compile(r"[김이박최정강조윤장임한오서신권황안송]..(?:[님씨이가은는의와과]|에게|입니다|$)")
_ROLES = re.compile(r"(?:[eo]r|ee|m[ae]n)s?$")


def is_respelling(a: str, b: str) -> bool:
    """Whether two words are the British and the American spelling of one.

    >>> is_respelling("colour", "color"), is_respelling("four", "for")
    (True, False)
    """
    return a.isascii() and len(a) > 4 and _american(a) == _american(b)


def _american(word: str) -> str:
    return _REGIONAL.sub(lambda found: _AMERICAN[found[0]], word)


def is_typo(a: str, b: str, counts: WordCounts, *, is_name: bool = False) -> bool:
    """Whether one of two words in lower case is a slip for the other.

    >>> counts = WordCounts()
    >>> is_typo("pasword", "password", counts), is_typo("hired", "fired", counts)
    (True, False)
    """
    if abs(len(a) - len(b)) > 2 or OSA.distance(a, b, score_cutoff=2) > 2:
        return False
    rare, common = sorted((counts[a], counts[b]))
    is_outnumbered = common >= OUTNUMBERED * max(rare, 1)
    if (rare > 1 and not is_outnumbered) or {a, b} <= _CONFUSABLE or _are_opposed(a, b):
        return False
    evidence = (counts.total >= SOME_WORDS) + (counts.total >= MANY_WORDS) + (common >= 3) + is_outnumbered
    if "가" <= a[0] <= "힣":
        return _is_korean_typo(a, b, evidence)
    if fold_characters(a) == fold_characters(b):
        return len(a) >= 4 or evidence >= 2
    return _is_slip(a, b, 0 if is_name else evidence, is_name)


def _are_opposed(a: str, b: str) -> bool:
    """As import and export are, or employer and employee."""
    for starts in _OPPOSED_STARTS:
        if a.startswith(starts) and b.startswith(starts):
            rests = [{word[len(start) :] for start in starts if word.startswith(start)} for word in (a, b)]
            if rests[0] & rests[1]:
                return True
    return len(a) == len(b) and _ROLES.sub("-", a) == _ROLES.sub("-", b)


def _changed(a: str, b: str) -> tuple[int, str, str]:
    """Where two words start to differ, and what each has there; the shorter part first."""
    start = Prefix.similarity(a, b)
    end = Postfix.similarity(a[start:], b[start:])
    shorter, longer = sorted((a[start : len(a) - end], b[start : len(b) - end]), key=len)
    return start, shorter, longer


def _is_slip(a: str, b: str, evidence: int, is_name: bool) -> bool:
    """The less the counts say, the longer the word must be."""
    start, shorter, longer = _changed(a, b)
    length = max(len(a), len(b))
    if len(longer) == 2 and shorter == longer[::-1]:
        return length >= 5 - evidence and length >= 3 and (start > 0 or evidence > 0)
    if len(longer) == 1 and not shorter and start and longer == a[start - 1]:
        return length >= 5 - min(evidence, 1)
    if len(longer) > 1:
        return length >= 9 and evidence >= 2 and start > 1
    if start == 0 or start == length - 1:  # where prefixes and endings make other words
        return length >= max(4, 8 - evidence) and evidence >= 2
    if not shorter:
        return length >= max(4, 6 - evidence + is_name)
    if is_name:
        return False
    return length >= max(4, 7 - evidence) and (evidence > 0 or _are_alike(shorter, longer))


def _are_alike(a: str, b: str) -> bool:
    if a in _KEYS and b in _KEYS and all(abs(x - y) <= 1 for x, y in zip(_KEYS[a], _KEYS[b], strict=True)):
        return True
    return any(a in letters and b in letters for letters in _ALIKE)


def _is_korean_typo(a: str, b: str, evidence: int) -> bool:
    """A whole other syllable makes another word, so a typo is one jamo, or syllables swapped, doubled or dropped."""
    start, shorter, longer = _changed(a, b)
    length = max(len(a), len(b))
    if len(longer) == 2 and shorter == longer[::-1]:
        return length >= 4 - evidence
    if len(longer) != 1:
        return False
    if not shorter:
        is_doubled = start > 0 and longer == a[start - 1]
        return is_doubled or (evidence >= 2 and length >= 3 and 0 < start < length - 1)
    _, fewer, more = _changed(unicodedata.normalize("NFD", shorter), unicodedata.normalize("NFD", longer))
    if len(more) > 1:
        return False
    is_odd = len((shorter + longer).encode("euc-kr", "replace")) != 4  # not among the 2,350 syllables in common use
    if is_odd or (length >= 3 and fewer != "" and _are_alike(fewer, more)):
        return True
    if start >= 3:
        return True
    return evidence > 0 and length >= 5 - 2 * evidence and length > 1 and not (start and _KOREAN_NAME.match(a))
