"""Cuts a long marked text down to some windows. What lies between them is folded away, to be opened on request."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Literal, NamedTuple

from textsim.text.cuts import Span
from textsim.text.display import count

WHOLE_UP_TO = 700
"""A text of this many characters is shown whole."""
CONTEXT = 90
LEAST_FOLD = 2 * CONTEXT
HELD_WHOLE_UP_TO = 30_000
"""The folds of a longer text hold only its differences and their context."""
MOST_HELD = 150_000
"""In characters, for all the folds of one text."""

PieceKind = Literal["same", "changed", "number", "context", "gap"]


class Piece(NamedTuple):
    """A stretch of a document or, as a ``gap``, a remark on what is left out."""

    kind: PieceKind
    text: str


class Fold(NamedTuple):
    """Pieces that stay behind their label until it is opened."""

    label: str
    pieces: list[Piece]


Parts = list[Piece | Fold]


class Mark(NamedTuple):
    """The kind of the characters from ``start`` to ``end``."""

    start: int
    end: int
    kind: PieceKind


def opened(parts: Parts) -> list[Piece]:
    """The pieces, with every fold open."""
    return [piece for part in parts for piece in (part.pieces if isinstance(part, Fold) else [part])]


def fold(text: str, marks: list[Mark], shown: list[Span]) -> Parts:
    """A text that ``marks`` cover in order, folded except around the spans that must be ``shown``.

    >>> text = "plum " * 400
    >>> fold(text, [Mark(0, 1995, "same"), Mark(1995, 2000, "changed")], [(1995, 2000)])[1].label
    '1,815 characters'
    """
    folder = _Folder(text, marks)
    if len(text) <= WHOLE_UP_TO:
        return [*folder.pieces(0, len(text))]
    parts: Parts = []
    reached = 0
    for start, end in _windows(text, shown):
        if reached < start:
            parts.append(folder.fold(reached, start))
        parts += folder.pieces(start, end)
        reached = end
    return parts


def _windows(text: str, shown: list[Span]) -> list[Span]:
    """The text's start, and both ends of each span with their context. The last window ends where the text does."""
    wanted = [(0, CONTEXT), (len(text), len(text))]
    for start, end in shown:
        wanted.append((start - CONTEXT, min(start + 3 * CONTEXT, end + CONTEXT)))
        wanted.append((max(start, end - CONTEXT), end + CONTEXT))
    windows: list[Span] = []
    for start, end in sorted((_between_words(text, start), _between_words(text, end)) for start, end in wanted):
        if windows and start - windows[-1][1] < LEAST_FOLD:
            start, earlier_end = windows.pop()
            end = max(end, earlier_end)
        windows.append((start, end))
    return windows


def _between_words(text: str, place: int) -> int:
    if not 0 < place < len(text):
        return 0 if place <= 0 else len(text)
    space = text.rfind(" ", max(0, place - 15), place)
    return place if space < 0 else space + 1


class _Folder:
    def __init__(self, text: str, marks: list[Mark]) -> None:
        self.text, self.marks, self.room = text, marks, MOST_HELD
        self.starts = [mark.start for mark in marks]

    def pieces(self, start: int, end: int) -> list[Piece]:
        overlapping = self.marks[max(0, bisect_right(self.starts, start) - 1) : bisect_left(self.starts, end)]
        pieces = (Piece(mark.kind, self.text[max(start, mark.start) : min(end, mark.end)]) for mark in overlapping)
        return [piece for piece in pieces if piece.text]

    def fold(self, start: int, end: int) -> Fold:
        pieces = self.pieces(start, end)
        differences = sum(piece.kind in ("changed", "number") for piece in pieces)
        label = f"{end - start:,} characters" + (f", with {count(differences, 'difference')}" if differences else "")
        return Fold(label, pieces if len(self.text) <= HELD_WHOLE_UP_TO else list(self._shortened(pieces)))

    def _shortened(self, pieces: list[Piece]) -> Iterator[Piece]:
        for at, piece in enumerate(pieces):
            if piece.kind in ("same", "context") and len(piece.text) > 2 * CONTEXT + LEAST_FOLD:
                yield piece._replace(text=piece.text[:CONTEXT])
                yield Piece("gap", f"{len(piece.text) - 2 * CONTEXT:,} unmarked characters, left out")
                piece = piece._replace(text=piece.text[-CONTEXT:])
                self.room -= CONTEXT
            if len(piece.text) > self.room:
                yield Piece("gap", f"{sum(len(rest.text) for rest in pieces[at:]):,} characters, too many to hold")
                return
            self.room -= len(piece.text)
            yield piece
