"""All the pairs that a call has compared, of which only a step's worth is in memory at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, starmap

from textsim.runtime.arrays import Array
from textsim.runtime.work import Kept, Result, Work
from textsim.scorers.judge.comparisons import Comparisons
from textsim.search.found import Found


@dataclass(frozen=True, eq=False)
class ComparedPairs:
    """The pairs with their cosines. The ``Comparisons`` of each step lie wherever ``work`` keeps them."""

    pairs: Found
    steps: Sequence[Kept]
    sizes: Sequence[int]
    work: Work

    def map(self, function: Callable[[Comparisons, Array], Result], values: Array, stage: str = "") -> list[Result]:
        """Call ``function`` with each step's comparisons, and its part of ``values``, which has one for each pair."""

        def step(kept: Kept, part: slice) -> Result:
            return function(Comparisons(*kept), values[part])

        parts = list(starmap(slice, pairwise(accumulate(self.sizes, initial=0))))
        return list(self.work.revisit(step, self.steps, parts, stage))
