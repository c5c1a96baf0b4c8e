"""Exact text similarity and near-duplicate search, in any script, with a reason for every score.

The names in ``__all__`` and those of ``textsim.distributed`` are public. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textsim.aliases.api import Aliases, find_aliases
    from textsim.api.dedup import dedup
    from textsim.api.deduplication import Deduplication
    from textsim.api.match import Matches, match
    from textsim.api.passages import passages, strip_repeats
    from textsim.api.passages_result import Passages
    from textsim.compare.best_threshold import best_threshold
    from textsim.compare.kmeans import Clustering, cluster
    from textsim.compare.matrices import distance_matrix, paired_similarity, similarity_matrix
    from textsim.compare.pairs import Pairs, iter_pairs, nearest, pairs
    from textsim.compare.result import Pair
    from textsim.compare.scores import distance, explain, similarity
    from textsim.compare.snippets import Snippet, snippet
    from textsim.constraints.decisions import Decisions
    from textsim.deduplication.look_alikes import LookAlike
    from textsim.errors import (
        EmptyDocumentError,
        InputError,
        InputTypeError,
        LimitError,
        MissingExtraError,
        TextsimError,
    )
    from textsim.files.api import read
    from textsim.files.decisions import read_decisions, write_decisions
    from textsim.index.api import Index
    from textsim.index.results import Hit, Hits, Intake, Rejection
    from textsim.keyphrases.api import keywords
    from textsim.metrics.explanation import Contribution, Edit, Evidence, Explanation, ModelPart
    from textsim.metrics.formula import distance_to_similarity
    from textsim.metrics.table import METRICS, Metric
    from textsim.planning.plan import Plan
    from textsim.review.doubts import Doubt
    from textsim.review.evaluation import Evaluation
    from textsim.scorers.judge.judge import Judge
    from textsim.text.tokenizer import Tokenizer
    from textsim.text_reuse.common import CommonPassage
    from textsim.text_reuse.result import Passage
    from textsim.vectors.scaling import l2_normalize, min_max, standardize
    from textsim.vectors.vectorizer import Vectorizer

__version__ = "0.1.0"
__all__ = [
    "METRICS",
    "Aliases",
    "Clustering",
    "CommonPassage",
    "Contribution",
    "Decisions",
    "Deduplication",
    "Doubt",
    "Edit",
    "EmptyDocumentError",
    "Evaluation",
    "Evidence",
    "Explanation",
    "Hit",
    "Hits",
    "Index",
    "InputError",
    "InputTypeError",
    "Intake",
    "Judge",
    "LimitError",
    "LookAlike",
    "Matches",
    "Metric",
    "MissingExtraError",
    "ModelPart",
    "Pair",
    "Pairs",
    "Passage",
    "Passages",
    "Plan",
    "Rejection",
    "Snippet",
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
    "find_aliases",
    "iter_pairs",
    "keywords",
    "l2_normalize",
    "match",
    "min_max",
    "nearest",
    "paired_similarity",
    "pairs",
    "passages",
    "read",
    "read_decisions",
    "similarity",
    "similarity_matrix",
    "snippet",
    "standardize",
    "strip_repeats",
    "write_decisions",
]
_NAMES_BY_MODULE = {
    "errors": "EmptyDocumentError InputError InputTypeError LimitError MissingExtraError TextsimError",
    "files.api": "read",
    "files.decisions": "read_decisions write_decisions",
    "index.api": "Index",
    "deduplication.look_alikes": "LookAlike",
    "planning.plan": "Plan",
    "index.results": "Hit Hits Intake Rejection",
    "aliases.api": "Aliases find_aliases",
    "compare.kmeans": "Clustering cluster",
    "constraints.decisions": "Decisions",
    "api.dedup": "dedup",
    "api.deduplication": "Deduplication",
    "review.doubts": "Doubt",
    "review.evaluation": "Evaluation",
    "keyphrases.api": "keywords",
    "api.match": "Matches match",
    "compare.matrices": "distance_matrix paired_similarity similarity_matrix",
    "compare.pairs": "Pairs iter_pairs nearest pairs",
    "api.passages": "passages strip_repeats",
    "api.passages_result": "Passages",
    "text_reuse.common": "CommonPassage",
    "text_reuse.result": "Passage",
    "compare.result": "Pair",
    "compare.scores": "distance explain similarity",
    "compare.snippets": "Snippet snippet",
    "compare.best_threshold": "best_threshold",
    "metrics.explanation": "Contribution Edit Evidence Explanation ModelPart",
    "metrics.formula": "distance_to_similarity",
    "metrics.table": "METRICS Metric",
    "scorers.judge.judge": "Judge",
    "text.tokenizer": "Tokenizer",
    "vectors.scaling": "l2_normalize min_max standardize",
    "vectors.vectorizer": "Vectorizer",
}
_MODULE_OF = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    """Load each name on first use, so that a program pays only for the jobs that it runs."""
    if name == "distributed":
        return import_module("textsim.distributed")
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'textsim' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"textsim.{_MODULE_OF[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
