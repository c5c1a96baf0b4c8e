"""The compiled twins of the respelling steps that drop characters.

``codes`` is as in ``word_kernels.py``. Each finder lists, in order, the places of the characters that its steps drop,
and returns their number. ``drop`` then closes the gaps.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel

# As in word_kernels.py. Numba's cache would miss a change to a constant that is imported.
LETTER, DIGIT, MARK, UNSPACED = range(4)
SPACE, TAB, RETURN, NEWLINE, FORM_FEED, APOSTROPHE, COMMA, HYPHEN, DOT, SLASH = map(ord, " \t\r\n\f',-./")
ZERO, NINE, CLOSER, BACKTICK, MIDDLE_DOT, SMALL_E, CAPITAL_E = map(ord, "09)`・eE")


@kernel
def drop(codes: Array, places: Array) -> int:
    """Move the other characters together, in place, and return their number."""
    size = places[0]
    for gap in range(len(places)):
        stop = places[gap + 1] if gap + 1 < len(places) else len(codes)
        for at in range(places[gap] + 1, stop):
            codes[np.uint64(size)] = codes[np.uint64(at)]
            size += 1
    return int(size)


def _digits_end(codes: Array, at: int) -> int:
    while ZERO <= codes[at] <= NINE:
        at += 1
    return at


def _is_address(codes: Array, start: int, end: int) -> bool:
    """The twin of ``is_address``."""
    groups = 0
    while start < end:
        stop, value = _digits_end(codes, start), 0
        if stop - start > 3 or (stop - start > 1 and codes[start] == ZERO) or (stop < end and codes[stop] != DOT):
            return False
        for at in range(start, stop):
            value = 10 * value + codes[at] - ZERO
        if value > 255:
            return False
        groups, start = groups + 1, stop + 1
    return groups == 4


def _whole_part_end(codes: Array, start: int, first_separator: int, end: int) -> int:
    """Where the whole part ends, if this numeral has thousands separators (the twin of ``_GROUPED``); or else 0."""
    separator, lead = codes[first_separator], first_separator - start
    if lead > 3 or codes[start] == ZERO:
        return 0
    at, pairs, triples = first_separator, 0, 0
    while at < end and codes[at] == separator:
        stop = _digits_end(codes, at + 1)
        if stop - at == 4:
            triples += 1
        elif stop - at == 3 and triples == 0:
            pairs += 1
        else:
            return 0
        at = stop
    has_decimals = at < end
    if triples == 0 or (has_decimals and (codes[at] == APOSTROPHE or _digits_end(codes, at + 1) < end)):
        return 0
    if pairs:
        return at if separator == COMMA and lead < 3 and triples == 1 else 0
    if separator == DOT and not has_decimals and (triples == 1 or _is_address(codes, start, end)):
        return 0
    return at


def _broken_word_end(codes: Array, classes: Array, hyphen: int) -> int:
    """Where a word goes on that is broken at this hyphen, or 0 if none is."""
    at = hyphen + 1
    while codes[at] == SPACE or codes[at] == TAB:
        at += 1
    line_end = at
    if codes[at] == RETURN:
        at += 1
    if codes[at] == NEWLINE:
        at += 1
    if at == line_end:
        return 0
    while codes[at] == SPACE or codes[at] == TAB or codes[at] == FORM_FEED:
        at += 1
    if classes[codes[at]] != LETTER:
        return 0
    for neighbour in (hyphen - 1, hyphen - 2, at + 1):
        if classes[codes[neighbour]] != LETTER and classes[codes[neighbour]] != MARK:
            return 0
    return at


@kernel
def _mark_possible(codes: Array, is_possible: Array) -> None:
    """Mark the hyphens before white space, and the separators between digits."""
    for at in range(len(codes) - 2):  # with no branch, so that it becomes vector code
        before, code, after = codes[at], codes[at + 1], codes[at + 2]
        between_digits = (before >= ZERO) & (before <= NINE) & (after >= ZERO) & (after <= NINE)
        is_separator = (code == APOSTROPHE) | (code == COMMA) | (code == DOT)
        is_possible[at + 1] = (is_separator & between_digits) | ((code == HYPHEN) & (after <= SPACE))


def find_breaks_and_separators(codes: Array, classes: Array, places: Array) -> int:
    """The twin of ``_MEND_BROKEN_WORDS`` and ``PLAIN_NUMERALS``. It also turns decimal commas into points."""
    is_possible = np.zeros(len(codes), bool)
    _mark_possible(codes, is_possible)
    return _among_possible(codes, classes, np.flatnonzero(is_possible), places)


@kernel
def _among_possible(codes: Array, classes: Array, possible: Array, places: Array) -> int:
    count = done = 0
    for at in possible:
        code = codes[at]
        if code == HYPHEN:
            for place in range(at, _broken_word_end(codes, classes, at)):
                places[count] = place
                count += 1
        elif at > done:
            start = done = at
            while ZERO <= codes[start - 1] <= NINE:
                start -= 1
            separators = 0
            while (codes[done] == COMMA or codes[done] == DOT or codes[done] == APOSTROPHE) and (
                ZERO <= codes[done + 1] <= NINE
            ):
                done, separators = _digits_end(codes, done + 1), separators + 1
            if separators == 1 and code == DOT:
                continue
            whole_end = _whole_part_end(codes, start, at, done)
            for place in range(at, whole_end):
                if codes[place] == code:
                    places[count] = place
                    count += 1
            if 0 < whole_end < done:
                codes[whole_end] = DOT
            elif whole_end == 0 and separators == 1 and code == COMMA:
                codes[at] = DOT
    return count


@kernel
def find_digit_gaps(codes: Array, classes: Array, places: Array) -> int:
    """The twin of the first step of ``JOINING``."""
    count = end = 0
    for start in range(len(codes)):
        if not ZERO <= codes[np.uint64(start)] <= NINE or start < end:
            continue
        chain, end, groups = start, _digits_end(codes, start), 1
        digits = end - start
        while groups <= 5 and end - chain <= 5:
            following = end + (codes[end] == CLOSER)
            following += codes[following] == SPACE
            if not ZERO <= codes[following] <= NINE:
                break
            chain, end, groups = following, _digits_end(codes, following), groups + 1
            digits += end - chain
        dots = links = 0
        while HYPHEN <= codes[end] <= SLASH and ZERO <= codes[end + 1] <= NINE:
            dots, links = dots + (codes[end] == DOT), links + 1
            stop = _digits_end(codes, end + 1)
            digits, end = digits + stop - end - 1, stop
        if digits < (7 if groups + links == 2 else 8):
            continue
        if dots and (dots == 1 or dots < links or _is_address(codes, chain, end)):
            continue
        for place in range(start, end):
            if not ZERO <= codes[place] <= NINE:
                places[count] = place
                count += 1
    return count


@kernel
def find_word_gaps(codes: Array, classes: Array, places: Array) -> int:
    """The twin of the second step of ``JOINING``."""
    count = 0
    for at in range(len(codes)):
        code = codes[np.uint64(at)]
        if not (HYPHEN <= code <= DOT or code == APOSTROPHE or code == BACKTICK or code == MIDDLE_DOT):  # noqa: SIM109
            continue
        before, after = codes[at - 1], codes[at + 1]
        if ZERO <= before <= NINE:
            inside = classes[after] == LETTER
        elif ZERO <= after <= NINE:
            exponent = code == HYPHEN and before in (SMALL_E, CAPITAL_E) and ZERO <= codes[at - 2] <= NINE
            inside = classes[before] == LETTER and not exponent
        else:
            letter_follows = classes[after] == LETTER or classes[after] == UNSPACED
            inside = letter_follows and classes[before] <= UNSPACED and classes[before] != DIGIT
        if inside:
            places[count] = at
            count += 1
    return count
