"""Our own format: a thread to a line, with its posts in order."""

from collections.abc import Iterator
from typing import Any

from suggestmine.readers.core.json_values import describe, is_json_lines, json_objects, parse_line
from suggestmine.readers.core.log import BROKEN
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_list,
    as_name,
    as_text,
    as_votes,
    dig,
    is_true,
)
from suggestmine.records import Placement, Post, Record, Thread
from suggestmine.text.dates import parse_time
from suggestmine.text.quotes import from_plain_post

_SHAPE = '{"thread_id": ..., "posts": [{"post_id": ..., "text": ...}]}'


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a thread."""
    posts = value.get("posts")
    has_post_ids = any(dig(post, "post_id") is not None for post in as_list(posts))
    return isinstance(posts, list) and ("thread_id" in value or has_post_ids)


def read(sources: list[Source]) -> Iterator[Record]:
    """The posts as records to mine. A broken thread is skipped."""
    for source in sources:
        source.detect("threads", "title", "text")
        for line, value in json_objects(source):
            try:
                thread = thread_from(value, line)
            except ValueError as error:
                source.fault(line, str(error), BROKEN)
                continue
            for position, post in enumerate(thread.posts):
                placement = Placement(
                    thread.thread_id,
                    title=thread.title,
                    opens=position == 0,
                    position=position,
                    reply_to=post.reply_to,
                    accepted=post.accepted,
                    staff=post.staff,
                    votes=post.votes,
                    is_comment=post.is_comment,
                    is_closed=post.is_closed,
                    is_bot=post.is_bot,
                )
                bodies = {"text": from_plain_post(post.text)}
                yield make_post(
                    source, post.post_id, bodies, placement, author=post.author, time=post.time
                )


def read_whole_threads(source: Source) -> Iterator[tuple[Thread, dict[str, Any]]]:
    """Each thread with the object it came from. Texts are untouched, so offsets fit both."""
    for line, value in _strict_objects(source):
        try:
            thread = thread_from(value, line)
        except ValueError as error:
            raise source.error(f"line {line}: {error}. Each line must be {_SHAPE}.") from None
        yield thread, value


def _strict_objects(source: Source) -> Iterator[tuple[int, Any]]:
    if not is_json_lines(source) and source.head.lstrip()[:2].strip() in ("[", "[{", "{"):
        yield from json_objects(source)
        return
    for number, line in enumerate(source.lines(), 1):
        try:
            if line.strip():
                yield number, parse_line(source, number, line)
        except ValueError as error:
            raise source.error(
                f"line {number}: not valid JSON ({describe(error)}). Each line must be {_SHAPE}."
            ) from None


def thread_from(value: Any, line: int) -> Thread:
    if not isinstance(dig(value, "posts"), list):
        raise ValueError('the thread has no list of "posts"')
    posts: dict[str, Post] = {}
    for position, written in enumerate(value["posts"], 1):
        post = _post(written, position)
        if posts.setdefault(post.post_id, post) is not post:
            raise ValueError(f"post id {post.post_id!r} is repeated in its thread")
    thread_id = as_text(value.get("thread_id")) or f"line-{line}"
    return Thread(thread_id, tuple(posts.values()), as_name(value.get("title")))


def _post(post: Any, position: int) -> Post:
    if not isinstance(post, dict) or "text" not in post or isinstance(post["text"], dict | list):
        raise ValueError(f'post {position} has no "text"')
    text = as_text(post["text"])
    cleaned = from_plain_post(text)
    return Post(
        post_id=as_text(post.get("post_id")) or str(position),
        text=text,
        author=as_author(post.get("author")),
        time=parse_time(post.get("time")),
        reply_to=as_text(post.get("reply_to")) or None,
        labels=tuple(filter(None, map(as_text, as_list(post.get("labels"))))),
        accepted=is_true(post.get("accepted")),
        votes=as_votes(post.get("votes")),
        is_bot=is_true(post.get("is_bot")),
        staff=_flag_if_known(post.get("staff")),
        is_comment=_flag_if_known(post.get("is_comment")),
        is_closed=_flag_if_known(post.get("is_closed")),
        had_quote=cleaned.had_quote or is_true(post.get("had_quote")),
        had_code=cleaned.had_code or is_true(post.get("had_code")),
        had_link=cleaned.had_link or is_true(post.get("had_link")),
    )


def _flag_if_known(value: Any) -> bool | None:
    return None if value is None else is_true(value)
