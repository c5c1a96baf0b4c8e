"""Texts as rows of their characters' numbers, so that the metrics of strings travel in the same blocks as weights."""

from itertools import pairwise

import numpy as np
from scipy import sparse

from textsim.vectors.collection import Sparse


def spelt_out(texts: list[str]) -> Sparse:
    """A row for each text, with its ``j``-th code point plus one in column ``j``: a sparse row holds no zero."""
    codes = np.frombuffer("".join(texts).encode("utf-32-le", "surrogatepass"), "<i4") + 1
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    starts = np.r_[0, np.cumsum(lengths)]
    columns = np.arange(len(codes)) - np.repeat(starts[:-1], lengths)
    return sparse.csr_array((codes, columns, starts), (len(texts), lengths.max(initial=1)))


def texts_of(matrix: Sparse) -> list[str]:
    """The texts that were spelt out.

    >>> texts_of(spelt_out(["plum", "", "잼"]))
    ['plum', '', '잼']
    """
    joined = (matrix.data - 1).astype("<i4").tobytes().decode("utf-32-le", "surrogatepass")
    return [joined[start:end] for start, end in pairwise(matrix.indptr.tolist())]
