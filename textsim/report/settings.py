"""A run's settings, each in a few words."""

from collections.abc import Sized
from numbers import Real
from os import PathLike

from textsim.deduplication.run import DedupRun
from textsim.matching.run import MatchRun
from textsim.metrics.table import METRICS
from textsim.scorers.fitting import Fitted
from textsim.scorers.reading import tokenizer_of
from textsim.text.display import clipped, count
from textsim.text.tokenizer import Tokenizer
from textsim.vectors.collection import Vectors

LONGEST = 200


def settings_of(run: DedupRun | MatchRun) -> dict[str, str]:
    """What a run was told, beyond what its plan says."""
    others, is_match = run.fitted.sides.others, isinstance(run, MatchRun)
    settings = {} if others is None else {"with" if is_match else "against": count(len(others), "row")}
    if isinstance(run, MatchRun):
        settings |= {"one to one": "yes"} if run.rule.one_to_one else {"k": str(run.rule.k)}
    elif others is None:
        settings["keep"] = run.rule.keep
    keys = {"same": clipped(", ".join(run.plan.same), LONGEST), "same numbers": "yes" if run.plan.same_numbers else ""}
    return settings | _scoring(run.fitted) | {name: value for name, value in keys.items() if value}


def _scoring(fitted: Fitted) -> dict[str, str]:
    docs, settings = fitted.sides.docs, {}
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
