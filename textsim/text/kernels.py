"""The compiled twins of ``splitting.py``, with no Python object for each token.

``find_units`` rewrites a text as its words with single spaces between them. In that buffer every token of every kind
is one span, so the other kernels only list spans.
"""

import numpy as np

from textsim.runtime.jit import Array, kernel

# Character classes. Those up to MARK make up a word, and UNSPACED too where it is not split.
LETTER, DIGIT, MARK, UNSPACED, EMOJI, EMOJI_TRIM, FLAG_HALF, OTHER = range(8)
# Kinds of unit: a word, the first character of an unspaced stretch, a later one.
WORD, FIRST, LATER = range(3)
SPACE, HASH, APOSTROPHE, PLUS, DOT, JOINER, CAPITAL_A, CAPITAL_Z = map(ord, " #'+.\u200dAZ")


@kernel
def find_units(
    codes: Array, ends: Array, classes: Array, split_unspaced: bool, text: Array, units: Array, unit_offsets: Array
) -> None:
    """Fill ``text``, and ``units`` with rows of (start, end, kind). A space must follow each document in ``codes``."""
    in_word = MARK if split_unspaced else UNSPACED
    at = size = count = 0
    for doc in range(len(ends)):
        last_kind, last_end = WORD, -1
        while at < ends[doc]:
            first, end, kind = classes[codes[np.uint64(at)]], at + 1, WORD
            if first == OTHER or first == MARK or first == EMOJI_TRIM:  # noqa: SIM109 (a tuple test is slower)
                at += 1
                continue
            if first == LETTER and codes[end] == HASH:
                end += 1
            elif first <= in_word:
                while True:
                    while classes[codes[np.uint64(end)]] <= in_word:
                        end += 1
                    before, code = classes[codes[end - 1]], codes[end]
                    linked = (code == APOSTROPHE and before == LETTER) or (code == DOT and before == DIGIT)
                    if not (linked and classes[codes[end + 1]] == before):
                        break
                    end += 1
                if code == PLUS and before == LETTER and codes[end + 1] == PLUS:
                    end += 2
            elif first == UNSPACED:
                kind = LATER if last_kind != WORD and last_end == at else FIRST
                while classes[codes[end]] == MARK:
                    end += 1
            elif first == EMOJI:
                while classes[codes[end]] == EMOJI_TRIM or (codes[end] == JOINER and classes[codes[end + 1]] == EMOJI):
                    end += 2 if codes[end] == JOINER else 1
            else:
                end += classes[codes[end]] == FLAG_HALF

            if kind == WORD or last_kind == WORD:
                text[size] = SPACE
                size += 1
            units[count, 0], units[count, 1], units[count, 2] = size, size + end - at, kind
            count += 1
            while at < end:
                code = codes[np.uint64(at)]
                text[np.uint64(size)] = code + 32 * (CAPITAL_A <= code <= CAPITAL_Z)
                at, size = at + 1, size + 1
            last_kind, last_end = kind, end
        unit_offsets[doc + 1] = count
    text[size] = SPACE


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
