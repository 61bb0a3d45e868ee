"""GitHub issues, discussions and comments, from the REST and GraphQL APIs or from `gh`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BOT, BROKEN
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_count,
    as_link,
    as_list,
    as_name,
    as_text,
    as_votes,
    dig,
    segments_of,
)
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import from_markdown
from suggestmine.text.quotes import without_quotes

Issue = tuple[str, str]  # repository and number

_ADDRESS = re.compile(r"/([^/]+/[^/]+)/(issues|pulls?|discussions)/(\d+)")
_STAFF = frozenset({"OWNER", "MEMBER", "COLLABORATOR"})
_ANNOUNCEMENTS = "Announcements"  # the category in which only maintainers may start a discussion
_GH_COMMENT_LIMIT = 100
# `gh` gives a comment's author as a bare login, without the "[bot]" that marks an app.
_APPS = frozenset({"github-actions", "stale", "dependabot", "renovate", "codecov", "dosubot"})
_ENVELOPES = ("data", "repository", "search", "issues", "issue", "discussions", "discussion")
# The prompts and tick boxes of issue templates are the maintainers' words.
_TEMPLATE_LINE = re.compile(
    r"^(?:(?:#{1,6} |\*\*)[^\w\n]*(?:Describe |Is your feature|Additional |Expected |Actual |"
    r"(?:Steps |How )?to reproduce|Screenshots|(?:Your )?Environment|What (?:did|do) you ).{0,80}|"
    r"[-*] \[[ x]\] I(?: have|'ve| agree| searched| checked| confirm).*|_No response_)\s*$",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass
class _Index:
    repositories: set[str] = field(default_factory=set)
    pull_requests: set[Issue] = field(default_factory=set)
    missing_comments: Counter[Issue] = field(default_factory=Counter)
    from_rest: set[str] = field(default_factory=set)  # what `gh` calls the posts that REST gave


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is an issue, a comment or a page of search results."""
    if "issue_url" in value or "repository_url" in value or "incomplete_results" in value:
        return True
    item = next(_unwrapped(value), {})
    has_issue_shape = {"number", "title"} <= item.keys() and {"body", "comments"} & item.keys()
    gh_fields = "createdAt" in item or dig(item, "author", "login") or "comments" in item
    return bool(has_issue_shape and (gh_fields or _ADDRESS.search(as_text(item.get("url")))))


def read(sources: list[Source]) -> Iterator[Record]:
    """Issues and their comments. With several repositories, a thread is "owner/name#12"."""
    index = _index([source.silent() for source in sources])
    for source in sources:
        source.detect("github", "title", "body")
        for line, item in _items(source):
            repository, number = issue = _issue_of(item)
            if not number:
                source.fault(line, "neither an issue nor a comment on one", BROKEN)
                continue
            thread_id = f"{repository}#{number}" if len(index.repositories) > 1 else number
            answer = dig(item, "answer", "id")
            for position, (post, parent) in enumerate([(item, None), *_nested_comments(item)]):
                opens = position == 0 and "title" in item
                if issue in index.pull_requests:
                    source.log.skip("pull request")
                elif _is_bot(post) and not opens:  # people may still discuss what it filed
                    source.log.skip(BOT)
                elif "node_id" not in post and _gh_name(post, issue) in index.from_rest:
                    source.log.skip("also in another file")
                else:
                    accepted = post.get("isAnswer") is True or (answer or 0) == post.get("id")
                    placement = Placement(
                        thread_id,
                        opens=opens,
                        reply_to=parent,
                        accepted=accepted,
                        # In a discussion, only what stands directly under the question answers it.
                        is_comment=parent is not None if _is_discussion(item) else None,
                    )
                    yield _record(
                        source, post, placement, number if opens else f"{number}-{position}"
                    )
    if lacking := (+index.missing_comments).keys() - index.pull_requests:
        sources[0].warn(
            f"partial export: comments are missing from {len(lacking)} of the issues. Add the "
            "output of `gh api --paginate repos/OWNER/NAME/issues/comments`, or for discussions "
            "fetch every page of comments and replies."
        )


def _items(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    return ((line, item) for line, value in json_objects(source) for item in _unwrapped(value))


def _unwrapped(value: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """What a page of search results or a GraphQL response holds."""
    keys = ["items"] if "incomplete_results" in value else [*_ENVELOPES, "nodes", "edges", "node"]
    key = next((key for key in keys if key in value), None)
    if key is None or "body" in value or "title" in value:
        yield value
        return
    for inner in as_list(value[key]):
        yield from _unwrapped(inner) if isinstance(inner, dict) else [{}]


def _nested_comments(item: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str | None]]:
    """Each comment, and in a discussion each reply, with the id of the comment that it is under."""
    for comment in _nodes(item.get("comments")):
        yield comment, None
        yield from ((reply, as_name(comment.get("id"))) for reply in _nodes(comment.get("replies")))


def _nodes(listed: Any) -> list[dict[str, Any]]:
    objects = (entry for entry in as_list(listed) if isinstance(entry, dict))
    return [node for entry in objects for node in _unwrapped(entry) if "body" in node]


def _is_discussion(item: dict[str, Any]) -> bool:
    return "/discussions/" in as_text(item.get("url")) or not {"answer", "category"}.isdisjoint(
        item
    )


def _is_partial(item: dict[str, Any]) -> bool:
    lists: list[tuple[Any, Any]] = [(item.get("comments"), 0)]
    lists += [(c.get("replies"), c.get("totalReplies")) for c in _nodes(item.get("comments"))]
    is_capped = isinstance(lists[0][0], list) and len(lists[0][0]) == _GH_COMMENT_LIMIT
    return is_capped or any(
        as_count(total or dig(listed, "totalCount")) > len(_nodes(listed))
        for listed, total in lists
    )


def _gh_name(post: dict[str, Any], issue: Issue) -> str:
    """A comment's id in `gh` is its `node_id` in REST, but `gh` may give an issue no id."""
    return "#".join(issue) if "title" in post else as_text(post.get("node_id") or post.get("id"))


def _issue_of(item: dict[str, Any]) -> Issue:
    for key in ("issue_url", "html_url", "url"):
        if address := _ADDRESS.search(as_text(item.get(key))):
            return address[1], address[3]
    return "", as_text(item.get("number"))


def _index(sources: list[Source]) -> _Index:
    index = _Index()
    for item in (item for source in sources for _, item in _items(source)):
        issue = _issue_of(item)
        index.repositories.update(filter(None, issue[:1]))
        address = _ADDRESS.search(as_text(item.get("html_url") or item.get("url")))
        if item.get("pull_request") or (address and address[2].startswith("pull")):
            index.pull_requests.add(issue)
        if "node_id" in item:
            index.from_rest.add(_gh_name(item, issue))
        if "title" not in item:
            index.missing_comments[issue] -= 1
        elif isinstance(item.get("comments"), int):
            index.missing_comments[issue] += as_count(item["comments"])
        elif _is_partial(item):
            index.missing_comments[issue] += 1
    return index


def _is_bot(post: dict[str, Any]) -> bool:
    user = post.get("user") or post.get("author")
    login = as_text(dig(user, "login"))
    marked = dig(user, "type") == "Bot" or dig(user, "is_bot") or login.endswith("[bot]")
    return bool(marked or login in _APPS)


def _record(source: Source, post: dict[str, Any], placement: Placement, fallback_id: str) -> Record:
    user = post.get("user") or post.get("author")
    association = as_name(post.get("author_association") or post.get("authorAssociation"))
    markup = _TEMPLATE_LINE.sub("", as_text(post.get("body")))
    body = from_markdown(markup, allow_html=True)
    if body.had_quote:  # a reply by mail brings "On Monday, Ann wrote:" and a signature along
        body = replace(body, text=from_markdown(without_quotes(markup), allow_html=True).text)
    listed, state = post.get("labels"), as_text(post.get("state")).lower()
    is_closed = state == "closed" if state else post.get("closed")
    category = dig(post, "category", "name")
    listed = listed.get("nodes") if isinstance(listed, dict) else listed
    labels = [dig(label, "name") or label for label in as_list(listed)]
    return make_post(
        source,
        as_name(post.get("id")) or fallback_id,
        {"body": body},
        replace(
            placement,
            title=as_name(post.get("title")),
            staff=association in _STAFF if association else None,
            votes=_votes(post),
            is_closed=is_closed if isinstance(is_closed, bool) else None,
            is_bot=_is_bot(post) or category == _ANNOUNCEMENTS,
        ),
        deleted=post.get("isMinimized") is True,
        author=as_author(dig(user, "login") if isinstance(user, dict) else user),
        time=parse_time(post.get("created_at") or post.get("createdAt")),
        link=as_link(post.get("html_url") or post.get("url")),
        segments=segments_of(state=state, labels=labels, category=category),
    )


def _votes(post: dict[str, Any]) -> int | None:
    """A discussion's upvotes, or else thumbs up less thumbs down."""
    if "upvoteCount" in post:
        return as_votes(post["upvoteCount"])
    if dig(post, "reactions", "+1") is not None:
        return as_count(dig(post, "reactions", "+1")) - as_count(dig(post, "reactions", "-1"))
    thumbs = {
        as_text(dig(group, "content")): as_count(dig(group, "users", "totalCount"))
        for group in as_list(post.get("reactionGroups"))
    }
    net = thumbs.get("THUMBS_UP", 0) - thumbs.get("THUMBS_DOWN", 0)
    return net if "reactionGroups" in post else None
