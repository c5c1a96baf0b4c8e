"""What a metric's formula must say, and what it may add to be searched faster."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Self, overload

import numpy as np
from numpy.typing import ArrayLike

from textsim.errors import InputError, InputTypeError
from textsim.metrics.pairing import Pairing
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.vectors.collection import Matrix, read_numbers
from textsim.vectors.model import TermModel


class NeedsCorpusError(InputError):
    """The metric needs statistics that the call's documents cannot give."""


@overload
def distance_to_similarity(d: float) -> float: ...
@overload
def distance_to_similarity(d: ArrayLike) -> Floats: ...
def distance_to_similarity(d: Any) -> Any:
    """``1 / (1 + d)``: 1 at distance 0, and falling toward 0.

    Args:
        d: One distance, or an array of them.

    >>> distance_to_similarity(3)
    0.25
    """
    if d is None or isinstance(d, str):
        raise InputTypeError(f"d must be a number or an array of numbers, not {d!r}.")
    distances = read_numbers("d", d, finite=False)
    if (distances < 0).any():
        raise InputError(f"A distance cannot be negative, but d holds {np.nanmin(distances)}.")
    similarities = 1 / (1 + distances)
    return similarities if distances.ndim else float(similarities)


class SetRatio(NamedTuple):
    """A score of the form |A∩B| / (a·|A| + b·|B| + smaller·min(|A|, |B|) + shared·|A∩B|)."""

    a: float = 0.0
    b: float = 0.0
    smaller: float = 0.0
    shared: float = 0.0

    def score(self, shared: Floats, a: Any, b: Any) -> Floats:
        """The score of sets of these sizes."""
        whole = self.a * a + self.b * b + self.smaller * np.minimum(a, b) + self.shared * shared
        return np.asarray(shared / np.maximum(whole, 1))


class Proxy(NamedTuple):
    """A dot product that a search can prune by: a pair that scores s has a proxy score of at least ``floor(s)``.

    The proxy score is the cosine of the unit rows in ``matrix``, or the ``ratio`` of its rows of ones.
    """

    matrix: Matrix
    floor: Callable[[Any], Any] = lambda score: score
    ratio: SetRatio | None = None
    exact: bool = False
    """Whether the proxy score is the metric's own."""
    ranks: bool = True
    """Whether it puts pairs in the metric's order."""


@dataclass(frozen=True)
class Statistics:
    """Where a formula finds its parameters."""

    width: int
    """The number of dimensions. A very wide sparse matrix comes without the ones that it does not use."""
    given: object
    """The value of the formula's own keyword."""
    sample: Matrix | None = None
    model: TermModel | None = None


@dataclass(frozen=True)
class Formula:
    """Define ``similarity`` (the distance is then 1 − s) or ``distance`` (the similarity is then 1 / (1 + d))."""

    keyword: ClassVar[str | None] = None
    """The option that this formula alone takes."""
    geometric: ClassVar[bool] = False
    """Whether a zero vector is an ordinary point, rather than an empty document."""
    fitted_columns_only: ClassVar[bool] = False
    """Whether the score depends on the columns that a pair does not use."""
    needs_sample: ClassVar[bool] = False
    by_products: ClassVar[bool] = False
    """Whether a grid is mostly a matrix product, and so cheap for each value."""

    def fit(self, statistics: Statistics) -> Self:
        """This formula with its parameters filled in."""
        return self

    def prepare_unit_rows(self, matrix: Matrix, work: Work) -> Matrix:
        """As ``prepare``, for rows that are known to have length 1."""
        return self.prepare(matrix, work)

    def prepare(self, matrix: Matrix, work: Work) -> Matrix:
        """The rows as the other methods want them. Unless ``geometric``, a row that comes out zero is empty."""
        return matrix

    def similarity(self, rows: Pairing) -> Floats:
        return 1 / (1 + self.distance(rows))

    def distance(self, rows: Pairing) -> Floats:
        return 1 - self.similarity(rows)

    def shares(self, a: Floats, b: Floats) -> Floats:
        """For two prepared dense rows, each column's part in the distance (if ``geometric``) or else the score."""
        return a * b

    def proxy(self, matrix: Matrix) -> Proxy | None:
        """A way to prune a search of these prepared rows. Without one, all pairs are scored in blocks."""
        return None
