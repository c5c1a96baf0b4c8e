"""Reads an input once, a batch at a time, so that it may be larger than memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from textsim.files.formats.base import Part
from textsim.files.opening import open_readers, table_files
from textsim.files.records import Records, join_parts
from textsim.files.source.options import Reading


def stream_records(paths: Sequence[Path], reading: Reading, describe: Callable[[Records], None]) -> Iterator[Records]:
    """Each batch as a table. The first one with rows settles the compared columns for all.

    ``describe`` is shown each file's first batch once the file has been read, with the notes on all of it.
    """
    has_several = len(table_files(paths, reading)) > 1
    for format, reader in open_readers(paths, reading, held=False):
        first = None
        for batch in (batch for batch in reader.batches() if len(batch.places)):
            records = join_parts(paths, [Part(format, reader, batch)], reading)
            if first is None:
                first, own_notes = records, [note for note in records.notes if note not in reader.notes]
                reading = reading if records.files else replace(reading, columns=records.compared)
            if records.id_column is None and (has_several or first.id_column is not None):
                records.labels = [f"{reader.name}:{place}" for place in batch.places]
            yield records
        if first is not None:
            describe(replace(first, notes=[*reader.notes, *own_notes]))
