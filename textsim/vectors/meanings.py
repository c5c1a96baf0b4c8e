"""What a sentence model makes of texts: one unit vector each."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self, cast

import numpy as np
from scipy import sparse

from textsim.errors import InputError, InputTypeError, import_extra
from textsim.runtime.arrays import Floats
from textsim.runtime.memory import require_memory
from textsim.runtime.work import Work, even_slices
from textsim.settings import Encoder, Settings
from textsim.text.pieces import Window, cut_to_fit
from textsim.vectors.collection import Document, Vectors, read_collection
from textsim.vectors.encoders import has_content
from textsim.vectors.rows import dense, unit_rows

PIECES_A_BATCH = 32
SPARE_TOKENS = 4
"""Room in a window for the model's own marks, and for a piece that starts inside a word to be split anew."""


def meaning_vectors(docs: Sequence[Document], settings: Settings) -> Floats:
    """A unit vector for each document by ``settings.model``; zeros for an empty one.

    To encode no text twice over several calls, first put ``SentenceModel.of(settings.model)`` in the settings.
    """
    return SentenceModel.of(settings.model).vectors(docs, settings.work)


class SentenceModel:
    """An encoder with a memory, so that each distinct text is encoded once."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._known: dict[str, Floats] = {}
        self._blank = np.zeros(1)

    @classmethod
    def of(cls, model: object) -> Self:
        """What a value of ``model=`` stands for: a name on the Hugging Face Hub, a folder, or an object."""
        if isinstance(model, cls):
            return model
        if isinstance(model, os.PathLike) and not Path(model).is_dir():
            raise InputError(f"There is no folder {model}. Name one that holds a model.")
        if isinstance(model, str | os.PathLike):
            return cls(load_model(os.fspath(model)))
        if isinstance(model, type) or not callable(getattr(model, "encode", None)):
            raise InputTypeError(f"model must be a name, a folder or an object with an encode method, not {model!r}.")
        return cls(cast(Encoder, model))

    def encode(self, texts: list[str], /) -> Floats:
        """The same as ``vectors``, as any encoder gives it."""
        return self.vectors(texts, Work())

    def vectors(self, docs: Sequence[Document], work: Work) -> Floats:
        """A unit vector for each document; zeros for an empty one. Tags and tokens are read as a list in prose."""
        texts, known = list(map(as_prose, docs)), self._known
        new = [text for text in dict.fromkeys(texts) if text not in known and has_content(text)]
        if new:
            vectors = self._encode_whole(new, work)
            self._blank = np.zeros(vectors.shape[1])
            known.update(zip(new, vectors, strict=True))
        shape = len(texts), len(self._blank)
        require_memory(8 * shape[0] * shape[1], f"The model's vectors for {len(texts):,} texts", "Split them.")
        return np.array([known.get(text, self._blank) for text in texts]).reshape(shape)

    def keep_only(self, docs: Sequence[Document]) -> None:
        """Forget all other texts, so that a long-lived model does not grow with each query."""
        known = self._known
        self._known = {text: known[text] for text in map(as_prose, docs) if text in known}

    def _encode_whole(self, texts: list[str], work: Work) -> Floats:
        """Each text's vector is the mean of its pieces' vectors, weighted by their tokens."""
        pieces_of = list(map(self._pieces, texts))
        pieces = list(chain.from_iterable(pieces_of))
        tokens_of = {piece.text: piece.tokens for piece in pieces}
        longest_first = sorted(tokens_of, key=lambda text: (-tokens_of[text], -len(text)))  # a batch is padded
        batches = [longest_first[rows] for rows in even_slices(len(longest_first), PIECES_A_BATCH)]
        encoded = list(Work(1, work.progress).map(self._encode_batch, batches, "Encoding"))  # it has its own threads
        if len({batch.shape[1] for batch in encoded}) > 1:
            raise InputError("The model must give every text a vector of the same length.")

        row_of = {text: row for row, text in enumerate(longest_first)}
        ends = np.cumsum([0, *map(len, pieces_of)])
        weights = sparse.csr_array(([piece.tokens for piece in pieces], [row_of[piece.text] for piece in pieces], ends))
        return np.asarray(unit_rows(weights @ np.concatenate(encoded)))

    def _encode_batch(self, texts: list[str]) -> Floats:
        vectors = read_collection(self.encoder.encode(texts), "The model's output")
        if not isinstance(vectors, Vectors) or len(vectors) != len(texts):
            raise InputError("The model must return one vector of numbers for each text.")
        return np.asarray(unit_rows(dense(vectors.matrix)))

    def _pieces(self, text: str) -> list[Window]:
        """An encoder tells its window as sentence-transformers does. One that tells none gets the text whole."""
        window = getattr(self.encoder, "max_seq_length", None)
        if not isinstance(window, int):
            return [Window(text, 1)]
        tokenizer = getattr(self.encoder, "tokenizer", None)
        if tokenizer is None or not getattr(tokenizer, "is_fast", False):  # only a fast one knows where tokens start
            return cut_to_fit(text, [word.start() for word in re.finditer(r"\S+", text)], max(1, window // 2))
        tokens = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        return cut_to_fit(text, [start for start, _ in tokens["offset_mapping"]], max(1, window - SPARE_TOKENS))


def as_prose(doc: Document) -> str:
    """The text that a model reads. Its tokenizer would refuse a lone surrogate."""
    text = doc if isinstance(doc, str) else ", ".join(map(str, doc))
    return text if text.isascii() else text.encode(errors="replace").decode()


@lru_cache(maxsize=2)
def load_model(name: str) -> Encoder:
    """A sentence-transformers model. It stays loaded, since a loop over ``similarity`` names it at each turn."""
    if not name.strip():
        raise InputError("The model's name is blank. Name one, such as sentence-transformers/all-MiniLM-L6-v2.")
    library = import_extra("sentence_transformers", "models")
    try:
        with _without_loading_bar():
            model: Encoder = library.SentenceTransformer(name)
    except (OSError, ValueError) as error:
        reason = " ".join(str(error).split())
        raise InputError(f"Cannot load the model {name}. Check the name or the folder. {reason}") from error
    return model


@contextmanager
def _without_loading_bar() -> Iterator[None]:
    """Transformers draws one on every load, even into a log file."""
    logging = import_extra("transformers.utils.logging", "models")
    was_on = logging.is_progress_bar_enabled()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        if was_on:
            logging.enable_progress_bar()
