import pickle

import pandas as pd
import polars as pl
import pytest
from samples import near_copies

import textsim
from textsim.scorers.table import SCORERS

JAMS = pd.Series(["plum jam", "engine oil", "<b>Plum</b> jam", "Plum jam!"], index=["p", "e", "b", ("x", 1)])


def results():
    index = textsim.Index()
    return [
        textsim.pairs(JAMS, threshold=0.3),
        textsim.dedup(JAMS, threshold=0.3),
        textsim.match(JAMS, JAMS),
        textsim.cluster(JAMS, 2),
        textsim.explain("plum jam", "plum tart"),
        index.add_new(JAMS, ids=[1, "e", "b", 4], threshold=0.3),
        index.query("plum oil"),
    ]


@pytest.mark.parametrize("result", results(), ids=lambda result: type(result).__name__)
def test_every_result_is_a_table(result):
    frame = result.to_pandas()
    assert len(frame) > 1
    assert (result.to_polars().columns, len(result.to_polars())) == (list(frame), len(frame))
    assert isinstance(result.to_polars(), pl.DataFrame)
    assert "<table>" in result._repr_html_()
    assert "<b>Plum" not in result._repr_html_()


def test_a_notebook_shows_the_first_rows_with_their_texts():
    html = textsim.dedup(["plum jam"] * 500)._repr_html_()
    assert (html.count("<tr>"), html.count("plum jam"), "499 removed" in html) == (12, 20, True)


def test_index_labels_stand_beside_the_positions():
    assert textsim.dedup(JAMS, metric="cosine").to_pandas().values.tolist() == [[3, 0, 1.0, ("x", 1), "p"]]
    assert list(textsim.match(["engine"], JAMS, metric="cosine").to_pandas().iloc[0].items())[-1] == (
        "right_label",
        "e",
    )
    assert textsim.cluster(JAMS, 2).to_pandas().index_label.tolist() == list(JAMS.index)
    frame = JAMS.to_frame("text")
    assert textsim.dedup(frame, metric="cosine").to_pandas().duplicate_of_label.tolist() == ["p"]
    assert list(textsim.dedup(JAMS.reset_index(drop=True)).to_pandas()) == ["removed", "duplicate_of", "score"]


@pytest.mark.parametrize("metric", [name for name, entry in SCORERS.items() if not entry.only_ranks])
def test_a_result_explains_its_own_scores_even_after_pickling(metric):
    docs, options = near_copies(30), {"metric": metric, "threshold": 0.1, "progress": lambda *_: None}
    for result in (textsim.dedup(docs, **options), textsim.match(docs[:9], docs[9:], **options)):
        result = pickle.loads(pickle.dumps(result))
        assert len(result)
        assert [result.explain(left, right).score for left, right, _ in result] == pytest.approx(result.score)


@pytest.mark.parametrize(("i", "j"), [(2, 0), (0, 1), (-1, 0), (0.0, 0), ("p", 0)])
def test_explain_takes_positions(i, j):
    with pytest.raises(textsim.InputError, match="must be a position"):
        textsim.match(["plum", "jam"], ["plum"]).explain(i, j)


def test_progress_ends_with_the_call(tune):
    tune(tile_rows=16)
    stages = []
    result = textsim.dedup(near_copies(), progress=lambda stage, *_: stages.append(stage))
    during = len(stages)
    result.report()
    assert len(stages) == during > 0
