"""Reads whatever the user passed as documents into one of two forms: a list of texts and tokens, or a matrix."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeGuard, cast

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textsim.errors import InputError, InputTypeError, warn
from textsim.runtime.arrays import Floats, Mask
from textsim.tables.frames import as_list
from textsim.tables.spooled import SpooledCells, in_memory, stored_like
from textsim.tables.table import Table
from textsim.text.tokenizer import Splitter, Tokenizer, is_missing

Sparse: TypeAlias = sparse.csr_array
"""Rows with sorted columns and no stored zeros."""
Matrix: TypeAlias = Floats | Sparse
"""Rows of float64, dense or sparse."""

Term: TypeAlias = str | int
Document: TypeAlias = str | Sequence[Term]

ONLY_SOME_STREAM = (
    "Only dedup and pairs of texts, by a metric such as cosine or jaccard and with no model, work past memory."
    " Use those, or split the input."
)


@dataclass(frozen=True)
class Vectors:
    """Documents that came as numbers."""

    matrix: Matrix
    missing: Mask
    id_list: str = ""
    """The place of a Python list that may have been meant as a set of ids, if there is one."""

    def __len__(self) -> int:
        return len(self.missing)


Collection: TypeAlias = list[Document] | Vectors


def read_collection(docs: Any, name: str = "docs", *, streamed: bool = False) -> Collection:
    """Check a collection. A missing document becomes ``""``, or a zero row marked as missing.

    If ``streamed``, texts that lie in a scratch file stay there. They can be read as a list can, but not added to one.
    """
    if isinstance(docs, Vectors):
        return docs
    if isinstance(docs, str | bytes):
        raise InputTypeError(f"{name} must be a collection of documents, not one text. Put it in a list.")
    if isinstance(docs, Mapping):
        raise InputTypeError(f"{name} must be a collection of documents, not a mapping. Pass its .values().")
    if isinstance(docs, Table):
        docs = docs.texts(tags=docs.holds_tags)
    if isinstance(docs, SpooledCells):
        if streamed and docs.types <= {str, type(None)}:
            return cast(list[Document], docs if docs.types == {str} else stored_like(docs, (doc or "" for doc in docs)))
        docs = in_memory(docs, f"Holding all of {name}", ONLY_SOME_STREAM)
    if hasattr(docs, "columns"):
        docs = _frame_numbers(docs, name)
    if isinstance(docs, np.ndarray) and docs.dtype.kind in "OUT" and docs.shape[1:] == (1,):
        raise InputTypeError(f"{name} has shape {docs.shape}, which would make each text one token. Pass its .ravel().")
    if sparse.issparse(docs) or (isinstance(docs, np.ndarray) and docs.ndim > 1 and docs.dtype.kind not in "OUT"):
        return Vectors(read_matrix(docs, name), np.zeros(docs.shape[0], bool))
    items = as_list(docs)
    if items is None:
        raise InputTypeError(f"{name} must be a collection of documents, not {type(docs).__name__}.")
    if set(map(type, items)) <= {str}:
        return items
    return _read_items(items, name + "[{}]")


def read_document(doc: Any, name: str) -> Collection:
    """Check one document, as a collection of one."""
    return _read_items([doc], name)


def read_matrix(values: Any, name: str) -> Matrix:
    """Check a matrix of numbers. It may share memory with the input, and so must never be written to."""
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise InputTypeError(f"{name} must hold real numbers in two dimensions, not {values.dtype} in {values.ndim}.")
    if sparse.issparse(values):
        matrix = sparse.csr_array(values)
        matrix = sparse.csr_array((matrix.data.astype(float, copy=False), matrix.indices, matrix.indptr), matrix.shape)
        if not (matrix.has_canonical_format and matrix.data.all()):
            matrix = matrix.copy()
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        broken = np.searchsorted(matrix.indptr, np.flatnonzero(~np.isfinite(matrix.data)), "right") - 1
    else:
        matrix = np.ascontiguousarray(values, np.float64)
        broken = np.flatnonzero(~np.isfinite(matrix).all(axis=1))
    if len(broken):
        place = name.format(broken[0]) if "{}" in name or matrix.shape[0] == 1 else f"{name}[{broken[0]}]"
        raise InputError(f"{place} holds NaN or infinity. Fill in that value, or pass None for a missing document.")
    return matrix


def read_numbers(name: str, values: Any, shape: tuple[int, ...] | None = None, finite: bool = True) -> Floats:
    """Check an array of numbers."""
    try:
        numbers = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputTypeError(f"{name} must be an array of numbers that fit a float.") from error
    if shape is not None and numbers.shape != shape:
        raise InputError(f"{name} must have shape {shape} to fit the data, not {numbers.shape}.")
    if finite and not np.isfinite(numbers).all():
        raise InputError(f"{name} holds NaN or infinity. Pass finite numbers.")
    return numbers


def numbers_of_frame(frame: object) -> NDArray[Any] | None:
    """The cells of a data frame that holds only numbers and blanks; None for any other."""
    cells = np.asarray(frame)
    if cells.dtype == object and all(isinstance(cell, Real | np.bool_) or is_missing(cell) for cell in cells.flat):
        return np.array([np.nan if is_missing(cell) else cell for cell in cells.flat], float).reshape(cells.shape)
    return cells if cells.dtype.kind in "biuf" else None


def _frame_numbers(frame: object, name: str) -> NDArray[Any]:
    if (numbers := numbers_of_frame(frame)) is None:
        raise InputTypeError(f"{name} is a data frame that is not all numbers. Pass one column, as in df['text'].")
    return numbers


def _read_items(items: list[Any], place: str) -> Collection:
    docs = [_read_item(item, place.format(position)) for position, item in enumerate(items)]
    rows = {position: doc for position, doc in enumerate(docs) if not isinstance(doc, str | list)}
    if not rows:
        return docs
    first, dimensions = next((position, row.shape[1]) for position, row in rows.items())
    for position, doc in enumerate(docs):
        if position in rows and doc.shape[1] != dimensions:
            raise InputError(
                f"{place.format(position)} has {doc.shape[1]} dimensions, but {place.format(first)} has {dimensions}."
                " Give every vector the same length, or pass ids as set(...)."
            )
        if position not in rows and len(doc):
            raise InputTypeError(
                f"{place.format(first)} is a vector, but {place.format(position)} is text. Pass one kind of document."
            )
    blank = zero_rows_like(rows[first], 1)
    matrix = stack([rows.get(position, blank) for position in range(len(docs))])
    id_lists = (
        at
        for at, row in rows.items()
        if isinstance(items[at], list | tuple | range) and ((row != 0) & (row != 1)).any()
    )
    missing = np.array([position not in rows for position in range(len(docs))])
    return Vectors(read_matrix(matrix, place), missing, next(map(place.format, id_lists), ""))


def _read_item(item: Any, place: str) -> Any:
    """A text, a list of tokens, or a matrix of one row."""
    if isinstance(item, str):
        return item
    if is_missing(item):
        return ""
    if hasattr(type(item), "columns"):
        item = _frame_numbers(item, place)
    if sparse.issparse(item) or (isinstance(item, np.ndarray) and item.dtype.kind in "biuf" and item.size):
        if item.shape[:-1] not in ((), (1,)) or not item.ndim:
            raise InputTypeError(f"{place} has shape {item.shape}, but a document is one vector. Pass one row.")
        return item.reshape(1, -1)
    parts = as_list(item)
    if parts is None:
        advice = "Decode it first." if isinstance(item, bytes) else "Pass text, tokens or a vector; str() makes text."
        raise InputTypeError(f"{place} is of type {type(item).__name__}, which is not a document. {advice}")
    if parts and all(isinstance(part, tuple) and {*map(type, part)} == {str} for part in parts):
        parts = list(map(" ".join, parts))  # n-grams or tagged words, as NLTK gives them
    if all(isinstance(part, str) for part in parts):
        return sorted(parts) if isinstance(item, Set) else parts
    if isinstance(item, Set):
        if all(isinstance(part, str | Integral) for part in parts):
            return sorted((part if isinstance(part, str) else int(part) for part in parts), key=term_order)
    elif all(issubclass(kind, Real | np.bool_) for kind in set(map(type, parts))):
        return read_numbers(place, [parts], finite=False)
    kinds = " and ".join(sorted({type(part).__name__ for part in parts}))
    raise InputTypeError(f"{place} holds {kinds}. Pass only strings, only numbers, or a set of strings or integer ids.")


def warn_of_ready_tokens(docs: Sequence[Document], tokenizer: Splitter) -> None:
    """Say that a tokenizer which the user chose does nothing to some of the documents."""
    if has_ready_tokens(docs):
        warn_that_tokenizer_is_idle(tokenizer)


def has_ready_tokens(docs: Sequence[Document]) -> bool:
    """Whether some of the documents came as tokens."""
    return list in set(map(type, docs)) and any(doc and isinstance(doc, list) for doc in docs)


def warn_that_tokenizer_is_idle(tokenizer: Splitter) -> None:
    """Say that a tokenizer has met ready tokens, unless it takes those or is the default."""
    takes_them = isinstance(tokenizer, Tokenizer) and tokenizer.kind == "tags"
    if not takes_them and tokenizer not in (Tokenizer(), Tokenizer(rules=1)):
        warn("The tokenizer does nothing to documents that are tokens already. Pass texts, or leave it out.")


def is_sparse(matrix: Matrix) -> TypeGuard[Sparse]:
    """Whether a matrix is sparse, said so that a type checker understands."""
    return bool(sparse.issparse(matrix))


def zero_rows_like(matrix: Matrix, count: int) -> Matrix:
    """Zero rows as wide as a matrix, and sparse if it is."""
    shape = count, matrix.shape[1]
    return sparse.csr_array(shape) if sparse.issparse(matrix) else np.zeros(shape)


def term_order(term: Term) -> tuple[bool, Term]:
    """A sort key for terms of both types."""
    return isinstance(term, str), term


def stack(matrices: Sequence[Matrix]) -> Matrix:
    """Matrices one under another; sparse if any of them is."""
    if len(matrices) == 1:
        return matrices[0]
    if any(map(sparse.issparse, matrices)):
        return sparse.vstack([sparse.csr_array(matrix) for matrix in matrices], format="csr")
    return np.vstack(matrices)
