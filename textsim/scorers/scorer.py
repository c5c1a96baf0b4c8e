"""The one thing that stands between a call's input and its job."""

from collections.abc import Callable, Iterable
from typing import Protocol

from textsim.metrics.explanation import Explanation
from textsim.runtime.arrays import Floats, Mask, Positions, every_pair
from textsim.runtime.work import Work
from textsim.search.blocks import BlockSearch
from textsim.search.found import Found, Search
from textsim.search.keyed import KeyedSearch, Keys, SiftedSearch
from textsim.settings import FittedMetric
from textsim.vectors.sides import Layout
from textsim.vectors.vectorising import Vocabulary


class Searchable(Protocol):
    """Rows that can be searched, which is all that dedup needs. They may lie on other machines."""

    layout: Layout
    """Which rows are whose, and which are empty."""

    @property
    def symmetric(self) -> bool:
        """Whether a pair scores the same both ways round."""
        return True

    def score(self, left: Positions, right: Positions) -> Floats:
        """The similarity of ``left[i]`` with ``right[i]``, for each ``i``."""

    def search(self, floor: float) -> Search:
        """An exact search for the pairs that score ``floor`` or more."""

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        """As ``search``, for only the pairs whose keys agree."""
        return SiftedSearch(self.search(floor), keys)

    def identities(self) -> Positions | None:
        """A number for each row that only its identical copies share, if searching copies would be a waste."""
        return None


class Scorer(Searchable, Protocol):
    """A way to score pairs, fitted to the rows of one call.

    A subclass needs ``layout``, ``work``, ``score`` and ``explain``. The rest has defaults, which it may replace with
    quicker ones. What it gives for an empty row is replaced by the rule for empty documents.
    """

    work: Work
    """The call's threads and progress."""

    def explain(self, left: int, right: int) -> Explanation:
        """Why one pair scores as it does."""

    def grid(self, left: Positions, right: Positions) -> Floats:
        """The similarity of each left row with each right row."""
        return self.score(*every_pair(left, right)).reshape(len(left), len(right))

    def distances(self, left: Positions, right: Positions) -> Floats:
        """The distance of each left row from each right row."""
        return 1 - self.grid(left, right)

    def search(self, floor: float) -> Search:
        return BlockSearch(self, floor)

    def keyed_search(self, floor: float, keys: Keys) -> Search:
        return KeyedSearch(self, self.search(floor), floor, keys)

    def taught(self, left: Positions, right: Positions, same: Mask) -> "Scorer":
        """A scorer that has learnt whether ``left[i]`` is the same as ``right[i]``. This one must stay as it is.

        It is given all the decisions at once, and need not obey them: the jobs see to that.
        """
        return self

    def questions(self, threshold: float, n: int, is_open: Callable[[Found], Mask]) -> Found | None:
        """For a scorer that learns, the ``n`` open pairs whose answers would teach it most, the best first."""
        return None

    def look_alikes(self) -> Iterable[Found]:
        """In batches, the pairs that are alike and yet score low, for a scorer that can tell."""
        return ()

    def reasons_apart(self, left: Positions, right: Positions) -> list[tuple[str, str]]:
        """For each of some look-alikes: the kind of difference, and a sentence on it."""
        return [("score", "their score is under the threshold")] * len(left)

    @property
    def paired_columns(self) -> list[tuple[str, str]]:
        """The columns of two tables that it has found to hold the same, if it pairs them itself."""
        return []

    @property
    def judge(self) -> FittedMetric | None:
        """What it has learnt, if that can be kept."""
        return None

    @property
    def tile_size(self) -> int:
        """The side of a grid that takes a small part of a second."""
        return 256

    @property
    def measures_empty(self) -> bool:
        """Whether an empty row has a distance from the others, as the origin or the empty string has."""
        return False

    @property
    def vocabulary(self) -> Vocabulary:
        """What turned the texts into vectors, if anything did."""
        return Vocabulary()
