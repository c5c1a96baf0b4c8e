"""Where two texts differ, word by word, in bounded time however long they are."""

from difflib import SequenceMatcher
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import regex

from textsim.text.characters import DIGIT, LETTER, MARK, UNSPACED, normalize

WINDOW = 400
"""Units compared at a time, since difflib's time grows faster than its input."""
MAX_WINDOWS = 8
ENOUGH_CHANGES = 30
ANCHOR_UNITS = 4
ANCHOR_CHARACTERS = 24

MINUS = r"(?:(?<!\S)[-−](?=\d))"
_WORDLIKE = rf"[{LETTER}{DIGIT}{MARK}]"
_LINK = r"['’]|(?<=\d)[.,:](?=\d)"
_UNIT_KINDS = (
    r"[a-z]{1,50}+(?![\w'’])|[가-힣.,]",  # the commonest, which the slow classes below would also match
    rf"{UNSPACED}{MARK}{{0,8}}",
    rf"{MINUS}?{_WORDLIKE}{{1,200}}(?:(?:{_LINK}){_WORDLIKE}{{1,50}}){{0,8}}",
    r"\S",
)
_UNIT = regex.compile(rf"(?=\S)(?:{'|'.join(_UNIT_KINDS)})", regex.V1)
_UNFINISHED = regex.compile(rf"(?r)[{_WORDLIKE}'’.,:\-−]{{0,200}}\Z", regex.V1)

_key = lru_cache(maxsize=1 << 14)(normalize)

Span = tuple[int, int]


class Change(NamedTuple):
    """The characters of each text that the other lacks at this place. One span may be empty."""

    a: Span
    b: Span


class Changes(NamedTuple):
    """The changes in order, and how far into each text they were looked for."""

    changes: list[Change]
    reached: tuple[int, int]


class Unit(NamedTuple):
    """A word, a number, a sign, or one character of a script without dependable spaces."""

    key: str
    start: int
    end: int


def units(text: str, start: int = 0) -> list[Unit]:
    """Up to a window of units. Case, width, spacing and invisible characters make no difference to them."""
    matches = islice(_UNIT.finditer(text, start), 10 * WINDOW)
    return list(islice((Unit(key, *match.span()) for match in matches if (key := _key(match[0]))), WINDOW))


def find_changes(a: str, b: str) -> Changes:
    """Compare two texts a window at a time, passing over whatever they have in common.

    >>> find_changes("Take 5 mg daily", "take 50 mg  daily").changes
    [Change(a=(5, 6), b=(5, 7))]
    """
    a, b = _levelled(a), _levelled(b)
    changes: list[Change] = []
    i = j = 0
    for _ in range(MAX_WINDOWS):
        if len(changes) >= ENOUGH_CHANGES:
            break
        same = _common_start(a, i, b, j)
        i, j = i + same, j + same
        left, right = units(a, i), units(b, j)
        if not left or not right:
            if left or right:
                changes.append(Change((i, len(a) if left else i), (j, len(b) if right else j)))
            return Changes(changes, (len(a), len(b)))
        steps = SequenceMatcher(None, [unit.key for unit in left], [unit.key for unit in right]).get_opcodes()
        last = max(len(left), len(right)) < WINDOW
        anchors = [n for n, step in enumerate(steps) if step[0] == "equal" and step[2] - step[1] >= ANCHOR_UNITS]
        in_step = 2 * sum(steps[n][2] - steps[n][1] for n in anchors) >= min(len(left), len(right))
        if not (last or in_step) and (meeting := _meeting_point(a, i, b, j)):
            changes.append(Change((i, meeting[0]), (j, meeting[1])))
            i, j = meeting
            continue
        if anchors and not last:
            steps = steps[: anchors[-1] + 1]  # what follows may yet match beyond the window
        changes += [
            Change(_span(left, a0, a1), _span(right, b0, b1)) for tag, a0, a1, b0, b1 in steps if tag != "equal"
        ]
        if last:
            return Changes(changes, (len(a), len(b)))
        i, j = left[steps[-1][2] - 1].end, right[steps[-1][4] - 1].end
    return Changes(changes, (i, j))


def _levelled(text: str) -> str:
    """Without capitals and line ends, and with every character in its place. Only İ grows in lower case."""
    return text.replace("İ", "i").lower().replace("\n", " ")


def _span(window: list[Unit], first: int, stop: int) -> Span:
    if first < stop:
        return window[first].start, window[stop - 1].end
    place = window[first - 1].end if first else window[0].start
    return place, place


def _common_start(a: str, i: int, b: str, j: int) -> int:
    """How many characters are the same from here on, short of a word that may end differently."""
    same, step = 0, 1 << 16
    while step:
        piece = a[i + same : i + same + step]
        if len(piece) == step and b.startswith(piece, j + same):
            same += step
        else:
            step //= 2
    return same - len(_UNFINISHED.search(a, i, i + same)[0])


def _meeting_point(a: str, i: int, b: str, j: int) -> tuple[int, int] | None:
    """Where the texts agree again after a long insertion: a few snippets of each, looked for in the other."""
    meetings = []
    for text, start, other, other_start, order in ((a, i, b, j, 1), (b, j, a, i, -1)):
        for offset in (0, *(4**power for power in range(2, 10))):
            unit = _UNIT.search(text, start + offset)
            snippet = text[unit.start() : unit.start() + ANCHOR_CHARACTERS] if unit else ""
            if len(snippet) >= ANCHOR_CHARACTERS // 3 and (place := other.find(snippet, other_start)) >= 0:
                meetings.append((unit.start(), place)[::order])
                break
    if not meetings:
        return None
    x, y = min(meetings, key=sum)
    back = _common_start(a[i:x][::-1], 0, b[j:y][::-1], 0)
    return (x - back, y - back) if (x - back, y - back) != (i, j) else None
