"""Encodes texts so that all of each one counts. A sentence model alone would lose two parts without a word.

It drops what lies past its window, so a long text is encoded in pieces. And it reads every word of a script that it
lacks as one "unknown" token, so such words count by their letters, through feature hashing (Weinberger et al., 2009).
"""

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import regex

from textsim.errors import InputError
from textsim.runtime.arrays import Floats
from textsim.runtime.work import Work, even_slices
from textsim.settings import Encoder
from textsim.vectors.collection import Sparse, Vectors, read_collection
from textsim.vectors.rows import dense, row_norms, unit_rows

PIECES_A_BATCH = 32
SPARE_TOKENS = 4
"""Room in a window for the model's own marks, and for a piece that starts inside a word to be split anew."""


class Piece(NamedTuple):
    """A stretch of a text, and how many tokens it has."""

    text: str
    tokens: int


class Tokens(NamedTuple):
    """Where each of a model's tokens starts in a text, and the stretches for which it has no token."""

    starts: list[int]
    unknown: list[str]


def describes_its_input(encoder: object) -> bool:
    """Whether an encoder tells its window, as a model of sentence-transformers does."""
    return hasattr(encoder, "encode") and hasattr(encoder, "max_seq_length")


def encode_whole(encoder: Encoder, texts: list[str], work: Work) -> Floats:
    """A vector for each text. One that the model can read whole gets the model's own vector."""
    window, pieces, unknown = _window(encoder), [], []
    for text in texts:
        tokens = _tokens(encoder, text)
        pieces.append([Piece(text, 1)] if window is None else cut_to_fit(text, tokens.starts, window))
        unknown.append(" ".join(tokens.unknown))
    vectors = _mean_of_pieces(encoder, pieces, work)
    if partly_unknown := [row for row, words in enumerate(unknown) if words]:
        shares = np.array([_letters(unknown[row]) / max(1, _letters(texts[row])) for row in partly_unknown])
        words = [unknown[row] for row in partly_unknown]
        vectors[partly_unknown] = _with_letters(vectors[partly_unknown], words, np.minimum(shares, 1)[:, None])
    return vectors


def cut_to_fit(text: str, token_starts: Sequence[int], window: int) -> list[Piece]:
    """Pieces of at most ``window`` tokens that together are the text. A cut falls between words where it can.

    >>> cut_to_fit("a ripe apricot tart", [0, 2, 7, 10, 15], window=3)
    [Piece(text='a ripe ', tokens=2), Piece(text='apricot tart', tokens=3)]
    """

    def starts_word(token: int) -> bool:
        start = token_starts[token]  # some tokenizers count the space before a word as part of it
        return any(map(str.isspace, text[start - 1 : start + 1]))

    pieces, first_token, start = [], 0, 0
    while len(token_starts) - first_token > window:
        latest = first_token + window
        second_half = range(latest, first_token + window // 2, -1)
        next_token = next(filter(starts_word, second_half), latest)
        pieces.append(Piece(text[start : token_starts[next_token]], next_token - first_token))
        first_token, start = next_token, token_starts[next_token]
    return [*pieces, Piece(text[start:], max(1, len(token_starts) - first_token))]


def _window(encoder: Encoder) -> int | None:
    """The tokens of a text that the model reads at once, after its prompt; None if it sets no limit."""
    window = getattr(encoder, "max_seq_length", None)
    if truncation := getattr(getattr(encoder, "tokenizer", None), "truncation", None):
        window = truncation["max_length"]  # a static model claims no limit, and yet its tokenizer may have one
    if not isinstance(window, int):
        return None
    prompt = getattr(encoder, "prompts", {}).get(getattr(encoder, "default_prompt_name", None)) or ""
    return max(1, window - SPARE_TOKENS - len(_tokens(encoder, prompt).starts))


def _tokens(encoder: Encoder, text: str) -> Tokens:
    tokenizer: Any = getattr(encoder, "tokenizer", None)
    if getattr(tokenizer, "is_fast", False):  # of Transformers; only a fast one knows where tokens lie
        encoded = tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        ids, spans, unknown_ids = encoded["input_ids"], encoded["offset_mapping"], [tokenizer.unk_token_id]
    elif hasattr(tokenizer, "no_truncation"):  # of the Tokenizers library, as a static model has
        encoded = _untruncated(tokenizer).encode(text, add_special_tokens=False)
        ids, spans, unknown_ids = encoded.ids, encoded.offsets, list(map(tokenizer.token_to_id, ("[UNK]", "<unk>")))
    else:  # a word counts as two tokens
        return Tokens([word.start() for word in regex.finditer(r"\S+", text) for _ in range(2)], [])
    unknown = [text[start:end] for id, (start, end) in zip(ids, spans, strict=True) if id in unknown_ids]
    return Tokens([start for start, _ in spans], unknown)


@lru_cache(maxsize=2)
def _untruncated(tokenizer: Any) -> Any:
    copy = deepcopy(tokenizer)
    copy.no_truncation()
    return copy


def _mean_of_pieces(encoder: Encoder, pieces_of_texts: list[list[Piece]], work: Work) -> Floats:
    """For each text, the mean direction and the mean length of its pieces' vectors, weighted by their tokens."""

    def encode(batch: list[str]) -> Floats:
        vectors = read_collection(encoder.encode(batch), "The model's output")
        if not isinstance(vectors, Vectors) or len(vectors) != len(batch):
            raise InputError("The model must return one vector of numbers for each text.")
        return dense(vectors.matrix)

    pieces = list(chain.from_iterable(pieces_of_texts))
    tokens_of = dict(pieces)
    longest_first = sorted(tokens_of, key=lambda text: (-tokens_of[text], -len(text)))  # a batch is padded
    batches = [longest_first[rows] for rows in even_slices(len(longest_first), PIECES_A_BATCH)]
    encoded = list(Work(1, work.progress).map(encode, batches, "Encoding"))  # a model has its own threads
    if len({batch.shape[1] for batch in encoded}) > 1:
        raise InputError("The model must give every text a vector of the same length.")

    row_of = {text: row for row, text in enumerate(longest_first)}
    ends = np.cumsum([0, *map(len, pieces_of_texts)])
    weights = Sparse(([piece.tokens for piece in pieces], [row_of[piece.text] for piece in pieces], ends))
    vectors = np.concatenate(encoded)
    lengths = weights @ row_norms(vectors) / weights.sum(axis=1)
    return np.asarray(unit_rows(weights @ unit_rows(vectors)) * lengths[:, None])


def _with_letters(vectors: Floats, words: list[str], shares: Floats) -> Floats:
    """Give a share of each vector to the hashed 3-grams of some words. Those of unrelated words are near orthogonal."""
    from sklearn.feature_extraction.text import HashingVectorizer

    hashed = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 3), n_features=vectors.shape[1]).transform(words)
    directions = np.sqrt(1 - shares) * unit_rows(vectors) + np.sqrt(shares) * hashed.toarray()
    lengths = row_norms(vectors)
    return np.asarray(unit_rows(directions) * np.where(lengths > 0, lengths, 1)[:, None])


def _letters(text: str) -> int:
    return sum(map(len, text.split()))
