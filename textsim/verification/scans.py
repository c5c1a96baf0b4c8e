"""Whether the edits between two texts are those of a bad scan.

A scanner that garbles many words also turns some into other good words, drops specks of text and misreads digits.
Each plain garble therefore excuses a little that would otherwise count.
"""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from textsim.text.folding import fold_characters
from textsim.verification.edits import Edit, Verdict
from textsim.verification.negation import negations_in
from textsim.verification.spelling import SOME_WORDS
from textsim.verification.word_counts import WordCounts

FEWEST_GARBLES = 3
SPECK, SMUDGE, MISREAD_NUMBER, OTHER_WORDS = 0.25, 1.0, 4.0, 8.0
"""What it costs to excuse an edit of each kind."""
PLAINLY_MEANT = 60.0
"""The cost of one good word or number in place of another that looks nothing like it."""
LETTERS_AN_EDIT = 12
"""A longer edit counts as several."""
RARER = 5
"""A garbled word is this many times rarer than the word that it stands for, unless it is unknown."""

_RUN_TOGETHER = {"li": "h", "rn": "m", "ii": "u", "cl": "d", "vv": "w", "yv": "w", "av": "w"}
_PAIRS = re.compile("|".join(_RUN_TOGETHER))
_LOOK_ALIKES = str.maketrans("coa0l1jrtfbuy58", "eeeeiiiiiihnvss")


def is_scanning_noise(edits: Sequence[tuple[Edit, Verdict]], counts: WordCounts) -> bool:
    """Whether some edits, which are all that two texts differ by besides format, can be put down to a scan."""
    first = edits[0][0]
    if sum(len(edit.ours.words) for edit, _ in edits) < FEWEST_GARBLES or first.is_in_code:
        return False
    garbles: Counter[tuple[str, str]] = Counter()
    others = []
    for edit, verdict in edits:
        if verdict == "negation" and _adds_a_negation(edit):
            return False
        if n_garbled := len(edit.ours.words) if verdict == "typo" else _garbled_words(edit, counts):
            a, b = edit.ours.letters, edit.theirs.letters
            if (a, b) not in garbles or _shape(a) == _shape(b):  # a name that is replaced throughout counts once
                garbles[a, b] += n_garbled
        else:
            others.append(edit)
    allowance = _allowance(garbles.total(), first.ours.wording.n_words)
    return allowance > 0 and sum(_cost(edit, counts) for edit in others) <= allowance


def _allowance(n_garbles: int, n_words: int) -> float:
    """What a scan's garbles excuse. Each counts for more where they are many and dense."""
    worth = min(30 * n_garbles / max(n_words, 1), n_garbles / 6, 4)
    return (n_garbles - FEWEST_GARBLES + 1) * max(worth, 0.75)


def _adds_a_negation(edit: Edit) -> bool:
    """Whether one side has a negation where the other has nothing that could be its garbled form."""
    shorter, longer = sorted(edit, key=lambda part: len(part.letters))
    if len(longer.words) > 3 or len(longer.letters) - len(shorter.letters) < (2 if longer.letters.isascii() else 1):
        return False
    return bool(negations_in(longer.written().casefold())) or longer.letters.endswith(shorter.letters)


def _garbled_words(edit: Edit, counts: WordCounts) -> int:
    """How many words a scanner has plainly misread: the sides look alike, and one has words that are none."""
    ours, theirs = edit
    a, b = ours.letters, theirs.letters
    distance = Levenshtein.distance(a, b)
    if a != b and _shape(a) == _shape(b) and any(word in ("l", "o") for word in ours.words + theirs.words):
        return int(ours.has_digits and theirs.has_digits)  # l8 for 18
    if _distance_in_shape(a, b) > 0.4 * max(len(a), len(b)) or (ours.has_digits and theirs.has_digits):
        return 0
    if abs(len(a) - len(b)) > 1 and min(len(a), len(b)) in (Prefix.similarity(a, b), Postfix.similarity(a, b)):
        return 0  # an affix or a word was added
    if "가" <= max(a[:1], b[:1]) <= "힣" and (len(a) != len(b) or a[-1] != b[-1]):
        return 0  # a Korean ending has so many forms that most are unknown
    our_counts, their_counts = ([counts[word] for word in part.words if word.isalpha()] for part in edit)
    if not (our_counts and their_counts) or (max(a[:1], b[:1]) > "\u2e80" and len(ours.words[0]) == 1):
        return 0
    rare = max(1, max(min(our_counts), min(their_counts)) // RARER)
    return min(distance, max(sum(count <= rare for count in side) for side in (our_counts, their_counts)))


def _shape(letters: str) -> str:
    """The same for the letters that a scanner confuses."""
    return _PAIRS.sub(lambda found: _RUN_TOGETHER[found[0]], fold_characters(letters)).translate(_LOOK_ALIKES)


def _distance_in_shape(a: str, b: str) -> int:
    return min(Levenshtein.distance(a, b), Levenshtein.distance(_shape(a), _shape(b)) + 1)


def _cost(edit: Edit, counts: WordCounts) -> float:
    ours, theirs = edit
    distance = _distance_in_shape(ours.letters, theirs.letters)
    words = [word for part in edit for word in part.words if word.isalpha()]
    is_clean = counts.total < SOME_WORDS or all(counts[word] > 1 for word in words)
    if ours.has_digits and theirs.has_digits and len(ours.keys) == len(theirs.keys) == 1:
        return MISREAD_NUMBER if distance <= 2 else PLAINLY_MEANT
    if distance <= 2 and (ours.letters + theirs.letters)[-1:] < "\u2e80":
        return SPECK
    if len(ours.words) == len(theirs.words) and any(map(_are_unlike, ours.words, theirs.words)) and is_clean:
        return PLAINLY_MEANT
    is_rewording = is_clean and all(len(word) > 2 for part in edit for word in part.words[:1])
    return (OTHER_WORDS if is_rewording else SMUDGE) * max(1, distance / LETTERS_AN_EDIT)


def _are_unlike(a: str, b: str) -> bool:
    return min(len(a), len(b), _distance_in_shape(a, b)) > 3
