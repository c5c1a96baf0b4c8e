"""The user's own vectorizer: any object with ``encode`` or ``transform``."""

from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import Any, cast

import numpy as np

from textsim.errors import InputError, InputTypeError
from textsim.runtime.work import Work
from textsim.settings import Encoder, Transformer
from textsim.text.characters import normalize
from textsim.text.splitting import has_word
from textsim.vectors.collection import Collection, Document, Vectors, read_collection, stack, zero_rows_like
from textsim.vectors.rows import row_sizes
from textsim.vectors.whole_texts import describes_its_input, encode_whole


def checked(encoder: object) -> Encoder | Transformer:
    """The object, unless it cannot turn texts into vectors."""
    if isinstance(encoder, str | type) or not (hasattr(encoder, "encode") or hasattr(encoder, "transform")):
        raise InputTypeError(f"vectorizer must be an object with a transform or encode method, not {encoder!r}.")
    return cast(Encoder | Transformer, encoder)


def needs_fitting(encoder: object) -> bool:
    """Whether it is a scikit-learn estimator that was not fitted."""
    if not hasattr(encoder, "__sklearn_tags__"):
        return False
    from sklearn.exceptions import NotFittedError
    from sklearn.pipeline import FeatureUnion, Pipeline
    from sklearn.utils.validation import check_is_fitted

    # A pipeline calls itself fitted if its last step is, and a step such as Normalizer always is.
    if isinstance(encoder, Pipeline | FeatureUnion):
        steps = encoder.steps if isinstance(encoder, Pipeline) else encoder.transformer_list
        return any(needs_fitting(step) for _, step in steps)
    try:
        check_is_fitted(encoder)
    except NotFittedError:
        return True
    return False


def fitted_copy(encoder: object, docs: list[Document]) -> Transformer:
    """A fitted copy of a scikit-learn estimator. The user's own is left as it is."""
    from sklearn.base import clone

    fitted: Transformer = _asking(clone(encoder).fit, docs)
    return fitted


def has_content(doc: Document) -> bool:
    """Whether a document has a word or a token. For what has no tokenizer, the others are the empty ones."""
    return has_word(normalize(doc)) if isinstance(doc, str) else bool(doc)


def encode(docs: list[Document], encoder: Encoder | Transformer, work: Work) -> Collection:
    """One vector for each document. An encoder gives even a blank text a vector, so empty ones are kept from it."""
    present = np.array(list(map(has_content, docs)), bool)
    if not present.any():
        return [""] * len(docs)
    method: Callable[..., object] = encoder.encode if hasattr(encoder, "encode") else encoder.transform
    if describes_its_input(encoder) and all(isinstance(doc, str) for doc in docs):
        method = partial(encode_whole, cast(Encoder, encoder), work=work)
    vectors = read_collection(_asking(method, list(compress(docs, present))), "The vectorizer's output")
    if not isinstance(vectors, Vectors) or len(vectors) != present.sum():
        raise InputError("The vectorizer must return one vector of numbers for each document.")
    matrix = vectors.matrix
    if not present.all():
        zero_row_first = stack([zero_rows_like(matrix, 1), matrix])
        matrix = zero_row_first[np.where(present, np.cumsum(present), 0)]
    return Vectors(matrix, row_sizes(matrix) == 0)  # a zero row is a text of which it knew no word


def _asking(method: Callable[[list[Document]], Any], docs: list[Document]) -> Any:
    try:
        return method(docs)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"The vectorizer could not read these documents: {error}") from error
