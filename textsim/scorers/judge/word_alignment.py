"""Aligns the words of two rows, to tell how their cells differ: by noise, or by another good value.

Each word is accounted for in the kindest way that the other row allows. It is *shared* with the same cell, *misspelt*
or *abbreviated* there, *moved* to another cell, or *resembles* a word that is as good as itself. Else it is its *own*.
"""

from typing import NamedTuple

import numpy as np

from textsim.runtime.jit import Array

Lists = tuple[Array, Array]
"""Where each list starts, and the items of all of them."""

BLANK = 0
"""The number of the value that has no word."""
WORD, NUMBER, CODE = range(3)
OWN, RESEMBLING, MOVED, ABBREVIATED, MISSPELT, SHARED = range(6)
(
    LESS_OWN_SHARE, MORE_OWN_SHARE, LESS_RARE_OWN, MORE_RARE_OWN, FEWER_OWN_WORDS, MORE_OWN_WORDS,
    FEWER_OWN_NUMBERS, MORE_OWN_NUMBERS, FEWER_UNALIGNED, OWN_CODES, OWN_FIRST_WORDS,
    SHARED_WEIGHT, RAREST_SHARED, RAREST_CODE, RAREST_PART_OF_CODE, MOVED_SHARE,
    TYPOS, ABBREVIATIONS, RESEMBLING_WORDS, RESEMBLING_CODES, SHORTEST_CHANGED, REORDERED,
) = WORD_MEASURES = range(22)  # fmt: skip
FULL = 255
"""Measures are bytes, in which this stands for 1."""
MOST_WORDS = 40
"""Of a cell's unshared words, so many are searched for typos."""
LONGEST_WORD = 40
INLINE_HELPERS = True


class Terms(NamedTuple):
    """What ``Records`` and its ``Lexicon`` know, as plain arrays."""

    values: Array
    words_of_value: Lists
    letters_of_word: Lists
    letter_masks: Array
    sorts: Array
    lengths: Array
    counts: Array
    rarity: Array


def align(terms: Terms, left: Array, right: Array, longest_row: int, measures: Array) -> None:
    """Fill in the ``WORD_MEASURES`` of each pair and field. Scratch arrays hold the left row, then the right."""
    n_fields = terms.values.shape[1]
    words, states = np.zeros((2, longest_row), np.uint32), np.zeros((2, longest_row), np.uint8)
    bounds, marks = np.zeros((2, n_fields + 1), np.int64), np.zeros(len(terms.rarity), np.uint8)
    loose, edits = np.zeros((2, 4, longest_row), np.int64), np.zeros((3, LONGEST_WORD + 1), np.int64)
    sums = np.zeros((2, 8))
    values, sorts, rarity = terms.values, terms.sorts, terms.rarity
    for pair in range(len(left)):
        ours, theirs = left[pair], right[pair]
        if pair == 0 or ours != left[pair - 1]:
            _lay_out(values, ours, terms.words_of_value, 0, words, bounds)
        _lay_out(values, theirs, terms.words_of_value, 1, words, bounds)
        for field in range(n_fields):
            is_equal = values[ours, field] == values[theirs, field]
            for side in range(2):
                for at in range(bounds[side, field], bounds[side, field + 1]):
                    states[side, at] = SHARED if is_equal else OWN
            if not is_equal and values[ours, field] != BLANK and values[theirs, field] != BLANK:
                _mark_equal(sorts, words, bounds, field, field + 1, marks, states, SHARED)
                _mark_joined(terms.letters_of_word, sorts, words, bounds, field, states)
        _mark_similar(terms, words, bounds, states, loose, edits)
        _mark_equal(sorts, words, bounds, 0, n_fields, marks, states, MOVED)
        for field in range(n_fields):
            if values[ours, field] != values[theirs, field]:
                _measure(sorts, rarity, terms.lengths, words, bounds, field, states, sums, measures[pair, field])
            else:
                _measure_equal(sorts, rarity, words, bounds, field, measures[pair, field])


def _lay_out(values: Array, row: int, words_of_value: Lists, side: int, words: Array, bounds: Array) -> None:
    """Write a row's words one after another, and where each cell's begin."""
    starts, items = words_of_value
    size = 0
    for field in range(values.shape[1]):
        for at in range(starts[values[row, field]], starts[values[row, field] + 1]):
            words[side, size] = items[at]
            size += 1
        bounds[side, field + 1] = size


def _mark_equal(
    sorts: Array, words: Array, bounds: Array, first: int, end: int, marks: Array, states: Array, state: int
) -> None:
    """Give a state to the words that both rows have in some fields. No number moves: issue 2 is not page 2."""
    for side in range(2):
        for at in range(bounds[side, first], bounds[side, end]):
            marks[words[side, at]] |= 1 + side
    for side in range(2):
        for at in range(bounds[side, first], bounds[side, end]):
            word = words[side, at]
            if marks[word] == 3 and states[side, at] < state and (state == SHARED or sorts[word] != NUMBER):
                states[side, at] = state
    for side in range(2):
        for at in range(bounds[side, first], bounds[side, end]):
            marks[words[side, at]] = 0


def _mark_joined(letters_of_word: Lists, sorts: Array, words: Array, bounds: Array, field: int, states: Array) -> None:
    """Share a word that the other cell writes as several."""
    starts, letters = letters_of_word
    for side in range(2):
        other = 1 - side
        other_end = min(bounds[other, field + 1], bounds[other, field] + MOST_WORDS)
        for at in range(bounds[side, field], min(bounds[side, field + 1], bounds[side, field] + MOST_WORDS)):
            word = words[side, at]
            if states[side, at] == SHARED or (sorts[word] == NUMBER and letters[starts[word + 1] - 1] <= ord("9")):
                continue
            for first in range(bounds[other, field], other_end - 1):
                place, part = starts[word], first
                while part < other_end and place < starts[word + 1]:
                    start, size = (
                        starts[words[other, part]],
                        starts[words[other, part] + 1] - starts[words[other, part]],
                    )
                    if place + size > starts[word + 1] or _common_start(letters, place, start, size) < size:
                        break
                    place, part = place + size, part + 1
                if place == starts[word + 1]:
                    states[side, at] = SHARED
                    for each in range(first, part):
                        states[other, each] = SHARED
                    break


def _common_start(letters: Array, a: int, b: int, most: int) -> int:
    size = 0
    while size < most and letters[a + size] == letters[b + size]:
        size += 1
    return size


def _mark_similar(terms: Terms, words: Array, bounds: Array, states: Array, loose: Array, edits: Array) -> None:
    """Compare each unshared word of one row with each of the other."""
    n_left = _list_loose(terms, 0, words, bounds, states, loose)
    n_right = _list_loose(terms, 1, words, bounds, states, loose)
    (starts, letters), sorts, counts = terms.letters_of_word, terms.sorts, terms.counts
    for i in range(n_left):
        at, field, mask, initial = loose[0, 0, i], loose[0, 1, i], loose[0, 2, i], loose[0, 3, i]
        for j in range(n_right):
            other_at, in_one_field, other_mask = loose[1, 0, j], loose[1, 1, j] == field, loose[1, 2, j]
            fewest_edits = _fewest_edits(mask, other_mask)
            begins_alike = in_one_field & (initial == loose[1, 3, j])
            may_be_inside = (mask & other_mask == mask) | (mask & other_mask == other_mask)
            if (fewest_edits > 2) & (not may_be_inside) & (not begins_alike):
                continue
            a, b = words[0, at], words[1, other_at]
            if a == b:
                continue
            if starts[a + 1] - starts[a] > starts[b + 1] - starts[b]:
                a, b = b, a
            is_code = sorts[a] == CODE or sorts[b] == CODE
            state = _relation(starts, letters, a, b, is_code, in_one_field, fewest_edits, edits)
            rarer, commoner = min(counts[a], counts[b]), max(counts[a], counts[b])
            if state == MISSPELT and rarer > 2 and 8 * rarer > commoner:  # the table knows both spellings well
                state = RESEMBLING
            if not in_one_field and state != OWN:
                state = MOVED if state >= MOVED else OWN
            states[0, at] = max(states[0, at], state)
            states[1, other_at] = max(states[1, other_at], state)


def _list_loose(terms: Terms, side: int, words: Array, bounds: Array, states: Array, loose: Array) -> int:
    """List the place, field, letter mask and initial of a row's unshared words. No number is like another."""
    (starts, letters), size, n_unshared = terms.letters_of_word, 0, 0
    for field in range(bounds.shape[1] - 1):
        room = min(n_unshared + MOST_WORDS, 3 * MOST_WORDS)
        for at in range(bounds[side, field], bounds[side, field + 1]):
            word = words[side, at]
            if states[side, at] != SHARED and n_unshared < room:
                loose[side, 0, size], loose[side, 1, size] = at, field
                loose[side, 2, size], loose[side, 3, size] = terms.letter_masks[word], letters[starts[word]]
                size, n_unshared = size + (terms.sorts[word] != NUMBER), n_unshared + 1
    return size


def _fewest_edits(mask: int, other_mask: int) -> int:
    """Up to 3. Each letter that only one of two words has takes an edit."""
    own, other, count = mask & ~other_mask, other_mask & ~mask, 0
    for _ in range(3):
        count += own | other != 0
        own, other = own & own - 1, other & other - 1
    return count


def _relation(
    starts: Array, letters: Array, a: int, b: int, is_code: bool, in_one_field: bool, fewest_edits: int, edits: Array
) -> int:
    """How a word stands to one that is at least as long."""
    start_a, start_b = starts[a], starts[b]
    short, long = starts[a + 1] - start_a, starts[b + 1] - start_b
    if long > LONGEST_WORD:
        return OWN
    prefix = _common_start(letters, start_a, start_b, short)
    if is_code:
        for offset in range(long - short + 1 if short >= 5 else 0):
            if _common_start(letters, start_a, start_b + offset, short) == short:
                return ABBREVIATED
        allowed = 1 if in_one_field else -1
    else:
        allowed = 0 if long < (4 if in_one_field else 6) else 1 if long < 7 or prefix == 0 else 2
    if (
        max(long - short, fewest_edits) <= allowed
        and _distance(letters, start_a + prefix, short - prefix, start_b + prefix, long - prefix, allowed, edits)
        <= allowed
    ):
        return RESEMBLING if is_code else MISSPELT
    if is_code or not (in_one_field and prefix):
        return OWN
    found = prefix
    for at in range(start_b + prefix, start_b + long):
        found += found < short and letters[start_a + found] == letters[at]
    if prefix == short or (found == short and short <= 4 and letters[start_a] <= ord("z")):
        return ABBREVIATED
    return RESEMBLING if (prefix >= 4 and 2 * prefix >= short) or (long == 3 and prefix == 2) else OWN


def _distance(letters: Array, a: int, size_a: int, b: int, size_b: int, limit: int, rows: Array) -> int:
    """The optimal string alignment distance of two words, or any number over the limit if it is."""
    while size_a and letters[a + size_a - 1] == letters[b + size_b - 1]:
        size_a, size_b = size_a - 1, size_b - 1
    if size_a == 0 or size_b == 1:
        return size_b
    for j in range(size_b + 1):
        rows[0, j] = j
    for i in range(1, size_a + 1):
        now, before, earlier = i % 3, (i - 1) % 3, (i - 2) % 3
        rows[now, 0] = least = i
        for j in range(1, size_b + 1):
            cost = rows[before, j - 1] + (letters[a + i - 1] != letters[b + j - 1])
            cost = min(cost, rows[before, j] + 1, rows[now, j - 1] + 1)
            if (
                i > 1
                and j > 1
                and letters[a + i - 1] == letters[b + j - 2]
                and letters[a + i - 2] == letters[b + j - 1]
            ):
                cost = min(cost, rows[earlier, j - 2] + 1)
            rows[now, j], least = cost, min(least, cost)
        if least > limit:
            return int(least)
    return int(rows[size_a % 3, size_b])


def _measure(
    sorts: Array, rarities: Array, lengths: Array, words: Array, bounds: Array, field: int, states: Array, sums: Array,
    out: Array,
) -> None:  # fmt: skip
    """Sum up one field. A count ``n`` is stored as ``n / (n + 1)``, and is never rounded down to none."""
    shared = moved = rarest_shared = rarest_code = part_of_code = shortest = 0.0
    own_firsts = typos = abbreviations = resembling_words = resembling_codes = 0
    for side in range(2):
        weight = own_weight = rarest_own = 0.0
        own_words = own_numbers = own_codes = unaligned = 0
        for at in range(bounds[side, field], bounds[side, field + 1]):
            word, state = words[side, at], states[side, at]
            rarity, sort = rarities[word], sorts[word]
            weight += rarity
            unaligned += state in (OWN, MOVED)
            if state == OWN:
                own_weight, rarest_own = own_weight + rarity, max(rarest_own, rarity)
                own_words, own_numbers = own_words + 1, own_numbers + (sort >= NUMBER)
                own_codes += sort == CODE
                own_firsts += at == bounds[side, field]
            elif state in (SHARED, MOVED):
                shared, moved = shared + rarity * (state == SHARED), moved + rarity * (state == MOVED)
                rarest_shared, rarest_code = max(rarest_shared, rarity), max(rarest_code, rarity * (sort == CODE))
            elif sort == CODE:
                part_of_code = max(part_of_code, rarity * (state == ABBREVIATED))
                resembling_codes += state == RESEMBLING
            else:
                typos, abbreviations = typos + (state == MISSPELT), abbreviations + (state == ABBREVIATED)
                resembling_words += state == RESEMBLING
                shortest = max(shortest, 1 / lengths[word])
        sums[side, 0], sums[side, 1], sums[side, 2] = own_weight / (weight + 1e-9), rarest_own, _share(own_words / 2)
        sums[side, 3], sums[side, 4], sums[side, 5] = _share(own_numbers), _share(unaligned), _share(own_codes)
        sums[side, 6] = weight
    for at in range(4):
        out[2 * at], out[2 * at + 1] = FULL * min(sums[0, at], sums[1, at]), FULL * max(sums[0, at], sums[1, at])
    out[FEWER_UNALIGNED], out[OWN_CODES] = FULL * min(sums[0, 4], sums[1, 4]), FULL * min(sums[0, 5], sums[1, 5])
    out[OWN_FIRST_WORDS] = FULL * own_firsts / 2
    out[SHARED_WEIGHT], out[RAREST_SHARED] = FULL * _share(shared / 4), FULL * rarest_shared
    out[RAREST_CODE], out[RAREST_PART_OF_CODE] = FULL * rarest_code, FULL * part_of_code
    out[MOVED_SHARE] = np.ceil(FULL * moved / (sums[0, 6] + sums[1, 6] + 1e-6))
    out[TYPOS], out[ABBREVIATIONS] = FULL * _share(typos / 2), FULL * _share(abbreviations / 2)
    out[RESEMBLING_WORDS], out[RESEMBLING_CODES] = FULL * _share(resembling_words), FULL * _share(resembling_codes)
    out[SHORTEST_CHANGED], out[REORDERED] = FULL * shortest, FULL * _is_reordered(words, bounds, field, states)


def _measure_equal(sorts: Array, rarities: Array, words: Array, bounds: Array, field: int, out: Array) -> None:
    """What ``_measure`` gives if every word is shared."""
    shared = rarest_shared = rarest_code = 0.0
    for at in range(bounds[0, field], bounds[0, field + 1]):
        rarity, is_code = rarities[words[0, at]], sorts[words[0, at]] == CODE
        shared += rarity
        rarest_shared, rarest_code = max(rarest_shared, rarity), max(rarest_code, rarity * is_code)
    out[SHARED_WEIGHT], out[RAREST_SHARED] = FULL * _share(shared / 2), FULL * rarest_shared
    out[RAREST_CODE] = FULL * rarest_code


def _share(count: float) -> float:
    return count / (count + 1)


def _is_reordered(words: Array, bounds: Array, field: int, states: Array) -> bool:
    """Whether the words that two cells share stand in another order, or not equally often."""
    other = bounds[1, field]
    for at in range(bounds[0, field], bounds[0, field + 1]):
        if states[0, at] == SHARED:
            while other < bounds[1, field + 1] and states[1, other] != SHARED:
                other += 1
            if other == bounds[1, field + 1] or words[1, other] != words[0, at]:
                return True
            other += 1
    return False
