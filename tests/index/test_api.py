from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from textsim import Index, TextsimError


def test_ids_come_back_as_given_and_are_never_reused():
    index, ids = Index(), [1, "1", np.int64(5), 2**70, "a\0b", "\udc80"]
    index.add(["plum \udc80"] * 6, ids)
    assert [hit.id for hit in index.query("plum", k=None)] == ids
    assert (1 in index, "5" in index, True in index) == (True, False, False)
    index.remove(ids)
    assert index.add(["pear"]) == [2**70 + 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.add(["x", "y"], ["b", "a"]), "stored already"),
        (lambda index: index.add(["x", "y"], ["b", "b"]), "more than once"),
        (lambda index: index.add(["x", "y"], "bc"), "list of ids"),
        (lambda index: index.add(["x"], [1.0]), "string or an integer"),
        (lambda index: index.add(["x"], []), "one id"),
        (lambda index: index.add(["x", "bad"], ["a", "b"], replace=True), "cannot hold"),
        (lambda index: index.add(np.eye(2)), "not vectors"),
        (lambda index: index.query([1, 2]), "not vectors"),
        (lambda index: index.add_new(["x"], ["a"]), "stored already"),
        (lambda index: index.remove(["a", "b"]), "not stored"),
    ],
)
def test_a_failed_call_changes_nothing(call, message):
    index = Index(tokenizer=lambda text: [object()] if text == "bad" else text.split())
    index.add(["plum jam"], ["a"])
    with pytest.raises(TextsimError, match=message):
        call(index)
    assert (list(index), index.query("plum jam")) == (["a"], [("a", 1.0)])


def test_tokens_and_id_sets():
    index = Index()
    index.add([{11, 12, 13}, ["13", "Tea"]])
    assert index.query({13, 14, 15}, metric="jaccard") == [(0, 0.2)]
    assert [index.get(0), index.get(1)] == [{11, 12, 13}, ["13", "Tea"]]


def test_threads_adding_the_same_feed():
    index = Index()

    def feed(_):
        return len(index.add_new(["plum", "", "oil"], ["a", "b", "c"]).added), index.query("oil")

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(feed, range(12))) == [(added, [("c", 1.0)]) for added in [0] * 11 + [3]]
