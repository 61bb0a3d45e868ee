"""A Slack export: a folder a channel, a file a day, and lists of people and channels above."""

import html
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BOT, BROKEN, NOT_A_POST, PRIVATE
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_text, dig, segments_of
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import from_chat, with_links

_PEOPLE = ("users.json", "org_users.json")
_PRIVATE_CONVERSATIONS = ("groups.json", "dms.json", "mpims.json")
_WRITTEN = ("", "thread_broadcast", "file_share", "me_message", "tombstone")
_DAY = re.compile(r"\d{4}-\d\d-\d\d\.json")
_REFERENCE = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a message, or a page of the API's."""
    page = value.get("messages")
    message = page[0] if isinstance(page, list) and page else value
    return dig(message, "type") == "message" and dig(message, "ts") is not None


def describes(path: Path, day: Path) -> bool:
    """Whether the file is one of the lists at the top of the export that holds this day."""
    return (
        bool(_DAY.match(day.name)) and path.suffix == ".json" and path.parent == day.parent.parent
    )


def read(sources: list[Source]) -> Iterator[Record]:
    """Messages in public channels. Each opens a thread, unless it replies in one."""

    @cache
    def names_in(top: Path, lists: tuple[str, ...]) -> dict[str, str]:
        files = (top / name for name in lists if (top / name).is_file())
        listed = (Source(file, file.name, sources[0].options, sources[0].log) for file in files)
        entries = (entry for source in listed for _, entry in json_objects(source))
        return {as_text(e.get("id")): as_text(e.get("name") or e.get("id")) for e in entries}

    for source in sources:
        source.detect("slack", "text")
        top, folder = source.path.parent.parent, source.path.parent.name
        is_private = folder in names_in(top, _PRIVATE_CONVERSATIONS).values()
        channel = folder if _DAY.match(source.path.name) else ""  # a loose file has none
        for line, message in _messages(source):
            if is_private:
                source.log.skip(PRIVATE)
            elif dig(message, "ts") is None:
                source.fault(line, "a message has no ts", BROKEN)
            elif message.get("bot_id") or message.get("subtype") == "bot_message":
                source.log.skip(BOT)
            elif as_text(message.get("subtype")) not in _WRITTEN:
                source.log.skip(NOT_A_POST)
            else:
                yield _record(source, message, channel, names_in(top, _PEOPLE))


def _messages(source: Source) -> Iterator[tuple[int, Any]]:
    for line, value in json_objects(source):
        page = value.get("messages")
        yield from ((line, message) for message in (page if isinstance(page, list) else [value]))


def _record(
    source: Source, message: dict[str, Any], channel: str, people: dict[str, str]
) -> Record:
    def shown(reference: re.Match[str]) -> str:
        sign, target, label = reference.groups()
        return sign.replace("!", "@") + (label or people.get(target, target)).lstrip("@")

    stamp, user = as_text(message["ts"]), as_text(message.get("user"))
    prefix = channel and f"{channel}/"
    post_id, thread_id = prefix + stamp, prefix + (as_text(message.get("thread_ts")) or stamp)
    markup = as_text(message.get("text"))
    text = html.unescape(_REFERENCE.sub(shown, markup))
    references = (map(html.unescape, reference) for reference in _REFERENCE.findall(markup))
    links = [(label, target) for _, target, label in references if label]
    opens = post_id == thread_id
    return make_post(
        source,
        post_id,
        {"text": with_links(from_chat(text), links)},
        Placement(thread_id, opens=opens, reply_to=None if opens else thread_id),
        deleted=message.get("subtype") == "tombstone",
        author=as_author(people.get(user) or dig(message, "user_profile", "name") or user),
        time=parse_time(stamp),
        segments=segments_of(channel=channel),
    )
