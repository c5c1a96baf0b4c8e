"""The prefilter's kernels. They link every pair of rows that may reach the floor, and few others.

A row is its terms from rare to common, each with its share of the row: of its squared length, or of its size as a set.
Two rows can reach the floor only if the shares that they have in common pass the ``OverlapBounds``. A row's remainder
is 1 less the shares of the terms that its partner is known to lack. It is strong if it meets the higher bound.

Take any pair that passes, and its shared terms in order. Each row's terms before the first of those are not shared, so
both rows still have enough remainder when they come to it: they meet in that term's list. By the same argument they
meet again in the part of the list that goes on with their second shared term, and so on. So a long list is split by its
rows' next terms until the parts are small, and only then are rows compared. Rows that share one rare word by chance are
never compared, which keeps the work near linear where a join by single terms is quadratic.

Two rows that both passed over a term belong together in that term's part, and need no look in a later one. Without
this, rows that share a phrase would meet in a part for every subset of its words.

A row ends in the term ``REST``, whose share stands for all the terms that were cut off and counts as shared. Whenever
room or effort runs out, all the rows of the list are linked. Neither can lose a pair.
"""

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import Scalar, kernel

Limits = tuple[float, float, float]
PrefixRows = tuple[Array, Array, Array, Array]
"""The fields of ``Prefixes`` from ``starts`` on."""

REST = 0xFFFFFFFF
FEW = 3
"""With so few comparisons a member, comparing costs no more than splitting."""
PHRASE_ROWS = 16
"""Rows that share a long phrase stay together through many splits. This many for each of its terms are compared."""
SAMPLE, RECENT = 8, 24
"""The members that stand for a part, and how many of the terms that each has passed are looked at."""
LONG = 512
"""Two rows this long meet in many lists, so their comparison is remembered."""
TILED_FROM, TILE, BUCKETS = 8, 64, 4096
LANES, NOTHING = np.uint32(1) << np.arange(TILE // 2, dtype=np.uint32), np.float32(0)
SURELY = 1 - 1e-4  # what is left of a sum of LONG shares after the worst rounding
DEEPEST, BITS = 12, 64
EFFORT, EFFORT_A_TERM = 30_000_000, 20
"""The most steps, of a few nanoseconds, for one call or one list; and for a list, by the terms of its rows."""
ALL, WEAKER, UNTIL_FAILURE = range(3)
"""Which members one is tried with."""
HALF, MIXER = np.uint64(32), np.uint64(0x9E3779B97F4A7C15)

MEMBER = np.dtype(
    [("row", np.int32), ("slot", np.int32), ("at", np.int64), ("remainder", float), ("skipped", np.uint64)]
)
"""A row in a part, with the place of its next term, its remainder before that, and the terms that it passed over."""
SLOT = np.dtype(
    [("term", np.uint32), ("count", np.int32), ("remainder", float), ("bit", "u8"), ("skipped_by_all", "u8")]
)
"""A next term, with its number of members and their best remainder."""
PART = np.dtype([(name, np.int32) for name in ("first", "end", "free", "depth", "bits")])
"""Some members that wait to be split, and the first place that their own parts may take."""


def _passes(a: Scalar, b: Scalar, bounds: Limits) -> Scalar:
    weak, strong, product = bounds
    return (min(a, b) >= weak) & (max(a, b) >= strong) & (a * b >= product)


def _root(parents: Array, row: Scalar) -> Scalar:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


def _compare(
    terms: Array, shares: Array, i: Scalar, a: Scalar, j: Scalar, b: Scalar, bounds: Limits
) -> tuple[bool, int]:
    """Whether two rows pass, from the places ``i`` and ``j`` with the reaches ``a`` and ``b``; and the steps taken."""
    before = i + j
    while _passes(a, b, bounds):
        x, y = terms[np.uint64(i)], terms[np.uint64(j)]
        if x == REST or y == REST:
            other_is_done = x == y
            if other_is_done or shares[i if x == REST else j] > 0:
                return True, i + j - before
        a, b = a - shares[np.uint64(i)] * (x < y), b - shares[np.uint64(j)] * (y < x)
        i, j = i + (x <= y), j + (y <= x)
    return False, i + j - before + 1


def _try_pairs(
    rows: PrefixRows, one: Array, others: Array, bounds: Limits, n_left: int, parents: Array, tried: Array, which: int
) -> int:
    """Link the member ``one`` with those of ``others`` that pass. Returns the steps, negative if one failed."""
    starts, terms, shares, remainders = rows
    x, x_at, x_remainder = one["row"], one["at"], one["remainder"]
    steps, failed = 1, False
    for other in others:
        y = other["row"]
        steps += 1
        on_one_side = n_left >= 0 and (x < n_left) == (y < n_left)
        meet_elsewhere = (one["skipped"] & other["skipped"]) != 0
        is_tried_later = (which == WEAKER) & (other["remainder"] > x_remainder)
        is_idle = on_one_side | meet_elsewhere | is_tried_later | (not _passes(x_remainder, other["remainder"], bounds))
        if is_idle and which != UNTIL_FAILURE:
            continue
        if _root(parents, x) == _root(parents, y):
            continue
        if min(starts[x + 1] - starts[x], starts[y + 1] - starts[y]) < LONG:
            passed, taken = _compare(terms, shares, x_at, x_remainder, other["at"], other["remainder"], bounds)
        else:
            pair = (np.uint64(min(x, y)) << HALF) | np.uint64(max(x, y))
            slot = ((pair * MIXER) >> HALF) % np.uint64(len(tried))
            passed, taken = False, 0
            if tried[slot] != pair:
                tried[slot] = pair
                passed, taken = _compare(terms, shares, starts[x], remainders[x], starts[y], remainders[y], bounds)
        steps += taken + 2
        failed |= not passed
        if passed:
            parents[_root(parents, x)] = _root(parents, y)
        elif which == UNTIL_FAILURE:
            break
    return -steps if failed else steps


def _split(rows: PrefixRows, members: Array, bounds: Limits, slots: Array, found: Array) -> tuple[int, int]:
    """Find each member's next terms that a strong enough member has too, and count them in ``slots``.

    A member's ``slot`` becomes 1 if it may share no more of its listed terms, and 2 if it then has a rest, or else 0.
    Returns the number ``found``, which is -1 if there is no room, and the steps taken.
    """
    _, terms, shares, _ = rows
    weak, strong, product = bounds
    count, best = 0, 0.0
    for member in members:
        at, remainder = np.uint64(member["at"]), member["remainder"]
        best = max(best, remainder)
        while remainder >= strong and terms[at] != REST:
            if count == len(found):
                return -1, count
            found[count]["at"], found[count]["remainder"] = terms[at], remainder
            remainder, at, count = remainder - shares[at], at + np.uint64(1), count + 1
    size = np.uint64(min(4 * count + 1, len(slots)))
    for slot in slots[:size]:
        slot["term"] = REST
    for entry in found[:count]:
        slot = slots[_slot_of(slots, size, entry["at"])]
        if slot["term"] == REST:
            slot["count"], slot["remainder"], slot["bit"], slot["skipped_by_all"] = 0, 0.0, 0, ~np.uint64(0)
        slot["term"], slot["remainder"] = entry["at"], max(slot["remainder"], entry["remainder"])

    least, steps, count = max(weak, product / best), 2 * count, 0
    for member in members:
        at, remainder = np.uint64(member["at"]), member["remainder"]
        while remainder >= least and terms[at] != REST:
            place = _slot_of(slots, size, terms[at])
            if slots[place]["term"] != REST and _passes(remainder, slots[place]["remainder"], bounds):
                if count == len(found):
                    return -1, steps
                entry = found[count]
                entry["row"], entry["slot"], entry["at"], entry["remainder"] = member["row"], place, at + 1, remainder
                entry["skipped"] = member["skipped"]
                slots[place]["count"] += 1
                count += 1
            remainder, at, steps = remainder - shares[at], at + np.uint64(1), steps + 1
        member["slot"] = 0 if remainder < least else 1 + (shares[at] > 0)
    return count, steps


def _slot_of(slots: Array, size: Scalar, term: int) -> Scalar:
    place = (((np.uint64(term) * MIXER) >> HALF) * size) >> HALF
    while slots[place]["term"] != REST and slots[place]["term"] != term:
        place = place + np.uint64(1) if place + np.uint64(1) < size else np.uint64(0)
    return place


def _link_list(
    rows: PrefixRows, size: int, bounds: Limits, n_left: int, allowed: int, parents: Array, tried: Array,
    members: Array, slots: Array, found: Array, parts: Array,
) -> tuple[bool, int]:  # fmt: skip
    """Link the pairs of the first ``size`` members. Returns whether room and effort sufficed, and the steps taken."""
    bits, steps = _mark_earlier(rows, members[:size], bounds[1], slots) if size > 2 * FEW else (0, 0)
    parts[0]["first"], parts[0]["end"], parts[0]["free"], parts[0]["depth"], parts[0]["bits"] = 0, size, size, 1, bits
    n_parts = 1
    while n_parts and steps <= allowed:
        n_parts -= 1
        place = parts[n_parts]
        part, free = members[place["first"] : place["end"]], place["free"]
        if n_left >= 0 and (part[0]["row"] < n_left) == (part[-1]["row"] < n_left):
            continue
        if place["depth"] == DEEPEST or place["bits"] == BITS or _is_small(rows[0], part, bounds):
            steps += _link_all(rows, part, bounds, n_left, allowed - steps, parents, tried)
            continue

        # Copies of one text would stay together through every split, so see first whether that is all there is.
        taken = _try_pairs(rows, part[-1], part, bounds, n_left, parents, tried, UNTIL_FAILURE)
        steps += abs(taken)
        if taken > 0:
            continue
        count, taken = _split(rows, part, bounds, slots, found)
        steps += taken
        if count < 0 or free + count > len(members):
            return False, steps
        bits = _mark_skipped(found[:count], slots, max(FEW, len(part) // 8), place["bits"])
        if len(part) <= PHRASE_ROWS * (bits - place["bits"] - FEW):
            steps += _link_all(rows, part, bounds, n_left, allowed - steps, parents, tried)
            continue
        steps += _link_ended(rows, part, bounds, n_left, allowed - steps, parents, tried, members[free:])
        n_parts = _push_parts(found[:count], slots, members, parts, n_parts, bits)
    return steps <= allowed, steps


def _is_small(starts: Array, part: Array, bounds: Limits) -> bool:
    """Whether comparing its pairs costs no more than splitting a part, by a sample. Long rows are dear to split."""
    n_strong = n_partners = length = 0
    for member in part:
        length += starts[member["row"] + 1] - member["at"]
        n_strong += member["remainder"] >= bounds[1]
        if member["remainder"] >= bounds[1] and n_strong <= SAMPLE:
            remainder, skipped = member["remainder"], member["skipped"]
            for other in part:
                n_partners += ((skipped & other["skipped"]) == 0) & (remainder * other["remainder"] >= bounds[2])
    if length >= LONG * len(part):
        return n_strong <= length // (16 * len(part))
    return n_partners * n_strong <= (FEW * len(part) - n_strong * len(part) // 32) * min(n_strong, SAMPLE)


def _mark_earlier(rows: PrefixRows, part: Array, strong: float, slots: Array) -> tuple[int, int]:
    """Give a bit to terms before the list's own that two of a few strong members have, and to all who have them.

    Returns the bits used and the steps taken.
    """
    starts, terms, _, _ = rows
    size, n_sampled, bits, steps = np.uint64(4 * SAMPLE * RECENT), 0, 0, 0
    for slot in slots[:size]:
        slot["term"] = REST
    for member in part:
        if member["remainder"] >= strong and n_sampled < SAMPLE:
            n_sampled += 1
            for term in terms[max(starts[member["row"]], member["at"] - 1 - RECENT) : member["at"] - 1]:
                slot = slots[_slot_of(slots, size, term)]
                if slot["term"] == REST:
                    slot["term"], slot["bit"] = term, 0
                elif not slot["bit"] and bits < BITS // 2:
                    slot["bit"], bits = np.uint64(1) << np.uint64(bits), bits + 1
    for member in part[: len(part) if bits > 1 else 0]:
        for at in range(max(starts[member["row"]], member["at"] - 1 - 2 * RECENT), member["at"] - 1):
            slot = slots[_slot_of(slots, size, terms[at])]
            member["skipped"] |= slot["bit"] if slot["term"] != REST else np.uint64(0)
            steps += 1
    return bits, steps


def _mark_skipped(found: Array, slots: Array, popular: int, bits: int) -> int:
    """Give a bit to each popular next term, and to the entries that passed over it. Returns the bits now in use."""
    row, passed = -1, np.uint64(0)
    for entry in found:
        slot = slots[entry["slot"]]
        if entry["row"] != row:
            row, passed = entry["row"], np.uint64(0)
        entry["skipped"] |= passed
        slot["skipped_by_all"] &= entry["skipped"]
        if slot["count"] > popular and not slot["bit"] and bits < BITS:
            slot["bit"], bits = np.uint64(1) << np.uint64(bits), bits + 1
        passed |= slot["bit"]
    return bits


def _push_parts(found: Array, slots: Array, members: Array, parts: Array, n_parts: int, bits: int) -> int:
    """Put the parts of the one just taken from the stack ``parts`` in its place. Returns the stack's new height."""
    first_part, end, depth = n_parts, parts[n_parts]["free"], parts[n_parts]["depth"] + 1
    for entry in found:
        slot = slots[entry["slot"]]
        if slot["count"] > 1 and not slot["skipped_by_all"]:
            parts[n_parts]["first"], parts[n_parts]["end"] = end, end + slot["count"]
            slot["count"], end = -end, end + slot["count"]  # from here on, minus the place of its next member
            n_parts += 1
        if slot["count"] < 0:
            members[-slot["count"]] = entry
            slot["count"] -= 1
    for part in parts[first_part:n_parts]:
        part["free"], part["depth"], part["bits"] = end, depth, bits
    return n_parts


def _link_all(
    rows: PrefixRows, part: Array, bounds: Limits, n_left: int, allowed: int, parents: Array, tried: Array
) -> int:
    """Compare each strong member with the weaker ones, unless that takes more steps than are allowed."""
    starts, steps = rows[0], 0
    if len(part) >= TILED_FROM and (starts[part["row"] + 1] - part["at"]).mean() < LONG:
        for first in range(0, len(part), TILE):
            tile = part[first : first + TILE]
            steps += _link_tile(rows, part, tile, bounds, n_left, parents, tried) if steps <= allowed else 0
        return steps
    for member in part:
        if member["remainder"] >= bounds[1] and steps <= allowed:
            steps += abs(_try_pairs(rows, member, part, bounds, n_left, parents, tried, WEAKER))
    return steps


def _link_tile(
    rows: PrefixRows, part: Array, tile: Array, bounds: Limits, n_left: int, parents: Array, tried: Array
) -> int:
    """Try each strong member with a tile at once. A lane without a term's bit lacks it, if before its own last."""
    starts, terms, shares, _ = rows
    holders, lasts = np.zeros((BUCKETS, 2), np.uint32), np.zeros(TILE, np.uint32)
    lost, steps = np.empty(TILE, np.float32), 0
    for lane, other in enumerate(tile):
        for term in terms[other["at"] : min(other["at"] + LONG, starts[other["row"] + 1] - 1)]:
            holders[term % BUCKETS, lane // len(LANES)] |= LANES[lane % len(LANES)]
            lasts[lane], steps = term, steps + 1
    for member in part:
        if member["remainder"] < bounds[1]:
            continue
        lost[:] = 0
        for at in range(member["at"], min(member["at"] + LONG, starts[member["row"] + 1] - 1)):
            term, share = terms[at], shares[at]
            low, high = holders[term % BUCKETS]
            for lane in range(TILE // 2):  # in 32-bit halves, so that a vector instruction takes many lanes
                upper = lane + TILE // 2
                lost[lane] += share if (low & LANES[lane] == 0) & (term < lasts[lane]) else NOTHING
                lost[upper] += share if (high & LANES[lane] == 0) & (term < lasts[upper]) else NOTHING
            steps += 2
        for lane, other in enumerate(tile):
            is_due = (other["remainder"] <= member["remainder"]) & (member["skipped"] & other["skipped"] == 0)
            if is_due & _passes(member["remainder"] - lost[lane] * SURELY, other["remainder"], bounds):
                steps += abs(_try_pairs(rows, member, tile[lane : lane + 1], bounds, n_left, parents, tried, WEAKER))
    return steps


def _link_ended(
    rows: PrefixRows, part: Array, bounds: Limits, n_left: int, allowed: int, parents: Array, tried: Array, room: Array
) -> int:
    """Link the pairs whose next shared term is in a rest, or that have none, and so meet in no smaller part."""
    steps = n_ended = 0
    for at in range(len(part)):
        if part[at]["slot"] and steps <= allowed:
            has_rest = part[at]["slot"] == 2 or n_ended == len(room)
            partners = part if has_rest else room[:n_ended]
            steps += abs(_try_pairs(rows, part[at], partners, bounds, n_left, parents, tried, ALL))
            if not has_rest:
                room[n_ended] = part[at]
                n_ended += 1
    return steps


@kernel
def link_lists(
    rows: PrefixRows, entries: Array, entry: int, stop: int, bounds: Limits, n_left: int, parents: Array, tried: Array,
    members: Array, slots: Array, found: Array, parts: Array,
) -> tuple[int, int]:  # fmt: skip
    """Join, in the forest ``parents``, the pairs of each list of the sorted ``entries[entry:stop]``.

    Unless ``n_left`` is -1, a pair needs one row below it and one not. Returns the entry to resume from and the steps.
    """
    starts, terms, shares, remainders = rows
    steps = 0
    while entry < stop and steps < EFFORT:
        first, term = entry, entries[entry] >> HALF
        root, are_linked = _root(parents, np.int32(entries[first])), True
        while entry < stop and entries[entry] >> HALF == term:
            are_linked = are_linked and _root(parents, np.int32(entries[entry])) == root
            entry += 1
        size, is_done = entry - first, are_linked
        if not are_linked and size <= len(members):
            length = 0
            for at in range(size):  # apart from the next loop, so that these reads miss the cache together
                member, row = members[at], np.int32(entries[first + at])
                member["row"], member["at"], member["remainder"], member["skipped"] = (
                    row,
                    starts[row],
                    remainders[row],
                    0,
                )
                member["slot"] = terms[starts[row]] + np.int32(shares[starts[row]])
                length += starts[row + 1] - starts[row]
            for member in members[:size]:
                steps += _advance(terms, shares, member, term)
            allowed = min(EFFORT, EFFORT_A_TERM * length + 10_000)
            is_done, taken = _link_list(
                rows, size, bounds, n_left, allowed, parents, tried, members, slots, found, parts
            )
            steps += taken
            if not is_done and size <= 2000:  # splitting was no use, as where rows differ only in their common terms
                taken = _link_all(rows, members[:size], bounds, n_left, EFFORT, parents, tried)
                is_done, steps = taken <= EFFORT, steps + taken
        for at in range(first, first if is_done else entry):
            parents[_root(parents, np.int32(entries[at]))] = _root(parents, root)
        steps += size
    return entry, steps


def _advance(terms: Array, shares: Array, member: Array, term: int) -> int:
    """Move a member from the start of its row to just after ``term``."""
    at, remainder = np.uint64(member["at"]), member["remainder"]
    while terms[at] < term:
        remainder, at = remainder - shares[at], at + np.uint64(1)
    steps = (np.int64(at) - member["at"]) // 4
    member["at"], member["remainder"] = at + np.uint64(1), remainder
    return steps  # type: ignore[no-any-return]
