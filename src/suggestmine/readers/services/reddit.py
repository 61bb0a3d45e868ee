"""Reddit dumps: submissions (RS_*) and comments (RC_*), one JSON object to a line."""

import html
import re
from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BOT, BROKEN
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_link,
    as_name,
    as_text,
    as_votes,
    segments_of,
)
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import from_markdown

_KIND_PREFIX = re.compile(r"^t\d_")
_ESCAPED = re.compile(r"&(?:amp|lt|gt);")  # the only three that Reddit escapes
_SPOILER = re.compile(r">!|!<")


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a submission or a comment."""
    keys = value.keys()
    return {"id", "link_id", "body"} <= keys or {"id", "title", "selftext"} <= keys


def read(sources: list[Source]) -> Iterator[Record]:
    """Every post. Each names its own thread, so the files need no index to join them."""
    for source in sources:
        source.detect("reddit", "title", "selftext", "body")
        for line, post in json_objects(source):
            if post.get("id") is None or not ("title" in post or post.get("link_id")):
                source.fault(line, "neither a submission nor a comment", BROKEN)
            elif post.get("author") == "AutoModerator" and "title" not in post:
                source.log.skip(BOT)
            else:
                yield _record(source, post)


def _record(source: Source, post: dict[str, Any]) -> Record:
    post_id = _bare_id(post["id"])
    opens = "title" in post
    thread_id = post_id if opens else _bare_id(post["link_id"])
    field = "selftext" if opens else "body"
    permalink = as_text(post.get("permalink"))
    return make_post(
        source,
        post_id,
        {field: from_markdown(_SPOILER.sub("", _unescaped(post.get(field))))},
        Placement(
            thread_id,
            title=as_name(_unescaped(post.get("title"))),
            opens=opens,
            reply_to=_bare_id(post.get("parent_id")) or None,
            staff=post.get("distinguished") in ("moderator", "admin"),
            votes=as_votes(post.get("score")),
            is_closed=bool(post["locked"]) if opens and "locked" in post else None,
            is_bot=opens
            and (post.get("stickied") is True or post.get("author") == "AutoModerator"),
        ),
        author=as_author(post.get("author")),
        time=parse_time(post.get("created_utc")),
        link=as_link(f"https://www.reddit.com{permalink}" if permalink[:1] == "/" else permalink),
        segments=segments_of(subreddit=post.get("subreddit"), flair=post.get("link_flair_text")),
    )


def _unescaped(value: object) -> str:
    return _ESCAPED.sub(lambda entity: html.unescape(entity[0]), as_text(value))


def _bare_id(value: object) -> str:
    """An id without "t1_". The Pushshift API gave some as the number that base 36 spells."""
    if not isinstance(value, int):
        return _KIND_PREFIX.sub("", as_text(value))
    digits = ""
    while value > 0:
        value, digit = divmod(value, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits
