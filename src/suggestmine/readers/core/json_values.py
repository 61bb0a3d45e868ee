"""Stream the values in JSON Lines, in arrays, and in documents written back to back."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from suggestmine.readers.core import limits
from suggestmine.readers.core.json_stream import Item, streamed_values
from suggestmine.readers.core.log import BROKEN, CUT_OFF
from suggestmine.readers.core.source import HEAD_CHARS, Source

_DECODER = json.JSONDecoder(strict=False)  # people paste raw tabs and line breaks into strings
_OBJECT_LINE = re.compile(r'\s*\{\s*".*\}[,\s]*')
_GAP = re.compile(r"[][\s,\ufeff\x1e\x1a]*")


def json_values(source: Source) -> Iterator[Item]:
    """Each top-level value, with arrays replaced by their items."""
    if is_json_lines(source):
        return _line_values(source)
    values = _whole_values(source)
    return streamed_values(source) if values is None else iter(values)


def json_objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """The same, where anything but an object is a broken line."""
    for line, value in json_values(source):
        if isinstance(value, dict):
            yield line, value
        else:
            source.fault(line, "expected a JSON object", BROKEN)


def is_json_lines(source: Source) -> bool:
    """Whether each line is a value of its own, so that a broken one spoils no other."""
    head = source.head.strip()
    is_array = re.match(r"\[(?:\{|[^\r\n]*$)", head)  # of objects, or on the only line
    is_likely = source.suffix in (".jsonl", ".ndjson") or has_object_lines(source)
    return is_likely and not is_array and not _first_value_spans_lines(head)


def has_object_lines(source: Source) -> bool:
    """Whether it has several lines, and half of them look like whole objects."""
    lines = [line for line in re.split(r"[\r\n]+", source.head) if line.strip()]
    if len(source.head) >= HEAD_CHARS - 1:
        del lines[-1:]  # it is cut short
    return 1 < len(lines) <= 2 * sum(bool(_OBJECT_LINE.fullmatch(line)) for line in lines)


def _first_value_spans_lines(head: str) -> bool:
    try:
        return bool(re.search(r"[\r\n]", head[: _DECODER.raw_decode(head)[1]]))
    except json.JSONDecodeError as error:
        # A cut-off first line of JSON Lines may pass for the start of a value on the second.
        return len(re.findall(r"[\r\n]+", head[: error.pos])) > 2 or head[1:2] in "\r\n"
    except (ValueError, RecursionError):
        return False


def parse_line(source: Source, number: int, line: str) -> Any:
    """The value on one line. Raises ValueError where there is none."""
    try:
        value = _DECODER.decode(line.strip(" \t\r\n,\x1e"))
    except RecursionError:
        raise limits.too_deep(source.name, number) from None
    _check_depth(source, number, value, line)
    return value


def _line_values(source: Source) -> Iterator[Item]:
    for number, line in enumerate(source.lines(), 1):
        if not line.strip(" \t\r\n\x1a"):
            continue
        try:
            value = parse_line(source, number, line)
        except ValueError as error:
            if line.endswith(("\n", "\r")):
                source.fault(number, f"not valid JSON ({describe(error)})", BROKEN)
            else:
                source.fault(number, "the last line is cut off", CUT_OFF)
            continue
        yield from ((number, item) for item in (value if isinstance(value, list) else [value]))


def describe(error: ValueError) -> str:
    """The parser's complaint, without the position that it counts from the wrong place."""
    return str(getattr(error, "msg", "a number is too long")).removesuffix(" starting at")


def _check_depth(source: Source, line: int, value: Any, text: str) -> None:
    has_brackets_enough = text.count("{") + text.count("[") > limits.MAX_JSON_DEPTH
    if has_brackets_enough and _nests_past(limits.MAX_JSON_DEPTH, [value]):
        raise limits.too_deep(source.name, line)


def _nests_past(levels: int, values: Iterable[Any]) -> bool:
    parts = (v.values() if isinstance(v, dict) else v for v in values if isinstance(v, dict | list))
    return any(levels == 0 or _nests_past(levels - 1, part) for part in parts)


def _whole_values(source: Source) -> list[Item] | None:
    """Those of a file that is sound and short. Unlike ijson, this takes Python's NaN."""
    text = ""
    for block in source.blocks():
        if len(text := text + block) > limits.MAX_RECORD_CHARS:
            return None
    values: list[Item] = []
    line, start, end, depth = 1, 0, 0, 0
    while gap := _GAP.match(text, end):
        depth += gap[0].count("[") - gap[0].count("]")
        if gap.end() == len(text) or depth > limits.MAX_JSON_DEPTH:
            break
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            return None
        _check_depth(source, line, value, text[start:end])
        values.append((line, value))
    return None if depth else values
