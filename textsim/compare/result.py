"""What the jobs' results share: frozen arrays of 0-based positions, and the scorer that gave them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from textsim.errors import InputError
from textsim.metrics.explanation import Explanation
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import Fitted
from textsim.settings import Encoder, Transformer
from textsim.tables.tabular import Tabular, Values
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.model import TermModel
from textsim.vectors.sides import Side

if TYPE_CHECKING:
    from textsim.scorers.judge.judge import Judge


class Pair(NamedTuple):
    """Two positions and their similarity."""

    left: int
    right: int
    score: float


def each_pair(left: Positions, right: Positions, score: Floats) -> Iterator[Pair]:
    """Aligned arrays as pairs of plain numbers."""
    return map(Pair, map(int, left), map(int, right), map(float, score))


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tabular):
    """Read-only arrays, and what they were scored with."""

    _fitted: Fitted | None = field(default=None, kw_only=True)
    _model: TermModel | Encoder | Transformer | None = field(default=None, kw_only=True)
    """What made the vectors, for a result whose scorer stayed on a cluster."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @cached_property
    def vectorizer(self) -> Any:
        """The fitted vectorizer with which ``similarity`` and ``explain`` give these scores; None if there is none."""
        source = self._model if self._fitted is None else self._fitted.scorer.vocabulary.source
        if not isinstance(source, TermModel):
            return source
        from textsim.vectors.vectorizer import wrap_model  # which imports scikit-learn

        return wrap_model(source.in_alphabetical_order())


@dataclass(frozen=True, eq=False, repr=False)
class PairedResult(Result):
    """A result whose rows are scored pairs."""

    _untaught: Fitted | None = field(default=None, kw_only=True)
    """The scorer as it was before it saw any decision."""

    def explain(self, i: int, j: int) -> Explanation:
        """Why a pair scores as it does, by this result's own weights: by term, by edit, or by column.

        Args:
            i: A position in ``docs``.
            j: A position in the second collection if the call had one, and else in ``docs``.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "engine oil", "plum tart"]).explain(2, 0).shared[0].term
        'plum'
        """
        fitted = fitted_of(self, "explain a pair")
        left, right = _position("i", i, fitted.sides.docs), _position("j", j, fitted.sides.partners)
        return fitted.explain(left, fitted.scorer.layout.others.start + right)

    @property
    def judge(self) -> "Judge | None":
        """What the metric "auto" learnt here, to save or to pass as ``metric=``; None under any other metric.

        >>> import textsim
        >>> textsim.dedup(["Harbour Cafe", "Harbor Cafe"], metric="auto").judge
        <Judge: texts>
        """
        return None if self._fitted is None else self._fitted.scorer.judge

    @property
    def boilerplate(self) -> Boilerplate | None:
        """The commonest run that ``ignore_boilerplate`` set aside, with the number of its documents; or None.

        >>> import textsim
        >>> asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
        >>> chats = [f"You answer every question in one short line. {ask}" for ask in asks]
        >>> textsim.dedup(chats, ignore_boilerplate=True).boilerplate
        Boilerplate(text='You answer every question in one short line', documents=3)
        """
        return None if self._fitted is None else self._fitted.boilerplate

    def _named_positions(self) -> dict[str, Positions]:
        """The left positions and the right ones, by the names of their columns."""
        raise NotImplementedError

    def _with_labels(self, arrays: Mapping[str, Positions | Floats], rows: slice) -> Values:
        """Some rows of the arrays, then the input's own labels for their positions."""
        columns: dict[str, Any] = {name: array[rows] for name, array in arrays.items()}
        for (name, positions), side in zip(self._named_positions().items(), self._sides(), strict=False):
            if side.labels is not None:
                columns[f"{name}_label"] = [side.labels[at] for at in positions[rows].tolist()]
        return columns

    def _preview(self, rows: slice) -> Values:
        columns = dict(self._columns(rows))
        for (name, positions), side in zip(self._named_positions().items(), self._sides(), strict=False):
            texts = list(map(side.shown, positions[rows].tolist()))
            if any(texts):
                columns[f"{name}_text"] = texts
        return columns

    def _sides(self) -> list[Side]:
        return [] if self._fitted is None else [self._fitted.sides.docs, self._fitted.sides.partners]


def finished(fitted: Fitted) -> Fitted:
    """The scorer for a result to keep. What it does later is not the progress of the call that made it."""
    fitted.settings.work.stop_reporting()
    return fitted


def fitted_of(result: Result, in_order_to: str) -> Fitted:
    """A result's scorer and documents, or the reason why it has none."""
    if result._fitted is None:
        raise InputError(
            f"This result does not hold its documents, as one from textsim.distributed does not, so it cannot"
            f" {in_order_to}. List it with to_pandas(), or run the call on a part that fits one machine."
        )
    return result._fitted


def untaught_of(result: PairedResult, in_order_to: str) -> Fitted:
    """As ``fitted_of``, without what the scorer learnt from decisions."""
    return result._untaught or fitted_of(result, in_order_to)


def _position(name: str, value: object, side: Side) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) < len(side):
        raise InputError(f"{name} must be a position in {side.name}, from 0 to {len(side) - 1:,}, not {value!r}.")
    return int(value)
