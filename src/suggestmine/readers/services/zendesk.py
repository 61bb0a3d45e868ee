"""Zendesk tickets, comments and ticket events, from the API or from an account's JSON export."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from suggestmine.readers.core.json_values import json_objects
from suggestmine.readers.core.log import BROKEN, DELETED, PRIVATE
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_list, as_name, as_text, dig, segments_of
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import Cleaned
from suggestmine.text.quotes import from_html_mail, from_mail

_TICKET_ADDRESS = re.compile(r"(https://[^/]+)/api/v2/tickets/(\d+)")
_ROLES = ("end-user", "agent", "admin")
_SYSTEM = "-1"  # the author of what triggers and automations write


@dataclass(slots=True)
class _Ticket:
    """What all the files together say of a ticket."""

    subject: str | None = None
    requester: str | None = None
    copied: frozenset[str] = frozenset()
    link: str | None = None
    segments: dict[str, str] = field(default_factory=dict)
    is_deleted: bool = False
    is_closed: bool | None = None
    has_comments: bool = False
    is_opened: bool = False


@dataclass
class _Account:
    tickets: dict[str, _Ticket] = field(default_factory=lambda: defaultdict(_Ticket))
    is_agent: dict[str, bool] = field(default_factory=dict)
    has_last_page: dict[str, bool] = field(default_factory=dict)  # by what the pages list


def recognises(value: dict[str, Any]) -> bool:
    """Whether the object is a ticket, or a page of tickets, comments, events or users."""
    is_comment = (
        isinstance(comment, dict) and {"author_id", "public"} <= comment.keys()
        for comment in as_list(value.get("comments", value))
    )
    is_users = any(dig(user, "role") == "end-user" for user in as_list(value.get("users")))
    is_events = "ticket_events" in value or "child_events" in value
    return is_events or is_users or any(is_comment) or any(map(_is_ticket, _tickets(value)))


def read(sources: list[Source]) -> Iterator[Record]:
    """Tickets as threads. A file of comments belongs to the ticket whose number is in its name."""
    account = _index([source.silent() for source in sources])
    bare = 0
    for source in sources:
        source.detect("zendesk", "title", "body", "description")
        for line, page in json_objects(source):
            for ticket in _tickets(page):
                if (ticket_id := as_name(dig(ticket, "id"))) is None:
                    source.fault(line, "a ticket has no id", BROKEN)
                elif not (about := account.tickets[ticket_id]).has_comments:
                    # Otherwise its description is the first comment.
                    bare += not about.is_deleted
                    yield from _description(source, ticket, ticket_id, about)
            for position, (ticket_id, comment) in enumerate(_comments(source, page), 1):
                yield from _comment(source, comment, position, ticket_id, account)
    if unfinished := [name for name, has_last in account.has_last_page.items() if not has_last]:
        sources[0].warn(
            f"partial export: more pages of {unfinished[0]} follow. Fetch and pass them all."
        )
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


def _events(page: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each change with its ticket's id, and with the time of the update that it was part of."""
    for update in as_list(page.get("ticket_events", page)):
        for event in as_list(dig(update, "child_events")):
            if isinstance(event, dict):
                time = update.get("created_at") or update.get("timestamp")
                yield as_text(update.get("ticket_id")), {"created_at": time} | event


def _comments(source: Source, page: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each comment with its ticket's id. An export puts an error in place of over 1 MB of them."""
    for ticket in _tickets(page):
        ticket_id, nested = as_name(dig(ticket, "id")), as_list(dig(ticket, "comments"))
        yield from ((ticket_id, c) for c in nested if ticket_id and not dig(c, "error"))
    yield from ((i, event) for i, event in _events(page) if "body" in event or "html_body" in event)
    if "subject" not in page:
        loose = as_list(page.get("comments", page if "author_id" in page else None))
        yield from ((_ticket_id(source, page, comment), comment) for comment in loose)


def _ticket_id(source: Source, page: dict[str, Any], comment: Any) -> str:
    if own := as_name(dig(comment, "ticket_id") or page.get("ticket_id")):
        return own
    links = [page.get("next_page"), page.get("previous_page"), *as_list(page.get("links"))]
    if address := _TICKET_ADDRESS.search(as_text(links)):
        return address[2]
    number = re.search(r"\d+", source.path.name)
    return number[0] if number else source.name


def _index(sources: list[Source]) -> _Account:
    account = _Account()
    for source, page in ((s, page) for s in sources for _, page in json_objects(s)):
        users = as_list(page.get("users"))
        for ticket in filter(lambda ticket: isinstance(ticket, dict), _tickets(page)):
            _note_fields(account, as_text(ticket.get("id")), ticket)
            users = [*users, *(ticket.get(who) for who in ("requester", "submitter", "assignee"))]
        for ticket_id, event in _events(page):
            _note_fields(account, ticket_id, event)
        for ticket_id, comment in _comments(source, page):
            account.tickets[ticket_id].has_comments = True
            if _is_note(comment):
                account.is_agent.setdefault(as_text(dig(comment, "author_id")), True)
        roles = {as_text(dig(user, "id")): dig(user, "role") for user in users}
        account.is_agent |= {who: r != "end-user" for who, r in roles.items() if r in _ROLES}
        if listed := _listed(source, page):
            account.has_last_page[listed] = account.has_last_page.get(listed) or _is_last(page)
    return account


def _note_fields(account: _Account, ticket_id: str, fields: dict[str, Any]) -> None:
    """Take what a ticket, or an event that changed it, says."""
    ticket = account.tickets[ticket_id]
    requester = fields.get("requester_id") or dig(fields, "requester", "id")
    ticket.subject = as_name(fields.get("subject")) or ticket.subject
    ticket.requester = as_name(requester) or ticket.requester
    copied = [*as_list(fields.get("collaborator_ids")), *as_list(fields.get("email_cc_ids"))]
    ticket.copied |= frozenset(map(as_text, copied))
    ticket.is_deleted |= fields.get("status") == "deleted"
    if fields.get("status"):
        ticket.is_closed = fields["status"] in ("solved", "closed")
    if address := _TICKET_ADDRESS.match(as_text(fields.get("url"))):
        ticket.link = f"{address[1]}/agent/tickets/{address[2]}"
    ticket.segments |= segments_of(
        channel=None if "channel" in ticket.segments else dig(fields, "via", "channel"),
        type=None if "event_type" in fields else fields.get("type"),
        **{name: fields.get(name) for name in ("status", "priority", "tags")},
    )
    if assignee := as_name(fields.get("assignee_id")):
        account.is_agent.setdefault(assignee, True)


def _listed(source: Source, page: dict[str, Any]) -> str | None:
    if "comments" in page and "subject" not in page:
        return f"comments ({_ticket_id(source, page, None)})"
    kinds = (kind for kind in ("tickets", "ticket_events", "results") if kind in page)
    return next(kinds, "").replace("_", " ")


def _is_last(page: dict[str, Any]) -> bool:
    if "end_of_stream" in page:
        return bool(page["end_of_stream"])
    return not (page.get("next_page") or dig(page, "meta", "has_more"))


def _is_note(comment: Any) -> bool:
    return as_text(dig(comment, "public")).lower() in ("false", "0")


def _description(
    source: Source, ticket: dict[str, Any], ticket_id: str, about: _Ticket
) -> Iterator[Record]:
    # A ticket that isn't public has no public comment, so this one is a note.
    if about.is_deleted or ticket.get("is_public") is False:
        source.log.skip(DELETED if about.is_deleted else PRIVATE)
        return
    yield make_post(
        source,
        ticket_id,
        {"description": from_mail(as_text(ticket.get("description")))},
        Placement(ticket_id, title=about.subject, opens=True, is_closed=about.is_closed),
        author=about.requester,
        time=parse_time(ticket.get("created_at")),
        link=about.link,
        segments=about.segments,
    )


def _comment(
    source: Source, comment: Any, position: int, ticket_id: str, account: _Account
) -> Iterator[Record]:
    about = account.tickets[ticket_id]
    if about.is_deleted or _is_note(comment):
        source.log.skip(DELETED if about.is_deleted else PRIVATE)
        return
    opens, about.is_opened = not about.is_opened, True
    author = as_text(dig(comment, "author_id"))
    # Only agents, the requester and those in copy can comment.
    is_outsider = about.requester and author not in about.copied
    staff = account.is_agent.get(author, True if is_outsider else None)
    yield make_post(
        source,
        as_name(dig(comment, "id")) or f"{ticket_id}-{position}",
        {"body": _body(comment)},
        Placement(
            ticket_id,
            title=about.subject,
            opens=opens,
            is_closed=about.is_closed if opens else None,
            is_bot=author == _SYSTEM,
            staff=False if author == about.requester else staff,
        ),
        author=as_name(author),
        time=parse_time(dig(comment, "created_at")),
        link=about.link,
        segments=about.segments,
    )


def _body(comment: Any) -> Cleaned:
    """Only the HTML marks quotes and code reliably, but it is not always there."""
    if markup := as_text(dig(comment, "html_body")):
        return from_html_mail(markup)
    return from_mail(as_text(dig(comment, "body") or dig(comment, "plain_body")))
