"""Zendesk tickets and comments, from the API or from an account's JSON export."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BROKEN, PRIVATE
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_list, as_name, as_text, dig, segments_of
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import Cleaned
from suggestmine.text.quotes import from_html_mail, from_mail

_TICKET_ADDRESS = re.compile(r"(https://[^/]+)/api/v2/tickets/(\d+)")


@dataclass(frozen=True, slots=True)
class _Ticket:
    """What a comment in another file needs to know of its ticket."""

    subject: str | None = None
    requester: str | None = None
    link: str | None = None
    segments: dict[str, str] | None = None


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a ticket, or a page of tickets or comments."""
    is_comment = (
        isinstance(comment, dict) and {"author_id", "public"} <= comment.keys()
        for comment in as_list(value.get("comments", value))
    )
    return any(is_comment) or any(map(_is_ticket, _tickets(value)))


def read(sources: list[Source]) -> Iterator[Record]:
    """Tickets as threads. A file of comments belongs to the ticket whose number is in its name."""
    tickets, commented = _index([source.silent() for source in sources])
    opened: set[str] = set()
    bare = 0
    for source in sources:
        source.detect("zendesk", "title", "body", "description")
        for line, page in json_objects(source):
            for ticket in _tickets(page):
                ticket_id = as_name(dig(ticket, "id"))
                if ticket_id is None:
                    source.fault(line, "a ticket has no id", BROKEN)
                elif comments := as_list(ticket.get("comments")):
                    yield from _comments(source, comments, ticket_id, _about(ticket), opened)
                elif ticket_id not in commented:  # else its description is the first comment
                    bare += 1
                    yield from _description(source, ticket, ticket_id)
            for comment in _loose_comments(page):
                ticket_id = _ticket_id(source, page, comment)
                about = tickets.get(ticket_id, _Ticket())
                yield from _comments(source, [comment], ticket_id, about, opened)
            if len(sources) == 1 and _is_only_page(source, page):
                source.warn("partial export: more pages follow this one. Fetch and pass them all.")
    if bare:
        sources[0].warn(
            f"partial export: {bare} of the tickets came without comments, so only their first "
            "message was read. Save each one's comments as comments-ID.json beside them."
        )


def _is_ticket(value: Any) -> bool:
    keys = value.keys() if isinstance(value, dict) else set()
    return bool({"subject", "description"} <= keys and {"requester_id", "via"} & keys)


def _tickets(page: dict[str, Any]) -> list[Any]:
    if "results" in page:  # a search also finds users and groups
        return list(filter(_is_ticket, as_list(page["results"])))
    return as_list(page.get("tickets") or page.get("ticket") or (page if "subject" in page else []))


def _loose_comments(page: dict[str, Any]) -> list[Any]:
    if "subject" in page:
        return []
    return as_list(page.get("comments", page if "author_id" in page else None))


def _is_only_page(source: Source, page: dict[str, Any]) -> bool:
    has_more = page.get("next_page") or dig(page, "meta", "has_more")
    return bool(has_more) and len(re.findall(r'"(?:next_page|has_more)"', source.head)) == 1


def _ticket_id(source: Source, page: dict[str, Any], comment: Any) -> str:
    if own := as_name(dig(comment, "ticket_id") or page.get("ticket_id")):
        return own
    links = as_text([page.get("next_page"), dig(page, "links", "next"), dig(page, "links", "prev")])
    if address := _TICKET_ADDRESS.search(links):
        return address[2]
    number = re.search(r"\d+", source.path.name if source.name != "stdin" else "")
    return number[0] if number else source.name


def _index(sources: list[Source]) -> tuple[dict[str, _Ticket], set[str]]:
    """The tickets whose comments are in files of their own, and their ids."""
    commented = {
        _ticket_id(source, page, comment)
        for source in sources
        for _, page in json_objects(source)
        for comment in _loose_comments(page)
    }
    pages = (page for source in sources if commented for _, page in json_objects(source))
    tickets = {
        ticket_id: _about(ticket)
        for page in pages
        for ticket in _tickets(page)
        if (ticket_id := as_text(dig(ticket, "id"))) in commented
    }
    return tickets, commented


def _about(ticket: dict[str, Any]) -> _Ticket:
    address = _TICKET_ADDRESS.match(as_text(ticket.get("url")))
    return _Ticket(
        subject=as_name(ticket.get("subject")),
        requester=as_name(ticket.get("requester_id") or dig(ticket, "requester", "id")),
        link=f"{address[1]}/agent/tickets/{address[2]}" if address else None,
        segments=segments_of(
            channel=dig(ticket, "via", "channel"),
            **{name: ticket.get(name) for name in ("status", "type", "priority", "tags")},
        ),
    )


def _description(source: Source, ticket: dict[str, Any], ticket_id: str) -> Iterator[Record]:
    if ticket.get("is_public") is False:  # it has no public comment, so this one is a note
        source.log.skip(PRIVATE)
        return
    about = _about(ticket)
    yield make_post(
        source,
        ticket_id,
        {"description": from_mail(as_text(ticket.get("description")))},
        Placement(ticket_id, title=about.subject, opens=True),
        author=about.requester,
        time=parse_time(ticket.get("created_at")),
        link=about.link,
        segments=about.segments or {},
    )


def _comments(
    source: Source, comments: list[Any], ticket_id: str, about: _Ticket, opened: set[str]
) -> Iterator[Record]:
    for position, comment in enumerate(comments, 1):
        if dig(comment, "public") in (False, "false"):
            source.log.skip(PRIVATE)
            continue
        opens = ticket_id not in opened
        opened.add(ticket_id)
        author = as_name(dig(comment, "author_id"))
        yield make_post(
            source,
            as_name(dig(comment, "id")) or f"{ticket_id}-{position}",
            {"body": _body(comment)},
            Placement(ticket_id, title=about.subject, opens=opens),
            author=author,
            time=parse_time(dig(comment, "created_at")),
            link=about.link,
            segments=about.segments or {},
        )


def _body(comment: Any) -> Cleaned:
    """Only the HTML marks quotes and code reliably, but it is not always there."""
    if markup := as_text(dig(comment, "html_body")):
        return from_html_mail(markup)
    return from_mail(as_text(dig(comment, "body") or dig(comment, "plain_body")))
