"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables.table import Row, Table

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(source: Source) -> Table:
    """The table in a Parquet file. A row's line is its number."""
    return Table(source, Detection(source.name, "parquet"), _rows)


def _rows(source: Source) -> Iterator[Row]:
    import pyarrow

    number = 0
    try:
        for batch, size in _batches(source):
            for row in batch.to_pylist():
                number += 1
                if size > limits.MAX_RECORD_CHARS < sum(len(str(cell)) for cell in row.values()):
                    raise limits.record_too_long(source.name, number)
                yield number, row
    except (pyarrow.ArrowException, OSError) as error:
        raise source.error(
            f"can't be read as Parquet ({' '.join(str(error).split())[:100]}). Export it again."
        ) from None


def _batches(source: Source) -> Iterator[tuple[Any, int]]:
    """Each batch with its size. What a file declares leaves out the repeats of a value."""
    from pyarrow.parquet import ParquetFile, read_metadata

    about = read_metadata(source.path)
    groups = [about.row_group(index) for index in range(about.num_row_groups)]
    chunks = [group.column(index) for group in groups for index in range(about.num_columns)]
    allowed = limits.most_unpacked(source.path.stat().st_size)
    refusal = limits.expansion_too_large(source.name, "save it as CSV")
    if sum(max(chunk.total_uncompressed_size, chunk.num_values) for chunk in chunks) > allowed:
        raise refusal
    # No value is larger than its group, so this many rows can't pass the limit unmeasured.
    largest = max((group.total_byte_size for group in groups), default=0)
    rows = max(1, min(_BATCH_ROWS, allowed // max(1, largest)))
    # One list can repeat a string any number of times, so those stay packed until measured.
    lists = [column.path for column in about.schema if column.max_repetition_level]
    # Without a buffer size, a whole row group is read at once, and that may be the file.
    with ParquetFile(
        source.path, read_dictionary=lists, buffer_size=_BUFFER_BYTES, pre_buffer=False
    ) as file:
        for index in range(about.num_row_groups):
            for batch in file.iter_batches(rows, [index], use_threads=False):
                size = sum(map(_unpacked_size, batch.columns))
                if (allowed := allowed - size) < 0:
                    raise refusal
                yield batch, size


def _unpacked_size(array: Any) -> int:
    from pyarrow import compute, types

    if types.is_dictionary(array.type):
        lengths = compute.binary_length(array.dictionary).take(array.indices)
        return compute.sum(lengths).as_py() or 0
    if types.is_struct(array.type):
        return sum(map(_unpacked_size, array.flatten()))
    return _unpacked_size(array.values) if types.is_nested(array.type) else array.nbytes
