import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import brute_dedup, dedup_columns, keepers_of, near_copies

from textsim import METRICS, InputError, Vectorizer, dedup, similarity_matrix
from textsim.deduplication import greedy as walk


def dedup_scores(docs, others=None, metric="cosine"):
    return similarity_matrix(docs, others, metric=metric, vectorizer=Vectorizer(sublinear_tf=True))


@pytest.mark.parametrize("metric", ["cosine", "jaccard", "containment", "overlap"])
@settings(max_examples=20)
@given(
    seed=st.integers(0, 10_000),
    threshold=st.sampled_from([0.1, 0.3, 0.5, 0.6, 0.8, 1.0]),
    keep=st.sampled_from(["first", "last", "longest", "priorities"]),
    budget=st.sampled_from([0, 8]),
)
def test_equals_the_plain_walk(metric, engine, seed, threshold, keep, budget, tune):
    tune(pairs_a_row=budget, spare_pairs=6)
    docs, priorities = near_copies(60, seed), np.random.default_rng(seed).integers(5, size=60)
    key = {"first": int, "last": lambda i: -i, "longest": lambda i: -len(docs[i])}.get(keep, lambda i: -priorities[i])
    result = dedup(docs, metric=metric, threshold=threshold, keep=priorities if keep == "priorities" else keep)
    scores = dedup_scores(docs, metric=metric)
    assert keepers_of(result) == brute_dedup(scores, threshold, sorted(range(60), key=key))
    assert result.score == pytest.approx(scores[result.removed, result.duplicate_of])
    assert sorted([*result.kept, *result.removed]) == list(range(60))
    if METRICS[metric].symmetric:
        assert (np.triu(scores[np.ix_(result.kept, result.kept)], 1) < threshold).all()


@pytest.mark.parametrize("metric", METRICS)
def test_every_metric_within_and_against(metric, engine):
    docs = near_copies(50)
    assert keepers_of(dedup(docs, metric=metric, threshold=0.6)) == brute_dedup(dedup_scores(docs, None, metric), 0.6)
    scores = dedup_scores(docs[20:], docs[:20], metric).round(11)
    expected = {doc: row.argmax() for doc, row in enumerate(scores) if row.max() >= 0.6}
    assert keepers_of(dedup(docs[20:], against=docs[:20], metric=metric, threshold=0.6)) == expected


@pytest.mark.parametrize("metric", ["cosine", "jaccard"])
def test_a_large_group_is_settled_without_its_pairs(metric, monkeypatch):
    seen, at_most = [], walk.at_most
    monkeypatch.setattr(walk, "at_most", lambda found, limit: at_most((seen.append(b.size) or b for b in found), limit))
    notice = " ".join(f"w{number}" for number in range(600))
    result = dedup([f"{notice} id{number}" for number in range(6000)], metric=metric)
    assert [group.tolist() for group in result.groups] == [list(range(6000))]
    assert sum(seen) < 1_000_000  # of 18 million


def test_several_columns_score_by_the_lowest(engine):
    columns = [near_copies(80, seed, vocabulary=4) for seed in (1, 2)]
    blank = [np.array([not doc for doc in column]) for column in columns]
    scores = np.min([np.where(b[:, None] & b, 1, dedup_scores(c)) for c, b in zip(columns, blank, strict=True)], axis=0)
    scores[blank[0] & blank[1]] = 0
    assert keepers_of(dedup_columns(columns, threshold=0.7)) == brute_dedup(scores, 0.7)


def test_a_column_blank_in_both_rows_is_skipped():
    result = dedup_columns([["plum jam", "plum jam", "plum jam", ""], ["", "", "2024", ""]])
    assert (list(result), result.empty.tolist()) == ([(1, 0, 1.0)], [3])


def test_groups_and_pickling(engine):
    result = pickle.loads(pickle.dumps(dedup(["a", "b", "b", "c", "a", "b"], keep="last")))
    assert [group.tolist() for group in result.groups] == [[4, 0], [5, 1, 2]]
    assert result.vectorizer.get_feature_names_out().tolist() == ["a", "b", "c"]
    assert dedup(["a"]).groups == []


@pytest.mark.parametrize("keep", ["best", [1], [1, np.nan], None])
def test_bad_keep(keep):
    with pytest.raises(InputError, match="keep"):
        dedup(["a", "b"], keep=keep)


def test_close_timestamps_as_priorities():
    assert dedup(["a", "a"], keep=[2**60, 2**60 + 1]).kept.tolist() == [1]


DAYS = [datetime.date(2024, 5, 1), None, datetime.date(2025, 5, 1), datetime.date(1950, 5, 1)]


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        np.array(DAYS, "datetime64[D]"),
        list(np.array(DAYS, "datetime64[D]")),
        pd.to_datetime(pd.Series(DAYS)),
        pd.to_datetime(pd.Series(DAYS), utc=True),
        pd.to_datetime(pd.Series(DAYS)).tolist(),
        pd.to_datetime(pd.Series(DAYS)) - pd.Timestamp("2030"),
        pl.Series(DAYS),
        pa.array(DAYS),
    ],
    ids=lambda dates: type(dates).__name__,
)
def test_a_missing_date_ranks_last(dates):
    assert dedup(["a"] * 4, keep=dates).kept.tolist() == [2]
    assert dedup(["a", "b", "c", "b"], keep=dates).removed.tolist() == [1]


def test_labels_name_every_rows_keeper():
    assert dedup(["a", "b", "", "a", "b"], keep="last").labels.tolist() == [3, 4, 2, 3, 4]
