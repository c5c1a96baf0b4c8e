import inspect

import numpy as np
import pandas as pd
import pytest

import textsim

NAMES = ["Harbour Cafe", "Zinc Bar"]
PARAGRAPHS = [" ".join(f"{word}{letter}" for letter in "abcdefghijklmnopqrstuvwxyz") for word in ("plum", "pear")]
RECORDS = [{"id": 1, "name": "Zinc Bar", "city": "York"}, {"id": 2, "name": "Harbour Cafe", "city": "Leeds"}]
EMBEDDINGS = np.random.default_rng(0).normal(size=(3, 32))


@pytest.mark.parametrize(
    ("docs", "keywords", "expected"),
    [
        (NAMES, {}, ("texts", "cosine", True)),
        (NAMES, {"threshold": 0.9}, ("texts", "cosine", True)),
        (NAMES, {"tokenizer": "chars"}, ("texts", "cosine", True)),
        (NAMES, {"verify": False}, ("texts", "cosine", False)),
        (NAMES, {"metric": "cosine"}, ("texts", "cosine", False)),
        (NAMES, {"metric": "jaccard", "verify": True}, ("texts", "jaccard", True)),
        ([{"text": text, "url": "https://example.org"} for text in PARAGRAPHS], {}, ("documents", "cosine", True)),
        (RECORDS, {}, ("records", "auto", True)),
        (RECORDS, {"columns": "name"}, ("texts", "cosine", True)),
        ([{"description": "Rent", "date": "2025-01-01", "amount": -900}], {}, ("records", "auto", True)),
        ([{"tags": ["red", "fruit"]}], {}, ("tags", "jaccard", False)),
        ([["red", "fruit"]], {}, ("tokens", "cosine", False)),
        (EMBEDDINGS, {}, ("vectors", "cosine", False)),
        (pd.DataFrame(EMBEDDINGS), {}, ("vectors", "cosine", False)),
    ],
)
def test_the_defaults_of_dedup(docs, keywords, expected):
    plan = textsim.dedup(docs, **keywords).plan
    assert (plan.kind, plan.metric, plan.verify) == expected


@pytest.mark.parametrize(
    ("docs", "keywords", "expected"),
    [
        (NAMES, {}, ("auto", 0.5)),
        (RECORDS, {}, ("auto", 0.5)),
        (PARAGRAPHS, {}, ("cosine", 0.3)),
        (NAMES, {"threshold": 0.6}, ("cosine", 0.6)),
        (NAMES, {"tokenizer": "chars"}, ("cosine", 0.3)),
        (EMBEDDINGS, {}, ("cosine", 0.3)),
    ],
)
def test_the_defaults_of_match(docs, keywords, expected):
    plan = textsim.match(docs, docs, **keywords).plan
    assert (plan.metric, plan.threshold) == expected


def test_the_plan_says_why_each_column_is_left_out():
    assert str(textsim.dedup(RECORDS).plan) == (
        "Compared name, city as records, at auto 0.5 or more, by average linkage. Left out id (the row's own id)."
    )
    assert textsim.dedup(RECORDS, columns="name").plan.left_out == {"id": "the row's own id", "city": "not named"}


def test_a_foreign_key_or_a_named_id_is_compared():
    orders = [{"order_id": 1, "customer_id": 7, "item": "jam"}, {"order_id": 2, "customer_id": 8, "item": "jam"}]
    assert textsim.dedup(orders).plan.columns == ("customer_id", "item")
    assert textsim.dedup(orders, columns=["order_id", "item"]).plan.columns == ("order_id", "item")


@pytest.mark.parametrize("call", [textsim.dedup, textsim.match])
def test_a_signature_shows_no_default_that_depends_on_the_input(call):
    assert inspect.signature(call).parameters["metric"].default is None
