"""Which rows hold the very same cells."""

from collections.abc import Callable, Hashable, Iterator

import numpy as np

from textsim.runtime.arrays import Positions
from textsim.runtime.runs import numbered, numbered_rows
from textsim.vectors.collection import Collection, Vectors, is_sparse
from textsim.vectors.sides import Sides


def identical_rows(sides: Sides, spell: Callable[[str], str] = str) -> Positions:
    """A number for each row, shared by the rows whose cells are equal once ``spell`` has rewritten their texts."""
    columns = zip(*(side.columns.values() for side in sides), strict=False)
    numbers = [numbered(cell for docs in column for cell in _cells(docs, spell)) for column in columns]
    return numbers[0] if len(numbers) == 1 else numbered_rows(np.column_stack(numbers))


def has_few_values(sides: Sides, most: int) -> bool:
    """Whether the first column holds at most ``most`` different cells. It stops reading once it has seen more."""
    seen = set()
    for side in sides:
        for cell in _cells(side.documents, str):
            seen.add(cell)
            if len(seen) > most:
                return False
    return True


def _cells(docs: Collection, spell: Callable[[str], str]) -> Iterator[Hashable]:
    if not isinstance(docs, Vectors):
        return (spell(doc) if isinstance(doc, str) else tuple(doc or ()) for doc in docs)
    matrix = docs.matrix
    if is_sparse(matrix):
        spans = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
        cells = (matrix.indices[span].tobytes() + matrix.data[span].tobytes() for span in spans)
    else:
        cells = (row.tobytes() for row in matrix)
    return zip(docs.missing.tolist(), cells, strict=True)  # a missing vector is stored as zeros
