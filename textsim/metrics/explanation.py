"""The reason for a score: which terms make it up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, NamedTuple, Unpack

import numpy as np

from textsim.metrics.direction import Pearson
from textsim.metrics.scoring import pair_space
from textsim.metrics.space import Options
from textsim.metrics.table import METRICS
from textsim.results import Floats, Mask, data_frame
from textsim.text.display import printable
from textsim.vectors.collection import Term
from textsim.vectors.rows import dense

SHOWN_TERMS = 10
SHOWN_CHARACTERS = 40
BAR_WIDTH = 20

Section = tuple[str, list[tuple[str, float, float]]]
"""A title, and lines of a label, a weight and a bar length from 0 to 1."""


class Contribution(NamedTuple):
    """A term (for vectors, a column number) and its weight."""

    term: Term
    weight: float


@dataclass(frozen=True, repr=False)
class Explanation:
    """A similarity ``score`` and its ``distance``, with the terms behind them, weightiest first.

    For a metric defined by its score, the weights in ``shared`` plus ``rest`` add up to that score, and ``only_a`` and
    ``only_b`` give each term's weight in its own document. ``rest`` is 0 except for Pearson's unshared columns, and
    for angular when nothing is shared. For a geometric metric, all three lists together add up to the distance.
    """

    metric: str
    score: float
    distance: float
    shared: tuple[Contribution, ...]
    only_a: tuple[Contribution, ...]
    only_b: tuple[Contribution, ...]
    rest: float = 0.0
    empty: tuple[str, ...] = ()
    """Which of ``"a"`` and ``"b"`` are empty documents."""

    def __len__(self) -> int:
        return len(self.shared)

    def __iter__(self) -> Iterator[Contribution]:
        return iter(self.shared)

    def __repr__(self) -> str:
        sizes = f"{len(self)} shared, {len(self.only_a)} only in a, {len(self.only_b)} only in b"
        return f"<Explanation: {self.metric} {self.score:.4f}; {sizes}>"

    def __str__(self) -> str:
        from rich.cells import cell_len as width

        sections = self._sections()
        pad = max((width(label) for _, lines in sections for label, _, _ in lines), default=0)
        text = [self._headline()]
        for title, lines in sections:
            text += ["", title]
            for label, weight, bar in lines:
                text.append(
                    f"  {label}{' ' * (pad - width(label))}  {weight:7.4f}  {'#' * round(bar * BAR_WIDTH)}".rstrip()
                )
        return "\n".join(text)

    def _repr_html_(self) -> str:
        html = [f"<p><b>{escape(self._headline())}</b></p><div style='display:flex;flex-wrap:wrap;gap:2em'>"]
        for title, lines in self._sections():
            html.append(f"<div><table><tr><th colspan=3 style='text-align:left'>{title}</th></tr>")
            html += [
                f"<tr><td style='text-align:left'>{escape(label)}</td><td>{weight:.4f}</td>"
                f"<td><div style='background:#4c78a8;height:.7em;width:{bar * 6:.2f}em'></div></td></tr>"
                for label, weight, bar in lines
            ]
            html.append("</table></div>")
        return "".join(html) + "</div>"

    def to_pandas(self) -> Any:
        """A data frame of ``term``, ``weight`` and ``side`` (``shared``, ``only_a`` or ``only_b``)."""
        sides = [side for side in ("shared", "only_a", "only_b") for _ in getattr(self, side)]
        parts = self.shared + self.only_a + self.only_b
        return data_frame({"term": [p.term for p in parts], "weight": [p.weight for p in parts], "side": sides})

    def _headline(self) -> str:
        headline = f"{self.metric} similarity {self.score:.4f}, distance {self.distance:.4f}"
        return headline + "".join(f"; {name} is empty" for name in self.empty)

    def _sections(self) -> list[Section]:
        geometric = METRICS[self.metric]._formula.geometric
        adds, own = ("adds to the distance",) * 2 if geometric else ("adds to the score", "weight there")
        groups = {
            f"In both ({adds})": self.shared,
            f"Only in a ({own})": self.only_a,
            f"Only in b ({own})": self.only_b,
        }
        longest = max((abs(part.weight) for parts in groups.values() for part in parts), default=0) or 1
        sections: list[Section] = []
        for title, parts in groups.items():
            lines = [(_label(term), weight, abs(weight) / longest) for term, weight in parts[:SHOWN_TERMS]]
            if hidden := parts[SHOWN_TERMS:]:
                lines.append((f"({len(hidden):,} more)", sum(part.weight for part in hidden), 0))
            if self.rest and not sections:
                lines.append(("(all other columns)", self.rest, 0))
            sections.append((title, lines))
        return [(title, lines) for title, lines in sections if lines]


def explain(a: Any, b: Any, metric: str = "cosine", **options: Unpack[Options]) -> Explanation:
    """The score that ``similarity`` gives, broken into its terms. Print it, or show it in a notebook.

    >>> why = explain("vitamin A 5 mg", "vitamin D 9 mg")
    >>> why.score, dict(why.shared), [term for term, _ in why.only_a]
    (0.5, {'mg': 0.25, 'vitamin': 0.25}, ['5', 'a'])
    """
    space, embedding = pair_space(a, b, metric, options)
    score, distance = (float(space.score(space.docs, space.others, False, flag)[0]) for flag in (False, True))
    formula, names = space.formula, embedding.names()
    x, y = dense(space.matrix)
    in_a, in_b = dense(embedding.matrix) != 0
    with np.errstate(over="ignore", invalid="ignore"):  # an infinite distance has no shares
        shares = formula.shares(x, y) if formula.geometric or not space.empty.any() else np.zeros(len(x))

    rest = 0.0
    if formula.geometric:
        x = y = shares = _scaled_to(shares, np.nan_to_num(distance))
    elif shares[in_a & in_b].sum() > 0 and not isinstance(formula, Pearson):
        shares = _scaled_to(shares, score)
    elif not space.empty.any():
        rest = score - shares[in_a & in_b].sum()
    return Explanation(
        space.metric.name,
        score,
        distance,
        _ranked(names, shares, in_a & in_b),
        _ranked(names, x, in_a & ~in_b),
        _ranked(names, y, in_b & ~in_a),
        float(rest) if abs(rest) > 1e-14 else 0.0,
        tuple(name for name, empty in zip("ab", space.empty, strict=True) if empty),
    )


def _scaled_to(shares: Floats, total: float) -> Floats:
    return np.asarray(shares / (shares.sum() or 1) * total)


def _ranked(names: Sequence[Term], weights: Floats, chosen: Mask) -> tuple[Contribution, ...]:
    parts = (Contribution(names[column], float(weights[column])) for column in np.flatnonzero(chosen).tolist())
    return tuple(sorted(parts, key=lambda part: (-abs(part.weight), str(part.term))))


def _label(term: Term) -> str:
    text = printable(str(term))
    text = text if len(text) <= SHOWN_CHARACTERS else text[: SHOWN_CHARACTERS - 3] + "..."
    return text if text == text.strip() else f'"{text}"'
