"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import Detection
from suggestmine.readers.core.source import Source
from suggestmine.readers.tables.table import Row, Table

_BATCH_ROWS = 256
_BUFFER_BYTES = 1 << 20


def read_parquet(source: Source) -> Table:
    """The table in a Parquet file. A row's line is its number."""
    return Table(source, Detection(source.name, "parquet"), _rows(source))


def _rows(source: Source) -> Iterator[Row]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        # Without a buffer size, a whole row group is read at once, and that may be the file.
        with ParquetFile(source.path, buffer_size=_BUFFER_BYTES, pre_buffer=False) as file:
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            size = sum(group.total_byte_size for group in groups)
            if limits.expands_too_much(source.path.stat().st_size, size):
                raise source.error(
                    f"expands to over {limits.MAX_EXPANSION_RATIO} times its size, which is the "
                    "limit. If you trust it, write it again without compression."
                )
            batches = file.iter_batches(_BATCH_ROWS, use_threads=False)
            yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)
    except (pyarrow.ArrowException, OSError) as error:
        raise source.error(
            f"can't be read as Parquet ({' '.join(str(error).split())[:100]}). Export it again."
        ) from None
