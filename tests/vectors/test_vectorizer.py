import json
import pickle
from pathlib import Path

import joblib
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


@pytest.mark.parametrize("tokenizer", ["words", Tokenizer("words", fold=True)], ids=["kind", "Tokenizer"])
def test_grid_search_over_the_tokenizers_settings(tokenizer):
    docs, labels = ["dog bites man", "man bites dog"] * 3, [0, 1] * 3  # only pairs of words tell these apart
    pipeline = make_pipeline(Vectorizer(tokenizer), KNeighborsClassifier(1))
    search = GridSearchCV(pipeline, {"vectorizer__tokenizer__ngram": [1, (1, 2)]}, cv=3).fit(docs, labels)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    assert "dog bites" in search.best_estimator_[0].vocabulary_
    assert "dog bites" not in pipeline.fit(docs, labels)[0].vocabulary_


def test_a_fitted_vectorizer_outlasts_a_change_to_its_tokenizer():
    fitted = Vectorizer(Tokenizer()).fit(["plum jam"]).set_params(tokenizer__ngram=2)
    assert fitted.transform(["plum jam"]).nnz == 2
    assert fitted.fit(["plum jam"]).vocabulary_ == {"plum jam": 0}


@pytest.mark.filterwarnings("error")
def test_a_named_tokenizer_warns_of_ready_tokens():
    with pytest.warns(UserWarning, match="tokens already"):
        fitted = Vectorizer("chars").fit([["plum", "jam"]])
    with pytest.warns(UserWarning, match="tokens already"):
        fitted.transform([["plum"]])
    for quiet in ("auto", "tags", Tokenizer(rules=1)):
        Vectorizer(quiet).fit([["plum", "jam"]])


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


def test_a_version_1_file_keeps_its_rules_when_saved_again(tmp_path):
    Vectorizer.load(Path(__file__).with_name("vectorizer-v1.json")).save(tmp_path / "v.json")
    assert json.loads((tmp_path / "v.json").read_text())["version"] == 2
    assert Vectorizer.load(tmp_path / "v.json").tokenizer == Tokenizer("tags", aliases={"js": "javascript"}, rules=1)


def test_version_2_files_still_open():
    vectorizer = Vectorizer.load(Path(__file__).with_name("vectorizer-v2.json"))
    assert vectorizer.tokenizer == Tokenizer("words", stem="english", fold=True, ignore="markup", rules=2)
    columns = vectorizer.transform(["<i>MUÑOZ</i> paying −1.000.000 or -1000"]).indices
    assert sorted(vectorizer.get_feature_names_out()[columns]) == ["-1000", "munoz", "pay"]


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pipeline_that_the_first_release_saved_gives_its_vectors(engine):
    """It joins a default vectorizer and a stemming one. The expected weights are that release's own."""
    pipeline = joblib.load(Path(__file__).with_name("pipeline-v1.joblib"))
    plain = [0.377964, 0.377964, 0.377964, 0, 0, 0.755929, 0, 0]
    stemmed = [0.381614, 0.381614, 0.381614, 0, 0.646129, 0, 0.381614]
    vectors = pipeline.transform(["-42.50 S4+ S4+ universities 10,000"]).toarray()
    np.testing.assert_allclose(vectors, [plain + stemmed], atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pipeline_that_the_second_release_saved_gives_its_vectors(engine):
    pipeline = joblib.load(Path(__file__).with_name("pipeline-v2.joblib"))
    row = pipeline.transform(["jams at −1,5 Café"])
    assert pipeline.get_feature_names_out()[row.indices].tolist() == ["-1.5", "cafe", "jam"]
    np.testing.assert_allclose(row.data, 0.5774, atol=1e-4)
    assert textsim.similarity("jam oil", "jams", vectorizer=pipeline[0]) == pytest.approx(0.5**0.5)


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
