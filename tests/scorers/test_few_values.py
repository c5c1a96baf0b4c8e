import numpy as np
import pytest
from samples import brute_dedup, dedup_columns, keepers_of, near_copies

from textsim import dedup, similarity_matrix
from textsim.scorers.columns import ColumnSearch


@pytest.mark.parametrize("metric", ["jaccard", "containment", "levenshtein"])
@pytest.mark.parametrize("small_rows", [0, 384])
def test_columns_of_few_values_equal_brute_force(metric, small_rows, tune):
    tune(small_block_rows=small_rows)
    rng, values = np.random.default_rng(0), ["a b c", "a b c d", "b c d e", "x y", "X Y", "z", "", "!"]
    columns = [rng.choice(values, 200).tolist(), rng.choice(values[2:], 200).tolist(), near_copies(200, vocabulary=3)]
    blanks = [np.isin(column, ["", "!"]) for column in columns]
    by_column = np.array([similarity_matrix(column, metric=metric) for column in columns])
    scores = np.where([blank[:, None] & blank for blank in blanks], 1, by_column).min(axis=0)
    scores[np.all(blanks, axis=0)] = 0
    assert keepers_of(dedup_columns(columns, metric=metric, threshold=0.6)) == brute_dedup(scores, 0.6)


def test_no_column_is_searched_where_together_they_split_the_rows(monkeypatch):
    monkeypatch.delattr(ColumnSearch, "_by_selectivity")
    cells = np.random.default_rng(0).integers(20, size=(4000, 4))
    table = [{name: f"v{cell}" for name, cell in zip("abcd", row, strict=True)} for row in cells]
    assert len(dedup(table, metric="cosine").kept) == len(np.unique(cells, axis=0))
