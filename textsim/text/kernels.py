"""The compiled twins of ``splitting.py``, with no Python object for each token.

``find_units`` rewrites a text as its words with single spaces between them. In that buffer every token of every kind
is one span, so the other kernels only list spans.
"""

import numpy as np

from textsim.runtime.jit import Array, kernel

# Character classes. The first four continue a word, the first two or three start one.
LETTER, DIGIT, UNSPACED, MARK, EMOJI, EMOJI_TRIM, FLAG_HALF, OTHER = range(8)
# Kinds of unit: a word, the first character of an unspaced stretch, a later one.
WORD, FIRST, LATER = range(3)
SPACE, HASH, APOSTROPHE, PLUS, DOT, JOINER = map(ord, " #'+.\u200d")


@kernel
def _word_end(codes: Array, classes: Array, at: int, split_unspaced: bool) -> int:
    if classes[codes[at]] == LETTER and codes[at + 1] == HASH:
        return at + 2
    while True:
        kind = classes[codes[at]]
        if kind > MARK or (kind == UNSPACED and split_unspaced):
            before, code = classes[codes[at - 1]], codes[at]
            linked = (code == APOSTROPHE and before == LETTER) or (code == DOT and before == DIGIT)
            if not (linked and classes[codes[at + 1]] == before):
                return at + 2 if code == PLUS and before == LETTER and codes[at + 1] == PLUS else at
        at += 1


@kernel
def find_units(
    codes: Array, ends: Array, classes: Array, split_unspaced: bool, text: Array, units: Array, unit_offsets: Array
) -> None:
    """Fill ``text``, and ``units`` with rows of (start, end, kind). A space must follow each document in ``codes``."""
    at = size = count = 0
    for doc in range(len(ends)):
        last_kind, last_end = WORD, -1
        while at < ends[doc]:
            first, end, kind = classes[codes[at]], at + 1, WORD
            if first == UNSPACED and split_unspaced:
                kind = LATER if last_kind != WORD and last_end == at else FIRST
                while classes[codes[end]] == MARK:
                    end += 1
            elif first <= UNSPACED:
                end = _word_end(codes, classes, at, split_unspaced)
            elif first == EMOJI:
                while classes[codes[end]] == EMOJI_TRIM or (codes[end] == JOINER and classes[codes[end + 1]] == EMOJI):
                    end += 2 if codes[end] == JOINER else 1
            elif first == FLAG_HALF:
                end += classes[codes[end]] == FLAG_HALF
            else:
                at += 1
                continue
            if kind == WORD or last_kind == WORD:
                text[size] = SPACE
                size += 1
            units[count, 0], units[count, 1], units[count, 2] = size, size + end - at, kind
            for position in range(at, end):
                text[np.uint64(size + position - at)] = codes[np.uint64(position)]
            size += end - at
            count += 1
            at, last_kind, last_end = end, kind, end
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
