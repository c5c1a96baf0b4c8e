"""Exact text similarity and near-duplicate search, in any script, with a reason for every score.

The names in ``__all__`` and those of ``textsim.distributed`` are public. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textsim.errors import EmptyDocumentError, InputError, InputTypeError, LimitError, MissingExtraError, TextsimError
from textsim.index.api import Index
from textsim.index.results import Hit, Hits, Intake, Rejection
from textsim.jobs.cluster import cluster
from textsim.jobs.dedup import dedup
from textsim.jobs.match import match
from textsim.jobs.thresholds import best_threshold
from textsim.metrics.explanation import Contribution, Explanation, explain
from textsim.metrics.formula import distance_to_similarity
from textsim.metrics.scoring import distance, distance_matrix, paired_similarity, similarity, similarity_matrix
from textsim.metrics.table import METRICS, Metric
from textsim.results import Clustering, Deduplication, Matches, Pair, Pairs
from textsim.search.api import iter_pairs, nearest, pairs
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.scaling import l2_normalize, min_max, standardize

if TYPE_CHECKING:
    from textsim.vectors.vectorizer import Vectorizer

__version__ = "0.1.0"
__all__ = [
    "METRICS",
    "Clustering",
    "Contribution",
    "Deduplication",
    "EmptyDocumentError",
    "Explanation",
    "Hit",
    "Hits",
    "Index",
    "InputError",
    "InputTypeError",
    "Intake",
    "LimitError",
    "Matches",
    "Metric",
    "MissingExtraError",
    "Pair",
    "Pairs",
    "Rejection",
    "TextsimError",
    "Tokenizer",
    "Vectorizer",
    "best_threshold",
    "cluster",
    "dedup",
    "distance",
    "distance_matrix",
    "distance_to_similarity",
    "explain",
    "iter_pairs",
    "l2_normalize",
    "match",
    "min_max",
    "nearest",
    "paired_similarity",
    "pairs",
    "similarity",
    "similarity_matrix",
    "standardize",
]


def __getattr__(name: str) -> Any:
    """Load on first use what needs a slow import."""
    if name == "Vectorizer":
        return import_module("textsim.vectors.vectorizer").Vectorizer
    if name == "distributed":
        return import_module("textsim.distributed")
    raise AttributeError(f"module 'textsim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
