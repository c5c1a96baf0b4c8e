import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import textsim
from textsim import Tokenizer, snippet


@pytest.mark.parametrize(
    ("doc", "query", "options", "shown"),
    [
        ("Plum\n\n JAM, plums", "jam plum", {}, "**Plum** **JAM**, plums"),
        ("Straße ﬁle", "strasse file", {}, "**Straße** **ﬁle**"),
        ("the pumps", "the pump", {"tokenizer": Tokenizer(stem="english", stop_words=["the"])}, "the **pumps**"),
        ("김치찌개를 끓이는 치과", "김치 요리", {}, "**김치**찌개를 끓이는 치과"),
        ("물을 끓인다", "물", {}, "**물**을 끓인다"),
        (["web", "machine learning"], "Machine-Learning", {"tokenizer": "tags"}, "web, **machine learning**"),
        ("Pumps leak", "pump", {"tokenizer": lambda text: [w[:4] for w in text.lower().split()]}, "**Pumps** leak"),
        ("one two three four", "five", {"width": 9}, "one two..."),
        ("", "jam", {}, ""),
    ],
)
def test_the_words_that_matched_are_marked(doc, query, options, shown):
    assert str(snippet(doc, query, **options)) == shown


def test_the_stretch_with_the_most_of_the_query_is_chosen():
    doc = "pump pump pump " + "and so on " * 30 + "a water pump failed " + "and so on " * 30
    assert str(snippet(doc, "water pump", width=26)) == "...so on a **water** **pump** failed..."


def test_an_index_marks_by_its_own_tokenizer():
    index = textsim.Index(tokenizer=Tokenizer(stem="english"))
    index.add(["Two pumps failed"], ids=["n1"])
    assert str(index.snippet("n1", "failing pump")) == "Two **pumps** **failed**"
    with pytest.raises(textsim.InputError, match="not stored"):
        index.snippet("n2", "pump")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text("ab 녹차\n½.", max_size=40), st.text("ab 녹차1", max_size=6), st.integers(1, 30))
def test_a_snippet_is_a_line_of_the_text_within_its_width(doc, query, width):
    found = snippet(doc, query, width=width)
    line = found.text.removeprefix("...").removesuffix("...")
    assert len(line) <= width
    assert line in " ".join(doc.split())
    assert "".join(part for part, _ in found.parts()) == found.text
    assert all(part == part.strip() for part, marked in found.parts() if marked)
