"""The table of scorers. To add one, write its file and give it an entry here."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textsim.errors import InputError
from textsim.metrics.table import METRICS, Metric, formula_of
from textsim.scorers.blend import fit_blend
from textsim.scorers.bm25 import Bm25, fit_bm25
from textsim.scorers.judge import entry as judge
from textsim.scorers.prefiltered import fit_prefiltered
from textsim.scorers.scorer import Scorer
from textsim.scorers.strings import STRING_METRICS, StringMetric, fit_strings
from textsim.search.floors import any_positive_floor, floor_or_positive
from textsim.search.maxscore import DocumentWeights
from textsim.settings import AUTO, FittedMetric, Linkage, Settings
from textsim.vectors.sides import Sides


class ScorerEntry(NamedTuple):
    """How to fit the scorer that one value of ``metric=`` names."""

    fit: Callable[[Sides, Settings], Scorer]
    takes: tuple[str, ...] = ()
    """The settings that it heeds, beside ``on_empty`` and ``ignore_boilerplate``. Any other is refused."""
    threshold: float | None = None
    """The threshold that suits its scores, where the user gives none; None leaves that to the call."""
    linkage: Linkage = "keeper"
    """How ``dedup`` groups by its scores, unless told."""
    takes_rows: bool = False
    """Whether one scorer takes all the columns of a table. Otherwise they are joined, or get one each."""
    gives_probability: bool = False
    holds_its_pairs: bool = False
    """Whether fitting finds every pair, so that a search at any threshold is only a look-up."""
    weighting: Callable[[Settings], DocumentWeights] | None = None
    """If a score is a query's counts times a document's weights: what gives those weights, for an index to keep."""

    @property
    def only_ranks(self) -> bool:
        """Whether its scores have no upper end, and so serve only to order the hits of one query."""
        return self.weighting is not None


def _vector_entry(metric: Metric) -> ScorerEntry:
    own_keyword = filter(None, [formula_of(metric).keyword])
    entry = ScorerEntry(partial(fit_prefiltered, metric), ("corpus", "tokenizer", "vectorizer", *own_keyword))
    return entry if formula_of(metric).geometric else _with_model(entry)  # a distance has no shares to blend


def _string_entry(metric: StringMetric) -> ScorerEntry:
    return _with_model(ScorerEntry(partial(fit_strings, metric), ("tokenizer",)))


def _fit_judge(sides: Sides, settings: Settings) -> Scorer:
    from textsim.scorers.judge.fitting import fit_judge  # here, since most calls need none of its parsers

    return fit_judge(sides, settings)


def _with_model(entry: ScorerEntry) -> ScorerEntry:
    return ScorerEntry(partial(fit_blend, entry.fit), (*entry.takes, "model", "blend"))


SCORERS: dict[str, ScorerEntry] = {
    **{name: _vector_entry(metric) for name, metric in METRICS.items()},
    **{name: _string_entry(metric) for name, metric in STRING_METRICS.items()},
    AUTO: ScorerEntry(
        _fit_judge,
        ("tokenizer", "model", "blend"),
        judge.THRESHOLD,
        linkage="average",
        takes_rows=True,
        gives_probability=True,
        holds_its_pairs=True,
    ),
    "bm25": ScorerEntry(fit_bm25, ("tokenizer", "k1", "b"), weighting=Bm25.of),
}

_ALIASES = {alias: metric.name for metric in METRICS.values() for alias in metric.aliases}


def scorer_name(metric: object) -> str:
    """The table's name for a value of ``metric=``, which may be an alias or in any letter case."""
    name = AUTO if isinstance(metric, FittedMetric) else str(metric).lower().replace("-", "_")
    name = _ALIASES.get(name, name)
    if name not in SCORERS:
        raise InputError(f"Unknown metric {metric!r}. Choose from: {', '.join(SCORERS)}.")
    return name


def ranking_floor(metric: object, threshold: float | None) -> float:
    """The lowest score that a query's hit may have."""
    return any_positive_floor(threshold) if SCORERS[scorer_name(metric)].only_ranks else floor_or_positive(threshold)


def checked_name(settings: Settings) -> str:
    """The name of the scorer that the settings ask for, unless it would ignore one of them."""
    name = scorer_name(settings.metric)
    if SCORERS[name].only_ranks and settings.purpose != "rank":
        raise InputError(
            f"{name} ranks documents for a query, and does not say how alike two are. Use it with nearest, Index.query"
            " or textsim index query, or choose another metric."
        )
    heeded = {"on_empty", "ignore_boilerplate", *SCORERS[name].takes}
    for setting in sorted(settings.given().keys() - heeded, reverse=True):
        owners = [other for other, entry in SCORERS.items() if setting in entry.takes]
        if len(owners) == 1:
            raise InputError(f"{setting}= belongs to the metric {owners[0]!r}, not {name!r}.")
        raise InputError(f"{name} has no use for {setting}=. Leave it out, or choose another metric.")
    return name
