import numpy as np
import pytest
from samples import near_copies

from textsim import METRICS, distance, explain, similarity


@pytest.mark.parametrize("metric", METRICS)
def test_the_parts_add_up(metric):
    a, b, corpus = "w1 w2 w2 w3 w7", "w1 w2 w5 w7 w7", near_copies(30)
    why = explain(a, b, metric, corpus=corpus)
    assert (why.score, why.distance) == (similarity(a, b, metric, corpus=corpus), distance(a, b, metric, corpus=corpus))
    assert [set(dict(side)) for side in (why.shared, why.only_a, why.only_b)] == [{"w1", "w2", "w7"}, {"w3"}, {"w5"}]
    if METRICS[metric].distance_range[1] == np.inf:
        assert why.to_pandas().weight.sum() == pytest.approx(why.distance)
    else:
        assert sum(weight for _, weight in why) + why.rest == pytest.approx(why.score)
        assert bool(why.rest) == (metric == "pearson")


def test_vectors_are_explained_by_column():
    why = explain([1, 5, 0], [2, 5, 3], "manhattan")
    assert (dict(why.shared), dict(why.only_b)) == ({0: 1, 1: 0}, {2: 3})


def test_an_empty_document_is_named():
    assert str(explain("", "plum")).startswith("cosine similarity 0.0000, distance 1.0000; a is empty")


def test_terms_stay_text():
    why = explain(["<b>", "\x1b[2J"], ["<b>"])
    assert "\x1b" not in str(why)
    assert "&lt;b&gt;" in why._repr_html_()
