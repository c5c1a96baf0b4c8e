"""NLTK's objects go straight into the calls, and its metrics agree with ours. Nothing here needs NLTK's data."""

import pickle

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import edit_distance, jaccard_distance
from nltk.stem import LancasterStemmer, PorterStemmer, SnowballStemmer
from nltk.tokenize import RegexpTokenizer, TreebankWordTokenizer, TweetTokenizer

import textsim
from textsim import Index, InputError, Tokenizer, Vectorizer

DOCS = ["The foxes don't jump :-)", "The fox doesn't jump!", "Generously running dogs", "The foxes don't jump :-)"]
words = st.text("abc", min_size=1, max_size=8)
token_lists = st.lists(st.sampled_from(["plum", "Plum", "jam", ",", "n't"]), min_size=2, max_size=8)


@pytest.mark.parametrize("tokenizer", [TreebankWordTokenizer(), TweetTokenizer(), RegexpTokenizer(r"\w+")])
def test_a_tokenizer_gives_the_results_of_its_tokens(tokenizer):
    tokens = tokenizer.tokenize_sents(DOCS)
    assert textsim.similarity_matrix(DOCS, tokenizer=tokenizer) == pytest.approx(textsim.similarity_matrix(tokens))
    assert textsim.dedup(DOCS, metric="jaccard", tokenizer=tokenizer).removed.tolist() == [3]
    assert textsim.dedup(DOCS, tokenizer=tokenizer).removed.tolist() == [3]
    assert set(Vectorizer(tokenizer).fit(DOCS).vocabulary_) == set().union(*tokens)
    index = Index(tokenizer=tokenizer)
    index.add(DOCS)
    assert index.query(DOCS[2], k=1) == [(2, 1.0)]


@pytest.mark.parametrize("stemmer", [PorterStemmer(), LancasterStemmer(), SnowballStemmer("english")])
def test_a_stemmer_stems_our_words(stemmer, engine, tmp_path):
    vectorizer = Vectorizer(Tokenizer(stem=stemmer)).fit(DOCS)
    assert set(vectorizer.vocabulary_) == {stemmer.stem(word) for doc in DOCS for word in Tokenizer()(doc)}
    assert (pickle.loads(pickle.dumps(vectorizer)).transform(DOCS) != vectorizer.transform(DOCS)).nnz == 0
    with pytest.raises(InputError, match="cannot be stored"):
        vectorizer.save(tmp_path / "vectorizer.json")


@given(a=token_lists, b=token_lists)
def test_jaccard_is_nltks(a, b):
    assert textsim.distance(nltk.Text(a), nltk.Text(b), "jaccard") == pytest.approx(jaccard_distance(set(a), set(b)))
    expected = jaccard_distance(set(nltk.bigrams(a)), set(nltk.bigrams(b)))
    assert textsim.distance(nltk.bigrams(a), set(nltk.bigrams(b)), "jaccard") == pytest.approx(expected)


@given(a=words, b=words)
def test_edit_distances_are_nltks(a, b):
    assert textsim.distance(a, b, "levenshtein") == edit_distance(a, b)
    assert textsim.distance(a, b, "damerau_levenshtein") == edit_distance(a, b, transpositions=True)
    assert textsim.distance(a, b, "indel") == edit_distance(a, b, substitution_cost=2)
