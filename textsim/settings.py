"""The keywords that scoring calls share: declared, checked and described in one place."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import wraps
from numbers import Real
from os import PathLike
from typing import Any, Final, Literal, ParamSpec, Protocol, Self, TypeAlias, TypeVar, get_args

import numpy as np
from numpy.typing import ArrayLike

from textsim.errors import InputError, InputTypeError
from textsim.runtime.work import Work

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")


class HasTokenize(Protocol):
    """A tokenizer as NLTK has them."""

    def tokenize(self, text: str, /) -> Iterable[str]: ...


MetricName: TypeAlias = Literal[
    "cosine", "jaccard", "euclidean", "manhattan", "minkowski", "chebyshev", "seuclidean", "canberra", "mahalanobis",
    "pearson", "dice", "overlap", "containment", "weighted_jaccard", "angular",
    "levenshtein", "damerau_levenshtein", "indel", "jaro_winkler", "auto", "bm25",
]  # fmt: skip
AUTO: Final = "auto"


class FittedMetric:
    """The base of ``Judge``, which may stand for the metric ``"auto"``."""


MetricChoice: TypeAlias = MetricName | str | FittedMetric
"""Editors offer the listed names. An alias, or a name in another letter case, is any other string."""
TokenizerChoice: TypeAlias = (
    Literal["auto", "words", "chars", "shingles", "tags", "kiwi"] | str | Callable[[str], Iterable[str]] | HasTokenize
)
OnEmpty: TypeAlias = Literal["zero", "nan", "raise"]
Linkage: TypeAlias = Literal["keeper", "average", "connected"]
Purpose: TypeAlias = Literal["pair", "scores", "search", "rank", "dedup", "match", "cluster"]

DocumentLike: TypeAlias = object
"""A text, a list or set of tokens, a vector, or None."""
CollectionLike: TypeAlias = object
"""Any iterable of documents or a matrix; in some calls, also a table. Frame libraries share no base class."""


class Encoder(Protocol):
    """Turns texts into one vector each, as a sentence-transformers model does."""

    def encode(self, texts: list[Any], /) -> object: ...


class Transformer(Protocol):
    """The same under scikit-learn's name for it."""

    def transform(self, texts: list[Any], /) -> object: ...


ModelChoice: TypeAlias = str | PathLike[str] | Encoder


@dataclass(frozen=True, eq=False)
class Settings:
    """What one call was told, before its plan fills in the defaults. Which scorer takes what is in ``SCORERS``."""

    purpose: Purpose
    """The kind of call, by which a scorer chooses its defaults."""
    work: Work
    metric: object = None
    threshold: float | Literal["auto"] | None = AUTO
    verify: bool | None = None
    linkage: Linkage | None = None
    same_numbers: bool = False
    corpus: CollectionLike = None
    tokenizer: TokenizerChoice | None = None
    vectorizer: Encoder | Transformer | None = None
    model: ModelChoice | None = None
    blend: float | None = None
    ignore_boilerplate: bool = False
    on_empty: OnEmpty = "zero"
    p: float | None = None
    variances: ArrayLike | None = None
    covariance: ArrayLike | None = None
    k1: float | None = None
    b: float | None = None

    def __post_init__(self) -> None:
        check_choice("on_empty", self.on_empty, OnEmpty)
        if self.linkage is not None:
            check_choice("linkage", self.linkage, Linkage)
        for name in ("ignore_boilerplate", "same_numbers", *(["verify"] if self.verify is not None else [])):
            if not isinstance(value := getattr(self, name), bool | np.bool_):
                raise InputTypeError(f"{name} must be True or False, not {value!r:.60}.")
        if self.tokenizer is not None and self.vectorizer is not None:
            raise InputError("A vectorizer has its own tokenizer. Pass tokenizer= or vectorizer=, not both.")
        if self.blend is not None and self.model is None:
            raise InputError("blend is a model's share of the score. Pass model= too, or leave it out.")
        if self.blend is not None:
            check_share("blend", self.blend)

    @classmethod
    def among(cls, arguments: Mapping[str, Any], purpose: Purpose) -> Self:
        """Pick the settings out of a public function's ``locals()``, and check them."""
        work = Work.of(arguments.get("n_jobs"), arguments.get("progress"))
        names = {*_PLANNED, *_OWN} - ({"b"} if purpose == "pair" else set())  # there, b is the second document
        if arguments.get("threshold") is None and purpose in ("dedup", "search"):  # elsewhere, None is any score
            names.remove("threshold")
        return cls(purpose, work, **{name: arguments[name] for name in names if name in arguments})

    def given(self) -> dict[str, object]:
        """The settings that differ from their defaults, aside from those that a plan holds."""
        values = {name: getattr(self, name) for name in _OWN}
        if self.on_empty == "zero":
            del values["on_empty"]
        if not self.ignore_boilerplate:
            del values["ignore_boilerplate"]
        return {name: value for name, value in values.items() if value is not None}


_PLANNED = ("metric", "threshold", "verify", "linkage", "same_numbers")
_OWN = [field.name for field in fields(Settings) if field.name not in ("purpose", "work", *_PLANNED)]
_DESCRIPTIONS = {
    "corpus": "The collection that IDF, variances and covariance come from, in place of the call's own documents.",
    "tokenizer": 'A kind ("auto", "words", "chars", "shingles", "tags" or "kiwi"), a ``Tokenizer``, or any function'
    " from a text to its tokens.",
    "vectorizer": "A ``Vectorizer``, or any object with ``encode`` or ``transform``. An unfitted one is copied, and"
    " the copy fitted.",
    "model": "A sentence model, whose cosine is blended into the score: a name on the Hugging Face Hub, a folder, or"
    " any object with ``encode``. A name is downloaded on first use.",
    "blend": "The model's share of the score, from 0 to 1; if left out, one that suits the kind of call.",
    "ignore_boilerplate": "Whether to leave out of the score the runs of words, such as a footer or a system prompt,"
    " that otherwise different documents share.",
    "on_empty": 'What an empty document scores: "zero", "nan", or "raise" for an error.',
    "p": "The order of ``minkowski``, from 1 to infinity; 2 if left out.",
    "variances": "Each column's variance, for ``seuclidean``.",
    "covariance": "The covariance matrix of the columns, for ``mahalanobis``.",
    "k1": 'With ``metric="bm25"``, how long the repeats of a word go on counting; 1.5 if left out.',
    "b": 'With ``metric="bm25"``, how much a long document is discounted, from 0 to 1; 0.75 if left out.',
    "metric": 'A name in ``METRICS``; one that compares strings ("levenshtein", "damerau_levenshtein", "indel" or'
    ' "jaro_winkler"); or "auto", the probability that two records or names are the same thing, for which a ``Judge``'
    ' may stand. ``nearest`` also takes "bm25". Where the default is None, it is the one that suits the input, and'
    " the result's ``plan`` names it.",
    "columns": "The columns to compare, if ``docs`` is a table, by name or dotted path. If left out, the result's"
    " ``plan`` says which were compared.",
    "verify": "Whether to read the differences between two texts, and remove one only if they are noise. If left out,"
    " it is on unless a metric, vectorizer or model is named.",
    "other_columns": "The same for the second table, if its names differ.",
    "n_jobs": "The number of threads; all usable cores if left out. Results do not depend on it.",
    "progress": "True for a bar on standard error, or a function of ``(stage, done, total)``.",
}
_SHARED_ENTRY = re.compile(r"^( *)((?:\w+,\s+)*\w+):\s+Shared\s+settings\.$", re.MULTILINE)


def takes_settings(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Spell out the docstring's entry ``a, b: Shared settings.``, and refuse a misspelt keyword as bad input."""
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Returned:
        if unknown := keywords.keys() - signature.parameters.keys():
            known = ", ".join(name for name in signature.parameters if name != "self")
            raise InputTypeError(f"Unknown option {min(unknown)!r}. {function.__name__} takes: {known}.")
        return function(*arguments, **keywords)

    checked.__doc__ = _SHARED_ENTRY.sub(_described, function.__doc__ or "")
    return checked


def _described(entry: re.Match[str]) -> str:
    indent, names = entry[1], re.findall(r"\w+", entry[2])
    wrapper = textwrap.TextWrapper(116, initial_indent=indent, subsequent_indent=f"{indent}    ")
    return "\n".join(wrapper.fill(f"{name}: {_DESCRIPTIONS[name]}") for name in names)


def check_share(name: str, value: object) -> None:
    """Refuse a value that is not a number from 0 to 1."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}.")


def check_choice(name: str, value: object, choices: object) -> None:
    """Refuse a value that is not in the ``Literal`` type ``choices``."""
    *others, last = names = get_args(choices)
    if not isinstance(value, str) or value not in names:
        raise InputError(f"{name} must be {', '.join(map(repr, others))} or {last!r}, not {value!r}.")
