"""Turns a call's collections into one matrix: by a vocabulary, by the user's encoder, or as they came."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Mask, Positions
from textsim.settings import Encoder, Purpose, Settings, Transformer
from textsim.text.tokenizer import Splitter, Tokenizer, as_tokenizer
from textsim.vectors import encoders
from textsim.vectors.collection import (
    Collection,
    Document,
    Matrix,
    Term,
    Vectors,
    read_collection,
    stack,
    warn_of_ready_tokens,
    zero_rows_like,
)
from textsim.vectors.counting import count_terms
from textsim.vectors.model import TermModel, fit_model
from textsim.vectors.rows import is_mostly_unused, row_sizes, without_unused_columns
from textsim.vectors.weights import Weighting


@dataclass(frozen=True)
class Recipe:
    """How text becomes rows of weights."""

    tokenizer: Splitter
    weighting: Weighting
    model: TermModel | None = None
    """The vocabulary and its IDF, if they were fitted before the call."""


def recipe_for(settings: Settings) -> Recipe | None:
    """What the user asked for, or else what suits the kind of call; None if their own encoder makes the rows."""
    if settings.vectorizer is not None:
        return _own_recipe(settings.vectorizer)
    usual = "chars" if settings.purpose == "match" else "auto"
    tokenizer = as_tokenizer(usual if settings.tokenizer is None else settings.tokenizer)
    return Recipe(tokenizer, usual_weighting(settings.purpose))


def tokenizer_in(settings: Settings) -> Tokenizer | None:
    """The tokenizer that was asked for or is usual; None if the user's own function or encoder reads the texts."""
    recipe = recipe_for(settings)
    return recipe.tokenizer if recipe is not None and isinstance(recipe.tokenizer, Tokenizer) else None


def usual_weighting(purpose: Purpose) -> Weighting:
    """Dedup and match take sublinear counts, so that common words do not make long documents look alike."""
    return Weighting(sublinear_tf=purpose in ("dedup", "match"))


def _own_recipe(vectorizer: object) -> Recipe | None:
    if not hasattr(vectorizer, "__sklearn_tags__"):  # so that another encoder does not load scikit-learn
        return None
    from textsim.vectors.vectorizer import Vectorizer

    if not isinstance(vectorizer, Vectorizer):
        return None
    if vectorizer.__sklearn_is_fitted__():
        model = vectorizer.term_model_
        return Recipe(model.tokenizer, model.weighting, model)
    return Recipe(as_tokenizer(vectorizer.tokenizer), Weighting.among(vars(vectorizer)))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """What the columns of a matrix stand for, and what made them."""

    source: TermModel | Encoder | Transformer | None = None
    unseen: Sequence[Term] = ()
    """The terms of the columns that follow a model's own."""
    kept_columns: Positions | None = None
    """Each column's number in the input, if unused columns were left out."""

    @property
    def model(self) -> TermModel | None:
        """The source, if it is textsim's own."""
        return self.source if isinstance(self.source, TermModel) else None

    @property
    def has_terms(self) -> bool:
        """Whether columns stand for terms, and not just for numbers."""
        return self.model is not None or self._feature_names is not None

    def name(self, column: int) -> Term:
        """A column's term, or else its number."""
        if (model := self.model) is not None:
            fitted = len(model.order)
            return model.terms[int(model.order[column])] if column < fitted else self.unseen[column - fitted]
        number = column if self.kept_columns is None else int(self.kept_columns[column])
        return number if self._feature_names is None else self._feature_names[number]

    @cached_property
    def _feature_names(self) -> list[Term] | None:
        feature_names = getattr(self.source, "get_feature_names_out", None)
        return list(feature_names()) if feature_names and hasattr(self.source, "vocabulary_") else None


@dataclass(frozen=True)
class Vectorised:
    """The rows of all the collections, one after another."""

    matrix: Matrix
    missing: Mask
    vocabulary: Vocabulary
    width: int
    """The number of dimensions, which counts those that the matrix leaves out as unused."""
    corpus: Matrix | None = None
    prefitted: bool = True
    """Whether the columns were fixed before the call: by a corpus, a fitted vectorizer, or the input being vectors."""


def vectorise(collections: Mapping[str, Collection], settings: Settings, fitted_columns_only: bool) -> Vectorised:
    """Rows for the named collections. Vocabulary and IDF come from the corpus if there is one, else from them.

    A term that fitting never saw gets a column of its own, unless ``fitted_columns_only``.
    """
    everything = dict(collections)
    if settings.corpus is not None:
        everything["corpus"] = read_collection(settings.corpus, "corpus")
        check_corpus_size(len(everything["corpus"]))
    texts = {name: docs for name, docs in everything.items() if not isinstance(docs, Vectors)}
    if len(texts) < len(everything):
        return _from_vectors(everything, settings)

    corpus = texts.pop("corpus", None)
    docs = list(chain.from_iterable(texts.values()))
    recipe = recipe_for(settings)
    if recipe is None:
        return _from_encoder(docs, corpus, settings)
    if settings.tokenizer is not None or settings.vectorizer is not None:
        warn_of_ready_tokens(docs, recipe.tokenizer)
    return _from_terms(docs, corpus, recipe, settings, fitted_columns_only)


def check_corpus_size(n_documents: int) -> None:
    """Refuse a corpus from which nothing can be learnt."""
    if not n_documents:
        raise InputError("corpus holds no documents. Pass some, or leave it out.")


def _from_terms(
    docs: list[Document], corpus: list[Document] | None, recipe: Recipe, settings: Settings, fitted_columns_only: bool
) -> Vectorised:
    model, weighting, work, corpus_rows = recipe.model, recipe.weighting, settings.work, None
    if model is None and corpus is None:
        if settings.purpose == "pair":  # two documents' own IDF would only punish what they share
            weighting = replace(weighting, use_idf=False)
        model, matrix = fit_model(docs, recipe.tokenizer, weighting, work)
        return Vectorised(matrix, row_sizes(matrix) == 0, Vocabulary(model), matrix.shape[1], prefitted=False)
    if model is None:
        model, corpus_rows = fit_model(corpus or [], recipe.tokenizer, weighting, work)
    elif corpus is not None:
        corpus_rows, _ = model.transform(count_terms(corpus, model.tokenizer, work), work, keep_unseen=False)

    counts = count_terms(docs, model.tokenizer, work)
    matrix, unseen = model.transform(counts, work, keep_unseen=not fitted_columns_only)
    return Vectorised(matrix, row_sizes(matrix) == 0, Vocabulary(model, unseen), matrix.shape[1], corpus_rows)


def _from_encoder(docs: list[Document], corpus: list[Document] | None, settings: Settings) -> Vectorised:
    encoder = encoders.checked(settings.vectorizer)
    nothing = Vectorised(np.zeros((len(docs), 1)), np.ones(len(docs), bool), Vocabulary(), width=1)
    prefitted = True
    if encoders.needs_fitting(encoder):
        sample = docs if corpus is None else corpus
        if not any(map(encoders.has_content, sample)):
            return nothing
        encoder, prefitted = encoders.fitted_copy(encoder, sample), corpus is not None
    encoded = {"docs": encoders.encode(docs, encoder, settings.work)}
    if corpus is not None:
        encoded["corpus"] = encoders.encode(corpus, encoder, settings.work)
    if not any(isinstance(vectors, Vectors) for vectors in encoded.values()):
        return nothing
    rows = _from_vectors(encoded, settings)
    return replace(rows, vocabulary=replace(rows.vocabulary, source=encoder), prefitted=prefitted)


def _from_vectors(collections: Mapping[str, Collection], settings: Settings) -> Vectorised:
    parts = _of_one_width(collections)
    corpus = parts.pop("corpus", None)
    matrix, missing = stack([part.matrix for part in parts.values()]), [part.missing for part in parts.values()]
    rows = Vectorised(matrix, np.concatenate(missing), Vocabulary(), matrix.shape[1])
    if corpus is not None:
        rows = replace(rows, corpus=corpus.matrix[~corpus.missing])
    given_by_column = settings.variances is not None or settings.covariance is not None
    return _narrowed(rows) if is_mostly_unused(matrix) and not given_by_column else rows


def _of_one_width(collections: Mapping[str, Collection]) -> dict[str, Vectors]:
    first, like = next((name, docs.matrix) for name, docs in collections.items() if isinstance(docs, Vectors))
    width = like.shape[1]
    parts = {}
    for name, docs in collections.items():
        if not isinstance(docs, Vectors):
            if any(docs):
                raise InputTypeError(f"{first} holds vectors, but {name} holds text. Pass one kind of document.")
            docs = Vectors(zero_rows_like(like, len(docs)), np.ones(len(docs), bool))
        if docs.matrix.shape[1] != width:
            raise InputError(
                f"{name} has {docs.matrix.shape[1]} dimensions, but {first} has {width}."
                " Build both with one vectorizer, or pass ids as set(...)."
            )
        parts[name] = docs
    return parts


def _narrowed(rows: Vectorised) -> Vectorised:
    """Hashed features may span billions of columns, and many steps take memory for each column."""
    n_rows = len(rows.missing)
    matrix, kept_columns = without_unused_columns(stack([rows.matrix] + ([] if rows.corpus is None else [rows.corpus])))
    corpus = None if rows.corpus is None else matrix[n_rows:]
    return replace(rows, matrix=matrix[:n_rows], corpus=corpus, vocabulary=Vocabulary(kept_columns=kept_columns))
