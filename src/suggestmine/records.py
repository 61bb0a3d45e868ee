"""What readers yield and every later stage takes: records, and the threads that posts form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

# The kinds of block. An aside is a signature, a footer or the header of a quoted mail.
PROSE, CODE, QUOTE, ASIDE = "prose", "code", "quote", "aside"


@dataclass(frozen=True, slots=True)
class Passage:
    """One free-text field of a record, with markup, quotes and code already removed."""

    field: str
    text: str
    question: str | None = None  # the wording that a survey answer responds to


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of a post as it was written. Only its prose is mined."""

    kind: str
    text: str
    links: tuple[tuple[str, str], ...] = ()  # each link's words, if it has any, and its address


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a post stands in its thread, and what the export says about it there."""

    thread_id: str
    title: str | None = None
    opens: bool = False  # false for every post of a thread whose opening post is absent
    position: int | None = None  # None where the export has no order but time
    reply_to: str | None = None
    accepted: bool = False
    staff: bool | None = None  # None where the export doesn't say
    had_quote: bool = False
    had_code: bool = False
    had_link: bool = False
    votes: int | None = None  # for it, less those against; None where the export has none
    is_comment: bool | None = None  # None where the forum doesn't tell comments from answers
    is_closed: bool | None = None  # of the thread, on its opening post; None where unknown
    is_bot: bool = False  # written by a program, or sent as an announcement


@dataclass(frozen=True, slots=True)
class Record:
    """One review, survey answer or post.

    A post with no text has no passages: it stays so that replies to it still attach.
    """

    source: str
    id: str
    passages: tuple[Passage, ...]
    has_own_id: bool = True  # otherwise `id` counts the source's non-blank rows, from 1
    author: str | None = None
    time: datetime | None = None  # always UTC
    rating: float | None = None
    link: str | None = None
    segments: Mapping[str, str] = field(default_factory=dict)
    placement: Placement | None = None
    blocks: tuple[Block, ...] = ()  # the whole post, where its passages leave something out
    account: str | None = None  # tells people apart where `author` is only a name that they chose


@dataclass(frozen=True, slots=True)
class Post:
    """A post as the dialogue-act models see it. Empty `labels` means unlabelled."""

    post_id: str
    text: str
    author: str | None = None
    time: datetime | None = None
    reply_to: str | None = None
    labels: tuple[str, ...] = ()
    accepted: bool = False
    staff: bool | None = None
    had_quote: bool = False
    had_code: bool = False
    had_link: bool = False
    votes: int | None = None  # these four are as in `Placement`
    is_comment: bool | None = None
    is_closed: bool | None = None
    is_bot: bool = False


@dataclass(frozen=True, slots=True)
class Thread:
    """Posts in reading order. A post's id is unique within its thread only."""

    thread_id: str
    posts: tuple[Post, ...]
    title: str | None = None
    has_opening: bool = True  # false when the export holds only replies
