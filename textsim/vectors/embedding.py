"""Turns a call's collections into one matrix: by a vocabulary, by the user's encoder, or as they came."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.results import Mask
from textsim.runtime.work import Work
from textsim.text.characters import normalize
from textsim.text.splitting import has_word
from textsim.text.tokenizer import Splitter, as_tokenizer
from textsim.vectors.collection import Collection, Document, Matrix, Term, Vectors, read_collection, stack
from textsim.vectors.counting import count_terms
from textsim.vectors.model import TermModel, Weighting, fit_model
from textsim.vectors.rows import row_sizes


@dataclass(frozen=True)
class Recipe:
    """How a call wants its text turned into rows."""

    tokenizer: str | Splitter = "auto"
    weighting: Weighting = Weighting()  # noqa: RUF009 (frozen)
    vectorizer: Any = None
    skip_idf: bool = False
    """Whether IDF is left out when there is no corpus to take it from."""
    fitted_columns_only: bool = False


@dataclass(frozen=True)
class Embedding:
    """The rows of all the collections, one after another."""

    matrix: Matrix
    missing: Mask
    corpus: Matrix | None = None
    model: TermModel | None = None
    unseen: Sequence[Term] = ()
    prefitted: bool = False
    """Whether the columns were fixed before the call, by a corpus or a fitted vectorizer."""
    encoder: Any = None

    def names(self) -> Sequence[Term]:
        """What each column stands for: a term, or else its number."""
        if self.model is not None:
            return [*self.model.names(), *self.unseen]
        if hasattr(self.encoder, "vocabulary_") and hasattr(self.encoder, "get_feature_names_out"):
            return list(self.encoder.get_feature_names_out())
        return range(self.matrix.shape[1])


def embed(collections: Mapping[str, Collection], corpus: Any, recipe: Recipe, work: Work) -> Embedding:
    """Rows for the named collections. Vocabulary and IDF come from the corpus if there is one, else from them."""
    everything = dict(collections) | ({} if corpus is None else {"corpus": read_collection(corpus, "corpus")})
    if corpus is not None and not len(everything["corpus"]):
        raise InputError("corpus holds no documents. Pass some, or leave it out.")
    texts = {name: docs for name, docs in everything.items() if not isinstance(docs, Vectors)}
    if len(texts) < len(everything):
        return _from_vectors(everything)

    corpus = texts.pop("corpus", None)
    docs = list(chain.from_iterable(texts.values()))
    if recipe.vectorizer is None:
        return _from_terms(docs, corpus, None, recipe, work)
    if not hasattr(recipe.vectorizer, "_settings"):
        return _from_encoder(docs, corpus, recipe.vectorizer)
    tokenizer, weighting = recipe.vectorizer._settings()
    model = getattr(recipe.vectorizer, "_model", None)
    return _from_terms(docs, corpus, model, replace(recipe, tokenizer=tokenizer, weighting=weighting), work)


def _from_terms(
    docs: list[Document], corpus: list[Document] | None, model: TermModel | None, recipe: Recipe, work: Work
) -> Embedding:
    corpus_rows = None
    if model is None:
        tokenizer, weighting = as_tokenizer(recipe.tokenizer), recipe.weighting
        if corpus is None:
            weighting = replace(weighting, use_idf=False) if recipe.skip_idf else weighting
            model, matrix = fit_model(docs, tokenizer, weighting, work)
            return Embedding(matrix, row_sizes(matrix) == 0, model=model)
        model, corpus_rows = fit_model(corpus, tokenizer, weighting, work)
    elif corpus is not None:
        corpus_rows, _ = model.transform(count_terms(corpus, model.tokenizer, work), work, keep_unseen=False)

    counts = count_terms(docs, model.tokenizer, work)
    matrix, unseen = model.transform(counts, work, keep_unseen=not recipe.fitted_columns_only)
    return Embedding(matrix, row_sizes(matrix) == 0, corpus_rows, model, unseen, prefitted=True)


def _from_vectors(collections: dict[str, Collection]) -> Embedding:
    first, width = next((name, docs.matrix.shape[1]) for name, docs in collections.items() if isinstance(docs, Vectors))
    parts = {}
    for name, docs in collections.items():
        if not isinstance(docs, Vectors):
            if any(docs):
                raise InputTypeError(f"{first} holds vectors, but {name} holds text. Pass one kind of document.")
            docs = Vectors(np.zeros((len(docs), width)), np.ones(len(docs), bool))
        if docs.matrix.shape[1] != width:
            raise InputError(
                f"{name} has {docs.matrix.shape[1]} dimensions, but {first} has {width}."
                " Build both with one vectorizer, or pass ids as set(...)."
            )
        parts[name] = docs
    corpus = parts.pop("corpus", None)
    return Embedding(
        stack([part.matrix for part in parts.values()]),
        np.concatenate([part.missing for part in parts.values()]),
        None if corpus is None else corpus.matrix[~corpus.missing],
        prefitted=True,
    )


def _from_encoder(docs: list[Document], corpus: list[Document] | None, encoder: Any) -> Embedding:
    if isinstance(encoder, str | type) or not (hasattr(encoder, "encode") or hasattr(encoder, "transform")):
        raise InputTypeError(f"vectorizer must be an object with a transform or encode method, not {encoder!r}.")
    prefitted = True
    if hasattr(encoder, "__sklearn_tags__"):
        from sklearn.base import clone
        from sklearn.exceptions import NotFittedError
        from sklearn.utils.validation import check_is_fitted

        try:
            check_is_fitted(encoder)
        except NotFittedError:
            sample, prefitted = docs if corpus is None else corpus, corpus is not None
            if not any(map(_has_content, sample)):
                return _nothing_to_encode(len(docs))
            encoder = _asking(clone(encoder).fit, sample)
    encoded = {"docs": _encode(docs, encoder)} | ({} if corpus is None else {"corpus": _encode(corpus, encoder)})
    if not any(isinstance(vectors, Vectors) for vectors in encoded.values()):
        return _nothing_to_encode(len(docs))
    return replace(_from_vectors(encoded), prefitted=prefitted, encoder=encoder)


def _nothing_to_encode(n_docs: int) -> Embedding:
    return Embedding(np.zeros((n_docs, 1)), np.ones(n_docs, bool), prefitted=True)


def _has_content(doc: Document) -> bool:
    return has_word(normalize(doc)) if isinstance(doc, str) else bool(doc)


def _asking(method: Callable[[list[Document]], Any], docs: list[Document]) -> Any:
    try:
        return method(docs)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"The vectorizer could not read these documents: {error}") from error


def _encode(docs: list[Document], encoder: Any) -> Collection:
    """An encoder gives even a blank text a vector, so empty documents are kept from it."""
    present = np.array(list(map(_has_content, docs)), bool)
    if not present.any():
        return [""] * len(docs)
    encode = encoder.encode if hasattr(encoder, "encode") else encoder.transform
    vectors = read_collection(_asking(encode, list(compress(docs, present))), "The vectorizer's output")
    if not isinstance(vectors, Vectors) or len(vectors) != present.sum():
        raise InputError("The vectorizer must return one vector of numbers for each document.")
    matrix = vectors.matrix
    if not present.all():
        matrix = stack([np.zeros((1, matrix.shape[1])), matrix])[np.cumsum(present) * present]
    return Vectors(matrix, row_sizes(matrix) == 0)  # a zero row is a text of which it knew no word
