"""A prefiltered search gives what the ordinary one gives."""

import pickle
import random

import numpy as np
import pytest

import textsim
from textsim import Tokenizer
from textsim.scorers import prefiltered
from textsim.tuning import tuning
from textsim.vectors import hash_kernels

SHINGLES = Tokenizer("shingles", ngram=3)
CASES = [
    {"metric": "jaccard", "tokenizer": SHINGLES, "threshold": 0.6},
    {"metric": "containment", "tokenizer": SHINGLES, "threshold": 0.8},
    {"metric": "overlap", "tokenizer": Tokenizer(ngram=(1, 2), stem="english"), "threshold": 0.9},
    {"metric": "dice", "tokenizer": SHINGLES, "threshold": 0.1},
    {"metric": "cosine", "threshold": 0.8},
    {"metric": "cosine", "tokenizer": str.split, "threshold": 1.0},
    {"metric": "jaccard", "tokenizer": "chars", "threshold": 0.7},
    {"metric": "weighted_jaccard", "threshold": 0.6},
    {"metric": "angular", "threshold": 0.8},
    {"metric": "euclidean", "threshold": 0.65},
]


def documents():
    """Strangers, small groups of edited copies, one large group, a common footer, and empty texts."""
    rng = random.Random(0)
    words = [f"word{number}" for number in range(3000)] + ["회의록", "초안", "Café", "-1,5", "C++"] * 40
    docs = [rng.choices(words, k=rng.choice([1, 4, 30, 60])) for _ in range(120)]
    docs += [[word for word in rng.choice(docs) if rng.random() > rng.choice([0, 0.03, 0.2])] for _ in range(90)]
    template = rng.choices(words, k=25)
    docs += [template + rng.choices(words, k=rng.choice([0, 2, 40])) for _ in range(50)] + [[], ["?!"]]
    rng.shuffle(docs)
    return list(map(" ".join, docs))


DOCS = documents()


@pytest.fixture
def both_ways(monkeypatch):
    """Runs a job the ordinary way, and then prefiltered in many small steps."""

    def run(job, *inputs, **options):
        ordinary = job(*inputs, **options)
        with monkeypatch.context() as patch:
            patch.setattr(tuning, "prefilter_always", True)
            patch.setattr(tuning, "step_size", 1000)
            result = job(*inputs, **options)
        assert isinstance(result.run.fitted.scorer, prefiltered.PrefilteredScorer)
        assert len(ordinary) > 3
        assert [pair[:2] for pair in result] == [pair[:2] for pair in ordinary]
        assert result.score == pytest.approx(ordinary.score, abs=1e-12)
        return result, ordinary

    return run


@pytest.mark.parametrize("options", CASES, ids=lambda options: options["metric"])
def test_the_answers_are_the_same(both_ways, options):
    result, ordinary = both_ways(textsim.dedup, DOCS, keep="longest", **options)
    assert result.empty.tolist() == ordinary.empty.tolist() != []
    both_ways(textsim.dedup, DOCS[:100], against=DOCS[100:], **options)
    both_ways(textsim.pairs, DOCS, **options)
    both_ways(textsim.pairs, DOCS[:100], DOCS[100:], **options)


@pytest.mark.parametrize("options", [CASES[0], CASES[4]], ids=["hashed", "counted"])
def test_all_that_a_result_offers_still_works(both_ways, options):
    both_ways(textsim.dedup, DOCS, same=[row % 3 or None for row in range(len(DOCS))], **options)
    both_ways(textsim.dedup, DOCS, linkage="average", **options)
    result, ordinary = both_ways(textsim.dedup, DOCS, **options)
    left, right, score = min(result, key=lambda pair: pair.score)
    for each in (result, pickle.loads(pickle.dumps(result))):
        explanation = each.explain(left, right)
        assert explanation.score == pytest.approx(score)
        assert dict(explanation.shared) == pytest.approx(dict(ordinary.explain(left, right).shared))
    assert result.vectorizer.vocabulary_ == ordinary.vectorizer.vocabulary_
    assert result.report() == ordinary.report()


@pytest.mark.parametrize("options", [CASES[0], CASES[1], CASES[4] | {"threshold": 0.3}])
def test_a_group_that_does_not_fit_is_searched_in_tiles(both_ways, monkeypatch, options):
    monkeypatch.setattr(prefiltered, "free_memory", lambda: 0)
    both_ways(textsim.pairs, DOCS[:200], **options)


@pytest.mark.parametrize("bits", [0, 3, 9])
@pytest.mark.parametrize("options", CASES[:2], ids=["jaccard", "containment"])
def test_colliding_hashes_change_nothing(both_ways, monkeypatch, options, bits):
    hash_tokens = hash_kernels.hash_tokens

    def colliding(text, spans, hashes):
        hash_tokens(text, spans, hashes)
        hashes &= np.uint32((1 << 32) - (1 << 32 - bits))

    monkeypatch.setattr(hash_kernels, "hash_tokens", colliding)
    both_ways(textsim.pairs, DOCS, **options)
