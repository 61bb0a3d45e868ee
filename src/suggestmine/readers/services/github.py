"""GitHub issues and comments, from the REST API or from `gh issue list --json`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BROKEN
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import (
    as_author,
    as_count,
    as_link,
    as_list,
    as_name,
    as_text,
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
_GH_COMMENT_LIMIT = 100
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


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is an issue, a comment or a page of search results."""
    if "issue_url" in value or "repository_url" in value or "incomplete_results" in value:
        return True
    has_issue_shape = {"number", "title"} <= value.keys() and {"body", "comments"} & value.keys()
    gh_fields = "createdAt" in value or dig(value, "author", "login") or "comments" in value
    return bool(has_issue_shape and (gh_fields or _ADDRESS.search(as_text(value.get("url")))))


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
            for position, post in enumerate([item, *_nested_comments(item)]):
                if issue in index.pull_requests:
                    source.log.skip("pull request")
                elif _is_bot(post):
                    source.log.skip("written by a bot")
                else:
                    opens = position == 0 and "title" in item
                    fallback_id = number if opens else f"{number}-{position}"
                    yield _record(source, post, Placement(thread_id, opens=opens), fallback_id)
    if lacking := (+index.missing_comments).keys() - index.pull_requests:
        sources[0].warn(
            f"partial export: comments are missing from {len(lacking)} of the issues. Add the "
            "output of `gh api --paginate repos/OWNER/NAME/issues/comments`."
        )


def _items(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, value in json_objects(source):
        items = as_list(value.get("items")) if "incomplete_results" in value else [value]
        yield from ((line, item if isinstance(item, dict) else {}) for item in items)


def _nested_comments(item: dict[str, Any]) -> list[dict[str, Any]]:
    comments = dig(item, "comments", "nodes") or item.get("comments")
    return [comment for comment in as_list(comments) if isinstance(comment, dict)]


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
        if "title" not in item:
            index.missing_comments[issue] -= 1
        elif isinstance(item.get("comments"), int):
            index.missing_comments[issue] += as_count(item["comments"])
        elif len(_nested_comments(item)) == _GH_COMMENT_LIMIT:
            index.missing_comments[issue] += 1
    return index


def _is_bot(post: dict[str, Any]) -> bool:
    user = post.get("user") or post.get("author")
    login = as_text(dig(user, "login"))
    # An issue that a bot filed still opens a thread of people.
    marked = dig(user, "type") == "Bot" or dig(user, "is_bot") or login.endswith("[bot]")
    return "title" not in post and bool(marked or login == "github-actions")


def _record(source: Source, post: dict[str, Any], placement: Placement, fallback_id: str) -> Record:
    user = post.get("user") or post.get("author")
    association = as_name(post.get("author_association") or post.get("authorAssociation"))
    markup = _TEMPLATE_LINE.sub("", as_text(post.get("body")))
    body = from_markdown(markup, allow_html=True)
    if body.had_quote:  # a reply by mail brings "On Monday, Ann wrote:" and a signature along
        body = replace(body, text=from_markdown(without_quotes(markup), allow_html=True).text)
    labels = [dig(label, "name") or label for label in as_list(post.get("labels"))]
    return make_post(
        source,
        as_name(post.get("id")) or fallback_id,
        {"body": body},
        replace(
            placement,
            title=as_name(post.get("title")),
            accepted=post.get("isAnswer") is True,
            staff=association in _STAFF if association else None,
        ),
        deleted=post.get("isMinimized") is True,
        author=as_author(dig(user, "login") if isinstance(user, dict) else user),
        time=parse_time(post.get("created_at") or post.get("createdAt")),
        link=as_link(post.get("html_url") or post.get("url")),
        segments=segments_of(state=as_text(post.get("state")).lower(), labels=labels),
    )
