"""Stream the values in JSON Lines, in arrays, and in documents written back to back."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from suggestmine.errors import InputError
from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN, CUT_OFF
from suggestmine.readers.core.source import HEAD_CHARS, Source

Item = tuple[int, Any]  # the line that a value starts on, and the value

_DECODER = json.JSONDecoder(strict=False)  # people paste raw tabs and line breaks into strings
_GAP = re.compile(r"[\s,\ufeff\x1e\x1a]*")
_LONGEST_LITERAL_CHARS = 12  # an error this near the end may only be a cut "false" or "\ud83d"


class _CutOffError(Exception):
    """The file ends inside a value."""


class _TooLongError(Exception):
    """A value runs past the record limit."""


def json_values(source: Source) -> Iterator[Item]:
    """Each top-level value, with arrays replaced by their items."""
    return _line_values(source) if is_json_lines(source) else _Document(source).values()


def json_objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """The same, where anything but an object is a broken line."""
    for line, value in json_values(source):
        if isinstance(value, dict):
            yield line, value
        else:
            source.fault(line, "expected a JSON object", BROKEN)


def is_json_lines(source: Source) -> bool:
    """Whether each line is a value of its own, so that a broken one spoils no other."""
    lines = [line for line in re.split(r"[\r\n]+", source.head) if line.strip()]
    if len(source.head) >= HEAD_CHARS - 1:
        lines.pop()
    is_named_so = source.suffix in (".jsonl", ".ndjson")
    if len(lines) < 2:  # which may as well be a whole document without line breaks
        return is_named_so and source.head.lstrip().startswith("{")
    if lines[0].lstrip().startswith("[{") or _first_value_spans_lines(source.head.strip()):
        return False
    whole = sum(line.lstrip()[0] == "{" and line.rstrip(", \t")[-1] == "}" for line in lines)
    return whole >= len(lines) / 2 or is_named_so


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
        raise _too_deep(source, number) from None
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
    if text.count("{") + text.count("[") <= limits.MAX_JSON_DEPTH:
        return
    level = [value]
    for _ in range(limits.MAX_JSON_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    if level:
        raise _too_deep(source, line)


def _too_deep(source: Source, line: int) -> InputError:
    return source.error(
        f"line {line}: JSON nests deeper than the limit of {limits.MAX_JSON_DEPTH} levels. "
        "Flatten or remove that value."
    )


class _Document:
    """A window on the text, from which the standard decoder takes one value at a time."""

    def __init__(self, source: Source) -> None:
        self.source, self.blocks = source, source.blocks()
        self.text, self.position, self.line = "", 0, 1

    def values(self) -> Iterator[Item]:
        try:
            if self._peek() == "{":
                yield from self._first_object()
            while self._peek():
                yield from self._items(0)
        except _CutOffError:
            if self._peek():
                self.source.fault(self.line, "the last record is cut off", CUT_OFF)
            else:
                self.source.fault(self.line, "the JSON is cut off", None)
        except _TooLongError:
            raise limits.record_too_long(self.source.name, self.line) from None

    def _items(self, depth: int) -> Iterator[Item]:
        if self._peek() != "[":
            yield self._decode()
            return
        if depth >= limits.MAX_JSON_DEPTH:
            raise _too_deep(self.source, self.line)
        self._advance(self.position + 1)
        while self._peek() != "]":
            yield from self._items(depth + 1)
        self._advance(self.position + 1)

    def _first_object(self) -> Iterator[Item]:
        """A huge or cut-off {"reviews": [a, b]} reads as {"reviews": [a]}, {"reviews": [b]}."""
        try:
            yield self._decode()
        except (_CutOffError, _TooLongError):
            yield from self._members(lambda value: value, 0)

    def _members(self, wrap: Callable[[Any], Any], depth: int) -> Iterator[Item]:
        if depth >= limits.MAX_JSON_DEPTH:
            raise _too_deep(self.source, self.line)
        self._advance(self.position + 1)
        scalars: dict[str, Any] = {}
        while self._peek() != "}":
            key = str(self._decode()[1])
            if self._peek() == ":":
                self._advance(self.position + 1)

            def nest(value: Any, key: str = key) -> Any:
                return wrap({**scalars, key: value})

            if self._peek() == "{":
                yield from self._members(nest, depth + 1)
            elif self._peek() == "[":
                items = self._items(depth + 1)
                yield from ((line, nest([item])) for line, item in items if isinstance(item, dict))
            else:
                scalars[key] = self._decode()[1]
                if len(scalars) > limits.MAX_COLUMNS:
                    raise _TooLongError
        self._advance(self.position + 1)

    def _decode(self) -> Item:
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.position)
            except RecursionError:
                raise _too_deep(self.source, self.line) from None
            except ValueError as error:
                self._refuse_unless_unfinished(error)
                if not self._extend():
                    raise _CutOffError from None
                continue
            if end < len(self.text) or not self._extend():  # a number may go on in the next block
                line = self.line
                _check_depth(self.source, line, value, self.text[self.position : end])
                self._advance(end)
                return line, value

    def _refuse_unless_unfinished(self, error: ValueError) -> None:
        where = getattr(error, "pos", self.position)
        if "Unterminated" in str(error) or len(self.text) - where <= _LONGEST_LITERAL_CHARS:
            return
        line = self.line + self.text.count("\n", self.position, where)
        raise self.source.error(
            f"line {line}: not valid JSON ({describe(error)}). Mend it, or export it again."
        ) from None

    def _extend(self) -> bool:
        """Double the unread text, so that the retries of a long value add up to linear time."""
        unread = len(self.text) - self.position
        if unread > limits.MAX_RECORD_CHARS:
            raise _TooLongError
        wanted = min(unread, limits.MAX_RECORD_CHARS - unread) // HEAD_CHARS + 1
        more = "".join(next(self.blocks, "") for _ in range(wanted))
        if more:
            self.text, self.position = self.text[self.position :] + more, 0
        return bool(more)

    def _peek(self) -> str:
        """The next character that isn't space or a comma, or "" at the end."""
        while True:
            gap = _GAP.match(self.text, self.position)
            self._advance(gap.end() if gap else self.position)
            if self.position < len(self.text) or not self._extend():
                return self.text[self.position : self.position + 1]

    def _advance(self, position: int) -> None:
        self.line += self.text.count("\n", self.position, position)
        self.position = position
