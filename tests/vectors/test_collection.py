import warnings

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import HashingVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import Normalizer

import textsim
from textsim import InputError, similarity, similarity_matrix

TEXTS = ["plum jam", None, "plum tart"]
NUMBERS = [[1, 2, 0], [0, 0, 0], [3, 1, 1]]


@pytest.mark.parametrize(
    "wrap",
    [
        tuple,
        iter,
        pl.Series,
        pa.array,
        lambda texts: pa.chunked_array([texts]),
        lambda texts: np.array(texts, object),
        lambda texts: pd.Series(texts, index=[7, 3, 5], dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: [text and text.split() for text in texts],
        lambda texts: pd.Series([text and np.array(text.split(), object) for text in texts]),
    ],
)
def test_text_containers(wrap):
    assert np.array_equal(similarity_matrix(wrap(TEXTS)), similarity_matrix(TEXTS))


@pytest.mark.parametrize(
    "wrap",
    [
        np.array,
        pd.DataFrame,
        pd.Series,
        sparse.coo_matrix,
        sparse.csc_array,
        lambda rows: pd.DataFrame(rows, dtype="Int64"),
        lambda rows: pl.DataFrame(rows, orient="row"),
        lambda rows: np.array(rows, np.uint8),
        lambda rows: np.asfortranarray(rows, np.float32),
        lambda rows: list(sparse.csr_matrix(rows)),
        lambda rows: [rows[0], None, np.array(rows[2])],
    ],
)
def test_vector_containers(wrap):
    expected = textsim.distance_matrix(NUMBERS, metric="manhattan")
    assert np.array_equal(textsim.distance_matrix(wrap(NUMBERS), metric="manhattan"), expected)


@pytest.mark.parametrize(
    ("docs", "message"),
    [
        ("plum jam", "Put it in a list"),
        ({"a": "plum"}, "values"),
        (pd.DataFrame({"text": ["plum"]}), "one column"),
        (["plum", 5], r"docs\[1\] is of type int"),
        (["plum", b"jam"], "Decode"),
        ([["plum", 5]], r"docs\[0\] holds int and str"),
        (["plum", [1, 2]], r"docs\[1\] is a vector"),
        ([[1, 2], [1, np.nan]], r"docs\[1\] holds NaN"),
        (sparse.csr_array([[0, 0], [0, 1], [np.inf, 1]]), r"docs\[2\] holds NaN"),
        ([[1, 2], [1, 2, 3]], r"docs\[1\] has 3 dimensions"),
        (np.zeros((2, 2, 2)), "two dimensions"),
        (7, "collection"),
        (np.array("plum"), "collection"),
        (np.array([["plum jam"], ["pear"]]), "ravel"),
        ([pd.DataFrame({"text": ["plum"]})], "one column"),
        (pd.DataFrame([[1], [None]], dtype="Int64"), r"docs\[1\] holds NaN"),
        ([[10**400]], "fit a float"),
    ],
)
def test_errors_name_the_place(docs, message):
    with pytest.raises(InputError, match=message):
        similarity_matrix(docs)


@pytest.mark.parametrize(
    ("a", "b", "options", "message"),
    [
        ([11, 12], [12, 13], {"metric": "jaccard"}, r"set\(\.\.\.\)"),
        (range(1, 4), range(7, 10), {"metric": "jaccard"}, "set"),
        ("a", "b", {"tokenizer": lambda text: [[text]]}, "list of tokens"),
        (["a"], ["b"], {"vectorizer": TfidfVectorizer()}, "could not read"),
        ([1, 2], [1, 2, 3], {}, "dimensions"),
        ([1, 2], "plum", {}, "one kind"),
        ([1, 2], [1, 2], {"tokenizer": "chars"}, "vectors already"),
        ("a", "b", {"p": 3}, "minkowski"),
        ("a", "b", {"metric": "minkowski", "p": 0.5}, "at least 1"),
        ("a", "b", {"metric": "cosin"}, "Choose from"),
        ("a", "b", {"treshold": 1}, "Unknown option"),
        ("a", "b", {"n_jobs": 0}, "n_jobs"),
        ("a", "b", {"tokenizer": str.lower}, "list of tokens"),
        ("a", "b", {"tokenizer": "chars", "vectorizer": HashingVectorizer()}, "not both"),
        ("a", "b", {"vectorizer": "tfidf"}, "transform or encode"),
        ([1, -2], [1, 2], {"metric": "weighted_jaccard"}, "negative"),
    ],
)
def test_bad_options(a, b, options, message):
    with pytest.raises(InputError, match=message):
        similarity(a, b, **options)


@pytest.mark.parametrize("metric", textsim.METRICS)
def test_input_is_never_modified(metric, engine):
    data, indices = np.array([2.0, 0.0, 1.0, 1.0, 3.0, 1.0]), np.array([2, 1, 0, 0, 2, 0])
    untidy = sparse.csr_matrix((data.copy(), indices.copy(), [0, 4, 6]), (2, 3))
    tidy = sparse.csr_matrix(untidy.toarray())
    for array in (tidy.data, tidy.indices, tidy.indptr):
        array.flags.writeable = False
    found = [list(textsim.pairs(matrix, metric=metric, threshold=0.1)) for matrix in (untidy, tidy)]
    assert found[0] == found[1]
    assert (untidy.data.tolist(), untidy.indices.tolist()) == (data.tolist(), indices.tolist())


class VowelEncoder:
    def encode(self, texts):
        return np.array([[1 + text.count(vowel) for vowel in "aeiou"] for text in texts], np.float32)


def test_an_encoder_never_matches_empty_documents():
    result = textsim.dedup(["", "plum jam", None, "jam plum", " ?"], vectorizer=VowelEncoder())
    assert (list(result), result.empty.tolist()) == ([(3, 1, 1.0)], [0, 2, 4])
    assert similarity("", "", vectorizer=VowelEncoder()) == 0.0


def test_scikit_learn_vectorizers(engine):
    docs = ["plum jam", "plum tart", "jam plum"]
    np.testing.assert_allclose(similarity_matrix(docs, vectorizer=TfidfVectorizer()), similarity_matrix(docs))
    assert list(textsim.pairs(docs, vectorizer=HashingVectorizer(n_features=1 << 21))) == [(0, 2, 1.0)]
    assert [term for term, _ in textsim.explain(*docs[:2], vectorizer=TfidfVectorizer().fit(docs))] == ["plum"]


def test_a_frame_of_one_row_is_a_vector():
    frame = pd.DataFrame({"x": [1, 0], "y": [0, 1]})
    assert similarity(frame.iloc[[0]], frame.iloc[[1]]) == 0


def test_a_foreign_vectorizer_comes_back_fitted():
    docs = ["plum jam", "plum tart", "engine oil"]
    found = textsim.nearest(docs, vectorizer=TfidfVectorizer())
    assert similarity(*docs[:2], vectorizer=found.vectorizer) == pytest.approx(found.score[0])
    assert len(textsim.pairs(["", None], vectorizer=TfidfVectorizer())) == 0


def test_texts_of_unknown_words_are_not_copies():
    corpus = ["plum jam", "pear tart"]
    assert len(textsim.dedup(["xx", "yy"], metric="seuclidean", corpus=corpus)) == 0
    assert len(textsim.dedup(["xx", "yy"], metric="euclidean", vectorizer=TfidfVectorizer().fit(corpus))) == 0


def test_an_encoder_may_have_any_attributes():
    encoder = VowelEncoder()
    encoder._settings, encoder._model = {"device": "cpu"}, object()
    assert similarity("plum jam", "jam plum", vectorizer=encoder, corpus=["plum"]) == 1.0


@pytest.mark.parametrize("first", [TfidfVectorizer(), make_union(make_pipeline(TfidfVectorizer(), Normalizer()))])
def test_an_unfitted_pipeline_is_copied_and_fitted(first):
    docs = ["plum jam", "plum tart", "engine oil", "diesel oil"]
    pipeline = make_pipeline(first, TruncatedSVD(2, random_state=0), Normalizer())
    rows = clone(pipeline).fit_transform(docs)
    np.testing.assert_allclose(similarity_matrix(docs, vectorizer=pipeline), rows @ rows.T, atol=1e-12)
    assert not hasattr(pipeline[1], "components_")
    np.testing.assert_allclose(similarity_matrix(docs[:2], vectorizer=pipeline.fit(docs)), (rows @ rows.T)[:2, :2])


@pytest.mark.parametrize("metric", [name for name in textsim.METRICS if name != "mahalanobis"])
def test_rows_with_billions_of_columns(metric, engine):
    narrow, columns = np.array([[1.0, 2, 0], [0, 2, 5], [1, 2, 0.5]]), np.array([5, 2**31 + 7, 2**40 - 1])
    rows = sparse.csr_array(narrow)
    wide = sparse.csr_array((rows.data, columns[rows.indices], rows.indptr), (3, 2**40))
    expected = similarity_matrix(narrow, metric="cosine" if metric == "pearson" else metric)  # the mean is all but 0
    np.testing.assert_allclose(similarity_matrix(wide, metric=metric), expected)
    assert similarity(wide[[0]], wide[[1]], metric, corpus=wide) == pytest.approx(expected[0, 1])
    assert textsim.nearest([*(wide[[row]] for row in range(3)), None], metric=metric, k=1).right[0] == 2
    if metric == "cosine":
        assert [term for term, _ in textsim.explain(wide[[0]], wide[[1]])] == [2**31 + 7]


@pytest.mark.parametrize(
    "call",
    [
        lambda docs, **options: similarity(*docs, **options),
        textsim.dedup,
        lambda docs, tokenizer: textsim.Index(tokenizer=tokenizer).add(docs),
    ],
)
def test_a_tokenizer_that_meets_ready_tokens_is_a_warning(call):
    with pytest.warns(UserWarning, match="tokens already"):
        call([["plum"], ["plums"]], tokenizer="chars")
    with warnings.catch_warnings(action="error"):
        call([["plum"], ["plums"]], tokenizer="tags")
        call(["plum", []], tokenizer="chars")
        textsim.match([["plum"]], [["plum"]])
