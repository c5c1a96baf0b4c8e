"""What is learnt of a collection before any two texts are read side by side."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from hashlib import sha256
from typing import Self

import numpy as np
from numpy.typing import NDArray

from textsim.runtime.arrays import Positions
from textsim.tuning import tuning
from textsim.verification.hashing import Hashes
from textsim.verification.row_reader import RowReader
from textsim.verification.rows import Cells, TextRows
from textsim.verification.sketches import Sketches, sketch
from textsim.verification.word_counts import WordCounts

COMPILE_FROM_CHARACTERS = 2_000_000


@dataclass(frozen=True, eq=False)
class Survey:
    """A digest and a sketch of each row, and the counts of their words. A row that is repeated counts once."""

    digests: Hashes = field(default_factory=lambda: np.empty((0, 2), np.uint64))
    sketches: Sketches = field(default_factory=lambda: Sketches.blank(0))
    labels: Hashes = field(default_factory=lambda: np.empty(0, np.uint64))
    """A hash of each row's cells that are not running text, such as a class or the path of a picture."""
    counts: WordCounts = field(default_factory=WordCounts)

    def __len__(self) -> int:
        return len(self.digests)

    @cached_property
    def identities(self) -> Positions:
        """For each row, the first that has the very same cells."""
        return _first_equal(self.digests)

    def where(self, rows: Positions) -> Self:
        """Some of the rows, with the counts of all."""
        return replace(self, digests=self.digests[rows], sketches=self.sketches.where(rows), labels=self.labels[rows])

    def extended(self, texts: TextRows, rows: Positions, reader: RowReader) -> Self:
        """With some ascending rows of ``texts`` after its own."""
        digests = np.concatenate([self.digests, *texts.map_rows(_digests, rows, "Finding exact copies")])
        first = _first_equal(digests)
        is_read = first == np.arange(len(first))
        is_read[: len(self)] = True
        distinct = rows[is_read[len(self) :]]

        compiled = texts.lengths[distinct].sum() >= tuning.compile_delay * COMPILE_FROM_CHARACTERS
        read = partial(_read, reader=replace(reader, counts=None), compiled=compiled)
        sketches, labels, counts = [self.sketches], [self.labels], self.counts.copy()
        for some_sketches, some_labels, words in texts.map_rows(read, distinct, "Sketching"):
            sketches.append(some_sketches)
            labels.append(some_labels)
            counts.add(words)
        place = (np.cumsum(is_read) - 1)[first]
        return type(self)(digests, Sketches.joined(sketches).where(place), np.concatenate(labels)[place], counts)


def _read(cells: Cells, *, reader: RowReader, compiled: bool) -> tuple[Sketches, Hashes, NDArray[np.uint32]]:
    texts = [reader.bodies(column) for column, is_text in zip(cells, reader.is_text, strict=True) if is_text]
    labels = [column for column, is_text in zip(cells, reader.is_text, strict=True) if not is_text]
    sketches, words = sketch(
        texts[0] if len(texts) == 1 else list(map("\n".join, zip(*texts, strict=True))), compiled=compiled
    )
    if not labels:
        return sketches, np.zeros(len(cells[0]), np.uint64), words
    return (
        sketches,
        _hashed("".join("\0".join(row).casefold().split()) for row in zip(*labels, strict=True))[:, 0],
        words,
    )


def _digests(cells: Cells) -> Hashes:
    return _hashed(cells[0] if len(cells) == 1 else map(repr, zip(*cells, strict=True)))


def _hashed(texts: Iterable[str]) -> Hashes:
    """128 bits for each text, so that no two of any collection have the same by chance."""
    digests = [sha256(text.encode("utf-8", "surrogatepass")).digest()[:16] for text in texts]
    return np.frombuffer(b"".join(digests), np.uint64).reshape(-1, 2)


def _first_equal(digests: Hashes) -> Positions:
    order = np.argsort(digests[:, 0])
    ranked = digests[order]
    starts_run = np.ones(len(order), bool)
    starts_run[1:] = (ranked[1:] != ranked[:-1]).any(axis=1)
    first = np.empty(len(order), np.int64)
    first[order] = np.minimum.reduceat(order, np.flatnonzero(starts_run))[np.cumsum(starts_run) - 1]
    return first
