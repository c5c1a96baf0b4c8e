"""Tokenizes many texts at once with the kernels: first into units, and those into the spans of tokens."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from textsim.runtime.arrays import Array
from textsim.text import characters, gram_kernels, spelling_kernels, word_kernels
from textsim.text.codes import decode, encode, normalize_all
from textsim.text.folding import jamo_table
from textsim.text.rewriting import rewritten
from textsim.text.tokenizer import Tokenizer, preparation_of

MOST_JAMO = 5
"""The letters of the longest syllable, such as 깎."""


class Units(NamedTuple):
    """Words as (start, end, kind) rows into ``text``; document ``i`` has the rows ``offsets[i]:offsets[i + 1]``.

    They are those of ``locate_words``, one for one, which gives their places in the text as it was given.
    """

    text: Array
    units: Array
    offsets: Array


class Spans(NamedTuple):
    """Tokens as (start, end) rows into ``text``; document ``i`` has the rows ``offsets[i]:offsets[i + 1]``."""

    text: Array
    spans: Array
    offsets: Array


@cache
def character_classes() -> Array:
    """The class of every code point, read from the plain tokenizer's own patterns."""
    classes = np.full(word_kernels.END + 1, word_kernels.OTHER, np.uint8)
    assigned = np.r_[:0x40000, 0xE0000:0xE1000]
    everything = decode(assigned)
    for name in ("LETTER", "DIGIT", "UNSPACED", "MARK", "EMOJI", "EMOJI_TRIM", "FLAG_HALF", "CURRENCY"):
        for found in regex.finditer(getattr(characters, name) + "+", everything, regex.V1):
            classes[assigned[found.start() : found.end()]] = getattr(word_kernels, name)
    classes[encode("<>!")] = word_kernels.COMPARISON
    classes[word_kernels.END] = word_kernels.BOUNDARY
    return classes


def find_units(texts: Sequence[str], tokenizer: Tokenizer) -> Units:
    """The words of each text, with its stop words and unstemmed. For any kind but ``tags`` and ``kiwi``."""
    codes = normalized_codes(texts, tokenizer)
    if tokenizer.rules > 1:
        codes = _without(spelling_kernels.find_breaks_and_separators, codes)
    if tokenizer.fold:
        codes = _without(spelling_kernels.find_digit_gaps, codes)
        codes = _without(spelling_kernels.find_word_gaps, codes)
    return split_codes(codes, len(texts), tokenizer, places=np.empty((0, 2), np.int64))


def split_codes(codes: Array, n_texts: int, tokenizer: Tokenizer, places: Array) -> Units:
    """The words of prepared texts. If ``places`` has room, it gets where each stands in ``codes``."""
    # Sized for the worst case; pages that are never written cost nothing.
    text, units = np.empty(2 * len(codes) + 1, np.uint32), np.empty((len(codes), 3), np.int64)
    offsets = np.zeros(n_texts + 1, np.int64)
    split_unspaced, signs = tokenizer.kind != "words", tokenizer.rules > 1
    word_kernels.find_units(codes, character_classes(), split_unspaced, signs, text, units, offsets, places)
    return Units(text, units[: offsets[-1]], offsets)


def token_spans(words: Units, tokenizer: Tokenizer) -> Spans:
    """The tokens that a tokenizer makes of some words, whose arrays it may write over."""
    text, units, unit_offsets = _with_jamo(words) if tokenizer.kind == "chars" and tokenizer.fold else words
    offsets = np.zeros_like(unit_offsets)
    smallest, largest = tokenizer.ngram
    sizes = largest - smallest + 2
    if tokenizer.kind == "chars":
        length = units[-1, 1] if len(units) else 0
        spans = np.empty((sizes * (length + 2 * len(units)), 2), np.int64)
        gram_kernels.character_spans(units, unit_offsets, smallest, largest, spans, offsets)
    else:
        spans = np.empty((sizes * len(units), 2), np.int64)
        gram_kernels.word_spans(units, unit_offsets, smallest, largest, tokenizer.kind == "shingles", spans, offsets)
    return Spans(text, spans[: offsets[-1]], offsets)


def normalized_codes(texts: Sequence[str], tokenizer: Tokenizer) -> Array:
    """The texts as the kernels take them: between ``END`` marks, and with ASCII left for them to make small."""
    steps = preparation_of(tokenizer)
    texts = [rewritten(text, steps.ignoring) for text in texts] if steps.ignoring else texts
    return normalize_all(texts, steps.normalizer, word_kernels.END)


def _without(find: Callable[[Array, Array, Array], int], codes: Array) -> Array:
    places = np.empty(len(codes), np.int64)
    count = find(codes, character_classes(), places)
    return codes[: spelling_kernels.drop(codes, places[:count])] if count else codes


def _with_jamo(words: Units) -> Units:
    text, units, offsets = words
    spelled = np.empty((MOST_JAMO + 1) * len(text), np.uint32)
    gram_kernels.spell_jamo(text, units, offsets, _jamo_rows(), spelled)
    return Units(spelled, units[: offsets[-1]], offsets)


@cache
def _jamo_rows() -> Array:
    table = jamo_table()
    letters = np.zeros(max(table) + 1, f"U{MOST_JAMO}")
    letters[list(table)] = list(table.values())
    return letters.view(np.uint32).reshape(-1, MOST_JAMO)
