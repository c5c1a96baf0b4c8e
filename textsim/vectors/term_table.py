"""A compiled hash table, with linear probing, that numbers spans of text.

A hash only picks the slot. A span gets a term's number only after all their characters compared equal, so a collision
costs time and never merges two terms.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from textsim.runtime.arrays import Array
from textsim.runtime.jit import kernel
from textsim.text.codes import decode

MIXER = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
LOW_HALF = np.uint64(0xFFFFFFFF)
CACHED_SLOTS, LOOK_AHEAD = 1 << 19, 64
WINDOW = 16
"""A short span is read as this many characters, since a loop of its own length would end in a mispredicted branch."""
_ODD_NUMBERS = np.array([pow(0x9E3779B1, power + 1, 1 << 32) for power in range(WINDOW)], np.uint32)
FACTORS = np.tri(WINDOW + 1, WINDOW, -1, np.uint32) * _ODD_NUMBERS
"""For each length of a span, an odd number for each of its characters, and 0 for the rest of the window."""


@kernel
def _hash_spans(text: Array, spans: Array, factors: Array, hashes: Array) -> None:
    for token in range(len(spans)):
        start, length, total = np.uint64(spans[token, 0]), spans[token, 1] - spans[token, 0], np.uint32(0)
        if length <= WINDOW and spans[token, 0] + WINDOW <= len(text):
            for at in range(np.uint64(factors.shape[1])):
                total = np.uint32(total + text[start + at] * factors[np.uint64(length), at])
        else:
            for at in range(np.uint64(length)):
                total = np.uint32(total * (31 if at >= WINDOW else 1))
                total = np.uint32(total + text[start + at] * factors[WINDOW, at % np.uint64(WINDOW)])
        state = np.uint64(total) * MIXER
        hashes[token] = ((state ^ (state >> HALF)) * MIXER) >> HALF


@kernel
def _number_spans(
    text: Array, spans: Array, hashes: Array, numbers: Array, first: int,
    slots: Array, store: Array, offsets: Array, size: int, factors: Array, adding: bool,
) -> tuple[int, int]:  # fmt: skip
    """Number spans until the table is full; return how many are done, and the new size.

    A slot holds a hash in its high half and its term's number plus one in its low half.
    """
    mask = np.uint64(len(slots) - 1)
    for token in range(first, len(spans)):
        if len(slots) > CACHED_SLOTS and token % LOOK_AHEAD == 0:
            # These reads miss the cache together, not in turn. What they write is overwritten.
            for ahead in range(token, min(token + LOOK_AHEAD, len(spans))):
                numbers[ahead] = slots[np.uint64(hashes[ahead]) & mask]
        start, length, hashed = spans[token, 0], spans[token, 1] - spans[token, 0], np.uint64(hashes[token])
        slot = hashed & mask
        while slots[slot]:
            if slots[slot] >> HALF == hashed:
                number = np.int64(slots[slot] & LOW_HALF) - 1
                stored, differ = offsets[number], np.uint32(0)
                if offsets[number + 1] - stored == length:
                    ours, theirs = np.uint64(start), np.uint64(stored)
                    if length <= WINDOW and start + WINDOW <= len(text) and stored + WINDOW <= len(store):
                        for at in range(np.uint64(factors.shape[1])):
                            unlike = text[ours + at] ^ store[theirs + at]
                            differ = np.uint32(differ | unlike * factors[np.uint64(length), at])
                    else:
                        for at in range(np.uint64(length)):
                            differ = np.uint32(differ | text[ours + at] ^ store[theirs + at])
                    if not differ:
                        break
            slot = (slot + np.uint64(1)) & mask
        if adding and not slots[slot]:
            stored = offsets[size]
            if size + 1 == len(offsets) or stored + length > len(store):
                return token, size
            for place in range(length):
                store[np.uint64(stored + place)] = text[np.uint64(start + place)]
            size += 1
            offsets[size] = stored + length
            slots[slot] = (hashed << HALF) | np.uint64(size)
        numbers[token] = np.int64(slots[slot] & LOW_HALF) - 1
    return len(spans), size


@kernel
def _rehash(old: Array, slots: Array) -> None:
    mask = np.uint64(len(slots) - 1)
    for entry in old:
        if entry:
            slot = (entry >> HALF) & mask
            while slots[slot]:
                slot = (slot + np.uint64(1)) & mask
            slots[slot] = entry


@kernel
def tally(numbers: Array, offsets: Array, last_seen: Array, sizes: Array, columns: Array, counts: Array) -> int:
    """Count each document's numbers. ``last_seen`` starts at -1 and holds each term's latest place in the output."""
    size = 0
    for doc in range(len(sizes)):
        first = size
        for token in range(offsets[doc], offsets[doc + 1]):
            number = numbers[token]
            if last_seen[number] >= first:
                counts[last_seen[number]] += 1
            else:
                last_seen[number], columns[size], counts[size] = size, number, 1
                size += 1
        sizes[doc] = size - first
    return size


@kernel
def _pack_prefixes(store: Array, offsets: Array, keys: Array) -> None:
    """Each term's first characters as one number that sorts as they do: 8 bits for ASCII, 22 for the others."""
    for number in range(len(keys)):
        key, room, at = np.int64(0), 63, offsets[number]
        while room > 0 and at < offsets[number + 1]:
            code = np.int64(store[at])
            code, room = (code, room - 8) if code < 128 else (code | 1 << 21, room - 22)
            key, at = key | (code << room if room >= 0 else code >> -room), at + 1
        keys[number] = key


class TermTable(Sequence[str]):
    """Distinct terms in order of first sight, kept as code points. Strings are made only when asked for."""

    def __init__(self, terms: int = 1 << 15, characters: int = 1 << 19) -> None:
        """Start with room for about that many terms and characters."""
        self.size = 0
        self.slots = np.zeros(1 << (2 * terms - 1).bit_length(), np.uint64)
        self.offsets = np.zeros(len(self.slots) // 2, np.int64)
        self.store = np.empty(characters, np.uint32)

    def add(self, text: Array, spans: Array, hashes: Array) -> Array:
        """The number of each span's term; new terms get the next numbers."""
        numbers, done = np.empty(len(spans), np.int32), 0
        while True:
            table = self.slots, self.store, self.offsets, self.size
            done, self.size = _number_spans(text, spans, hashes, numbers, done, *table, FACTORS, True)
            if done == len(spans):
                return numbers
            if self.size + 1 < len(self.offsets):
                self.store = longer(self.store, 4)
            else:
                growth = 2 if len(self.slots) > CACHED_SLOTS else 4
                old, self.slots = self.slots, np.zeros(growth * len(self.slots), np.uint64)
                self.offsets = longer(self.offsets, growth)
                _rehash(old, self.slots)

    def find(self, text: Array, spans: Array, hashes: Array) -> Array:
        """The number of each span's term, or -1 if there is none. Threads may call this at once."""
        numbers = np.empty(len(spans), np.int32)
        _number_spans(text, spans, hashes, numbers, 0, self.slots, self.store, self.offsets, self.size, FACTORS, False)
        return numbers

    def spans(self) -> Array:
        """Each term as a span of ``store``."""
        return np.column_stack([self.offsets[: self.size], self.offsets[1 : self.size + 1]])

    def since(self, first: int) -> list[str]:
        """The terms numbered ``first`` or higher."""
        offsets = self.offsets[first : self.size + 1]
        text = decode(self.store[offsets[0] : offsets[-1]])
        return [text[start:end] for start, end in pairwise((offsets - offsets[0]).tolist())]

    def alphabetical(self) -> Array:
        """The terms' numbers in the order of ``sorted``. Only terms with a long common prefix become strings."""
        keys = np.empty(self.size, np.int64)
        _pack_prefixes(self.store, self.offsets, keys)
        order = np.argsort(keys)
        same = np.diff(keys[order], prepend=-1, append=-1) == 0
        tied = same[1:] | same[:-1]
        text = decode(self.store[: self.offsets[self.size]])
        names = [text[start:end] for start, end in zip(*self.spans()[order[tied]].T.tolist(), strict=True)]
        order[tied] = order[tied][sorted(range(len(names)), key=names.__getitem__)]
        return order

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, number: Any) -> Any:
        number = range(self.size)[number]
        return decode(self.store[self.offsets[number] : self.offsets[number + 1]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.since(0))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def longer(array: Array, growth: int) -> Array:
    """A copy with room for ``growth`` times as many rows."""
    grown = np.empty((growth * len(array), *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


def hash_spans(text: Array, spans: Array) -> Array:
    """The hash of each span, as ``TermTable.add`` wants it."""
    hashes = np.empty(len(spans), np.uint32)
    _hash_spans(text, spans, FACTORS, hashes)
    return hashes
