import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from samples import near_copies
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

import textsim
from textsim import InputError, Tokenizer, Vectorizer

DOCS = [*near_copies(), "무선 청소기 추천"]
FRESH = ["w1 w2 unseen", "", "청소기"]


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"sublinear_tf": True},
        {"use_idf": False, "norm": None},
        {"binary": True, "norm": "l1"},
        {"min_df": 3, "max_df": 0.3},
        {"max_features": 17},
        {"min_df": 0.05, "max_df": 30, "max_features": 9, "binary": True},
    ],
)
def test_same_numbers_as_scikit_learn(settings, engine):
    ours, theirs = Vectorizer(**settings), TfidfVectorizer(analyzer=Tokenizer(), **settings)
    np.testing.assert_allclose(ours.fit_transform(DOCS).toarray(), theirs.fit_transform(DOCS).toarray(), rtol=1e-13)
    np.testing.assert_allclose(ours.transform(FRESH).toarray(), theirs.transform(FRESH).toarray(), rtol=1e-13)
    assert ours.get_feature_names_out().tolist() == theirs.get_feature_names_out().tolist()
    assert ours.vocabulary_ == theirs.vocabulary_


def test_grid_search_over_a_pipeline():
    docs, labels = ["plum jam", "plum tart", "jam tart", "engine oil", "diesel oil", "diesel engine"], [0] * 3 + [1] * 3
    pipeline = make_pipeline(Vectorizer(), KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"vectorizer__tokenizer": ["words", Tokenizer("chars")]}, cv=3).fit(docs, labels)
    assert search.predict(["oil", "plum"]).tolist() == [1, 0]


def test_clone_and_pickle(engine):
    fitted = Vectorizer(Tokenizer("chars")).fit(DOCS)
    assert (pickle.loads(pickle.dumps(fitted)).transform(FRESH) != fitted.transform(FRESH)).nnz == 0
    with pytest.raises(NotFittedError):
        clone(fitted).transform(FRESH)


def test_an_unfitted_vectorizer_is_left_unfitted():
    vectorizer = Vectorizer("chars")
    assert textsim.similarity("color", "colour", vectorizer=vectorizer) > 0.5
    assert not hasattr(vectorizer, "idf_")


def test_nothing_but_empty_documents():
    assert Vectorizer().fit(["", None]).transform(["plum"]).shape == (1, 0)


def test_pruned_words_stay_ignored_and_unseen_ones_count():
    vectorizer = Vectorizer(min_df=2).fit(["plum jam", "plum jam rare"])
    assert textsim.similarity("plum jam rare", "plum jam", vectorizer=vectorizer) == 1.0
    assert textsim.similarity("plum jam new", "plum jam", vectorizer=vectorizer) < 0.6


@pytest.mark.parametrize("metric", textsim.METRICS)
def test_saved_vectorizer_gives_the_same_scores(metric, tmp_path):
    fitted = Vectorizer(Tokenizer(ngram=(1, 2), stop_words=["w0"]), min_df=2, sublinear_tf=True).fit(DOCS)
    fitted.save(tmp_path / "v.json")
    loaded = Vectorizer.load(tmp_path / "v.json")
    before, after = (textsim.similarity_matrix(DOCS[:9] + FRESH, metric=metric, vectorizer=v) for v in (fitted, loaded))
    assert np.array_equal(before, after)
    assert loaded.get_params() == fitted.get_params()


def test_version_1_files_still_open():
    vectorizer = Vectorizer.load(Path(__file__).with_name("vectorizer-v1.json"))
    assert vectorizer.get_feature_names_out().tolist() == ["javascript", "python"]
    seen, unseen = np.log(4 / 3) + 1, np.log(4) + 1
    score = textsim.similarity("JS, rust, go", "javascript", vectorizer=vectorizer)
    assert score == pytest.approx(seen / np.hypot(seen, unseen))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer"),
        ({"format": "x"}, "not a saved"),
        ({"columns": [5]}, "damaged"),
        ({"terms": 3}, "damaged"),
    ],
)
def test_foreign_files_are_refused(change, message, tmp_path):
    path = tmp_path / "v.json"
    Vectorizer().fit(["plum"]).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=message):
        Vectorizer.load(path)


def test_a_function_cannot_be_saved(tmp_path):
    with pytest.raises(InputError, match="function"):
        Vectorizer(str.split).fit(["plum"]).save(tmp_path / "v.json")
    assert not list(tmp_path.iterdir())
