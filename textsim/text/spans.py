"""Tokenizes many texts at once with the kernels."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from textsim.runtime.jit import Array
from textsim.text import characters, kernels
from textsim.text.tokenizer import Tokenizer


class Spans(NamedTuple):
    """Tokens as (start, end) rows into ``text``; document ``i`` has the rows ``offsets[i]:offsets[i + 1]``."""

    text: Array
    spans: Array
    offsets: Array


def decode(codes: Array) -> str:
    """The text of an array of code points."""
    return str(codes.astype("<u4", copy=False).data, "utf-32-le", "surrogatepass")


@cache
def character_classes() -> Array:
    """The class of every code point, read from the plain tokenizer's own patterns."""
    classes = np.full(0x110000, kernels.OTHER, np.uint8)
    assigned = np.r_[:0x40000, 0xE0000:0xE1000]
    everything = decode(assigned)
    for name in ("LETTER", "DIGIT", "UNSPACED", "MARK", "EMOJI", "EMOJI_TRIM", "FLAG_HALF"):
        for found in regex.finditer(getattr(characters, name) + "+", everything, regex.V1):
            classes[assigned[found.start() : found.end()]] = getattr(kernels, name)
    return classes


def find_spans(texts: Sequence[str], tokenizer: Tokenizer) -> Spans:
    """The tokens of each text, for a tokenizer with no stop words and no stemmer."""
    texts = [text if text.isascii() else characters.normalize(text) for text in texts]  # the kernel folds ASCII
    codes = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), "<u4")
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1)

    # Sized for the worst case; pages that are never written cost nothing.
    text, units = np.empty(2 * len(codes) + 1, np.uint32), np.empty((len(codes), 3), np.int64)
    unit_offsets, offsets = np.zeros((2, len(texts) + 1), np.int64)
    kernels.find_units(codes, ends, character_classes(), tokenizer.kind != "words", text, units, unit_offsets)

    smallest, largest = tokenizer.ngram
    sizes = largest - smallest + 2
    if tokenizer.kind == "chars":
        spans = np.empty((sizes * (len(codes) + 2 * unit_offsets[-1]), 2), np.int64)
        kernels.character_spans(units, unit_offsets, smallest, largest, spans, offsets)
    else:
        spans = np.empty((sizes * unit_offsets[-1], 2), np.int64)
        kernels.word_spans(units, unit_offsets, smallest, largest, tokenizer.kind == "shingles", spans, offsets)
    return Spans(text, spans[: offsets[-1]], offsets)
