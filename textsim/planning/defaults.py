"""The defaults of every call, for Python, the command line, an index and a cluster alike."""

from collections.abc import Sequence
from dataclasses import replace

from textsim.metrics.table import METRICS
from textsim.planning.plan import Kind, Plan
from textsim.scorers.judge.entry import heeds
from textsim.scorers.table import SCORERS, ranking_floor, scorer_name
from textsim.settings import AUTO, Settings
from textsim.text.tokenizer import Tokenizer, as_tokenizer
from textsim.vectors.collection import Collection, Vectors

THRESHOLDS = {"dedup": 0.8, "search": 0.8, "match": 0.3}
"""By the purpose of a call, for a metric that has no threshold of its own."""


def make_plan(settings: Settings, kind: Kind, *, is_table: bool = False, is_long: bool = False) -> Plan:
    """The rule for an input of some kind. ``is_long`` says that its texts are paragraphs or longer."""
    metric, verify = _metric(settings, kind, is_table, is_long), _verify(settings, kind)
    by_sketches = verify and kind != "records" and _names_no_rule(settings) and settings.linkage in (None, "keeper")
    return Plan(
        kind=kind,
        metric=metric,
        threshold=None if by_sketches and settings.threshold == AUTO else _threshold(settings, metric),
        verify=verify,
        search="sketches" if by_sketches else "exact",
        linkage=settings.linkage or SCORERS[metric].linkage if settings.purpose == "dedup" else None,
        same_numbers=settings.same_numbers,
    )


def with_plan(settings: Settings, plan: Plan) -> Settings:
    """The settings that carry out a plan."""
    needs_tags = (
        plan.kind == "tags" and plan.metric in METRICS and settings.tokenizer is None and settings.vectorizer is None
    )
    return replace(
        settings,
        metric=plan.metric if settings.metric is None else settings.metric,
        tokenizer="tags" if needs_tags else settings.tokenizer,
    )


def kind_of(docs: Collection | Sequence[object], settings: Settings) -> Kind:
    """What the documents of one column are. The first that is not empty decides."""
    if isinstance(docs, Vectors):
        return "vectors"
    if takes_tags(settings):
        return "tags"
    return "texts" if isinstance(next(filter(None, docs), ""), str) else "tokens"


def plain_metric(*, tags: bool) -> str:
    """The metric for what is not judged."""
    return "jaccard" if tags else "cosine"


def names_a_plain_rule(settings: Settings) -> bool:
    """Whether the user has said how to score, by anything but the judge. No column is then set aside on a guess."""
    return settings.vectorizer is not None or (settings.metric is not None and not names_the_judge(settings))


def names_the_judge(settings: Settings) -> bool:
    """Whether the user has asked for a metric that takes each row whole."""
    return settings.metric is not None and SCORERS[scorer_name(settings.metric)].takes_rows


def takes_tags(settings: Settings) -> bool:
    """Whether a list in a cell is a document of tags, and not lines of text or a vector."""
    tokenizer = None if settings.tokenizer is None else as_tokenizer(settings.tokenizer)
    return isinstance(tokenizer, Tokenizer) and tokenizer.kind == "tags"


def _metric(settings: Settings, kind: Kind, is_table: bool, is_long: bool) -> str:
    if settings.metric is not None:
        return scorer_name(settings.metric)
    if settings.vectorizer is None and settings.corpus is None and heeds(settings.tokenizer):
        if kind == "records" and settings.purpose in ("dedup", "match"):
            return AUTO
        # A threshold, a tokenizer or a model was chosen with the cosine in mind.
        has_no_rule = settings.threshold == AUTO and settings.tokenizer is None and settings.model is None
        if kind in ("texts", "documents") and settings.purpose == "match" and has_no_rule and not is_long:
            return AUTO
    return plain_metric(tags=kind == "tags" and is_table and settings.vectorizer is None)


def _threshold(settings: Settings, metric: str) -> float | None:
    if isinstance(settings.threshold, str) and settings.threshold == AUTO:
        return SCORERS[metric].threshold or THRESHOLDS[settings.purpose] if settings.purpose in THRESHOLDS else None
    ranking_floor(metric, settings.threshold)  # refuses one that is out of range
    return None if settings.threshold is None else float(str(settings.threshold))  # float32's 0.8 is above 0.8


def _verify(settings: Settings, kind: Kind) -> bool:
    if settings.purpose != "dedup" or kind not in ("texts", "documents", "records"):
        return False
    return _names_no_rule(settings) if settings.verify is None else settings.verify


def _names_no_rule(settings: Settings) -> bool:
    return settings.metric is None and settings.vectorizer is None and settings.model is None
