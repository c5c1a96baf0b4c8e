import numpy as np
import pytest
from samples import random_rows
from scipy import sparse

from textsim.runtime.work import Work
from textsim.vectors.rows import move_columns


@pytest.mark.parametrize("spacing", [1, 1 << 52], ids=["narrow", "too wide to pack"])
def test_moved_columns_are_sorted_and_keep_their_values(spacing):
    dense = random_rows()
    places = np.random.default_rng(0).permutation(dense.shape[1]) - 1
    matrix = sparse.csr_array(dense)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)

    moved = move_columns(matrix, np.maximum(places * spacing, -1), len(places) * spacing, Work(2))

    expected = sparse.csr_array(dense[:, np.argsort(places)[1:]])
    assert moved.indptr.tolist() == expected.indptr.tolist()
    assert (moved.indices // spacing).tolist() == expected.indices.tolist()
    assert moved.data.tolist() == expected.data.tolist()
