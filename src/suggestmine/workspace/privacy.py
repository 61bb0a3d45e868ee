"""What leaves an anonymised workspace: no authors, no contact details, no telling column values."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from suggestmine.text.proper_names import NameFinder, Usage
from suggestmine.text.scripts import JOINED
from suggestmine.workspace.store import get_setting

MASK = "•"
STAND_IN_PREFIX = "id-"
MIN_SHARERS = 5  # a value that fewer people have may point to one of them
_LETTER = rf"[^\W{JOINED}]"  # where no space ends an address, a change of script does
_EMAIL = re.compile(r"(?<![\w.%+'-])[\w.%+'-]+(?:[@＠]|%40)[\w-]+(?:\.[\w-]+)+")
_EMAIL_AMID_TEXT = re.compile(
    rf"(?<!{_LETTER})(?<![.%+'-])(?:{_LETTER}|[.%+'-])+[@＠](?:{_LETTER}|-)+(?:\.(?:{_LETTER}|-)+)+"
)
_MENTION = re.compile(rf"(?<!{_LETTER})@({_LETTER}(?:(?:{_LETTER}|[.-])*{_LETTER})?|\w+)")
_DIGIT_RUN = re.compile(
    r"[+(]{0,2}\d(?:[ \u00a0\u202f()./\u2010-\u2013\u3000（）－ー-]{0,3}\d){6,}"
)
_DATE = re.compile(
    r"(?<![\d./-])(?:(?:19|20)\d\d([./-])[01]?\d\1[0-3]?\d|[0-3]?\d([./-])[0-3]?\d\2(?:19|20)\d\d"
    r"|(?:19|20)\d\d ?[/\u2013-] ?(?:19|20)\d\d)(?![./-]?\d)"
)
_VERSION = re.compile(r"\(?(?:\d+\.)+\d(?:\.\d+)+")  # no phone number has a lone inner digit
_MIN_PHONE_DIGITS = 7
_MIN_NAME_CHARS = 3
_PASSAGES_SAMPLED = 20_000

_SAMPLE = """
    SELECT text FROM passages WHERE passage % (SELECT count(*) / ? + 1 FROM passages) = 0"""
_SHARERS = """
    SELECT s.key, s.value, count(DISTINCT coalesce(r.author, r.record))
    FROM records AS r, json_each(r.segments) AS s
    WHERE NOT r.is_foreign AND r.record IN (SELECT record FROM passages) GROUP BY 1, 2"""


class Privacy:
    """Lets everything through. `privacy_of` gives the one that a workspace asks for."""

    is_on = False

    def text(self, text: str) -> str:
        """Always of the same length, so that offsets hold."""
        return text

    def author(self, author: str | None) -> str | None:
        return author

    def segments(self, segments: dict[str, str]) -> dict[str, str]:
        """Those of a record's column values that may be shown."""
        return segments

    def names_someone(self, value: str, author: str | None) -> bool:
        """Whether an id or link gives away its author or an address."""
        return False

    def identifier(self, value: str, author: str | None, uid: str) -> str:
        """A record's or thread's id, or a stand-in that is the same on every run."""
        return STAND_IN_PREFIX + uid if self.names_someone(value, author) else value

    def link(self, link: str | None, author: str | None) -> str | None:
        return None if link is None or self.names_someone(link, author) else link

    def everywhere(self, value: Any) -> Any:
        """Mask every string in JSON-like data."""
        if isinstance(value, dict):
            return {self.everywhere(key): self.everywhere(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.everywhere(item) for item in value]
        return self.text(value) if isinstance(value, str) else value


class _Anonymous(Privacy):
    is_on = True

    def __init__(
        self, authors: list[str], sharers: Mapping[str, Mapping[str, int]], usage: Usage
    ) -> None:
        """`sharers` says how many people have each value of each column."""
        self._handles, self._usage = {_handle(author) for author in authors}, usage
        names = list(authors)
        shared_values = []
        for column, people in sharers.items():
            shared = {value for value, count in people.items() if count >= MIN_SHARERS}
            personal = set(filter(self._looks_personal, people))
            if 2 * len(personal) < len(people):
                shared_values += [(column, value) for value in shared]
            elif 10 * sum(map(people.__getitem__, shared)) < sum(people.values()):
                names += personal  # each person's own; where many share them, they may be airports
        self._names = NameFinder(names, usage)
        self._shown = {pair for pair in shared_values if self.text(pair[1]) == pair[1]}
        self._columns = {column: self.text(column) for column in sharers}

    def text(self, text: str) -> str:
        masked = self._without_contacts(text)
        for start, end in self._names.spans(text):
            masked = masked[:start] + MASK * (end - start) + masked[end:]
        return masked

    def segments(self, segments: dict[str, str]) -> dict[str, str]:
        return {self._columns[c]: v for c, v in segments.items() if (c, v) in self._shown}

    def author(self, author: str | None) -> str | None:
        return None

    def names_someone(self, value: str, author: str | None) -> bool:
        if _EMAIL.search(value) or (value.startswith("+") and _DIGIT_RUN.fullmatch(value)):
            return True
        if " " in value and (self._looks_personal(value) or self.text(value) != value):
            return True
        if not author:
            return False
        name, words = _words(author), _words(value)
        if len(name.strip()) < _MIN_NAME_CHARS or name.strip().isdigit():
            return value == author  # "42" as part of a link is a coincidence
        return name in words or f" {name.replace(' ', '')} " in words

    def _looks_personal(self, value: str) -> bool:
        return (
            (_handle(value) in self._handles and self._usage.is_distinctive(value))
            or self._usage.looks_like_name(value)
            or self._without_contacts(value) != value
        )

    def _without_contacts(self, text: str) -> str:
        if "@" in text or "%40" in text or "＠" in text:
            text = _EMAIL_AMID_TEXT.sub(_mask, text)
            text = _MENTION.sub(self._mask_mention, _EMAIL.sub(_mask, text))
        return _DIGIT_RUN.sub(_mask_phone, text)

    def _mask_mention(self, match: re.Match[str]) -> str:
        return _mask(match) if _handle(match[1]) in self._handles else match[0]


def privacy_of(db: sqlite3.Connection, *, anonymise: bool = False) -> Privacy:
    if not (anonymise or get_setting(db, "anonymise")):
        return Privacy()
    authors = db.execute("SELECT DISTINCT author FROM records WHERE author IS NOT NULL")
    sharers: dict[str, dict[str, int]] = defaultdict(dict)
    for column, value, people in db.execute(_SHARERS):
        sharers[column][value] = people
    usage = Usage(text for (text,) in db.execute(_SAMPLE, (_PASSAGES_SAMPLED,)))
    return _Anonymous([author for (author,) in authors], sharers, usage)


def _mask(match: re.Match[str]) -> str:
    return MASK * len(match[0])


def _mask_phone(match: re.Match[str]) -> str:
    """When in doubt, mask: an order number lost costs less than a phone number shown."""
    digits = sum(map(str.isdigit, _DATE.sub("", match[0])))
    return match[0] if digits < _MIN_PHONE_DIGITS or _VERSION.fullmatch(match[0]) else _mask(match)


def _handle(name: str) -> str:
    return name.casefold().replace(" ", "")


def _words(text: str) -> str:
    words = re.findall(r"[^\W_]+", text.casefold().replace("%20", " "))
    return f" {' '.join(words)} "
