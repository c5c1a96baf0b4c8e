"""The rows of an input as answers know them: by their ids, and by fingerprints of what they hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from scipy import sparse

from textsim.files.fingerprints import Fingerprint, fingerprints_of, shown_text
from textsim.files.table import FileTable
from textsim.planning.inputs import Inputs
from textsim.planning.sources import Stacked
from textsim.tables.cells import Columns, cell_text
from textsim.tables.names import find_column
from textsim.tables.table import Table
from textsim.vectors.collection import Matrix, Vectors
from textsim.vectors.sides import UNNAMED, Side


@dataclass(frozen=True, eq=False)
class NamedRows:
    """One input, whatever held it."""

    side: Side
    table: Table | None
    given_ids: Sequence[object] | None = None
    """What the caller names the rows, in place of their labels or positions."""

    def __len__(self) -> int:
        return len(self.side)

    @property
    def name(self) -> str:
        return self.side.name if self.table is None else self.table.name

    @property
    def paths(self) -> Sequence[Path]:
        tables = self.table.tables if isinstance(self.table, Stacked) else [self.table]
        return [path for table in tables if isinstance(table, FileTable) for path in table.paths]

    @cached_property
    def ids(self) -> list[str]:
        labels = range(len(self)) if self.side.labels is None else self.side.labels
        return list(map(cell_text, labels if self.given_ids is None else self.given_ids))

    @cached_property
    def id_cells(self) -> list[str] | None:
        """The column that names the rows, if there is one."""
        if self.table is None or self.table.id_column is None:
            return None
        return list(map(cell_text, self.table.columns[self.table.id_column]))

    @property
    def go_by_place(self) -> bool:
        """Whether the ids are line numbers or positions, which a re-sort gives to other rows."""
        return self.id_cells is None if self.paths else self.side.labels is None

    @property
    def have_lost_ids(self) -> bool:
        """Whether a file's rows go by place only because its ids are blank or repeated."""
        return bool(self.paths) and self.go_by_place and find_column(self.columns, "id") is not None

    @property
    def are_vectors(self) -> bool:
        return isinstance(self.side.documents, Vectors)

    @cached_property
    def columns(self) -> Columns:
        if self.table is not None:
            return {name: cells for name, cells in self.table.stored.items() if name not in self.table.index_columns}
        docs = self.side.documents
        return {UNNAMED: list(_vector_texts(docs.matrix)) if isinstance(docs, Vectors) else docs}

    @cached_property
    def compared(self) -> Columns:
        if self.table is None or not len(self):
            return self.columns
        return {name: self.table.columns[name] for name in self.table.compared}

    def text(self, row: int) -> str:
        """The compared cells of a row, for people to read."""
        return " | ".join(filter(None, (shown_text(cells[row]) for cells in self.compared.values())))

    @cached_property
    def fingerprints(self) -> list[Fingerprint]:
        return fingerprints_of(self.columns, self.compared)

    def rows_with(self, kind: Literal["exact", "standard", "compared"], wanted: Fingerprint) -> list[int]:
        """The rows that have one of a fingerprint's hashes."""
        return self._by_hash.get((kind, getattr(wanted, kind)), [])

    @cached_property
    def _by_hash(self) -> Mapping[tuple[str, str], list[int]]:
        rows = defaultdict(list)
        for kind in ("exact", "standard", "compared"):
            for row, fingerprint in enumerate(self.fingerprints):
                if digest := getattr(fingerprint, kind):
                    rows[kind, digest].append(row)
        return rows


def named_rows(inputs: Inputs) -> list[NamedRows]:
    """The rows of ``docs`` and, if there is one, of the second collection."""
    return list(map(NamedRows, inputs.sides, inputs.tables))


def _vector_texts(matrix: Matrix) -> Iterator[str]:
    """The first values of each row that are not 0, and a hash of them all."""
    rows = sparse.csr_array(matrix)
    for start, stop in zip(rows.indptr, rows.indptr[1:], strict=False):
        places, values = rows.indices[start:stop].astype("<i8"), rows.data[start:stop].astype("<f4")
        first = " ".join(f"[{place}] {value:.4g}" for place, value in zip(places[:4], values, strict=False))
        digest = blake2b(places.tobytes() + values.tobytes(), digest_size=6).hexdigest()
        yield first and f"{first} #{digest}"
