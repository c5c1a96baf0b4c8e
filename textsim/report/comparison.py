"""Two documents side by side, with their differences marked: texts, tags, token lists or vectors."""

import unicodedata
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from textsim.report.folding import CONTEXT, WHOLE_UP_TO, Fold, Mark, Parts, Piece, PieceKind, fold, opened
from textsim.text.alignment import MINUS, Change, find_changes
from textsim.text.characters import normalize
from textsim.text.cuts import Span
from textsim.text.display import clipped
from textsim.text.tokenizer import Tokenizer
from textsim.text.words import locate_words
from textsim.vectors.collection import Collection, Document, Matrix, Vectors
from textsim.verification.negation import negations_in
from textsim.verification.numbers import values_in

MAX_SHOWN = 1500
"""About how many characters of a long text are shown before any fold is opened."""
NUMBERS_SHOWN = 3
MAX_TOKENS = 60
MAX_TOKENS_HELD = 2000
MAX_DIMENSIONS = 8

_NUMERAL_LETTERS = r"(?=[^\x00-\x7f])[\P{Numeric_Type=None}--\d]+"  # 三, ½
_NUMBER = regex.compile(rf"{MINUS}?\d+(?:[.,:]\d+)*|{_NUMERAL_LETTERS}", regex.V1)
_OTHER_NUMERAL = regex.compile(_NUMERAL_LETTERS, regex.V1)


class Comparison(NamedTuple):
    """One column of a document and of its keeper. If ``listed``, each piece is a token or a dimension."""

    document: Parts
    keeper: Parts
    listed: bool = False
    remark: str = ""
    """Says what differs where no mark can show it."""

    @property
    def numbers_differ(self) -> bool:
        return any(piece.kind == "number" for piece in opened(self.document + self.keeper))


def compare(
    docs: Collection,
    row: int,
    keepers: Collection,
    keeper: int,
    *,
    tokenizer: Tokenizer | None = None,
    contained: bool = False,
) -> Comparison:
    """Set a document beside its keeper. If ``contained``, what the keeper has around it is no difference."""
    if isinstance(docs, Vectors) or isinstance(keepers, Vectors):
        assert isinstance(docs, Vectors)
        assert isinstance(keepers, Vectors)
        return _compare_vectors(docs.matrix[[row]], keepers.matrix[[keeper]])
    a, b = docs[row] or "", keepers[keeper] or ""
    tagger = tokenizer if tokenizer is not None and tokenizer.kind == "tags" else None
    if isinstance(a, str) and isinstance(b, str) and tagger is None:
        return compare_texts(a, b, contained=contained)
    ours, theirs = _tokens(a, tagger), _tokens(b, tagger)
    return Comparison(_listed(ours, theirs), _listed(theirs, theirs if contained else ours), listed=True)


def compare_texts(a: str, b: str, *, contained: bool = False) -> Comparison:
    """Mark the words that differ.

    >>> compare_texts("오전 9시 출발", "오전 10시출발").document
    [Piece(kind='same', text='오전 '), Piece(kind='number', text='9'), Piece(kind='same', text='시 출발')]
    """
    a, b = unicodedata.normalize("NFC", a), unicodedata.normalize("NFC", b)
    start, end = _passage(a, b) if contained else (0, len(b))
    passage = b[start:end]
    changes = find_changes(a, passage)
    numbers = bool(a and passage) and _numbers_differ(a, passage, changes)  # a blank cell is unknown
    shown = changes if max(len(a), len(b)) <= WHOLE_UP_TO else _worth_showing(a, passage, changes, numbers)

    def in_keeper(some: list[Change]) -> list[Span]:
        return [(start + change.b[0], start + change.b[1]) for change in some]

    our_marks = list(_marks(a, (0, len(a)), [change.a for change in changes], numbers))
    their_marks = [Mark(0, start, "context"), *_marks(b, (start, end), in_keeper(changes), numbers)]
    their_marks.append(Mark(end, len(b), "context"))
    their_shown = in_keeper(shown) + ([(start, end)] if contained else [])
    document, keeper = fold(a, our_marks, [change.a for change in shown]), fold(b, their_marks, their_shown)
    return Comparison(document, keeper, remark=_remark(a, b))


def _passage(a: str, b: str) -> Span:
    """The part of ``b`` from the first thing that it shares with ``a`` to the last."""
    first, last = len(a) - len(a.lstrip()), len(a.rstrip())
    changes = find_changes(a, b)
    start = max((y[1] for x, y in changes if x[0] <= first and x[1] < last), default=0)
    return start, min((y[0] for x, y in changes if x[0] > first and x[1] >= last), default=len(b))


def _numbers_differ(a: str, b: str, changes: list[Change]) -> bool:
    ours = [numeral for change in changes for numeral in _OTHER_NUMERAL.findall(a, *change.a)]
    theirs = [numeral for change in changes for numeral in _OTHER_NUMERAL.findall(b, *change.b)]
    a, b = normalize(a), normalize(b)
    # A number that moved with its sentence has not changed, but two that changed places have.
    order = list if _NUMBER.sub("", a) == _NUMBER.sub("", b) else sorted
    return ours != theirs or order(values_in(a)) != order(values_in(b))


def _worth_showing(a: str, b: str, changes: list[Change], numbers: bool) -> list[Change]:
    """A changed negation, the first few changed numbers, and then changes from the start until the room is used."""
    shown = [each for each in changes if negations_in(normalize(f"{a[slice(*each.a)]} {b[slice(*each.b)]}"))][:1]
    if numbers:
        with_numbers = [change for change in changes if _NUMBER.search(a, *change.a) or _NUMBER.search(b, *change.b)]
        shown += with_numbers[:NUMBERS_SHOWN]
    room, reached = MAX_SHOWN, 0
    for change in changes:
        start, end = change.a
        longer = max(end - start, change.b[1] - change.b[0])
        room -= min(start - reached, 2 * CONTEXT) + min(longer, 4 * CONTEXT)
        if room < 0:
            break
        shown.append(change)
        reached = end
    return shown


def _marks(text: str, compared: Span, changed: list[Span], numbers: bool) -> Iterator[Mark]:
    at = compared[0]
    for start, end in changed:
        yield Mark(at, start, "same")
        for number in _NUMBER.finditer(text, start, end) if numbers else ():
            yield Mark(start, number.start(), "changed")
            yield Mark(number.start(), number.end(), "number")
            start = number.end()
        yield Mark(start, end, "changed")
        at = end
    yield Mark(at, compared[1], "same")


def _remark(a: str, b: str) -> str:
    if a == b:
        return "identical"
    if (unspaced_a := "".join(a.split())) == (unspaced_b := "".join(b.split())):
        return "only the spacing differs"
    if normalize(unspaced_a) != normalize(unspaced_b):
        return ""
    what = "letter case" if unspaced_a.casefold() == unspaced_b.casefold() else "the form of characters"
    return f"only {what} differs" if len(a.split()) == len(b.split()) else f"only {what} and spacing differ"


class _Token(NamedTuple):
    written: str
    key: Hashable
    """What it counts as; None if the run left it out."""


def _tokens(document: Document, tagger: Tokenizer | None) -> list[_Token]:
    if tagger is None:
        tokens: Iterable[Hashable] = document.split() if isinstance(document, str) else document or ()
        return [_Token(str(token), token) for token in tokens]
    if isinstance(document, str):
        return [_Token(document[tag.start : tag.end].strip(), tag.text) for tag in locate_words(document, tagger)]
    return [_Token(str(tag), next(iter(tagger([str(tag)])), None)) for tag in document or ()]


def _listed(tokens: list[_Token], others: list[_Token]) -> Parts:
    """The tokens in their order or, if there are too many, those that differ first."""
    shared = {token.key for token in others}

    def piece(token: _Token) -> Piece:
        differing: PieceKind = "number" if _NUMBER.search(token.written) else "changed"
        kind: PieceKind = "context" if token.key is None else "same" if token.key in shared else differing
        return Piece(kind, clipped(token.written, 80))

    if len(tokens) <= MAX_TOKENS:
        return list(map(piece, tokens))
    held = list(map(piece, sorted(tokens, key=lambda token: token.key in shared)[:MAX_TOKENS_HELD]))
    if len(held) < len(tokens):
        held.append(Piece("gap", f"{len(tokens) - len(held):,} more, left out"))
    return [*held[:MAX_TOKENS], Fold(f"{len(tokens) - MAX_TOKENS:,} more", held[MAX_TOKENS:])]


def _compare_vectors(our_row: Matrix, their_row: Matrix) -> Comparison:
    """The dimensions in which two rows differ most."""
    a, b = sparse.csr_array(our_row), sparse.csr_array(their_row)
    used = np.union1d(a.indices, b.indices)
    x, y = np.zeros((2, len(used)))
    x[np.searchsorted(used, a.indices)], y[np.searchsorted(used, b.indices)] = a.data, b.data
    shown = np.sort(np.argsort(-abs(x / 2 - y / 2), kind="stable")[:MAX_DIMENSIONS])
    rest = [Piece("gap", f"{len(used) - len(shown):,} closer dimensions")] if len(shown) < len(used) else []
    sides: list[Parts] = [
        [*(Piece("same" if x[at] == y[at] else "changed", f"[{used[at]}] {row[at]:.4g}") for at in shown), *rest]
        for row in (x, y)
    ]
    return Comparison(sides[0], sides[1], listed=True)
