"""Two documents side by side, cut down to their differences: texts, token lists or vectors."""

import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import regex
from scipy import sparse

from textsim.text.alignment import MINUS, Span, find_changes
from textsim.vectors.collection import Collection, Vectors

WHOLE_UP_TO = 700
"""A text of this many characters is shown whole."""
CONTEXT = 90
MAX_SHOWN = 2000
MAX_TOKENS = 60
MAX_DIMENSIONS = 8

_NUMBER = regex.compile(rf"({MINUS}?\d+(?:[.,:]\d+)*|(?=[^\x00-\x7f])\P{{Numeric_Type=None}}+)")

Kind = Literal["same", "changed", "number", "context", "gap"]


class Piece(NamedTuple):
    """A stretch of a document or, as a ``gap``, a remark on what is left out."""

    kind: Kind
    text: str


class Comparison(NamedTuple):
    """One column of a document and of its keeper. If ``listed``, each piece is a token or a dimension."""

    document: list[Piece]
    keeper: list[Piece]
    listed: bool = False

    @property
    def numbers_differ(self) -> bool:
        return any(piece.kind == "number" for piece in self.document + self.keeper)


def compare(docs: Collection, row: int, keepers: Collection, keeper: int, *, contained: bool = False) -> Comparison:
    """Set a document beside its keeper. If ``contained``, what the keeper has around it is no difference."""
    if isinstance(docs, Vectors) and isinstance(keepers, Vectors):
        return _compare_vectors(docs.matrix[[row]], keepers.matrix[[keeper]])
    a, b = document_at(docs, row), document_at(keepers, keeper)
    if isinstance(a, str) and isinstance(b, str):
        return compare_texts(a, b, contained=contained)
    a, b = (doc.split() if isinstance(doc, str) else doc for doc in (a, b))
    return Comparison(_tokens(a, set(b)), _tokens(b, set(b if contained else a)), listed=True)


def document_at(docs: Collection, row: int) -> Any:
    """A text or a token list; a vector has neither."""
    return "" if isinstance(docs, Vectors) else docs[row]


def compare_texts(a: str, b: str, *, contained: bool = False) -> Comparison:
    """Mark the words that differ.

    >>> compare_texts("오전 9시 출발", "오전 10시출발").document
    [Piece(kind='same', text='오전 '), Piece(kind='number', text='9'), Piece(kind='same', text='시 출발')]
    """
    a, b = unicodedata.normalize("NFC", a), unicodedata.normalize("NFC", b)
    if not contained:
        return _marked(a, b)
    start, end = _passage(a, b)
    passage = _marked(a, b[start:end])
    before = [Piece("gap", f"{start - CONTEXT:,} characters")] * (start > CONTEXT)
    before.append(Piece("context", b[max(0, start - CONTEXT) : start]))
    after = [Piece("context", b[end : end + CONTEXT])]
    after += [Piece("gap", f"{len(b) - end - CONTEXT:,} characters")] * (len(b) - end > CONTEXT)
    return passage._replace(keeper=[piece for piece in before + passage.keeper + after if piece.text])


def _passage(a: str, b: str) -> Span:
    """The part of ``b`` from the first thing that it shares with ``a`` to the last."""
    first, last = len(a) - len(a.lstrip()), len(a.rstrip())
    changes = find_changes(a, b)
    start = max((y[1] for x, y in changes if x[0] <= first and x[1] < last), default=0)
    return start, min((y[0] for x, y in changes if x[0] > first and x[1] >= last), default=len(b))


def _marked(a: str, b: str) -> Comparison:
    changes = find_changes(a, b)
    in_a, in_b = [change.a for change in changes], [change.b for change in changes]
    # A number that only moved with its sentence has not changed, but two that changed places have.
    numbers = _numbers(a, in_a) != _numbers(b, in_b) or (
        max(len(a), len(b)) <= MAX_SHOWN and _numbers(a, [(0, len(a))]) != _numbers(b, [(0, len(b))])
    )
    return Comparison(_pieces(a, in_a, numbers), _pieces(b, in_b, numbers))


def _numbers(text: str, spans: list[Span]) -> list[str]:
    found = (number for start, end in spans for number in _NUMBER.findall(text, start, min(end, start + MAX_SHOWN)))
    return [unicodedata.normalize("NFKC", number) for number in found]


def _pieces(text: str, changed: list[Span], numbers: bool) -> list[Piece]:
    pieces: list[Piece] = []
    shown, reached = 0, len(text)
    for start, end, differs in _stretches(changed, reached):
        if shown > MAX_SHOWN:
            reached = start
            break
        for piece in _shortened(text, start, end, differs):
            shown += len(piece.text)
            if piece.kind == "changed" and numbers:
                parts = enumerate(_NUMBER.split(piece.text))
                pieces += [Piece("number" if at % 2 else "changed", part) for at, part in parts]
            else:
                pieces.append(piece)
    if reached < len(text):
        pieces.append(Piece("gap", f"{len(text) - reached:,} more characters"))
    return [piece for piece in pieces if piece.text]


def _stretches(changed: list[Span], reached: int) -> Iterator[tuple[int, int, bool]]:
    """The text from start to end. It is cut also where only the other text has something, to show that place."""
    at = 0
    for start, end in changed:
        yield at, start, False
        yield start, end, True
        at = end
    yield at, reached, False


def _shortened(text: str, start: int, end: int, differs: bool) -> list[Piece]:
    kind: Kind = "changed" if differs else "same"
    room = 2 * CONTEXT if differs else CONTEXT
    if len(text) <= WHOLE_UP_TO or end - start <= 2 * room + 3 * CONTEXT:
        return [Piece(kind, text[start:end])]
    head, tail = text[start : start + room], text[end - room : end]
    head = head[: max(head.rfind(" "), room - 15) + 1] if " " in head[-15:] else head
    tail = tail[tail.find(" ") :] if " " in tail[:15] else tail
    left_out = f"{end - start - len(head) - len(tail):,} {'more ' if differs else ''}characters"
    return [Piece(kind, head), Piece("gap", left_out), Piece(kind, tail)]


def _tokens(tokens: Sequence[Any], others: set[Any]) -> list[Piece]:
    """The tokens in their order or, if there are too many, those that differ first."""
    shown = tokens if len(tokens) <= MAX_TOKENS else sorted(tokens, key=others.__contains__)[:MAX_TOKENS]
    pieces = [
        Piece("same" if token in others else "number" if _NUMBER.search(text) else "changed", text)
        for token, text in zip(shown, (clipped(token, 40) for token in shown), strict=True)
    ]
    return pieces + [Piece("gap", f"{len(tokens) - len(shown):,} more")] * (len(shown) < len(tokens))


def _compare_vectors(a: Any, b: Any) -> Comparison:
    """The dimensions in which two rows differ most."""
    a, b = sparse.csr_array(a), sparse.csr_array(b)
    used = np.union1d(a.indices, b.indices)
    x, y = np.zeros((2, len(used)))
    x[np.searchsorted(used, a.indices)], y[np.searchsorted(used, b.indices)] = a.data, b.data
    shown = np.sort(np.argsort(-abs(x / 2 - y / 2), kind="stable")[:MAX_DIMENSIONS])
    rest = [Piece("gap", f"{len(used) - len(shown):,} closer dimensions")] * (len(shown) < len(used))
    sides = (
        [Piece("same" if x[at] == y[at] else "changed", f"[{used[at]}] {row[at]:.4g}") for at in shown] + rest
        for row in (x, y)
    )
    return Comparison(next(sides), next(sides), listed=True)


def clipped(value: object, length: int) -> str:
    """The start of a value's text.

    >>> clipped("plum jam", 5)
    'plum…'
    """
    text = str(value)
    return text if len(text) <= length else text[: length - 1] + "…"
