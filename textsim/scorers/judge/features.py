"""What the forests see of a pair. No feature depends on the number, the order or the names of the columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Floats
from textsim.scorers.judge import measure_kernels as kernels
from textsim.scorers.judge.agreement_rates import Habits, by_level, field_evidence
from textsim.scorers.judge.blocking import Context
from textsim.scorers.judge.comparisons import Level, Measures, closeness
from textsim.scorers.judge.rows import DistinctRows

Features = dict[str, NDArray[Any]]
SMALL_TABLE = 500


def of_whole_rows(rows: DistinctRows, measures: Measures) -> Features:
    """The measures that ignore which field a word is in."""
    features = dict(zip(kernels.ROW_MEASURES, measures.of_rows.T, strict=True))
    return features | {"table size": np.full(len(measures.left), min(len(rows), SMALL_TABLE))}


def of_context(rows: DistinctRows, measures: Measures, cosines: Floats, context: Context) -> Features:
    """How the pair's cosine stands among those of each row's other neighbours."""
    features: Features = {"cosine": cosines}
    for name, of_row in context._asdict().items():
        leads = cosines - of_row[measures.left], cosines - of_row[measures.right]
        features |= of_ends(rows, f"lead over {name}", *leads)
    return features


def of_ends(rows: DistinctRows, name: str, of_left: Floats, of_right: Floats) -> Features:
    """A figure that each of the two rows has. Within one table neither comes first, so they are sorted."""
    if not rows.crossed:
        of_left, of_right = np.minimum(of_left, of_right), np.maximum(of_left, of_right)
    return {f"{name}, first": of_left, f"{name}, second": of_right}


def of_fields(rows: DistinctRows, measures: Measures, habits: Habits, chance: Floats) -> Features:
    """Sums, means and extremes over the fields, in which a field counts by how well it identifies a row."""
    evidence = _by_field(field_evidence(rows, measures, habits, chance)) / rows.needed_evidence
    against_look_alikes = _by_field(by_level(np.log(habits.of_duplicates / habits.of_look_alikes), measures))
    levels = _by_field(measures.levels)
    weights = (rows.field_weights * habits.reliability**2).astype(np.float32)[:, None] * (levels != Level.BLANK)
    word_weights = weights * (1 - rows.digit_shares).astype(np.float32)[:, None]
    close = _by_field(closeness(measures.of_fields)) / kernels.FULL
    cosine, lower_cover, higher_cover, clash, edits = _by_field(measures.of_fields) / np.float32(kernels.FULL)

    averaged = {"cosine": cosine, "lower cover": lower_cover, "higher cover": higher_cover, "edits": edits}
    return {
        "evidence": evidence.sum(axis=0),
        "evidence for": evidence.clip(min=0).sum(axis=0),
        "evidence against": evidence.clip(max=0).sum(axis=0),
        "best evidence": evidence.max(axis=0),
        "evidence without the best": evidence.sum(axis=0) - evidence.max(axis=0),
        "worst evidence": evidence.min(axis=0),
        "evidence among look-alikes": against_look_alikes.sum(axis=0),
        "compared weight": weights.sum(axis=0),
        "agreeing weight": (weights * close**2).sum(axis=0),
        "differing weight": (weights * (1 - close)).sum(axis=0),
        "worst difference": (weights * (1 - close)).max(axis=0),
        "worst difference in words": (word_weights * (1 - close)).max(axis=0),
        "best agreement in words": (word_weights * close**2).max(axis=0),
        "clashing weight": (weights * clash).sum(axis=0),
        "clash among words": (word_weights * clash).max(axis=0),
        "mean closeness": _mean(close, weights),
        "mean equality": _mean(levels == Level.EQUAL, weights),
        **{f"mean {name} of words": _mean(values, word_weights**2) for name, values in averaged.items()},
    }


def _by_field(by_pair: NDArray[Any]) -> NDArray[Any]:
    """With the pairs last, as NumPy is slow to reduce a short last axis."""
    return np.ascontiguousarray(by_pair.T)


def _mean(values: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((values * weights).sum(axis=0) / (weights.sum(axis=0) + 1e-6))
