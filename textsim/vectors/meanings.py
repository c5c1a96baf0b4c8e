"""What a sentence model makes of texts: one unit vector each."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Self, cast

import numpy as np

from textsim.errors import InputError, InputTypeError, import_extra
from textsim.runtime.arrays import Floats
from textsim.runtime.memory import require_memory
from textsim.runtime.work import Work
from textsim.settings import Encoder, Settings
from textsim.vectors.collection import Document
from textsim.vectors.encoders import has_content
from textsim.vectors.rows import unit_rows
from textsim.vectors.whole_texts import encode_whole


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
            vectors = unit_rows(encode_whole(self.encoder, new, work))
            self._blank = np.zeros(vectors.shape[1])
            known.update(zip(new, vectors, strict=True))
        shape = len(texts), len(self._blank)
        require_memory(8 * shape[0] * shape[1], f"The model's vectors for {len(texts):,} texts", "Split them.")
        return np.array([known.get(text, self._blank) for text in texts]).reshape(shape)

    def keep_only(self, docs: Sequence[Document]) -> None:
        """Forget all other texts, so that a long-lived model does not grow with each query."""
        known = self._known
        self._known = {text: known[text] for text in map(as_prose, docs) if text in known}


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
