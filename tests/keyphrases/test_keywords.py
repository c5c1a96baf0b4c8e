import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textsim
from textsim import keywords


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("We propose a Kalman filter for solving inverse problems", {"Kalman filter", "inverse problems"}),
        ("The scheduler quickly drains the job queue.", {"scheduler", "job queue"}),
        ("Distributed systems were tested in C++ and Node.js", {"Distributed systems", "C++", "Node.js"}),
        ("IT budgets: see https://example.org/plan or ann@example.org", {"IT budgets"}),
        ("Solar power\nWind farms", {"Solar power", "Wind farms"}),
        ("neural networks and a Neural Network", {"neural networks"}),
        ("東京大学のチームは自然言語処理を", {"東京大学", "チーム", "自然言語処理"}),
        ("학생들은 자연어 처리와 GPT-4를 효율적으로 공부했다.", {"학생", "자연어 처리", "GPT-4"}),
        ("고양이가 국가의 보물이다\nA history of the water pump", {"고양이", "국가", "보물", "history", "water pump"}),
    ],
)
def test_phrases_are_noun_phrases_as_they_stand(text, phrases):
    assert sorted(keywords([text])[0]) == sorted(phrases)


def test_a_repeated_phrase_leads_and_one_that_every_document_has_does_not():
    assert keywords(["Red wine, green tea, black coffee and green tea"], k=1) == [["green tea"]]
    notices = [f"Acme Corporation. Valve v{number} and a spare gasket" for number in range(30)]
    assert keywords(notices[:1], k=1) == [["Acme Corporation"]]
    assert keywords(notices, k=1)[0] == ["Valve v0"]


def test_stop_words_serve_another_language():
    assert keywords(["Die rote Pumpe und das Ventil"], stop_words=["die", "und", "DAS"]) == [["rote Pumpe", "Ventil"]]


def test_empty_documents_have_none_and_other_input_is_refused():
    assert keywords(["", None, "of the", "12 34"]) == [[]] * 4
    for docs, options in [("one text", {}), (np.eye(2), {}), ([["a", "b"]], {}), (["a"], {"k": 0})]:
        with pytest.raises(textsim.InputError):
            keywords(docs, **options)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*" ,;|\n-.#1", "pump", "Öl", "the", "김치", "를", "들", "車", "\ud800"])).map("".join))
def test_each_phrase_is_in_its_text_and_is_one_tag(text):
    for phrase in keywords([text])[0]:
        assert phrase in text
        assert len(textsim.Tokenizer("tags")(phrase)) == 1
