"""A run's settings, each in a few words."""

from collections.abc import Sized
from numbers import Real
from os import PathLike

from textsim.constraints.decisions import Decisions
from textsim.deduplication.run import DedupRun
from textsim.matching.run import MatchRun
from textsim.metrics.table import METRICS
from textsim.planning.plan import Plan
from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import tokenizer_of
from textsim.text.display import clipped, count
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Vectors
from textsim.vectors.sides import Side

LONGEST = 200


def dedup_settings(run: DedupRun) -> dict[str, str]:
    """All that a dedup was told, with the defaults that matter."""
    plan, fitted, rule = run.plan, run.fitted, run.rule
    settings = {"metric": fitted.metric, "threshold": f"{plan.threshold:g}"}
    if fitted.sides.others is None:
        settings |= {"linkage": str(plan.linkage), "keep": rule.keep}
    else:
        settings["against"] = _collection(fitted.sides.others)
    return settings | _scoring(fitted) | _rules(plan, rule.decisions)


def match_settings(run: MatchRun) -> dict[str, str]:
    """The same for a match."""
    plan, fitted, rule = run.plan, run.fitted, run.rule
    settings = {"metric": fitted.metric, "threshold": f"{float(rule.threshold):g}" if rule.threshold else "any above 0"}
    settings["with"] = _collection(fitted.sides.partners)
    settings |= {"one to one": "yes"} if rule.one_to_one else {"k": str(rule.k)}
    return settings | _scoring(fitted) | _rules(plan, rule.decisions)


def _collection(side: Side) -> str:
    return count(len(side), "document")


def _scoring(fitted: Fitted) -> dict[str, str]:
    docs, partners = fitted.sides.docs, fitted.sides.partners
    settings = {}
    if any(docs.columns):
        settings["columns"] = clipped(", ".join(docs.columns), LONGEST)
    if any(partners.columns) and list(partners.columns) != list(docs.columns):
        settings["other columns"] = clipped(", ".join(partners.columns), LONGEST)
    given = fitted.settings.given()
    if isinstance(first := docs.documents, Vectors):
        settings["vectors"] = f"{first.matrix.shape[1]:,} dimensions"
    elif (tokenizer := tokenizer_of(fitted)) is not None and (fitted.metric in METRICS or "tokenizer" in given):
        is_used = given.pop("tokenizer", None) is not None or any(doc and isinstance(doc, str) for doc in first)
        settings |= _tokenizing(tokenizer) if is_used else {"tokenizer": "none"}
    return settings | {name.replace("_", " "): _described(value) for name, value in given.items()}


def _tokenizing(tokenizer: Tokenizer) -> dict[str, str]:
    """The kind, and each of its settings that is not the default."""
    usual = Tokenizer(tokenizer.kind)
    settings = {
        "ngram": "-".join(map(str, sorted(set(tokenizer.ngram)))) if tokenizer.ngram != usual.ngram else "",
        "stop words": f"{len(tokenizer.stop_words):,}" if tokenizer.stop_words else "",
        "stem": str(tokenizer.stem or ""),
        "aliases": f"{len(tokenizer.aliases):,}" if tokenizer.aliases else "",
        "fold": "yes" if tokenizer.fold else "",
        "ignore": ", ".join(tokenizer.ignore),
        "rules": str(tokenizer.rules) if tokenizer.rules != usual.rules else "",
    }
    return {"tokenizer": tokenizer.kind} | {name: value for name, value in settings.items() if value}


def _rules(plan: Plan, decisions: Decisions) -> dict[str, str]:
    settings = {
        "left out": clipped(", ".join(f"{name} ({why})" for name, why in plan.left_out.items()), LONGEST),
        "verify": "yes" if plan.verify else "",
        "same": clipped(", ".join(plan.same), LONGEST),
        "same numbers": "yes" if plan.same_numbers else "",
        "decisions": f"{len(decisions):,}" if len(decisions) else "",
    }
    return {name: value for name, value in settings.items() if value}


def _described(value: object) -> str:
    """An option in a few words. A user's object gives only its name, since its repr may hold a key or a corpus."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str | Real | PathLike | Tokenizer):
        return clipped(value, LONGEST)
    if shape := getattr(value, "shape", None):
        return " × ".join(f"{size:,}" for size in shape) + " values"
    if isinstance(value, Sized) and not hasattr(value, "encode") and not hasattr(value, "transform"):
        return f"{len(value):,} given"
    return str(getattr(value, "__name__", type(value).__name__))
