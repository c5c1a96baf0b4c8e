"""What results share: frozen arrays of 0-based positions, the plan, and the run that gave them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

import numpy as np

from textsim.errors import InputError
from textsim.metrics.explanation import Explanation
from textsim.planning.plan import Plan
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import Fitted
from textsim.tables.tabular import Tabular, Values
from textsim.text_reuse.criteria import Boilerplate
from textsim.vectors.model import TermModel
from textsim.vectors.sides import Side

if TYPE_CHECKING:
    from textsim.scorers.judge.judge import Judge  # loaded only by a call that uses it


@dataclass(frozen=True, eq=False)
class Run:
    """A finished call as the package sees it: its plan, and its scorer with the rows."""

    plan: Plan
    fitted: Fitted

    def __post_init__(self) -> None:
        self.fitted.settings.work.stop_reporting()  # what the scorer does later is no progress of the call


SomeRun = TypeVar("SomeRun", bound=Run)


class Pair(NamedTuple):
    """Two positions and their similarity."""

    left: int
    right: int
    score: float


def each_pair(left: Positions, right: Positions, score: Floats) -> Iterator[Pair]:
    """Aligned arrays as pairs of plain numbers."""
    return map(Pair, map(int, left), map(int, right), map(float, score))


@dataclass(frozen=True, eq=False, repr=False)
class Result(Tabular, Generic[SomeRun]):
    """Read-only arrays, and the ``plan`` that gave them."""

    plan: Plan = field(kw_only=True)
    _run: SomeRun | None = field(default=None, kw_only=True)
    _model: TermModel | None = field(default=None, kw_only=True)
    """What made the vectors, for a result whose rows stayed on a cluster."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @property
    def run(self) -> SomeRun:
        """The documents and the scorer, for the package's own reviews and reports. Its fields are not public."""
        if self._run is None:
            raise InputError(
                "This needs the documents, which a result from textsim.distributed does not hold. List the result with"
                " to_pandas(), or run the call on a part that fits one machine."
            )
        return self._run

    @cached_property
    def vectorizer(self) -> Any:
        """The fitted vectorizer with which ``similarity`` and ``explain`` give these scores; None if there is none."""
        source = self._model if self._run is None else self._run.fitted.scorer.vocabulary.source
        if not isinstance(source, TermModel):
            return source
        from textsim.vectors.vectorizer import wrap_model  # which imports scikit-learn

        return wrap_model(source.in_alphabetical_order())


@dataclass(frozen=True, eq=False, repr=False)
class PairedResult(Result[SomeRun]):
    """A result whose rows are scored pairs."""

    def explain(self, i: int, j: int) -> Explanation:
        """Why a pair scores as it does, by this result's own weights: by term, by edit, or by column.

        Args:
            i: A position in ``docs``.
            j: A position in the second collection if the call had one, and else in ``docs``.

        >>> import textsim
        >>> textsim.dedup(["plum jam", "engine oil", "plum tart"]).explain(2, 0).shared[0].term
        'plum'
        """
        fitted = self.run.fitted
        left, right = _position("i", i, fitted.sides.docs), _position("j", j, fitted.sides.partners)
        return fitted.explain(left, fitted.scorer.layout.others.start + right)

    @property
    def judge(self) -> "Judge | None":
        """What the metric "auto" learnt here, to save or to pass as ``metric=``; None under any other metric.

        >>> import textsim
        >>> textsim.dedup(["Harbour Cafe", "Harbor Cafe"], metric="auto").judge
        <Judge: texts>
        """
        return None if self._run is None else cast("Judge | None", self._run.fitted.scorer.judge)

    @property
    def boilerplate(self) -> Boilerplate | None:
        """The commonest run that ``ignore_boilerplate`` set aside, with the number of its documents; or None.

        >>> import textsim
        >>> asks = ["Why is the sea so salty?", "How do I boil an egg?", "Name three rivers in southern Peru."]
        >>> chats = [f"You answer every question in one short line. {ask}" for ask in asks]
        >>> textsim.dedup(chats, ignore_boilerplate=True).boilerplate
        Boilerplate(text='You answer every question in one short line', documents=3)
        """
        return None if self._run is None else self._run.fitted.boilerplate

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
        return [] if self._run is None else [self._run.fitted.sides.docs, self._run.fitted.sides.partners]


def _position(name: str, value: object, side: Side) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not 0 <= int(value) < len(side):
        raise InputError(f"{name} must be a position in {side.name}, from 0 to {len(side) - 1:,}, not {value!r}.")
    return int(value)
