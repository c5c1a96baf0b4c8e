"""Arrow files and streams, which Feather and Hugging Face data sets are too, through pyarrow."""

import re
from collections.abc import Iterator

import pyarrow as pa

from textsim.files.formats.arrow_cells import converter_for
from textsim.files.formats.base import Batch, Reader
from textsim.files.source import limits
from textsim.files.source.content import Input, parsing
from textsim.files.source.limits import check_growth, check_shape
from textsim.files.source.options import Reading
from textsim.runtime.scratch import Scratch
from textsim.tables.cells import Columns
from textsim.tables.names import unique_names

_BATCH_ROWS = 1 << 14
_ZSTD_BUFFER = re.compile(rb"\x28\xb5\x2f\xfd(?<=(.{5})\0{3}.{4})", re.DOTALL)
"""The start of a packed buffer, which follows its unpacked size. pyarrow tells no size before it has unpacked it."""


class ArrowReader(Reader):
    """Every column, with its type."""

    unit = "row"

    def __init__(self, source: Input, reading: Reading) -> None:
        self.name, self._source = source.name, source
        stored = source.seekable()
        with parsing(self.name, "Arrow"):
            if isinstance(stored, bytes | Scratch):
                self._content = pa.py_buffer(source.read())
            else:
                with pa.memory_map(str(stored)) as file:
                    self._content = file.read_buffer()
        buffers = (found for found in _ZSTD_BUFFER.finditer(self._content) if found.start() % 8 == 0)
        self._unpacked_size = sum(int.from_bytes(found[1], "little") for found in buffers)
        check_growth(self.name, self._unpacked_size, self._content.size)

    def is_large(self) -> bool:
        return self._source.content is None or self._unpacked_size > 4 * limits.HELD_BYTES

    def batches(self) -> Iterator[Batch]:
        self._source.check_unchanged()
        first = 1
        with parsing(self.name, "Arrow"):
            for stored in self._stored_batches():
                check_shape(self.name, first - 1 + len(stored))
                stored.validate(full=True)  # nothing is checked on reading, and a wrong offset would crash the process
                for start in range(0, len(stored), _BATCH_ROWS):
                    batch = stored.slice(start, _BATCH_ROWS)
                    yield Batch(self._columns(batch), range(first, first + len(batch)))
                    first += len(batch)

    def _stored_batches(self) -> Iterator[pa.RecordBatch]:
        if self._source.start().startswith(b"ARROW1"):
            file = pa.ipc.open_file(self._content)
            return map(file.get_batch, range(file.num_record_batches))
        return (batch for batch in pa.ipc.open_stream(self._content))

    def _columns(self, batch: pa.RecordBatch) -> Columns:
        pandas = batch.schema.pandas_metadata or {}
        stored = zip(unique_names(batch.schema.names), batch.schema.names, batch.columns, strict=True)
        return {name: converter_for(pandas, own)(array) for name, own, array in stored}
