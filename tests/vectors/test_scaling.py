import numpy as np
import pytest
from samples import random_rows
from scipy import sparse, stats
from sklearn import preprocessing

from textsim import InputError, distance_to_similarity, l2_normalize, min_max, standardize

ROWS = random_rows()


def test_against_scipy_and_scikit_learn():
    np.testing.assert_allclose(standardize(ROWS), stats.zscore(ROWS, ddof=1))
    np.testing.assert_allclose(standardize(ROWS, ddof=0), preprocessing.scale(ROWS))
    np.testing.assert_allclose(min_max(ROWS), preprocessing.minmax_scale(ROWS), atol=1e-15)
    np.testing.assert_allclose(l2_normalize(ROWS), preprocessing.normalize(ROWS))


def test_center_and_scale_as_in_r():
    assert standardize([[1, 10], [3, 30]], center=[1, 0], scale=[2, 10]).tolist() == [[0, 1], [1, 3]]
    assert standardize(range(1, 4, 2), scale=np.False_).tolist() == [-1, 1]
    assert standardize([3, 4], center=False).tolist() == [0.6, 0.8]


def test_constant_columns_give_zero_and_extremes_survive():
    assert standardize([[0.1, 1e200], [0.1, 2e200], [0.1, 3e200]]) == pytest.approx(np.array([[0, -1], [0, 0], [0, 1]]))
    assert min_max([-1e308, 0, 1e308]).tolist() == [0, 0.5, 1]
    assert l2_normalize([3e-200, 4e-200]) == pytest.approx([0.6, 0.8])


@pytest.mark.parametrize("scaling", [l2_normalize, min_max, lambda rows: standardize(rows, center=False)])
def test_sparse_stays_sparse(scaling):
    np.testing.assert_allclose(scaling(sparse.csr_array(abs(ROWS))).toarray(), scaling(abs(ROWS)))


@pytest.mark.parametrize("scaling", [standardize, min_max])
def test_scaling_that_would_densify_is_refused(scaling):
    with pytest.raises(InputError, match="dense"):
        scaling(sparse.csr_array(ROWS))


def test_distance_to_similarity():
    assert distance_to_similarity([0, 1, np.inf]).tolist() == [1, 0.5, 0]
    with pytest.raises(InputError, match="negative"):
        distance_to_similarity([1, -0.1])
