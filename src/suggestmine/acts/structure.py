"""Structural features: a post's form, its writer and its place in the thread."""

from collections.abc import Sequence
from math import log1p, sqrt

from suggestmine.acts.excerpts import LINK, Excerpt
from suggestmine.acts.hmm import NO_CONTEXT
from suggestmine.acts.links import Links, Role
from suggestmine.records import Post, Thread
from suggestmine.text.normalise import words

_CONTENT_WORD_CHARS = 4


def describe_posts(
    thread: Thread, excerpts: Sequence[Excerpt], links: Links
) -> list[dict[str, float]]:
    """Named features of each post. Whatever the export doesn't say counts as zero."""
    posts = thread.posts
    terms = [
        {word[:6] for word in words(excerpt.text) if len(word) >= _CONTENT_WORD_CHARS}
        for excerpt in excerpts
    ]
    rows: list[dict[str, float]] = []
    written: dict[str | None, list[int]] = {}
    for index, post in enumerate(posts):
        context, target = links.contexts[index], links.targets[index]
        earlier = written.setdefault(post.author, []) if post.author else []
        rows.append(
            {
                **{f"role_{role.name.lower()}": links.roles[index] == role for role in Role},
                **_form(post, excerpts[index]),
                "titled_opening": links.roles[index] == Role.OPENING and bool(thread.title),
                "nearness_to_start": 1 / (1 + index),
                "position": log1p(min(index, 30)),
                "last": 0 < index == len(posts) - 1,
                "by_starter": index > 0 and links.by_starter[index],
                "same_author_as_previous": links.own_previous[index] == index - 1 >= 0,
                "answers_a_reply_to_self": _continues_exchange(posts, links, index),
                "own_earlier_posts": log1p(min(len(earlier), 8)),
                "own_later_post": False,
                "context_opens": context == 0,
                "context_by_starter": context > 0 and links.by_starter[context],
                "linked": target != NO_CONTEXT,
                "reply_depth": 0
                if target == NO_CONTEXT
                else min(rows[target]["reply_depth"] + 1, 3),
                "replies_to_own_post": target != NO_CONTEXT
                and target in earlier[:1] + earlier[-8:],
                "starter_responds": False,
                "like_first": _overlap(terms[index], terms[0]) if index else 0,
                "like_previous": _overlap(terms[index], terms[index - 1]) if index else 0,
                "timed": post.time is not None,
                "time_gap": _log_hours(posts[context], post) if index else 0,
            }
        )
        if earlier:
            rows[earlier[-1]]["own_later_post"] = True
        if context > 0 and links.roles[index] == Role.STARTER:
            rows[context]["starter_responds"] = True
        earlier.append(index)
    return rows


def _form(post: Post, excerpt: Excerpt) -> dict[str, float]:
    asks = ["?" in sentence.text for sentence in excerpt.sentences] or [False]
    length = len(excerpt.text.split())
    return {
        "empty": length == 0,
        "very_short": length <= 4,
        "length": log1p(length),
        "long": length > 100,
        "sentences": log1p(len(excerpt.sentences)),
        "question_mark": any(asks),
        "question_share": sum(asks) / len(asks),
        "starts_with_question": asks[0],
        "ends_with_question": asks[-1],
        "quote": post.had_quote or post.text.startswith(">") or "\n>" in post.text,
        "code": post.had_code or "`" in post.text,
        "link": post.had_link or LINK.search(post.text) is not None,
    }


def _continues_exchange(posts: Sequence[Post], links: Links, index: int) -> bool:
    """A, then B, then A again."""
    context = links.contexts[index]
    before = links.contexts[context] if context != NO_CONTEXT else NO_CONTEXT
    author = posts[index].author
    return bool(author) and before != NO_CONTEXT and posts[before].author == author


def _overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / sqrt((1 + len(ours)) * (1 + len(theirs)))


def _log_hours(earlier: Post, later: Post) -> float:
    if earlier.time is None or later.time is None:
        return 0.0
    hours = (later.time.timestamp() - earlier.time.timestamp()) / 3600
    return log1p(min(max(hours, 0.0), 1000.0))
