"""Read single values, whatever type a file format or a spreadsheet gave them."""

import re
from collections.abc import Mapping
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_RATING = re.compile(r"(?:[^\W\d]+:? )?(-?\d{1,3}(?:[.,]\d+)?(?:e[-+]?\d\d?)?)(?!\d).{0,40}$", re.I)
YES = frozenset({"true", "1", "1.0", "yes", "y", "t", "x"})
_NOBODY = frozenset(
    {"", "[deleted]", "[removed]", "deleted", "deleted user", "anonymous", "anonymous user"}
    | {"anon", "anonym", "anonyme", "ghost", "guest", "unknown", "n/a", "none", "null", "nan", "-"}
    | {"a google user", "amazon customer", "kindle customer", "a tripadvisor member"}
)
# What databases, R and pandas write in an empty cell. A typed "None" or "N/A" is an answer.
_NULLS = frozenset({"", "NULL", "null", "NaN", "nan", "NA", "\\N", "#N/A", "<NA>", "NaT"})


def as_text(value: object) -> str:
    """A string unchanged, 5.0 as "5", and nothing as ""."""
    if isinstance(value, str):
        # Half an emoji, left by a tool that cut the text, can't be stored as UTF-8.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple):
        return "; ".join(map(as_text, value))
    text = str(value)
    return "" if text in _NULLS else text


def is_blank(text: str) -> bool:
    """Whether a cell holds nothing, in any of its spellings."""
    return text.strip() in _NULLS


def as_name(value: object) -> str | None:
    """An id, title or link: trimmed, and None where blank."""
    text = as_text(value).strip()
    return None if text in _NULLS else text


def as_id(value: object) -> str | None:
    """An id. pandas writes 7 as "7.0" in a column with gaps, such as that of replies."""
    name = as_name(value)
    return name[:-2] if name and name.endswith(".0") and name[:-2].isdecimal() else name


def as_author(value: object) -> str | None:
    """An author, or None for a stand-in that unrelated people share."""
    name = as_id(value)
    return None if name is None or name.lower() in _NOBODY else name


def as_rating(value: object) -> float | None:
    """The number in "4", "4,5", "4/5", "Rated 4 out of 5", "4 Sterne" or "★★★★☆"."""
    text = as_text(value).strip()
    if match := _RATING.match(text):
        return float(match[1].replace(",", "."))
    return float(text.count("★") + text.count("⭐")) or None


def as_link(value: object) -> str | None:
    """A web address that a report can link to."""
    text = as_text(value).strip()
    return text if text.lower().startswith(("http://", "https://")) else None


def is_true(value: object) -> bool:
    """Whether a flag is set, be it a boolean or a spreadsheet's word for one."""
    return as_text(value).strip().lower() in YES


def dig(value: Any, *keys: str) -> Any:
    """A nested field, or None where any step is missing or null."""
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def segments_of(**values: object) -> dict[str, str]:
    """The values that are present, as text."""
    return {name: text for name, value in values.items() if (text := as_name(value))}


def as_list(value: Any) -> list[Any]:
    """A field that may be absent, a single object or a list."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_count(value: object) -> int:
    """A whole number, or 0 where the field holds none."""
    text = as_text(value).strip()
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def as_votes(value: Any) -> int | None:
    """A whole number of either sign, or None where the export gives none."""
    text = as_text(value).strip()
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else None
