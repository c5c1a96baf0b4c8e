"""A small sentence model of our own, so that no test needs a download."""

import zlib

import numpy as np

SYNONYMS = {"automobile": "car", "mend": "repair", "k8s": "kubernetes", "자동차": "car", "수리": "repair"}


class ToyModel:
    """Each word has a random vector, which its synonyms share; a text has their sum. It notes what it is asked."""

    def __init__(self):
        self.asked = []

    def encode(self, texts):
        self.asked += texts
        return np.array([sum(map(word_vector, self.words(text))) for text in texts])

    def words(self, text):
        return [word.strip(",.!") for word in text.lower().split()]


class ShortSighted(ToyModel):
    """Drops all past its window without a word, as sentence-transformers does."""

    max_seq_length = 8

    def words(self, text):
        return super().words(text)[: self.max_seq_length]


def word_vector(word):
    return np.random.default_rng(zlib.crc32(SYNONYMS.get(word, word).encode())).normal(size=64)


def cosines(left, right):
    a, b = (ToyModel().encode(list(texts)) for texts in (left, right))
    return a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))
