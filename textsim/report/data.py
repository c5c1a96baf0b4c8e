"""What the reports of a dedup and of a match have in common, apart from how they look."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from textsim.constraints.decisions import Decisions
from textsim.report.pairs import PairView, Viewer
from textsim.review.threshold_analysis import Outcome
from textsim.runtime.arrays import Floats, Positions
from textsim.scorers.fitting import Fitted
from textsim.search.floors import ALLOWANCE
from textsim.search.found import Found
from textsim.text.display import clipped, score_text
from textsim.tuning import tuning

MAX_EMPTY = 200
MAX_ANSWERED = 200
MAX_BYTES = 3_000_000
"""About how much the marked texts of one section may add to the page."""
BINS = 20


class Names(NamedTuple):
    """The id of each row of ``docs``, and of the second collection if there is one."""

    ids: Sequence[str]
    other_ids: Sequence[str] | None = None

    @property
    def partner_ids(self) -> Sequence[str]:
        return self.ids if self.other_ids is None else self.other_ids


class Card(NamedTuple):
    """Pairs that belong together, and how many ``more`` of them are left out."""

    pairs: list[PairView]
    more: int = 0


class Bin(NamedTuple):
    """The number of pairs that score from ``low`` to just under ``high``; the last bin includes 1."""

    low: float
    high: float
    pairs: int


@dataclass(frozen=True, kw_only=True)
class Report:
    """The content of a page. Its lists are cut to size, and its counts are not."""

    fitted: Fitted
    names: Names
    settings: dict[str, str]
    threshold: float
    outcomes: list[Outcome]
    pairs: Found
    """The removals, or the matches."""
    doubts: int
    decisions: Decisions
    sections: Mapping[str, list[Card]]
    empty_rows: Positions

    @property
    def documents(self) -> int:
        return len(self.names.ids)

    @property
    def histogram(self) -> list[Bin]:
        return histogram(self.pairs.score, self.threshold)

    @property
    def empty(self) -> list[tuple[str, str]]:
        """The first empty documents: each one's id, and whatever it holds."""
        rows, docs = self.empty_rows[:MAX_EMPTY].tolist(), self.fitted.sides.docs
        return [(clipped(self.names.ids[row], 200), clipped(docs.shown(row).strip(), 40)) for row in rows]

    @property
    def rows_listed(self) -> int:
        return tuning.report_rows

    def for_script(self) -> dict[str, object]:
        """What the page's script needs to tell a row's fate, and to write the decisions file."""
        views = [view for cards in self.sections.values() for card in cards for view in card.pairs]
        left = {*(view.left for view in views), *self.decisions.left.tolist()}
        right = {*(view.right for view in views), *self.decisions.right.tolist()}
        if self.names.other_ids is None:
            left |= right
        pairs = self.pairs.where((self.pairs.left < tuning.report_rows) | np.isin(self.pairs.left, list(left)))
        right |= set(pairs.right.tolist())
        ids, other_ids = self.names
        return {
            "store": self._fingerprint(),
            "ids": _listed(ids, left | right if other_ids is None else left),
            "otherIds": None if other_ids is None else _listed(other_ids, right),
            "left": pairs.left.tolist(),
            "right": pairs.right.tolist(),
            "scores": " ".join(map(score_text, pairs.score.tolist())),
            "empty": self.empty_rows[self.empty_rows < tuning.report_rows].tolist(),
            "complete": max(self.documents, len(self.names.partner_ids)) <= tuning.report_rows,
            "decisions": list(self.decisions),
        }

    def _fingerprint(self) -> str:
        """Pages on the same rows share their unsaved answers, whatever their thresholds."""
        texts = [
            side.shown(row)[:200] for side in self.fitted.sides for row in range(0, len(side), 1 + len(side) // 5000)
        ]
        everything = json.dumps([self.fitted.settings.purpose, self.names, texts, list(self.decisions)])
        return hashlib.sha256(everything.encode()).hexdigest()[:32]


def _listed(ids: Sequence[str], also: Iterable[int]) -> dict[str, object]:
    return {
        "first": ids[: tuning.report_rows],
        "later": {row: ids[row] for row in sorted(also) if row >= tuning.report_rows},
    }


def histogram(scores: Floats, threshold: float) -> list[Bin]:
    """Bins of a round width, from the threshold to 1. A decision or a chain may join a pair that scores less."""
    scores = np.nan_to_num(scores).clip(0)
    lowest = threshold if (scores >= threshold - 2 * ALLOWANCE).all() else float(scores.min())
    width = next(width for width in (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05) if 1 - lowest <= BINS * width + 1e-9)
    count = max(1, int(np.ceil((1 - lowest) / width - 1e-6)))
    edges = (1 - width * np.arange(count, -1, -1)).round(6).tolist()
    counts = np.bincount(np.searchsorted(edges[1:-1], scores + ALLOWANCE, "right"), minlength=count)
    return list(map(Bin, edges, edges[1:], counts.tolist()))


@dataclass
class Shelf:
    """Takes cards until a section of the page is full."""

    viewer: Viewer
    reasons: Mapping[tuple[int, int], str] = field(default_factory=dict)
    cards: list[Card] = field(default_factory=list)
    size: int = 0

    def add(self, pairs: Found, of: int = 0) -> None:
        """Make one card of some pairs, which may be the first ``of`` more."""
        views = []
        for left, right, score in zip(*(part.tolist() for part in pairs), strict=True):
            if self.size > MAX_BYTES:
                break
            views.append(self.viewer.view(left, right, score, self.reasons.get((left, right), "")))
            self.size += views[-1].size
        if views:
            self.cards.append(Card(views, max(of, pairs.size) - len(views)))

    def add_each(self, pairs: Found) -> list[Card]:
        """Make a card of each pair."""
        for at in range(pairs.size):
            self.add(pairs.where(slice(at, at + 1)))
        return self.cards


def answered_cards(viewer: Viewer, decisions: Decisions, shown: Iterable[Card]) -> list[Card]:
    """The latest decisions that no other card shows, so that they too can be changed."""
    others_start = viewer.fitted.scorer.layout.others.start
    on_page = {frozenset((view.left, others_start + view.right)) for card in shown for view in card.pairs}
    rest = [at for at, (one, other, _) in enumerate(decisions) if frozenset((one, others_start + other)) not in on_page]
    if not rest:
        return []
    left, right = decisions.left[rest[-MAX_ANSWERED:]], decisions.right[rest[-MAX_ANSWERED:]]
    return Shelf(viewer).add_each(Found(left, right, viewer.fitted.score(left, others_start + right)))
