"""The compiled twins of ``sketches.py`` and ``hashing.py``. Numba's cache needs their constants repeated here."""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import Scalar, kernel

BASE, MIXER = np.uint64(0xD6E8FEB86659FD93), np.uint64(0x9E3779B97F4A7C15)
ZERO, ONE, NO_GRAM = np.uint64(0), np.uint64(1), np.uint64((1 << 64) - 1)
CELL_SHIFT, BIN_SHIFT = np.uint64(64 - 23), np.uint64(59)
CLASS_SHIFT, APOSTROPHE, NUMERAL, LETTERS, SYLLABLES = 24, 1, 2, 4, 5
WORDY = np.uint64(1 << LETTERS | 1 << SYLLABLES)
SPACE, CODE_BITS = 32, (1 << 24) - 1
BINS, GRAM = 32, 8


def _mixed(state: np.uint64) -> np.uint64:
    state = state * MIXER
    return (state ^ (state >> np.uint64(32))) * MIXER


def _extended(key: np.uint64, state: np.uint64) -> np.uint64:
    return (key << np.uint64(16)) | (_mixed(state) >> np.uint64(48))


def _hash(letters: Array, start: Scalar, end: Scalar) -> np.uint64:
    state = ZERO
    for at in range(start, end):
        state = state * BASE + np.uint64(letters[at])
    return state


@kernel
def sketch_texts(
    entries: Array, offsets: Array, depths: Array, letters: Array, least: Array, bins: Array, keys: Array, sizes: Array
) -> None:
    """Fill in a row of ``bins``, ``keys`` and ``sizes`` for each text.

    ``letters`` and ``least`` are zeros to work in, for twice the longest text with two grams, and for each bin.
    """
    oldest_weight = ONE
    for _ in range(GRAM):
        oldest_weight *= BASE
    for text in range(len(sizes)):
        end, with_signs = np.uint64(GRAM), ZERO
        for entry in entries[offsets[text] : offsets[text + 1]]:  # no branches: they would miss at every word's end
            letters[end] = letters[end + ONE] = entry
            end += np.uint64(entry >= NUMERAL << CLASS_SHIFT) + np.uint64(entry >= SYLLABLES << CLASS_SHIFT)
            with_signs = with_signs if entry == SPACE else with_signs * BASE + np.uint64(entry)
        size = np.int64(end) - GRAM
        for place in range(GRAM):
            letters[GRAM + size + place] = 0

        for place in range(BINS):
            least[place] = NO_GRAM
        gram = bag = whole = ZERO
        for at in range(np.uint64(size + GRAM - 1)):
            letter = np.uint64(letters[at + np.uint64(GRAM)])
            gram = gram * BASE + (letter - np.uint64(letters[at]) * oldest_weight)
            value = _mixed(gram)
            least[value >> BIN_SHIFT] = min(least[value >> BIN_SHIFT], value)
            bag += _mixed(letter)
            whole = whole * BASE + letter if letter else whole
        filled = NO_GRAM
        for place in range(2 * BINS - 1, -1, -1):
            filled = filled if least[place % BINS] == NO_GRAM else least[place % BINS]
            bins[text, place % BINS] = filled >> np.uint64(24)

        start_key = end_key = ZERO
        for depth in depths:
            start_key = _extended(start_key, _hash(letters, GRAM, GRAM + min(depth, size)))
            end_key = _extended(end_key, _hash(letters, GRAM + size - min(depth, size), GRAM + size))
        keys[text, 0], keys[text, 1] = start_key, end_key
        keys[text, 2] = _extended(_extended(_extended(_extended(ZERO, bag), _mixed(bag)), whole), with_signs)
        sizes[text] = size


@kernel
def find_word_cells(entries: Array, cells: Array) -> int:
    """Write the cell of each word to ``cells``, and return their number. The last entry is a gap."""
    count, state, before = ZERO, ZERO, ZERO
    for entry in entries:
        kind = np.uint64(entry >> CLASS_SHIFT)
        if kind == APOSTROPHE:
            continue
        # Arithmetic in place of branches, which would be mispredicted at every word's end.
        changes = np.uint64(kind != before)
        cells[count] = _mixed(state) >> CELL_SHIFT
        count += changes & (WORDY >> before)
        state, before = (state & (changes - ONE)) * BASE + np.uint64(entry & CODE_BITS), kind
    return int(np.int64(count))


@kernel
def look_up(codes: Array, table: Array, entries: Array) -> bool:
    """Write each code point's entry in a table, and tell whether none of those is 0."""
    lowest = np.uint32(1)
    for at in range(len(codes)):
        entries[at] = entry = table[codes[at]]
        lowest = min(lowest, entry)
    return bool(lowest)
