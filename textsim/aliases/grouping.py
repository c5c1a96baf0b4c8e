"""Joins tags into groups, the strongest clue first. A sentence model can make a weak clue good enough."""

from collections.abc import Iterator, Sequence

import numpy as np

from textsim.aliases.clues import Clue
from textsim.aliases.forms import Form
from textsim.aliases.short_forms import SMALL_WORDS
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.scorers.blend import cosine_scorer
from textsim.vectors.sides import Layout

NEIGHBOURS, LEAST_COSINE = 10, 0.5
UNRELATED_COSINE = 0.15
"""About what the MiniLM models give two unrelated words. Some models give far more, which a long list shows."""
FEWEST_FOR_A_MEDIAN, MOST_FOR_A_MEDIAN = 20, 500
NO_SUPPORT_BELOW = 1 / 3
"""On the way from unrelated (0) to identical (1), where closeness starts to count."""
OPPOSING_PREFIXES = ("a", "anti", "de", "dis", "down", "en", "ex", "im", "in", "no", "non", "out", "semi", "un", "up")


class Meanings:
    """The model's unit vector of each tag, and what closeness between vectors adds to a clue."""

    def __init__(self, vectors: Floats, work: Work) -> None:
        self.vectors, self.work = vectors, work
        sample = vectors[:: 1 + len(vectors) // MOST_FOR_A_MEDIAN]
        median = float(np.median(sample @ sample.T)) if len(vectors) >= FEWEST_FOR_A_MEDIAN else 0.0
        self.unrelated = float(np.clip(median, UNRELATED_COSINE, 0.99))

    def support(self, ones: list[int], others: list[int]) -> float:
        """What the mean cosine between two sets of tags adds to a clue's strength."""
        cosine = float(self.vectors[ones].mean(axis=0) @ self.vectors[others].mean(axis=0))
        closeness = (cosine - self.unrelated) / (1 - self.unrelated)
        return max(0.0, (closeness - NO_SUPPORT_BELOW) / (1 - NO_SUPPORT_BELOW))

    def neighbours(self, forms: Sequence[Form]) -> Iterator[Clue]:
        """Each tag with those nearest in meaning, as clues that have no strength of their own."""
        layout = Layout(np.asarray(~self.vectors.any(axis=1)), len(forms), crossed=False)
        search = cosine_scorer(self.vectors, layout, self.work).search(LEAST_COSINE)
        found = search.nearest(layout.left_rows, layout.right_rows, NEIGHBOURS)
        for one, other in zip(found.left.tolist(), found.right.tolist(), strict=True):
            if forms[one].marks == forms[other].marks:
                yield Clue(one, other, 0.0, "meaning")


def joining_clues(forms: Sequence[Form], clues: list[Clue], meanings: Meanings | None, floor: float) -> list[Clue]:
    """The clues that reach the floor and join two groups, strongest first."""
    from scipy.cluster.hierarchy import DisjointSet

    def strength(clue: Clue, ones: list[int], others: list[int]) -> float:
        return clue.strength if meanings is None else clue.strength + meanings.support(ones, others)

    if meanings is not None:
        clues = [*clues, *meanings.neighbours(forms)]
    strengths = {clue: strength(clue, [clue.variant], [clue.source]) for clue in clues}
    strong = [clue for clue in clues if strengths[clue] >= floor]

    groups, joining = DisjointSet(range(len(forms))), []
    for clue in sorted(strong, key=strengths.__getitem__, reverse=True):
        if groups.connected(clue.variant, clue.source) or _are_opposites(forms[clue.variant], forms[clue.source]):
            continue
        # The whole groups must be close, or one close pair after another would chain unlike tags.
        if strength(clue, list(groups.subset(clue.variant)), list(groups.subset(clue.source))) >= floor:
            groups.merge(clue.variant, clue.source)
            joining.append(clue)
    return joining


def _are_opposites(one: Form, other: Form) -> bool:
    """A model finds sync close to async, and text-to-speech to speech-to-text."""
    if "".join(one.stems) == "".join(other.stems) or one.letters == other.letters:
        return False
    is_turned_round = sorted(one.stems) == sorted(other.stems) and not SMALL_WORDS.isdisjoint(one.stems)
    return is_turned_round or not _without_prefix(one).isdisjoint(_without_prefix(other))


def _without_prefix(form: Form) -> set[str]:
    """A tag's letters, whole and with an opposing prefix taken from any one word."""
    stems = form.stems
    return {
        "".join([*stems[:at], word.removeprefix(prefix), *stems[at + 1 :]])
        for at, word in enumerate(stems)
        for prefix in ("", *OPPOSING_PREFIXES)
    }
