"""The compiled twin of ``find_runs``, with the patterns of ``signs.py`` and the signs of ``numerals.py``.

``codes`` holds prepared documents, with ``END`` before and after each. Their ASCII letters may still be capitals. A
look to either side stops at ``END``, as a pattern stops at the ends of its text.
"""

import string
from typing import Any

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

END = 0x110000
# Character classes. Those up to MARK make up a word, and UNSPACED too where it is not split.
LETTER, DIGIT, MARK, UNSPACED, EMOJI, FLAG_HALF, CURRENCY, COMPARISON, BOUNDARY, EMOJI_TRIM, OTHER = range(11)
# Kinds of unit: a word, the first character of an unspaced stretch, a later one.
WORD, FIRST, LATER = range(3)

SPACE, TAB, RETURN, NEWLINE, HASH, APOSTROPHE, PLUS, MINUS, DOT, SLASH, JOINER = map(ord, " \t\r\n#'+-./\u200d")
LESS, GREATER, EQUALS, BANG, ZERO, NINE, CAPITAL_A, CAPITAL_Z, SMALL_A, SMALL_C, SMALL_E = map(ord, "<>=!09AZace")
FIRST_JAMO, LAST_JAMO, FIRST_SYLLABLE, LAST_SYLLABLE = map(ord, "\u1100\u11ff가힣")
SMALL = 32
"""The bit that makes an ASCII letter small."""


def _codes_of(characters: str) -> Array:
    return np.array([ord(character) for character in characters], np.uint32)


WHITE = _codes_of(" \t\r\n")
ARROW_PARTS = _codes_of("<>=-")
TAG_OPENERS = _codes_of("/!?")
ENDS_A_TERM, STARTS_A_TERM = _codes_of(")]%\"'_"), _codes_of("([\"'_@:")
CLOSERS, OPENERS = _codes_of(")]"), _codes_of("(")
LEADS_A_NUMBER = _codes_of("-+.")
LINKS_A_HYPHEN, UNITS = _codes_of("-+.)]}_"), _codes_of("%°'\"′”")
ENDS_BEFORE_A_DOT = _codes_of(".)]}%!?_*")
FOLLOWS_A_CODE, FOLLOWS_A_PREFIX = _codes_of(" \t\r\n.,;:!?)]/\"'<|*"), _codes_of(" ,/\r\n")

PLAIN = np.full(129, SPACE, np.uint32)
"""For ASCII and then all else: a letter made small, a space for what only parts words, or 0 for what may mean more."""
PLAIN[_codes_of(string.ascii_letters)] = _codes_of(string.ascii_letters.lower())
PLAIN[_codes_of(string.digits + "#'+-<>!$\x80")] = 0


def _among(code: int, characters: Array) -> bool:
    for character in characters:  # noqa: SIM110 (Numba has no generator expressions)
        if code == character:
            return True
    return False


def _is_minus(codes: Array, classes: Array, at: int) -> bool:
    """The twin of ``MINUS``."""
    if codes[at] != MINUS:
        return False
    before = codes[at - 1]
    if before == END:
        return True
    after_a_digit = ZERO <= codes[at - 2] <= NINE
    if after_a_digit and before | SMALL == SMALL_E:
        return True
    hangul = FIRST_JAMO <= before <= LAST_JAMO or FIRST_SYLLABLE <= before <= LAST_SYLLABLE
    if classes[before] <= MARK or hangul or _among(before, LINKS_A_HYPHEN):
        return False
    if after_a_digit and (classes[before] == CURRENCY or classes[before] == UNSPACED or _among(before, UNITS)):
        return False
    return not (before == SLASH and codes[at - 2] == PLUS)


def _number_opening(codes: Array, classes: Array, at: int) -> tuple[bool, bool]:
    """Whether the number whose first digit is here is negative, and whether it starts with a bare decimal point."""
    at -= 1
    bare_point = codes[at] == DOT and classes[codes[at - 1]] > UNSPACED and not _among(codes[at - 1], ENDS_BEFORE_A_DOT)
    at -= bare_point
    if codes[at] == SPACE and classes[codes[at - 1]] == CURRENCY:
        at -= 2
    elif classes[codes[at]] == CURRENCY:
        at -= 1
    return _is_minus(codes, classes, at), bare_point


def _code_ending(codes: Array, classes: Array, end: int) -> int:
    """The twin of ``CODE_ENDING``: how many of the signs from ``end`` belong to the word before them."""
    following = codes[end + 1]
    if following == DOT and ZERO <= codes[end + 2] <= NINE:
        return 0
    if codes[end] == PLUS:
        if following == PLUS:
            return 3 if codes[end + 2] == PLUS else 2
        plus_or_minus = following == MINUS or (following == SLASH and codes[end + 2] == MINUS)
        return 0 if plus_or_minus or classes[following] <= DIGIT else 1
    if not (following == END or _among(following, FOLLOWS_A_CODE)):
        return 0
    letters = 0
    while letters < 4 and classes[codes[end - 1 - letters]] == LETTER:
        letters += 1
    if letters == 0:
        return 1
    if letters == 4 or classes[codes[end - 1 - letters]] == MARK:
        return 0
    last = codes[end - 1] | SMALL
    if letters < 3 or (SMALL_A <= last <= SMALL_C and codes[end - 2] | SMALL == last == codes[end - 3] | SMALL):
        return 1
    after = end + 1
    while after < end + 3 and _among(codes[after], FOLLOWS_A_PREFIX):
        after += 1
    return 0 if classes[codes[after]] == LETTER else 1


def _between_operands(codes: Array, classes: Array, start: int, end: int) -> bool:
    """The twin of its namesake, for the sign ``codes[start:end]``."""
    if _among(codes[start - 1], ARROW_PARTS) or LESS <= codes[end] <= GREATER:
        return False
    left, right = start - 1, end
    while codes[left] == SPACE or codes[left] == TAB:
        left -= 1
    while codes[right] == SPACE or codes[right] == TAB:
        right += 1
    before, after = codes[left], codes[right]
    if before == END or before == LESS or before == GREATER or _among(before, WHITE):  # noqa: SIM109
        return False
    digit = right
    while classes[codes[digit]] == CURRENCY or _among(codes[digit], LEADS_A_NUMBER):
        digit += 1
    if ZERO <= codes[digit] <= NINE:
        return True
    if left < start - 1 and right > end:
        starts_a_term = classes[after] <= UNSPACED or classes[after] == CURRENCY or _among(after, STARTS_A_TERM)
        return starts_a_term and (classes[before] <= UNSPACED or _among(before, ENDS_A_TERM))
    if left == start - 1 and right == end:
        starts_a_term = classes[after] == LETTER or _among(after, OPENERS)
        return starts_a_term and (classes[before] <= MARK or _among(before, CLOSERS))
    return False


def _bare_comparison(codes: Array, classes: Array, at: int) -> int:
    """The length of the comparison that starts with this ``<`` or ``>``, were it in no tag; or 0."""
    if codes[at + 1] == EQUALS:
        return 0 if _among(codes[at - 1], ARROW_PARTS) or LESS <= codes[at + 2] <= GREATER else 2
    length = 2 if codes[at] == LESS and codes[at + 1] == GREATER else 1
    return length if _between_operands(codes, classes, at, at + length) else 0


def _encloses(codes: Array, classes: Array, opening: int, closing: int) -> bool:
    """The twin of ``_TAG`` and ``_BRACKETS``, for a ``<`` and the next ``>``."""
    first, last = codes[opening + 1], codes[closing - 1]
    has_space = has_line_end = has_value = False
    for at in range(opening + 1, closing):
        has_space |= _among(codes[at], WHITE)
        has_line_end |= codes[at] == NEWLINE or codes[at] == RETURN
        has_value |= codes[at] == EQUALS and at + 1 < closing and not _among(codes[at + 1], WHITE)
    named = classes[first] == LETTER or classes[first] == UNSPACED
    if _among(first, TAG_OPENERS) or (named and last != MINUS and (has_value or last == SLASH or not has_space)):
        return True
    if has_line_end or _among(first, WHITE) or _among(last, WHITE) or _among(last, ARROW_PARTS):
        return False
    return _bare_comparison(codes, classes, closing) == 0


def _comparison(codes: Array, classes: Array, at: int) -> int:
    """The twin of ``COMPARISON``: the length of the one that starts here, or 0."""
    if codes[at] == BANG:
        return 2 if codes[at + 1] == EQUALS and not (codes[at + 2] == EQUALS and codes[at + 3] == EQUALS) else 0
    length = _bare_comparison(codes, classes, at)
    opens = codes[at] == LESS
    if length == 0 or (opens and length == 2):
        return length
    step = 1 if opens else -1
    partner = at + step
    while codes[partner] != END and codes[partner] != LESS and codes[partner] != GREATER:
        partner += step
    paired = codes[partner] == (GREATER if opens else LESS)
    return 0 if paired and _encloses(codes, classes, min(at, partner), max(at, partner)) else length


def _write_plain_words(codes: Array, at: int, text: Array, size: int, units: Array, count: int) -> tuple[Any, Any]:
    """Write the words up to the first character that is not ``PLAIN``, but for one that touches that character.

    A unit gets its end in ``text`` and its end in ``codes``. Gives the new count, and the place of that character.
    No branch depends on a word's length, which a processor cannot predict.
    """
    place, written, row, in_letters = np.uint64(at), np.uint64(size), np.uint64(count), np.uint64(0)
    while True:
        plain = PLAIN[min(codes[place], np.uint32(len(PLAIN) - 1))]
        if not plain:
            return np.int64(row), np.int64(place)
        is_letter = np.uint64(plain >> 6)  # arithmetic, since a comparison would be compiled into a branch
        text[written], units[row, 1], units[row, 2] = plain, written, place
        row, written = row + (in_letters & ~is_letter), written + (in_letters | is_letter)
        place, in_letters = place + np.uint64(1), is_letter


@kernel
def find_units(
    codes: Array, classes: Array, split_unspaced: bool, signs: bool,
    text: Array, units: Array, unit_offsets: Array, places: Array,
) -> None:  # fmt: skip
    """Write the words to ``text`` with single spaces between them, and fill ``units`` with rows of (start, end, kind).

    ``signs`` is for rules 2. Document ``i`` gets the rows ``unit_offsets[i]:unit_offsets[i + 1]``. Unless
    ``places`` is empty, it gets each word's (start, end) in ``codes``.
    """
    in_word = MARK if split_unspaced else UNSPACED
    at = size = count = plain_end = 0
    for doc in range(len(unit_offsets) - 1):
        last_kind, last_end = WORD, -1
        at += 1
        while True:
            first, end, kind = classes[codes[np.uint64(at)]], at + 1, WORD
            negative = bare_point = False
            if first > BOUNDARY or first == MARK:
                at += 1
                continue
            if first == LETTER and at > plain_end and not len(places):
                n_before = count
                count, plain_end = _write_plain_words(codes, at, text, size + 1, units, count)
                if count > n_before:
                    text[size], at, last_kind = SPACE, units[count - 1, 2], WORD
                    for unit in range(n_before, count):
                        units[unit, 0], units[unit, 2] = size + 1, WORD
                        size = units[unit, 1]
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
                if not signs:
                    end += 2 if code == PLUS and before == LETTER and codes[end + 1] == PLUS else 0
                elif before <= DIGIT and (code == PLUS or (code == MINUS and classes[codes[end + 1]] > UNSPACED)):
                    end += _code_ending(codes, classes, end)
                if signs and first == DIGIT and codes[at] <= NINE:
                    negative, bare_point = _number_opening(codes, classes, at)
            elif first == UNSPACED:
                kind = LATER if last_kind != WORD and last_end == at else FIRST
                while classes[codes[end]] == MARK:
                    end += 1
            elif first == BOUNDARY:
                break
            elif first == EMOJI:
                while classes[codes[end]] == EMOJI_TRIM or (codes[end] == JOINER and classes[codes[end + 1]] == EMOJI):
                    end += 2 if codes[end] == JOINER else 1
            elif first == FLAG_HALF:
                end += classes[codes[end]] == FLAG_HALF
            elif not signs:
                at += 1
                continue
            elif first == COMPARISON:
                end = at + _comparison(codes, classes, at)
                if end == at:
                    at += 1
                    continue

            if len(places):
                places[count, 0] = at - bare_point - (negative and codes[at - bare_point - 1] == MINUS)
                places[count, 1] = end
            if kind == WORD or last_kind == WORD:
                text[size] = SPACE
                size += 1
            units[count, 0], units[count, 2] = size, kind
            if negative:
                text[size] = MINUS
                size += 1
            if bare_point:
                text[size], text[size + 1] = ZERO, DOT
                size += 2
            while at < end:
                code = codes[np.uint64(at)]
                text[np.uint64(size)] = code + SMALL * (CAPITAL_A <= code <= CAPITAL_Z)
                at, size = at + 1, size + 1
            units[count, 1] = size
            count += 1
            last_kind, last_end = kind, end
        unit_offsets[doc + 1] = count
    text[size] = SPACE
