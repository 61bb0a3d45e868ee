"""Limits that keep memory bounded on any input. docs/exports.md states them."""

from suggestmine.errors import InputError

MAX_RECORD_CHARS = 16_000_000
MAX_JSON_DEPTH = 100
MAX_COLUMNS = 20_000  # a spreadsheet ends at 16,384
MAX_MAIL_BYTES = 64_000_000
# Text shrinks about tenfold. A small file may shrink any amount.
MAX_EXPANSION_RATIO = 250
FREE_EXPANSION_BYTES = 100_000_000
# A workbook's sheet is loaded whole.
MAX_WORKBOOK_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000


def record_too_long(name: str, line: int) -> InputError:
    """The refusal of a row, line or JSON value past `MAX_RECORD_CHARS`."""
    return InputError(
        f"{name}: line {line}: a record is longer than the limit of {MAX_RECORD_CHARS:,} "
        "characters. Split or remove it."
    )


def expands_too_much(packed: int, unpacked: int) -> bool:
    """Whether these sizes, in bytes, are those of a decompression bomb."""
    return unpacked > max(FREE_EXPANSION_BYTES, packed * MAX_EXPANSION_RATIO)
