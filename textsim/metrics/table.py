"""The table of metrics. To add one, write its formula and give it an entry here."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from types import MappingProxyType

from textsim.metrics.direction import Angular, Cosine, Pearson
from textsim.metrics.formula import Formula, SetRatio
from textsim.metrics.position import Canberra, Minkowski, Norm
from textsim.metrics.sets import SetFormula, WeightedJaccard
from textsim.metrics.spread import Mahalanobis, StandardisedEuclidean


@dataclass(frozen=True)
class Metric:
    """One entry of ``METRICS``. A ``true_metric``'s distance is symmetric and obeys the triangle inequality.

    >>> METRICS["cosine"].similarity_range, METRICS["cosine"].true_metric
    ((-1, 1), False)
    """

    name: str
    formula: str
    aliases: tuple[str, ...] = ()
    similarity_range: tuple[float, float] = (0, 1)
    distance_range: tuple[float, float] = (0, 1)
    symmetric: bool = True
    true_metric: bool = False


def _distance(name: str, formula: str, *aliases: str) -> Metric:
    return Metric(name, formula, aliases, distance_range=(0, inf), true_metric=True)


_TABLE: dict[Metric, Formula] = {
    Metric("cosine", "s = a·b / (‖a‖‖b‖)", (), (-1, 1), (0, 2)): Cosine(),
    Metric("jaccard", "s = |A∩B| / |A∪B|", true_metric=True): SetFormula(SetRatio(a=1.0, b=1.0, shared=-1.0)),
    _distance("euclidean", "d = √Σ(aᵢ−bᵢ)²", "l2"): Norm(2.0),
    _distance("manhattan", "d = Σ|aᵢ−bᵢ|", "l1", "cityblock"): Norm(1.0),
    _distance("minkowski", "d = (Σ|aᵢ−bᵢ|ᵖ)^(1/p)"): Minkowski(),
    _distance("chebyshev", "d = max |aᵢ−bᵢ|", "maximum"): Norm(inf),
    _distance("seuclidean", "d = √Σ((aᵢ−bᵢ)² / varianceᵢ)"): StandardisedEuclidean(),
    _distance("canberra", "d = Σ|aᵢ−bᵢ| / (|aᵢ|+|bᵢ|)"): Canberra(),
    _distance("mahalanobis", "d = √((a−b)ᵀ Σ⁻¹ (a−b))"): Mahalanobis(),
    Metric("pearson", "s = cosine of a − mean(a) and b − mean(b)", ("correlation",), (-1, 1), (0, 2)): Pearson(),
    Metric("dice", "s = 2|A∩B| / (|A|+|B|)"): SetFormula(SetRatio(a=0.5, b=0.5)),
    Metric("overlap", "s = |A∩B| / min(|A|, |B|)"): SetFormula(SetRatio(smaller=1.0)),
    Metric("containment", "s = |A∩B| / |A|", symmetric=False): SetFormula(SetRatio(a=1.0)),
    Metric("weighted_jaccard", "s = Σmin(aᵢ, bᵢ) / Σmax(aᵢ, bᵢ)", true_metric=True): WeightedJaccard(),
    Metric("angular", "d = arccos(cosine) / π", true_metric=True): Angular(),
}

METRICS: Mapping[str, Metric] = MappingProxyType({metric.name: metric for metric in _TABLE})
"""Every metric by name."""


def formula_of(metric: Metric) -> Formula:
    """The code behind an entry, which is not part of its public face."""
    return _TABLE[metric]
