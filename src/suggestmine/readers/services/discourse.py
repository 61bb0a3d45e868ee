"""Discourse topics (/t/ID.json) and their further pages of posts (/t/ID/posts.json)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BROKEN, NOT_A_POST, PRIVATE
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_count,
    as_list,
    as_name,
    as_text,
    as_votes,
    dig,
)
from suggestmine.records import PROSE, Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import Cleaned, from_html, from_markdown, joined
from suggestmine.text.quotes import bbcode_blocks, without_bbcode

_REGULAR, _STAFF_COLOURED, _WHISPER = 1, 2, 4
_LIKE = 2
_TOPICS_NAMED = 5


@dataclass
class _Topic:
    title: str | None = None
    expected: int = 0
    is_private: bool = False
    is_pinned: bool = False
    is_closed: bool | None = None
    accepted: set[int] = field(default_factory=set)
    post_ids: dict[int, str] = field(default_factory=dict)  # by post number


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a topic, a page of posts or a post."""
    wrapped = "post_stream" in value or "latest_posts" in value
    return wrapped or {"cooked", "post_number", "topic_id"} <= value.keys()


def read(sources: list[Source]) -> Iterator[Record]:
    """The posts in one site's files. Replies name a post's number, which may be in another file."""
    topics = _index([source.silent() for source in sources])
    for source in sources:
        source.detect("discourse", "title", "cooked")
        for line, page in json_objects(source):
            for post in _posts(page):
                kind = as_count(dig(post, "post_type")) or _REGULAR
                if dig(post, "id") is None:
                    source.fault(line, "a post has no id", BROKEN)
                elif kind == _WHISPER or topics[_topic_id(page, post)].is_private:
                    source.log.skip(PRIVATE)
                elif kind not in (_REGULAR, _STAFF_COLOURED):
                    source.log.skip(NOT_A_POST)
                else:
                    topic_id = _topic_id(page, post)
                    yield _record(source, post, topic_id, topics[topic_id])
    partial = [
        f"topic {topic_id} has {len(topic.post_ids)} of its {topic.expected} posts"
        for topic_id, topic in topics.items()
        if len(topic.post_ids) < topic.expected
    ]
    if partial:
        more = len(partial) - _TOPICS_NAMED
        sources[0].warn(
            f"partial export: {', '.join(partial[:_TOPICS_NAMED])}"
            f"{f', and {more} more topics lack posts' if more > 0 else ''}. "
            "Fetch the rest from /t/ID/posts.json into the same folder, and pass both."
        )


def _posts(page: dict[str, Any]) -> list[Any]:
    if "post_stream" in page:
        return as_list(dig(page, "post_stream", "posts"))
    return as_list(page.get("latest_posts", page))


def _topic_id(page: dict[str, Any], post: Any) -> str:
    return as_text(dig(post, "topic_id") or page.get("id"))


def _index(sources: list[Source]) -> dict[str, _Topic]:
    topics: dict[str, _Topic] = defaultdict(_Topic)
    for page in (page for source in sources for _, page in json_objects(source)):
        listed = len(as_list(dig(page, "post_stream", "stream")))
        # The Solved plugin first wrote one object here, and later a list.
        solutions = as_list(page.get("accepted_answers") or page.get("accepted_answer"))
        accepted = {as_count(dig(solution, "post_number")) for solution in solutions} - {0}
        for post in _posts(page):
            topic = topics[_topic_id(page, post)]
            topic.title = topic.title or as_name(page.get("title") or dig(post, "topic_title"))
            topic.expected = max(topic.expected, listed or as_count(page.get("posts_count")))
            topic.accepted |= accepted
            topic.is_pinned |= bool(page.get("pinned_at"))
            topic.is_closed = bool(page["closed"]) if "closed" in page else topic.is_closed
            archetype = page.get("archetype") or dig(post, "topic_archetype")
            topic.is_private |= archetype == "private_message"
            topic.post_ids[as_count(dig(post, "post_number"))] = as_text(dig(post, "id"))
    return topics


def _record(source: Source, post: dict[str, Any], topic_id: str, topic: _Topic) -> Record:
    number = as_count(post.get("post_number"))
    parent = as_count(post.get("reply_to_post_number"))
    actions = as_list(post.get("actions_summary"))
    placement = Placement(
        topic_id,
        title=topic.title,
        opens=number == 1,
        position=number,
        reply_to=topic.post_ids.get(parent) if parent else None,
        accepted=post.get("accepted_answer") is True or number in topic.accepted,
        staff=bool(post["staff"]) if "staff" in post else None,
        votes=next((as_votes(a.get("count", 0)) for a in actions if dig(a, "id") == _LIKE), None),
        is_closed=topic.is_closed if number == 1 else None,
        is_bot=(as_votes(post.get("user_id")) or 0) < 0 or (number == 1 and topic.is_pinned),
    )
    if post.get("cooked") or not post.get("raw"):
        bodies = {"cooked": from_html(as_text(post.get("cooked")))}
    else:
        bodies = {"raw": _from_raw(as_text(post["raw"]))}
    return make_post(
        source,
        as_text(post["id"]),
        bodies,
        placement,
        deleted=any(post.get(flag) for flag in ("hidden", "user_deleted", "deleted_at")),
        author=as_author(post.get("username")),
        time=parse_time(post.get("created_at")),
        link=source.options.page(f"t/{topic_id}/{number}"),
    )


def _from_raw(markup: str) -> Cleaned:
    parts = bbcode_blocks(markup)
    own = from_markdown(without_bbcode(markup), allow_html=True)
    if all(part.kind == PROSE for part in parts):
        return own
    rendered = (
        from_markdown(part.text, allow_html=True).blocks if part.kind == PROSE else ()
        for part in parts
    )
    blocks = (block for part, own in zip(parts, rendered, strict=True) for block in own or [part])
    return replace(own, blocks=joined(blocks, "\n"))
