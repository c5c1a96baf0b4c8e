"""The screen's kernels. They link every pair of rows that may reach the floor, and few others.

A row is its terms from rare to common, each with its share of the row: of its squared length, or of its size as a
set. Two rows can reach the floor only if the shares that they have in common pass the ``bar``, which ``Bar``
derives. A row's reach is 1 less the shares of the terms that its partner is known to lack.

Take any pair that passes, and its shared terms in order. Each row's terms before the first of those are not shared,
so both rows still have enough reach when they come to it: they meet in that term's list. By the same argument they
meet again in the part of the list that goes on with their second shared term, and so on. So a long list is split by
its rows' next terms until the parts are small, and only then are rows compared. Rows that share one rare word by
chance are never compared, which keeps the work near linear where a join by single terms is quadratic.

A row ends in the term ``REST``, whose share stands for all the terms that were cut off and counts as shared.
Whenever room or effort runs out, all the rows of the list are linked. Neither can lose a pair.
"""

import numpy as np

from textsim.runtime.jit import Array, kernel

Limits = tuple[float, float, float]
Rows = tuple[Array, Array, Array, Array]
"""The fields of ``Prefixes`` from ``starts`` on."""

REST = 0xFFFFFFFF
MARGIN, SPARE_TERMS = 0.12, 12
"""How far a row goes on after it is too weak to be listed, in reach and in terms. This is what tells pairs apart."""
FEW = 3
"""With so few strong rows, comparing each with the whole list costs no more than splitting it."""
LONG = 512
"""Two rows this long meet in many lists, so their comparison is remembered."""
DEEPEST = 8
EFFORT, EFFORT_A_TERM = 50_000_000, 40
"""The most steps, of a few nanoseconds, for one call or one list; and for a list, by the terms of its rows."""
HALF, MIXER = np.uint64(32), np.uint64(0x9E3779B97F4A7C15)

MEMBER = np.dtype([("row", np.int32), ("slot", np.int32), ("at", np.int64), ("reach", np.float64)])
"""A row in a list, with the place of its next term and its reach before that."""
SLOT = np.dtype([("term", np.uint32), ("count", np.int32), ("reach", np.float64)])
"""A next term, with its number of members and their best reach."""


@kernel
def cut_rows(
    offsets: Array, terms: Array, shares: Array, first_shared: int, weak: float,
    reaches: Array, sizes: Array, kept_terms: Array, kept_shares: Array,
) -> int:  # fmt: skip
    """Copy the start of each row, less the terms before ``first_shared``; nothing of a row that is then too weak.

    ``reaches`` comes with each row's reach and loses the shares of those terms. Returns the number of terms kept.
    """
    count = 0
    for row in range(len(sizes)):
        at, end, first = offsets[row], offsets[row + 1], count
        while at < end and terms[at] < first_shared:
            reaches[row] -= shares[at]
            at += 1
        reach, spare = reaches[row], 0
        if at < end and reach >= weak:
            while at < end and (reach >= weak - MARGIN or spare < SPARE_TERMS):
                spare += reach < weak
                kept_terms[count], kept_shares[count] = min(terms[at], REST - 1), shares[at]
                reach, at, count = reach - shares[at], at + 1, count + 1
            kept_terms[count], kept_shares[count] = REST, max(reach, 1e-9) if at < end else 0.0
            count += 1
        sizes[row] = count - first
    return count


@kernel
def list_entries(rows: Rows, first: int, stop: int, weak: float, lowest: int, highest: int, entries: Array) -> int:
    """Write (term, row) as one number wherever a row reaches ``weak``, for the terms in a range."""
    starts, terms, shares, reaches = rows
    count = 0
    for row in range(first, stop):
        at, reach = starts[row], reaches[row]
        while reach >= weak and terms[at] <= highest:
            entries[count] = (np.uint64(terms[at]) << HALF) | np.uint64(row)
            count += terms[at] >= lowest
            reach, at = reach - shares[at], at + 1
    return count


@kernel
def _passes(a: float, b: float, bar: Limits) -> bool:
    weak, strong, product = bar
    return (min(a, b) >= weak) & (max(a, b) >= strong) & (a * b >= product)


@kernel
def _root(parents: Array, row: int) -> int:
    while parents[row] != row:
        parents[row] = parents[parents[row]]
        row = parents[row]
    return row


@kernel
def _compare(terms: Array, shares: Array, i: int, a: float, j: int, b: float, bar: Limits) -> tuple[bool, int]:
    """Whether two rows pass, from the places ``i`` and ``j`` with the reaches ``a`` and ``b``; and the steps taken."""
    before = i + j
    while _passes(a, b, bar):
        x, y = terms[np.uint64(i)], terms[np.uint64(j)]
        if x == REST or y == REST:
            other_is_done = x == y
            if other_is_done or shares[i if x == REST else j] > 0:
                return True, i + j - before
        a, b = a - shares[np.uint64(i)] * (x < y), b - shares[np.uint64(j)] * (y < x)
        i, j = i + (x <= y), j + (y <= x)
    return False, i + j - before + 1


@kernel
def _try_pairs(
    rows: Rows, one: Array, others: Array, bar: Limits, n_left: int, parents: Array, tried: Array, until_failure: bool
) -> int:
    """Link the member ``one[0]`` with those of ``others`` that pass. Returns the steps, negative if one failed."""
    starts, terms, shares, reaches = rows
    x, x_at, x_reach = one[0]["row"], one[0]["at"], one[0]["reach"]
    steps, failed = 1, False
    for other in others:
        y = other["row"]
        steps += 1
        on_one_side = n_left >= 0 and (x < n_left) == (y < n_left)
        if not until_failure and (on_one_side or not _passes(x_reach, other["reach"], bar)):
            continue
        if _root(parents, x) == _root(parents, y):
            continue
        if min(starts[x + 1] - starts[x], starts[y + 1] - starts[y]) < LONG:
            passed, taken = _compare(terms, shares, x_at, x_reach, other["at"], other["reach"], bar)
        else:
            pair = (np.uint64(min(x, y)) << HALF) | np.uint64(max(x, y))
            slot = ((pair * MIXER) >> HALF) % np.uint64(len(tried))
            passed, taken = False, 0
            if tried[slot] != pair:
                tried[slot] = pair
                passed, taken = _compare(terms, shares, starts[x], reaches[x], starts[y], reaches[y], bar)
        steps += taken + 2
        failed |= not passed
        if passed:
            parents[_root(parents, x)] = _root(parents, y)
        elif until_failure:
            break
    return -steps if failed else steps


@kernel
def _split(rows: Rows, members: Array, bar: Limits, slots: Array, found: Array) -> tuple[int, int]:
    """Find each member's next terms that a strong enough member has too, and count them in ``slots``.

    A member's ``slot`` becomes 1 if it may share no more of its listed terms, and 2 if it then has a rest, or else 0.
    Returns the number ``found``, which is -1 if there is no room, and the steps taken.
    """
    _, terms, shares, _ = rows
    weak, strong, product = bar
    count, best = 0, 0.0
    for member in members:
        at, reach = np.uint64(member["at"]), member["reach"]
        best = max(best, reach)
        while reach >= strong and terms[at] != REST:
            if count == len(found):
                return -1, count
            found[count]["at"], found[count]["reach"] = terms[at], reach
            reach, at, count = reach - shares[at], at + np.uint64(1), count + 1
    size = np.uint64(min(8 * count + 1, len(slots)))
    for slot in slots[:size]:
        slot["term"], slot["count"], slot["reach"] = REST, 0, 0.0
    for entry in found[:count]:
        slot = slots[_slot_of(slots, size, entry["at"])]
        slot["term"], slot["reach"] = entry["at"], max(slot["reach"], entry["reach"])

    least, steps, count = max(weak, product / best), 2 * count, 0
    for member in members:
        at, reach = np.uint64(member["at"]), member["reach"]
        while reach >= least and terms[at] != REST:
            place = _slot_of(slots, size, terms[at])
            if slots[place]["term"] != REST and _passes(reach, slots[place]["reach"], bar):
                if count == len(found):
                    return -1, steps
                entry = found[count]
                entry["row"], entry["slot"], entry["at"], entry["reach"] = member["row"], place, at + 1, reach
                slots[place]["count"] += 1
                count += 1
            reach, at, steps = reach - shares[at], at + np.uint64(1), steps + 1
        member["slot"] = 0 if reach < least else 1 + (shares[at] > 0)
    return count, steps


@kernel
def _slot_of(slots: Array, size: int, term: int) -> int:
    place = (((np.uint64(term) * MIXER) >> HALF) * size) >> HALF
    while slots[place]["term"] != REST and slots[place]["term"] != term:
        place = place + np.uint64(1) if place + np.uint64(1) < size else np.uint64(0)
    return place  # type: ignore[return-value]


@kernel
def _link_list(
    rows: Rows, size: int, bar: Limits, n_left: int, allowed: int, parents: Array, tried: Array,
    members: Array, slots: Array, found: Array, parts: Array,
) -> tuple[bool, int]:  # fmt: skip
    """Link the pairs of the first ``size`` members. Returns whether room and effort sufficed, and the steps taken.

    ``parts`` is a stack of (first member, end, first free member, depth).
    """
    starts, strong = rows[0], bar[1]
    parts[0, 0], parts[0, 1], parts[0, 2], parts[0, 3] = 0, size, size, 1
    n_parts, steps = 1, 0
    while n_parts:
        n_parts -= 1
        part, free, depth = members[parts[n_parts, 0] : parts[n_parts, 1]], parts[n_parts, 2], parts[n_parts, 3]
        if n_left >= 0 and (part[0]["row"] < n_left) == (part[-1]["row"] < n_left):
            continue
        n_strong = length = 0
        for member in part:
            n_strong += member["reach"] >= strong
            length += starts[member["row"] + 1] - member["at"] if depth == 1 else 0
        are_long = length >= LONG * len(part)
        if n_strong <= (length // (16 * len(part)) if are_long else FEW) or depth == DEEPEST:
            for at in range(len(part)):
                if part[at]["reach"] >= strong and steps <= allowed:
                    steps += abs(_try_pairs(rows, part[at:], part, bar, n_left, parents, tried, False))
            if steps > allowed:
                return False, steps
            continue

        # Copies of one text would stay together through every split, so see first whether that is all there is.
        taken = _try_pairs(rows, part[-1:], part, bar, n_left, parents, tried, True)
        steps += abs(taken)
        if taken > 0:
            continue
        count, taken = _split(rows, part, bar, slots, found)
        steps += taken
        if count < 0 or free + count > len(members):
            return False, steps
        steps += _link_ended(rows, part, bar, n_left, allowed - steps, parents, tried, members[free + count :])
        if steps > allowed:
            return False, steps
        first_part, end = n_parts, free
        for entry in found[:count]:
            slot = slots[entry["slot"]]
            if slot["count"] > 1:  # its first member: from here on, minus the place of the next
                parts[n_parts, 0], parts[n_parts, 1], parts[n_parts, 3] = end, end + slot["count"], depth + 1
                slot["count"], end, n_parts = -end, end + slot["count"], n_parts + 1
            if slot["count"] < 0:
                members[-slot["count"]] = entry
                slot["count"] -= 1
        parts[first_part:n_parts, 2] = end
    return True, steps


@kernel
def _link_ended(
    rows: Rows, part: Array, bar: Limits, n_left: int, allowed: int, parents: Array, tried: Array, room: Array
) -> int:
    """Link the pairs whose next shared term is in a rest, or that have none, and so meet in no smaller part."""
    steps = n_ended = 0
    for at in range(len(part)):
        if part[at]["slot"] and steps <= allowed:
            has_rest = part[at]["slot"] == 2 or n_ended == len(room)
            partners = part if has_rest else room[:n_ended]
            steps += abs(_try_pairs(rows, part[at:], partners, bar, n_left, parents, tried, False))
            if not has_rest:
                room[n_ended] = part[at]
                n_ended += 1
    return steps


@kernel
def link_lists(
    rows: Rows, entries: Array, entry: int, stop: int, bar: Limits, n_left: int, parents: Array, tried: Array,
    members: Array, slots: Array, found: Array, parts: Array,
) -> tuple[int, int]:  # fmt: skip
    """Join, in the forest ``parents``, the pairs of each list of the sorted ``entries[entry:stop]``.

    Unless ``n_left`` is -1, a pair needs one row below it and one not. Returns the entry to resume from and the steps.
    """
    starts, terms, shares, reaches = rows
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
                member["row"], member["at"], member["reach"] = row, starts[row], reaches[row]
                member["slot"] = terms[starts[row]] + np.int32(shares[starts[row]])
                length += starts[row + 1] - starts[row]
            for member in members[:size]:
                steps += _advance(terms, shares, member, term)
            allowed = min(EFFORT, EFFORT_A_TERM * length + 10_000)
            is_done, taken = _link_list(rows, size, bar, n_left, allowed, parents, tried, members, slots, found, parts)
            steps += taken
        for at in range(first, first if is_done else entry):
            parents[_root(parents, np.int32(entries[at]))] = _root(parents, root)
        steps += size
    return entry, steps


@kernel
def _advance(terms: Array, shares: Array, member: Array, term: int) -> int:
    """Move a member from the start of its row to just after ``term``."""
    at, reach = np.uint64(member["at"]), member["reach"]
    while terms[at] < term:
        reach, at = reach - shares[at], at + np.uint64(1)
    steps = (np.int64(at) - member["at"]) // 4
    member["at"], member["reach"] = at + np.uint64(1), reach
    return steps  # type: ignore[no-any-return]
