"""Tells a table of embeddings from a table of measurements or amounts."""

import re
from collections.abc import Sequence

import numpy as np

from textsim.runtime.arrays import Floats
from textsim.tables.nested import sampled
from textsim.tables.table import Table
from textsim.vectors.rows import unit_rows

FEWEST_NUMBERED, FEWEST_NAMED = 16, 64
"""The dimensions of an embedding whose columns are headed by their numbers, and of any other."""
HIGHEST_USUAL_COSINE = 0.8


def embeddings_in(table: Table, names: Sequence[str]) -> Floats | None:
    """The columns as a matrix, if they are many, hold fractions, and point in directions that tell the rows apart."""
    are_numbered = len({re.sub(r"\d+", "", name) for name in names}) == 1
    if len(names) < (FEWEST_NUMBERED if are_numbered else FEWEST_NAMED):
        return None
    matrix = table.numbers(names, parse=True)
    if matrix is None or not np.isfinite(matrix).all() or (matrix == matrix.round()).all(axis=0).any():
        return None
    if (matrix < 0).mean() > 0.25:
        return matrix
    # Positive measurements, such as spectra, all point one way, and the cosine would call them all copies.
    sample = unit_rows(matrix[list(sampled(range(len(matrix))))])
    cosines = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
    return matrix if len(cosines) and np.median(cosines) < HIGHEST_USUAL_COSINE else None
