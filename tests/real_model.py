"""The one test that downloads a model. Its name keeps it out of a plain ``pytest``, so name this file to run it."""

import pytest

import textsim

MODEL = "sentence-transformers/all-MiniLM-L6-v2"


def test_a_real_model_finds_a_paraphrase_and_reads_a_long_text_to_its_end(capfd):
    docs = ["Stock markets fell on Monday", "How to mend a punctured bicycle tyre", "A recipe for plum jam"]
    found = textsim.nearest(["fixing my bike's flat"], docs, k=1, model=MODEL)
    why = found.explain(0, 1)
    assert found.right.tolist() == [1]
    assert why.model.weight > why.score / 2
    assert sum(weight for _, weight in why.shared) + why.model.weight == pytest.approx(found.score[0])
    assert "Loading" not in capfd.readouterr().err

    # The library alone would cut both texts within their common start, and score them 1.
    start = "The committee met again and read the minutes. " * 35
    a, b = (start + f"{doc}. " * 70 for doc in docs[:2])
    assert textsim.similarity(a, b, model=MODEL, blend=1) < 0.8
