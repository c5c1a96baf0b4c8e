"""A quick look at many candidates, which passes on only those whose letters differ as a copy's can.

It finds a passage that two texts share, and walks from there to both ends, skipping each edit. Numba's cache needs the
constants of ``hashing.py`` repeated here.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

CLASS_SHIFT, NUMERAL, SYLLABLES, CODE_BITS = 24, 2, 5, (1 << 24) - 1
FIRST_SYLLABLE = 0xAC00
PROBE, PROBES = 10, 8
"""The length of the shared passage, and how many of the shorter text's are looked for."""
BACK_IN_STEP, WIDEST_EDIT = 4, 24
SLIP, SPARE_WORD = 2, 4
"""The letters that a typo replaces, and that an article or an abbreviation drops."""
EDIT = 3
"""An edit weighs as much as this many spare words."""
FEWEST_GARBLES = 3
Skips = tuple[int, int]


@kernel
def keep_letters(entries: Array, offsets: Array, letters: Array, letter_offsets: Array) -> None:
    """Copy the letters and digits of each text."""
    count = 0
    for text in range(len(offsets) - 1):
        for entry in entries[offsets[text] : offsets[text + 1]]:
            letters[count] = entry
            count += entry >= NUMERAL << CLASS_SHIFT
        letter_offsets[text + 1] = count


@kernel
def screen_pairs(letters: Array, offsets: Array, left: Array, right: Array, least_cut: int, passes: Array) -> None:
    """Mark the pairs of which one may be a copy of the other."""
    for pair in range(len(left)):
        a = letters[offsets[left[pair]] : offsets[left[pair] + 1]]
        b = letters[offsets[right[pair]] : offsets[right[pair] + 1]]
        if len(a) > len(b):
            a, b = b, a
        passes[pair] = _may_be_copies(a, b, least_cut)


def _may_be_copies(a: Array, b: Array, least_cut: int) -> bool:
    """``a`` is the shorter."""
    width = 2 if len(a) and a[len(a) // 2] >> CLASS_SHIFT >= SYLLABLES else 1
    may_be_cut = width * len(a) >= least_cut
    if not may_be_cut and len(b) - len(a) > 2 * SPARE_WORD // width:
        return False
    i, j = _shared_passage(a, b, min(PROBE // width, len(a) // 3))
    if j < 0:
        return False
    slips, edits, a_rest, b_rest = _walk(a, i, b, j, 1, width)
    slips_before, edits_before, a_before, b_before = _walk(a, i - 1, b, j - 1, -1, width)
    slips, edits, a_left = slips + slips_before, edits + edits_before, a_rest + a_before
    if edits < EDIT and a_left == 0 and (may_be_cut or b_rest + b_before == 0):
        return True
    return 2 * a_left < len(a) and slips >= FEWEST_GARBLES and EDIT * slips >= edits


def _shared_passage(a: Array, b: Array, length: int) -> tuple[int, int]:
    """Where a passage starts in each, as near the same place as can be; -1 if none is found."""
    for probe in range(PROBES):
        i = (len(a) - length) * probe // (PROBES - 1)
        for tried in range(2 * max(i + 1, len(b) - i)):
            j = i + tried // 2 if tried % 2 else i - tried // 2
            if 0 <= j <= len(b) - length:
                same = 0
                while same < length and a[i + same] == b[j + same]:
                    same += 1
                if same == length:
                    return i, j
    return 0, -1


def _walk(a: Array, i: int, b: Array, j: int, step: int, width: int) -> tuple[int, int, int, int]:
    """The slips, the weight of the other edits, and what is left of each text where one ends or they part for good."""
    a_rest, b_rest = (len(a) - i, len(b) - j) if step > 0 else (i + 1, j + 1)
    slips = edits = 0
    while (a_rest or b_rest) and edits <= EDIT * (slips + FEWEST_GARBLES):
        a_skip = b_skip = 1
        if not (a_rest and b_rest and a[i] == b[j]):
            a_skip, b_skip = _next_agreement(a, i, a_rest, b, j, b_rest, step, BACK_IN_STEP // width)
            if a_skip < 0:
                break
            first_a, first_b = (i, j) if step > 0 else (i + 1 - a_skip, j + 1 - b_skip)
            weight = _weight(a[first_a : first_a + a_skip], b[first_b : first_b + b_skip], width)
            if a_skip == a_rest and weight == EDIT:
                break
            slips, edits = slips + (weight == 0), edits + weight
        i, j, a_rest, b_rest = i + step * a_skip, j + step * b_skip, a_rest - a_skip, b_rest - b_skip
    return slips, edits, a_rest, b_rest


def _next_agreement(a: Array, i: int, a_rest: int, b: Array, j: int, b_rest: int, step: int, length: int) -> Skips:
    """The fewest letters to skip in each before they go on alike for a while, or to the end of both."""
    for both in range(1, WIDEST_EDIT):
        for a_skip in range(max(0, both - b_rest), min(both, a_rest) + 1):
            b_skip, same = both - a_skip, 0
            room = min(length, a_rest - a_skip, b_rest - b_skip)
            while same < room and a[i + step * (a_skip + same)] == b[j + step * (b_skip + same)]:
                same += 1
            if same == length or (same == room and a_rest - a_skip == b_rest - b_skip):
                return a_skip, b_skip
    return -1, -1


def _weight(a: Array, b: Array, width: int) -> int:
    """0 for a slip, 1 for a word that may be spare, and ``EDIT`` for anything else."""
    for side in (a, b):
        for letter in side:
            if letter >> CLASS_SHIFT == NUMERAL:
                return EDIT
    longest, shortest = max(len(a), len(b)), min(len(a), len(b))
    if width == 1:
        return 0 if longest <= (SLIP if shortest else 1) else 1 if not shortest and longest <= SPARE_WORD else EDIT
    if longest == shortest == 1:  # two syllables must share two of their three jamo
        x, y = np.int64(a[0] & CODE_BITS) - FIRST_SYLLABLE, np.int64(b[0] & CODE_BITS) - FIRST_SYLLABLE
        return 0 if (x // 588 == y // 588) + (x // 28 % 21 == y // 28 % 21) + (x % 28 == y % 28) >= 2 else EDIT
    is_swap = longest == shortest == 2 and a[0] == b[1] and a[1] == b[0]
    return 0 if longest == 1 or is_swap else EDIT
