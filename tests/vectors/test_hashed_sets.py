from collections import Counter

import numpy as np
import pytest

from textsim import Tokenizer
from textsim.vectors import hash_kernels
from textsim.vectors.hashed_sets import Repeats, hash_sets
from textsim.vectors.token_finder import TokenFinder

SHINGLES = Tokenizer("shingles", ngram=2)
LONG_WORD = "x" * 700
TEXTS = ["a b a b a b c", "", "q A b", "회의록 초안", "회의록", f"{LONG_WORD} y", f"k {LONG_WORD} y", "one", "m n o"]


def hashed(texts):
    return hash_sets(TokenFinder(SHINGLES).spans(texts))


def true_shares(texts, others=None):
    sets = [set(SHINGLES(text)) for text in texts]
    counts = Counter(token for text in others or texts for token in set(SHINGLES(text)))
    return [sum(counts[token] > (others is None) for token in own) / max(1, len(own)) for own in sets]


def test_shares_are_the_true_ones_in_a_roomy_table():
    sets, repeats = hashed(TEXTS), Repeats(100_000)
    repeats.add(sets.hashes)
    assert repeats.shared_shares(sets).tolist() == true_shares(TEXTS)


def test_tables_of_separate_blocks_merge_and_tell_the_sides_apart():
    docs, others = TEXTS[:2] + TEXTS[5:], TEXTS[2:5]
    repeats, second = Repeats(100_000), Repeats(100_000)
    repeats.add(hashed(docs).hashes)
    second.add(hashed(others).hashes, of_others=True)
    repeats.merge(second)
    assert repeats.shared_shares(hashed(TEXTS)).tolist() == true_shares(TEXTS)
    assert repeats.shared_shares(hashed(docs), crossed=True).tolist() == true_shares(docs, others)


@pytest.mark.parametrize("n_hashes", [1, 3])
def test_colliding_hashes_keep_sizes_exact_and_only_raise_shares(monkeypatch, n_hashes):
    def colliding(text, spans, hashes):
        hashes[:] = (spans[:, 1] - spans[:, 0]) % n_hashes << 30

    monkeypatch.setattr(hash_kernels, "hash_tokens", colliding)
    sets, repeats = hashed(TEXTS), Repeats(2)
    repeats.add(sets.hashes)
    assert sets.sizes.tolist() == [len(set(SHINGLES(text))) for text in TEXTS]
    assert (repeats.shared_shares(sets) >= true_shares(TEXTS)).all()


def test_levels_rise_with_frequency_and_never_wrap():
    repeats, hashes = Repeats(100), np.arange(5, dtype=np.uint32) << 29
    repeats.add(np.repeat(hashes, [1, 2, 20, 400, 1_000_000]))
    levels = repeats.levels(hashes).tolist()
    assert levels == sorted(set(levels))
    assert (levels[0], levels[-1]) == (0, hash_kernels.TOP_LEVEL)
