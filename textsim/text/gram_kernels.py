"""The compiled twins of the n-gram functions in ``splitting.py``, with no Python object for each token.

They work on units: rows of (start, end, kind) into a buffer that holds the words with single spaces between them. In
that buffer every token of every kind is one span, so they only list spans.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

# As in word_kernels.py. Numba's cache would miss a change to a constant that is imported.
WORD, FIRST, LATER = range(3)
SPACE = ord(" ")
FIRST_JAMO, LAST_JAMO, FIRST_SYLLABLE, LAST_SYLLABLE = map(ord, "\u1100\u11ff가힣")

DROPPED, UNCHANGED = -1, -2
"""In place of the start of a run's replacement."""


@kernel
def run_spans(units: Array, with_unspaced: bool, spans: Array) -> int:
    """List each word and, if asked, each whole unspaced stretch. Return their number."""
    count = 0
    for unit in range(len(units)):
        kind = units[unit, 2]
        if kind == WORD or with_unspaced:
            if kind != LATER:
                spans[count, 0] = units[unit, 0]
                count += 1
            spans[count - 1, 1] = units[unit, 1]
    return count


@kernel
def replace_runs(
    text: Array, units: Array, offsets: Array, with_unspaced: bool,
    run_numbers: Array, replacements: Array, store: Array, new_text: Array,
) -> None:  # fmt: skip
    """Drop stop words and put stems in place, writing ``new_text``, and ``units`` and ``offsets`` over the old ones.

    Run ``i`` of ``run_spans`` becomes the span ``replacements[run_numbers[i]]`` of ``store``. An unspaced stretch is
    only ever kept or dropped.
    """
    size = count = first = run = 0
    for doc in range(len(offsets) - 1):
        last_kind, start, end = WORD, UNCHANGED, UNCHANGED
        for unit in range(first, offsets[doc + 1]):
            kind = units[unit, 2]
            if kind == WORD or (kind == FIRST and with_unspaced):
                start, end = replacements[run_numbers[run], 0], replacements[run_numbers[run], 1]
                run += 1
            elif kind == FIRST:
                start = UNCHANGED
            if start == DROPPED:
                continue
            if kind == WORD or last_kind == WORD:
                new_text[size] = SPACE
                size += 1
            new_start = size
            if kind == WORD:
                for at in range(start, end):
                    new_text[np.uint64(size)] = store[np.uint64(at)]
                    size += 1
            else:
                for at in range(units[unit, 0], units[unit, 1]):
                    new_text[np.uint64(size)] = text[np.uint64(at)]
                    size += 1
            units[count, 0], units[count, 1], units[count, 2] = new_start, size, kind
            count += 1
            last_kind = kind
        first, offsets[doc + 1] = offsets[doc + 1], count
    new_text[size] = SPACE


@kernel
def spell_jamo(text: Array, units: Array, offsets: Array, letters: Array, new_text: Array) -> None:
    """The twin of ``with_jamo``, writing ``new_text``, and ``units`` and ``offsets`` over the old ones.

    Row ``code`` of ``letters`` spells that character, and is filled up with zeros.
    """
    size = count = first = 0
    for doc in range(len(offsets) - 1):
        after_hangul = False
        for unit in range(first, offsets[doc + 1]):
            start, end, kind = units[unit, 0], units[unit, 1], units[unit, 2]
            code = text[start]
            hangul = kind != WORD and (FIRST_JAMO <= code <= LAST_JAMO or FIRST_SYLLABLE <= code <= LAST_SYLLABLE)
            goes_on = kind == LATER and hangul == after_hangul
            if not goes_on:
                new_text[size] = SPACE
                size += 1
            if not (goes_on and hangul):
                units[count, 0] = size
                units[count, 2] = WORD if hangul or kind == WORD else LATER if goes_on else FIRST
                count += 1
            if hangul and letters[code, 0]:
                for letter in letters[code]:
                    new_text[size] = letter
                    size += letter != 0
                start += 1
            for at in range(start, end):
                new_text[size] = text[at]
                size += 1
            units[count - 1, 1] = size
            after_hangul = hangul
        first, offsets[doc + 1] = offsets[doc + 1], count
    new_text[size] = SPACE


@kernel
def word_spans(
    units: Array, unit_offsets: Array, smallest: int, largest: int, shingles: bool, spans: Array, offsets: Array
) -> None:
    """The twin of ``word_grams``."""
    count = 0
    for doc in range(len(offsets) - 1):
        first, stop = unit_offsets[doc], unit_offsets[doc + 1]
        least = max(1, min(smallest, stop - first)) if shingles else smallest
        for size in range(least, min(largest, stop - first) + 1):
            for unit in range(first, stop - size + 1):
                spans[count, 0], spans[count, 1] = units[unit, 0], units[unit + size - 1, 1]
                count += 1
                if largest == 1 and not shingles and units[unit, 2] == LATER:
                    spans[count, 0], spans[count, 1] = units[unit - 1, 0], units[unit, 1]
                    count += 1
        offsets[doc + 1] = count


@kernel
def character_spans(
    units: Array, unit_offsets: Array, smallest: int, largest: int, spans: Array, offsets: Array
) -> None:
    """The twin of ``character_grams``."""
    count = 0
    for doc in range(len(offsets) - 1):
        for unit in range(unit_offsets[doc], unit_offsets[doc + 1]):
            start, end, kind = units[unit, 0], units[unit, 1], units[unit, 2]
            if kind == WORD:
                padded = end - start + 2
                for size in range(min(smallest, padded), min(largest, padded) + 1):
                    for at in range(start - 1, end + 2 - size):
                        spans[count, 0], spans[count, 1] = at, at + size
                        count += 1
            else:
                for back in range(2 if kind == LATER else 1):
                    spans[count, 0], spans[count, 1] = units[unit - back, 0], end
                    count += 1
        offsets[doc + 1] = count
