"""Whether a text is its keeper cut short, or its keeper without the page around it."""

import re
from typing import NamedTuple

from textsim.text.alignment import Change
from textsim.verification.negation import negations_in
from textsim.verification.wording import CODE, Wording, is_sign, size_of

SOLID_RUN = 3
"""This many units in a row are not shared by chance."""
# Sizes are in letters.
LEAST_CUT = 60
"""A shorter text is no cut copy, since many texts start alike."""
LEAST_WHOLE_CUT = 120
"""The same for a text that looks whole, such as a request to which another adds a sentence."""
LEAST_EXCERPT = 200
"""A shorter one must be a good share of its keeper."""
LEAST_SHARE = 0.25
LEAST_REST = 20
"""Fewer letters at the end of a sentence are an edit to it."""
LONGEST_AFTERTHOUGHT = 100
LONGEST_HEADER = 100
"""A keeper with more before a text, and nothing after it, is a reply that repeats it, or a later version."""
UNITS_READ = 200
"""How much of the keeper is read on each side of a text that looks whole."""
MOST_SIGNS = 0.25
"""The share of a text's units that are colons, brackets and the like, past which it is a list and no prose."""

_BREAK = re.compile(r"\n|[.!?:=|)\]\"-]\s|[.!?](?![\0-\x7f])")
_BROKEN_OFF = re.compile(r"\s*(?:\[?\.{3}\]?|\(\.{3}\))\s*\Z")
_RETRACTION = re.compile(
    r"\W*(?:but|however|except|unless|only|although|though|yet|just kidding|update|correction|edit)\b"
    r"|\W*(?:하지만|그러나|근데|그런데|다만|단,|정정|但|不过|しかし|ただし)",
    re.IGNORECASE,
)


_OBLIGATION = re.compile(
    r"\b(?:must|shall|provided|subject to|(?:above|following|these) conditions|may require|prohibited|forbidden)\b"
    r"|하여야|금지|禁止",
    re.IGNORECASE,
)
_LIMIT = re.compile(r"\b(?:only|unless|except)\b|다만|제외|한하[여며]|仅限|に限", re.IGNORECASE)


class Stretch(NamedTuple):
    """The keeper's units that a text would stand for."""

    first: int
    stop: int

    def of(self, ours: Wording, theirs: Wording) -> tuple[Wording, Wording]:
        """The text and that part of the keeper, which breaks off in the same word if the text does."""
        text, part = _BROKEN_OFF.sub("", ours.text).rstrip(), theirs.written(self.first, self.stop)
        ours = ours if text == ours.text else Wording(text)
        last, whole = ours.keys[-1], theirs.keys[self.stop - 1]
        if self.stop < len(theirs) and whole.startswith(last):
            part = part[: len(part) - len(whole) + len(last)]
        return ours, Wording(part)


def shared_stretch(changes: list[Change], ours: Wording, theirs: Wording) -> Stretch | None:
    """Where the text lies in a keeper that goes on before or after it."""
    if len(theirs) < len(ours) + 2 or not changes:
        return None
    starts = [(0, 0), *((change.a[1], change.b[1]) for change in changes)]
    stops = [*(change.a[0] for change in changes), len(ours)]
    shifts = [their - our for (our, their), stop in zip(starts, stops, strict=True) if stop - our >= SOLID_RUN]
    if not shifts:
        return None
    broken_off = _BROKEN_OFF.search(ours.text[-12:])
    n_units = len(ours) - (len("".join(broken_off[0].split())) if broken_off else 0)
    stretch = Stretch(max(0, shifts[0]), min(len(theirs), n_units + shifts[-1]))
    return stretch if stretch.first < stretch.stop and stretch != (0, len(theirs)) else None


def is_cut_from(ours: Wording, theirs: Wording, stretch: Stretch) -> bool:
    """Whether what the keeper has around a stretch leaves the meaning of the stretch alone."""
    size = size_of(ours.text[: 10 * LEAST_EXCERPT])
    if size < LEAST_CUT or (size < LEAST_EXCERPT and len(ours.text) < LEAST_SHARE * len(theirs.text)):
        return False
    first, stop = stretch
    if size_of(theirs.written(0, first)) and not _BREAK.search(theirs.written(first - 1, first + 1)):
        return False
    if _looks_whole(ours, theirs, stop) and (size < LEAST_WHOLE_CUT or _is_another_version(ours, theirs, stretch)):
        return False
    rest = theirs.written(stop, min(len(theirs), stop + LONGEST_AFTERTHOUGHT))
    rest_size = size_of(rest)
    if not rest_size:
        return first > 0 and size_of(theirs.written(0, first)) < LONGEST_HEADER
    if rest_size < min(LONGEST_AFTERTHOUGHT, size / 2) and (_RETRACTION.match(rest) or negations_in(rest.casefold())):
        return False
    if ours.keys[-1] in ".!?" and not _BROKEN_OFF.search(ours.text[-12:]):
        return any(key in ".!?" for key in theirs.keys[stop - 1 : stop + 1])  # else the keeper's sentence goes on
    return rest_size >= LEAST_REST or bool(_BREAK.search(theirs.written(stop - 1, stop + 1)))


def _looks_whole(ours: Wording, theirs: Wording, stop: int) -> bool:
    """Whether nothing shows that the text breaks off."""
    ends_a_line = stop == len(theirs) or "\n" in theirs.written(stop - 1, stop + 1)
    return (ends_a_line or ours.keys[-1] in ".!?)]};") and not _BROKEN_OFF.search(ours.text[-12:])


def _is_another_version(ours: Wording, theirs: Wording, stretch: Stretch) -> bool:
    """A program or a list with more lines is another one, and so is a text to which a condition was added."""
    first, stop = stretch
    head, rest = theirs.written(first - UNITS_READ, first), theirs.written(stop, stop + UNITS_READ)
    n_signs = sum(is_sign(key) and key not in ".,!?~^" for key in ours.keys)
    if ours.is_code or CODE.search(f"{head}\n{rest}") or n_signs > MOST_SIGNS * len(ours):
        return True
    if _OBLIGATION.search(rest) and _OBLIGATION.search(ours.text):  # terms of use, and more of them
        return True
    is_addendum = len(theirs) - stop < min(len(ours) / 2, UNITS_READ)
    return is_addendum and bool(_OBLIGATION.search(rest) or _LIMIT.search(rest) or negations_in(rest.casefold()))
