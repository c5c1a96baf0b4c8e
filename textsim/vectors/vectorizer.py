"""The scikit-learn transformer. Importing this module imports scikit-learn."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn import exceptions
from sklearn.base import BaseEstimator, TransformerMixin

from textsim.errors import InputError, InputTypeError
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work
from textsim.settings import HasTokenize
from textsim.text.tokenizer import Splitter, Tokenizer, as_tokenizer
from textsim.vectors.collection import Document, Term, Vectors, read_collection, warn_of_ready_tokens
from textsim.vectors.counting import count_terms
from textsim.vectors.model import TermModel, fit_model
from textsim.vectors.storage import load_model, save_model
from textsim.vectors.weights import Weighting

MAX_SAMPLE_VALUES = 200_000
"""Up to this many weights, a vectorizer keeps its fitted rows, which ``mahalanobis`` needs."""


class NotFittedError(InputError, exceptions.NotFittedError):  # type: ignore[misc]
    """The vectorizer was used before ``fit``."""


class Vectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Turns documents into a sparse matrix of TF-IDF weights, with ``TfidfVectorizer``'s numbers for the same tokens.

    For plain counts pass ``use_idf=False, norm=None``; for token sets add ``binary=True``.

    Args:
        tokenizer: A kind, a ``Tokenizer``, one of NLTK's tokenizers, or any function from a text to tokens.
        use_idf: Whether to weigh each term by its inverse document frequency.
        sublinear_tf: Whether a count ``n`` becomes ``1 + log(n)``.
        binary: Whether a term counts once in a document, however often it occurs.
        norm: Scales each row to length 1 by ``"l2"`` or ``"l1"``; None leaves it.
        min_df: Leaves out terms that are in fewer documents: an integer is a number of them, and a float a share.
        max_df: Leaves out terms that are in more documents, given as for ``min_df``.
        max_features: Keeps only this many of the most frequent terms.
        n_jobs: The number of threads; all cores if left out.

    >>> vectorizer = Vectorizer(use_idf=False, norm=None)
    >>> vectorizer.fit_transform(["plum jam jam", "plum tart"]).toarray().tolist()
    [[2.0, 1.0, 0.0], [0.0, 1.0, 1.0]]
    >>> vectorizer.get_feature_names_out().tolist()
    ['jam', 'plum', 'tart']
    """

    def __init__(
        self,
        tokenizer: str | Splitter | HasTokenize = "auto",
        *,
        use_idf: bool = True,
        sublinear_tf: bool = False,
        binary: bool = False,
        norm: str | None = "l2",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.tokenizer = tokenizer
        self.use_idf = use_idf
        self.sublinear_tf = sublinear_tf
        self.binary = binary
        self.norm = norm
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn the vocabulary and its document frequencies.

        Args:
            X: Texts, or lists or sets of tokens.
            y: Unused; a pipeline passes its targets here.
        """
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return the documents' rows.

        Args:
            X: Texts, or lists or sets of tokens.
            y: Unused; a pipeline passes its targets here.
        """
        tokenizer, weighting = as_tokenizer(self.tokenizer), Weighting.among(vars(self))
        docs = _documents(X, tokenizer)
        model, matrix = fit_model(docs, tokenizer, weighting, Work.of(self.n_jobs), alphabetical=True)
        self.term_model_ = model.with_statistics(matrix, keep_rows=matrix.nnz <= MAX_SAMPLE_VALUES)
        return sparse.csr_matrix(matrix)

    def transform(self, X: Any) -> Any:
        """The documents' rows, over the fitted columns alone.

        Args:
            X: Texts, or lists or sets of tokens.
        """
        model, work = self._fitted(), Work.of(self.n_jobs)
        counts = count_terms(_documents(X, model.tokenizer), model.tokenizer, work)
        matrix, _ = model.transform(counts, work, keep_unseen=False)
        return sparse.csr_matrix(matrix)

    def set_params(self, **params: Any) -> Self:
        """Change some settings, as scikit-learn's searches do. A tokenizer that was named by its kind has them too.

        Args:
            **params: Any of the constructor's arguments, or a tokenizer's as in ``tokenizer__ngram``.

        >>> Vectorizer("chars").set_params(tokenizer__ngram=(2, 4)).tokenizer
        Tokenizer('chars', ngram=(2, 4))
        """
        tokenizer = params.get("tokenizer", self.tokenizer)
        if isinstance(tokenizer, str) and any(name.startswith("tokenizer__") for name in params):
            params["tokenizer"] = Tokenizer(tokenizer)
        super().set_params(**params)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The term of each column.

        Args:
            input_features: Unused; a pipeline passes the names of its input's columns here.
        """
        return np.array(list(map(str, self._fitted().names())), object)

    @property
    def vocabulary_(self) -> dict[Term, int]:
        """The column of each term."""
        return self._fitted().vocabulary

    @property
    def idf_(self) -> Floats:
        """The inverse document frequency of each column."""
        return self._fitted().idf

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted vectorizer, tokenizer settings included, as versioned JSON.

        Args:
            path: The file, which is replaced whole or not at all.
        """
        save_model(self._fitted(), Path(path))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Vectorizer":
        """Read a vectorizer that ``save`` wrote. It keeps the token rules that it was fitted under.

        Args:
            path: The file.

        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     Vectorizer().fit(["plum jam"]).save(Path(folder, "jam.json"))
        ...     Vectorizer.load(Path(folder, "jam.json")).vocabulary_
        {'plum': 1, 'jam': 0}
        """
        return wrap_model(load_model(Path(path)))

    def _fitted(self) -> TermModel:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("This Vectorizer is not fitted yet. Call fit first.")
        return self.term_model_

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "term_model_")

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickled pipelines may hold the fitted model under its former name."""
        super().__setstate__({"term_model_" if name == "_model" else name: value for name, value in state.items()})

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def wrap_model(model: TermModel) -> Vectorizer:
    """A fitted vectorizer around a model whose columns are in alphabetical order."""
    vectorizer = Vectorizer(as_tokenizer(model.tokenizer), **asdict(model.weighting))
    vectorizer.term_model_ = model
    return vectorizer


def _documents(X: Any, tokenizer: Splitter) -> list[Document]:
    docs = read_collection(X, "X")
    if isinstance(docs, Vectors):
        raise InputTypeError("A Vectorizer takes text or tokens, but X holds vectors. Pass integer ids as set(...).")
    warn_of_ready_tokens(docs, tokenizer)
    return docs
