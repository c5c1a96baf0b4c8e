"""The reason for a score: the terms, edits or columns that make it up."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from textsim.metrics.bars import Line, Section, as_html, as_text, label
from textsim.metrics.table import METRICS, formula_of
from textsim.settings import AUTO
from textsim.tables.tabular import Tabular, Values
from textsim.vectors.collection import Term

SHOWN_PARTS = 10


class Contribution(NamedTuple):
    """A term (for vectors, a column number) and its weight."""

    term: Term
    weight: float


class Edit(NamedTuple):
    """A stretch of the first normalised text, from ``start``, and what the second has in its place.

    ``cost`` is the number of single edits that it takes.
    """

    kind: Literal["insert", "delete", "replace", "swap"]
    start: int
    old: str
    new: str
    cost: int


class Evidence(NamedTuple):
    """What one column says about a pair of rows: its two cells, a ``weight``, and the same in words.

    Under a plain metric the weight is the column's own score. Under "auto" it is the log of how much likelier such
    agreement is between duplicates than between unrelated rows: positive for, and negative against.
    """

    column: str
    a: str
    b: str
    weight: float
    note: str


class ModelPart(NamedTuple):
    """The ``weight`` that a sentence model adds to a score: its ``cosine`` times its share, ``blend``."""

    weight: float
    cosine: float
    blend: float


@dataclass(frozen=True, repr=False)
class Explanation(Tabular):
    """A similarity ``score`` and its ``distance``, with the terms behind them, weightiest first.

    For a metric defined by its score, the weights in ``shared`` plus ``rest`` add up to that score, and ``only_a`` and
    ``only_b`` give each term's weight in its own document. ``rest`` is 0 except for Pearson's unshared columns, and
    for angular when nothing is shared. For a geometric metric, all three lists together add up to the distance.

    A metric of strings gives ``edits`` in place of terms, and rows of a table give ``columns``. With a sentence
    model, ``model`` gives its part of the score, which ``rest`` includes.

    >>> import textsim
    >>> textsim.explain("colour", "color", "levenshtein").edits
    (Edit(kind='delete', start=4, old='u', new='', cost=1),)
    """

    metric: str
    score: float
    distance: float
    shared: tuple[Contribution, ...] = ()
    only_a: tuple[Contribution, ...] = ()
    only_b: tuple[Contribution, ...] = ()
    rest: float = 0.0
    empty: tuple[str, ...] = ()
    """Which of ``"a"`` and ``"b"`` are empty documents."""
    edits: tuple[Edit, ...] = ()
    columns: tuple[Evidence, ...] = ()
    model: ModelPart | None = None

    def __len__(self) -> int:
        return len(self.shared)

    def __iter__(self) -> Iterator[Contribution]:
        return iter(self.shared)

    def __repr__(self) -> str:
        if self.edits or self.columns:
            sizes = f"{len(self.edits)} edits" if self.edits else f"{len(self.columns)} columns"
        else:
            sizes = f"{len(self)} shared, {len(self.only_a)} only in a, {len(self.only_b)} only in b"
        return f"<Explanation: {self.metric} {self.score:.4f}; {sizes}>"

    def __str__(self) -> str:
        return as_text(self._caption(), self._sections())

    def _repr_html_(self) -> str:
        return as_html(self._caption(), self._sections())

    def _columns(self, rows: slice) -> Values:
        if parts := self.edits or self.columns:
            return {name: [getattr(part, name) for part in parts[rows]] for name in parts[0]._fields}
        terms = [(part, side) for side in ("shared", "only_a", "only_b") for part in getattr(self, side)]
        if self.model is not None:
            terms.insert(0, (Contribution("(meaning)", self.model.weight), "model"))
        terms = terms[rows]
        return {
            "term": [part.term for part, _ in terms],
            "weight": [part.weight for part, _ in terms],
            "side": [side for _, side in terms],
        }

    def _caption(self) -> str:
        headline = f"{self.metric} similarity {self.score:.4f}, distance {self.distance:.4f}"
        if self.metric == "bm25":  # which has no distance
            headline = f"{self.metric} score {self.score:.4f}"
        if self.metric == AUTO:
            headline = f"probability {self.score:.4f} that both are the same thing"
            headline += "" if self.score or self.empty else "; neither is among the other's candidates"
        return headline + "".join(f"; {name} is empty" for name in self.empty)

    def _sections(self) -> list[Section]:
        sections = [self._model_section(), *self._term_sections(), self._edit_section(), self._column_section()]
        return [section for section in sections if section.lines]

    def _model_section(self) -> Section:
        lines = []
        if (model := self.model) is not None:
            lines = [
                Line("meaning", model.weight, note=f"{model.blend:g} of the model's cosine, {model.cosine:.4f}"),
                Line("wording", self.score - model.weight, note=f"{1 - model.blend:g} of the {self.metric} score"),
            ]
        return Section("Blended (adds to the score)", lines)

    def _term_sections(self) -> list[Section]:
        geometric = self.metric in METRICS and formula_of(METRICS[self.metric]).geometric
        adds, own = ("adds to the distance",) * 2 if geometric else ("adds to the score", "weight there")
        shared = _shortened([Line(label(term), weight) for term, weight in self.shared])
        if rest := self.rest - (self.model.weight if self.model else 0):
            shared.append(Line("(all other columns)", rest, barred=False))
        return [
            Section(f"In both ({adds})", shared),
            Section(f"Only in a ({own})", _shortened([Line(label(term), weight) for term, weight in self.only_a])),
            Section(f"Only in b ({own})", _shortened([Line(label(term), weight) for term, weight in self.only_b])),
        ]

    def _edit_section(self) -> Section:
        def change(edit: Edit) -> str:
            return " -> ".join(label(text, quoted=True) for text in (edit.old, edit.new) if text)

        lines = [Line(f"{edit.kind} {change(edit)} at {edit.start}", edit.cost) for edit in self.edits]
        return Section("From a to b (edits)", _shortened(lines), digits=0)

    def _column_section(self) -> Section:
        lines = [Line(label(part.column), part.weight, note=part.note) for part in self.columns]
        if self.metric == AUTO:
            return Section("By column (evidence for and against, in log-odds)", lines, digits=1)
        return Section("By column (the lowest counts)", lines)


def _shortened(lines: list[Line]) -> list[Line]:
    shown, hidden = lines[:SHOWN_PARTS], lines[SHOWN_PARTS:]
    if hidden:
        shown.append(Line(f"({len(hidden):,} more)", sum(line.weight for line in hidden), barred=False))
    return shown
