import numpy as np
import pytest
from samples import dedup_columns

import textsim
from textsim.review import threshold_analysis as thresholds


def drifting(count, seed=0):
    """Texts that are edits of earlier ones, so that chains abound."""
    random, docs = np.random.default_rng(seed), []
    for _ in range(count):
        words = list(
            docs[random.integers(len(docs))] if docs and random.random() < 0.7 else random.integers(3000, size=10)
        )
        for at in random.integers(len(words), size=random.integers(4)):
            words[at] = random.integers(3000)
        docs.append(words[: random.integers(len(words) - 1, len(words) + 1)] if len(words) > 6 else words)
    return [" ".join(f"w{word}" for word in words) for words in docs]


DOCS = [*drifting(120), "", None]
RUNS = {
    "first": ([DOCS], {}),
    "longest": ([DOCS], {"keep": "longest", "metric": "jaccard", "threshold": 0.65}),
    "priorities": ([DOCS], {"keep": np.arange(len(DOCS)) % 7, "threshold": 1}),
    "containment": ([DOCS], {"metric": "containment", "keep": "last"}),
    "against": ([DOCS[60:]], {"against": [DOCS[:60]]}),
    "columns": ([DOCS, [doc and doc[:20] * (at % 3 > 0) for at, doc in enumerate(DOCS)]], {}),
    "vectors": ([np.random.default_rng(0).random((80, 2))], {"metric": "euclidean", "threshold": 0.9}),
    "low": ([DOCS], {"threshold": 0.05}),
    "average": ([DOCS], {"linkage": "average"}),
    "connected": ([DOCS], {"linkage": "connected", "same": np.arange(len(DOCS)) % 2}),
    "keys": ([DOCS], {"same": np.arange(len(DOCS)) % 2}),
    "decisions": ([DOCS], {"same": [None, "a", "b"] * 40 + [None] * 2, "decisions": [(0, 90, True), (0, 1, False)]}),
}


def surveyed(columns, **keywords):
    result = dedup_columns(columns, **{"metric": "cosine"} | keywords)
    return result, thresholds.survey(result.run)


def true_count(columns, keywords, threshold):
    return len(dedup_columns(columns, **{"metric": "cosine"} | keywords | {"threshold": threshold}))


@pytest.mark.parametrize("pairs_held", [10**6, 10])
@pytest.mark.parametrize("run", RUNS)
def test_small_input_is_counted_exactly(run, pairs_held, tune):
    tune(pairs_held=pairs_held)
    columns, keywords = RUNS[run]
    outcomes = surveyed(columns, **keywords)[1].outcomes
    assert len({outcome.documents for outcome in outcomes}) > 2
    assert outcomes == [(step, true_count(columns, keywords, step), True) for step, *_ in outcomes]


@pytest.mark.parametrize("run", RUNS)
def test_an_estimate_is_never_called_exact_unless_it_is(run, tune):
    tune(exact_analysis_rows=0)
    columns, keywords = RUNS[run]
    for step, removed, exact in surveyed(columns, **keywords)[1].outcomes:
        assert removed == pytest.approx(true_count(columns, keywords, step), abs=0 if exact else 10)


def test_a_sample_estimates_chains_of_edits(tune):
    tune(exact_analysis_rows=0, analysis_sample_rows=400)
    docs = drifting(2000)
    survey = surveyed([docs])[1]
    assert survey.searched == 400
    for step, removed, exact in survey.outcomes:
        assert exact == (step == 0.8)
        assert removed == pytest.approx(true_count([docs], {}, step), rel=0.1)


def test_thresholds_that_nearly_every_pair_meets_are_left_out(tune):
    tune(exact_analysis_rows=0, pairs_held=5000)
    assert surveyed([DOCS], metric="angular")[1].outcomes[0].threshold == 0.6


def test_the_nearest_kept_pairs_are_those_of_brute_force():
    result, survey = surveyed([DOCS])
    scores = textsim.similarity_matrix(DOCS, vectorizer=result.vectorizer)
    best = np.tril(scores[np.ix_(result.kept, result.kept)], -1).max(axis=1)
    assert survey.near.score == pytest.approx(np.sort(best[best >= 0.5])[::-1])
    assert survey.near.score == pytest.approx(scores[survey.near.left, survey.near.right])


def test_a_corpus_given_as_an_iterator_is_not_needed_again():
    assert surveyed([DOCS], corpus=iter(DOCS[:50]))[1].outcomes == surveyed([DOCS], corpus=DOCS[:50])[1].outcomes
