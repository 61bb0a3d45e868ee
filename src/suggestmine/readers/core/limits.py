"""Limits that keep memory bounded on any input. docs/exports.md states them."""

from suggestmine.errors import InputError

MAX_RECORD_CHARS = 16_000_000
MAX_JSON_DEPTH = 100
MAX_COLUMNS = 20_000  # a spreadsheet ends at 16,384
MAX_MAIL_BYTES = 64_000_000
MAX_ARCHIVE_FILES = 200_000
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


def too_deep(name: str, line: int) -> InputError:
    """The refusal of a value past `MAX_JSON_DEPTH`."""
    return InputError(
        f"{name}: line {line}: JSON nests deeper than the limit of {MAX_JSON_DEPTH} levels. "
        "Flatten or remove that value."
    )


def expansion_too_large(name: str, cure: str) -> InputError:
    """The refusal of a decompression bomb."""
    return InputError(
        f"{name}: expands to over {MAX_EXPANSION_RATIO} times its size, which is the limit. "
        f"If you trust it, {cure}."
    )


def most_unpacked(packed: int) -> int:
    """The bytes that a file of this many may expand to."""
    return max(FREE_EXPANSION_BYTES, packed * MAX_EXPANSION_RATIO)
