import numpy as np
import pytest
from samples import brute_nearest, brute_pairs, near_copies

import textsim
from textsim.search.found import in_order, joined


@pytest.mark.parametrize("metric", ["cosine", "containment", "overlap"])
def test_only_the_pairs_that_agree_are_found(metric, engine, tune):
    tune(small_block_rows=12)
    docs, rng = [doc or "w1" for doc in near_copies(70, vocabulary=15)], np.random.default_rng(0)
    keys = np.column_stack([rng.choice([-1, 0, 0, 0, 1, 2], 70), rng.choice([-1, *[0] * 5, 1], 70)])
    scorer, rows = textsim.dedup(docs, metric=metric).run.fitted.scorer, np.arange(70)
    agree = ((keys[:, None] == keys) | (keys[:, None] < 0) | (keys < 0)).all(axis=2)
    scores, search = scorer.grid(rows, rows) * agree, scorer.keyed_search(0.5 - 1e-9, keys)
    np.testing.assert_equal(in_order(joined(search.pairs(rows)))[:2], brute_pairs(scores, 0.5, True, scorer.symmetric))
    nearest = search.nearest(rows, rows, 2)
    assert list(zip(*nearest[:2], strict=True)) == brute_nearest(scores, 2, within=True, threshold=0.5)
