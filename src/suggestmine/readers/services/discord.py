"""A Discord channel, as DiscordChatExporter saves it in JSON."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BOT, BROKEN, NOT_A_POST, PRIVATE
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_list, as_name, as_text, dig, segments_of
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import from_chat

_WRITTEN = ("Default", "Reply", "19")  # older versions give a reply's type as its number


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a channel's export."""
    return {"guild", "channel", "messages"} <= value.keys()


def read(sources: list[Source]) -> Iterator[Record]:
    """A forum post or thread is one thread. In a plain channel, each chain of replies is."""
    roots: dict[str, str] = {}  # of replies only
    for source in sources:
        source.detect("discord", "title", "content")
        for line, page in json_objects(source):
            kind = as_text(dig(page, "channel", "type"))
            for message in as_list(page.get("messages")):
                if "Direct" in kind or "Private" in kind:
                    source.log.skip(PRIVATE)
                elif dig(message, "id") is None:
                    source.fault(line, "a message has no id", BROKEN)
                elif dig(message, "author", "isBot"):
                    source.log.skip(BOT)
                elif as_text(message.get("type", "Default")) not in _WRITTEN:
                    source.log.skip(NOT_A_POST)
                else:
                    yield _record(source, page, message, roots)


def _record(
    source: Source, page: dict[str, Any], message: dict[str, Any], roots: dict[str, str]
) -> Record:
    post_id, channel = as_text(message["id"]), page.get("channel")
    parent = as_name(dig(message, "reference", "messageId"))
    is_thread = "Thread" in as_text(dig(channel, "type"))
    if is_thread:  # it has the id of the message that it started from
        thread_id = as_text(dig(channel, "id"))
    else:
        thread_id = roots.setdefault(post_id, roots.get(parent, parent)) if parent else post_id
    place = f"{dig(page, 'guild', 'id')}/{dig(channel, 'id')}/{post_id}"
    return make_post(
        source,
        post_id,
        {"content": from_chat(as_text(message.get("content")))},
        Placement(
            thread_id,
            title=as_name(dig(channel, "name")) if is_thread else None,
            opens=post_id == thread_id,
            reply_to=parent,
        ),
        author=as_author(dig(message, "author", "name")),
        time=parse_time(message.get("timestamp")),
        link=f"https://discord.com/channels/{place}",
        segments=segments_of(channel=dig(channel, "category" if is_thread else "name")),
    )
