"""Compares pairs of rows, whole and field by field.

Both rows mark their words and grams in shared arrays. A word's *cover* is 1 if the other row has it in any field, and
less if that only has most of its grams, so a typo, an abbreviation or a swapped field costs little. A short number has
no such partial cover: 1998 is not nearly 1999.
"""

from typing import NamedTuple

import numpy as np

from textsim.runtime.jit import Array, kernel

Sets = tuple[Array, Array]
"""Where each set starts, and the items of all of them."""

ROW_MEASURES = (
    "gram cosine", "lower gram share", "higher gram share", "lower cover", "higher cover", "covered rarity",
    "less uncovered rarity", "more uncovered rarity", "lower rarest uncovered", "higher rarest uncovered",
    "fewer own numbers", "more own numbers", "rarest shared word", "rarest shared code", "shared numbers",
)  # fmt: skip
COSINE, LOWER_COVER, HIGHER_COVER, NUMBERS_CLASH, EDIT_SIMILARITY = FIELD_MEASURES = range(5)
FULL = 255
"""A field's measures are bytes, in which this stands for 1."""
LEFT, RIGHT = 1, 2
SHORTEST_CODE = 5


class Terms(NamedTuple):
    """What ``Rows`` and its ``Lexicon`` know, as plain arrays."""

    values: Array
    words_of_row: Sets
    grams_of_row: Sets
    words_of_value: Sets
    grams_of_value: Sets
    grams_of_word: Sets
    word_rarity: Array
    gram_rarity: Array
    has_digit: Array
    word_lengths: Array


@kernel
def measure(terms: Terms, left: Array, right: Array, of_rows: Array, of_fields: Array) -> None:
    """For each pair, fill in the ``ROW_MEASURES``, and the ``FIELD_MEASURES`` but for the edit similarity."""
    word_marks, gram_marks = np.zeros(len(terms.word_rarity), np.uint8), np.zeros(len(terms.gram_rarity), np.uint8)
    covers = np.zeros(len(terms.word_rarity), np.float32)
    for pair in range(len(left)):
        a, b, out = left[pair], right[pair], of_rows[pair]
        _toggle(terms.words_of_row, a, b, word_marks)
        _toggle(terms.grams_of_row, a, b, gram_marks)
        shared, size_a = _shared_grams(terms.grams_of_row, a, gram_marks, terms.gram_rarity)
        shared, size_b = _shared_grams(terms.grams_of_row, b, gram_marks, terms.gram_rarity)
        out[0] = shared / np.sqrt(size_a * size_b)
        out[1], out[2] = shared / max(size_a, size_b), shared / min(size_a, size_b)

        covered_a, bare_a, rarest_a, numbers_a, word, code_a, numbers = _cover(terms, a, word_marks, gram_marks, covers)
        covered_b, bare_b, rarest_b, numbers_b, word, code_b, numbers = _cover(terms, b, word_marks, gram_marks, covers)
        out[3], out[4] = _in_order(covered_a / (covered_a + bare_a), covered_b / (covered_b + bare_b))
        out[5] = min(covered_a, covered_b)
        out[6], out[7] = _in_order(bare_a, bare_b)
        out[8], out[9] = _in_order(rarest_a, rarest_b)
        out[10], out[11] = _in_order(numbers_a, numbers_b)
        out[12], out[13], out[14] = word, max(code_a, code_b), numbers

        for field in range(terms.values.shape[1]):
            value_a, value_b, cell = terms.values[a, field], terms.values[b, field], of_fields[pair, field]
            if value_a and value_b and value_a != value_b:
                cover_a, own_number_a = _value_cover(terms, value_a, value_b, covers)
                cover_b, own_number_b = _value_cover(terms, value_b, value_a, covers)
                cell[COSINE] = FULL * _cosine(terms.grams_of_value, value_a, value_b, terms.gram_rarity)
                cell[LOWER_COVER], cell[HIGHER_COVER] = _in_order(FULL * cover_a, FULL * cover_b)
                cell[NUMBERS_CLASH] = FULL * (own_number_a and own_number_b)
            elif value_a and value_b:
                cell[COSINE] = cell[LOWER_COVER] = cell[HIGHER_COVER] = cell[EDIT_SIMILARITY] = FULL
        _toggle(terms.words_of_row, a, b, word_marks)
        _toggle(terms.grams_of_row, a, b, gram_marks)


@kernel
def _in_order(a: float, b: float) -> tuple[float, float]:
    return min(a, b), max(a, b)


@kernel
def _toggle(sets: Sets, a: int, b: int, marks: Array) -> None:
    starts, items = sets
    for at in range(starts[a], starts[a + 1]):
        marks[items[at]] ^= LEFT
    for at in range(starts[b], starts[b + 1]):
        marks[items[at]] ^= RIGHT


@kernel
def _shared_grams(sets: Sets, row: int, marks: Array, rarity: Array) -> tuple[float, float]:
    """The squared rarities of the grams that both rows have, and of all that this one has."""
    starts, grams = sets
    shared, size = 0.0, 1e-9
    for at in range(starts[row], starts[row + 1]):
        square = rarity[grams[at]] ** 2
        size += square
        shared += square * (marks[grams[at]] == LEFT | RIGHT)
    return shared, size


@kernel
def _cover(terms: Terms, row: int, word_marks: Array, gram_marks: Array, covers: Array) -> tuple[float, ...]:
    """Note the cover of each word of a row, and sum up what is covered and what is not."""
    (starts, words), (gram_starts, grams) = terms.words_of_row, terms.grams_of_word
    covered, uncovered = 0.0, 1e-9
    rarest_uncovered = own_numbers = rarest_shared = rarest_code = shared_numbers = 0.0
    for at in range(starts[row], starts[row + 1]):
        word = words[at]
        rarity, is_number = terms.word_rarity[word], terms.has_digit[word]
        is_code = is_number and terms.word_lengths[word] >= SHORTEST_CODE
        cover = 0.0
        if word_marks[word] == LEFT | RIGHT:
            cover = 1.0
            rarest_shared = max(rarest_shared, rarity)
            shared_numbers += rarity * is_number
        elif is_code or not is_number:
            found = 0
            for place in range(gram_starts[word], gram_starts[word + 1]):
                found += gram_marks[grams[place]] == LEFT | RIGHT
            share_found = found / (gram_starts[word + 1] - gram_starts[word])
            cover = min(0.95, max(0.0, 1.5 * share_found - 0.4))
        covers[word] = cover
        covered += rarity * cover
        uncovered += rarity * (1 - cover)
        rarest_uncovered = max(rarest_uncovered, rarity * (1 - cover))
        rarest_code = max(rarest_code, rarity * cover * is_code)
        own_numbers += is_number and cover < 0.75
    return covered, uncovered, rarest_uncovered, own_numbers, rarest_shared, rarest_code, shared_numbers


@kernel
def _value_cover(terms: Terms, value: int, other: int, covers: Array) -> tuple[float, bool]:
    """The covered share of a value's words, and whether it has a number that the other row lacks.

    Only the other value can cover a short number here: issue 2 is not explained by page 2.
    """
    starts, words = terms.words_of_value
    covered, in_all, own_number = 0.0, 1e-9, False
    for at in range(starts[value], starts[value + 1]):
        word = words[at]
        cover, is_number = covers[word], terms.has_digit[word]
        if cover and is_number and terms.word_lengths[word] < SHORTEST_CODE:
            cover = np.float32(word in words[starts[other] : starts[other + 1]])
        covered += terms.word_rarity[word] * cover
        in_all += terms.word_rarity[word]
        own_number |= is_number and cover < 0.75
    return covered / in_all + 1e-6, own_number


@kernel
def _cosine(sets: Sets, a: int, b: int, rarity: Array) -> float:
    starts, grams = sets
    shared, size_a, size_b, in_b = 0.0, 1e-9, 1e-9, starts[b]
    for at in range(starts[b], starts[b + 1]):
        size_b += rarity[grams[at]] ** 2
    for at in range(starts[a], starts[a + 1]):
        while in_b < starts[b + 1] - 1 and grams[in_b] < grams[at]:
            in_b += 1
        square = rarity[grams[at]] ** 2
        size_a += square
        shared += square * (grams[in_b] == grams[at])
    return float(shared / np.sqrt(size_a * size_b))
