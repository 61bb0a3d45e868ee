"""Mail archives in mbox format, threaded by their headers."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from email import message_from_bytes, policy
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from functools import partial
from itertools import pairwise

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN, Detection
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.core.values import as_author, as_text
from suggestmine.records import Placement, Record
from suggestmine.text.dates import parse_time
from suggestmine.text.markup import Cleaned
from suggestmine.text.quotes import from_html_mail, from_mail

# Not every archive escapes a body line that starts with "From ", so ask for the time too.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:-\s*$|\S.{0,200}\d\d?:\d\d.{0,30}\d{4})")
_ESCAPED_FROM = re.compile(rb"^>(>*From )")
_HEADER = re.compile(r"^(from|date|subject|message-id):", re.IGNORECASE | re.MULTILINE)
_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_SUBJECT_PREFIX = re.compile(r"\s*(?:((?:re|aw|sv|antw)(?:\[\d+\])?) ?:|\[[^\]]{1,40}\])", re.I)
_DOMAIN = re.compile(r"(?<=\w)@[\w.-]+")  # an address stays out of reports
_HEADER_CHARS = 2000


@dataclass(frozen=True, slots=True)
class _Heading:
    id: str
    has_own_id: bool
    ancestors: list[str]  # oldest first
    subject: str
    says_reply: bool


def recognises(start: bytes) -> bool:
    """Whether the file starts like an archive, or like a single saved mail."""
    headers = re.sub(r"\r\n?", "\n", start.decode("latin-1")).lstrip().partition("\n\n")[0]
    found = {name.lower() for name in _HEADER.findall(headers)}
    is_mail = re.match(r"[\w-]+: ", headers) and len(found) >= 3
    return bool(is_mail or (found and _SEPARATOR.match(start.lstrip())))


def read(sources: list[Source]) -> Iterator[Record]:
    """Every mail. A thread is named by its first mail's id, even where that mail is absent."""
    roots = _thread_roots([source.silent() for source in sources])
    for source in sources:
        source.log.detect(Detection(source.name, "mbox", text=["title", "body"]))
        for number, (line, raw) in enumerate(_messages(source), 1):
            try:
                message = message_from_bytes(raw)
                body = _body(message)
            except RecursionError:
                source.fault(line, "the mail's parts nest too deeply", BROKEN)
                continue
            if not message.keys():
                source.fault(line, "the mail has no headers", BROKEN)
            elif _header(message, "Auto-Submitted").lower().startswith("auto-replied"):
                source.log.skip("automatic reply")
            else:
                heading = _heading(source, number, message)
                yield _record(source, message, heading, body, roots.get(heading.id, heading.id))


def _record(
    source: Source, message: Message, heading: _Heading, body: Cleaned, root: str
) -> Record:
    name, address = parseaddr(_header(message, "From").replace(" at ", "@"))
    return make_post(
        source,
        heading.id,
        {"body": body},
        Placement(
            root,
            title=heading.subject or None,
            opens=root == heading.id and not heading.says_reply,
            reply_to=heading.ancestors[-1] if heading.ancestors else None,
        ),
        has_own_id=heading.has_own_id,
        author=as_author(_DOMAIN.sub("", _decoded(name) or address)),
        time=_time(_header(message, "Date")),
    )


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """mailbox.mbox can't read a stream, and splits at any line that starts with "From "."""
    lines: list[bytes] = []
    start, size = 1, 0
    # Each mail declares its own charset. Latin-1 passes bytes through, and evens out line ends.
    with io.TextIOWrapper(source.open_bytes(), "latin-1") as stream:
        for number, text in enumerate(iter(partial(stream.readline, 1 << 20), ""), 1):
            # The email package doesn't know "base64 " with a trailing space as an encoding.
            line = text.encode("latin-1").rstrip() + b"\n"
            if b"From " in line[:10] and _SEPARATOR.match(line):
                if lines:
                    yield start, b"".join(lines)
                lines, start, size = [], number, 0
            elif lines or line.strip():
                lines.append(_ESCAPED_FROM.sub(rb"\1", line) if line[:1] == b">" else line)
                size += len(line)
                if size > limits.MAX_MAIL_BYTES:
                    raise source.error(
                        f"line {start}: a mail is larger than the limit of "
                        f"{limits.MAX_MAIL_BYTES // 10**6} MB. Remove it or its attachments."
                    )
    if lines:
        yield start, b"".join(lines)


def _thread_roots(sources: list[Source]) -> dict[str, str]:
    """Each mail's oldest known ancestor. A reply that names none joins its subject's thread."""
    parents: dict[str, str] = {}
    by_subject: dict[str, str] = {}
    for source in sources:
        for number, (_, raw) in enumerate(_messages(source), 1):
            headers = raw.partition(b"\n\n")[0]
            heading = _heading(source, number, message_from_bytes(headers))
            for parent, child in pairwise([*heading.ancestors, heading.id]):
                parents.setdefault(child, parent)
            subject = heading.subject.lower()
            if heading.says_reply and not heading.ancestors and subject in by_subject:
                parents.setdefault(heading.id, by_subject[subject])
            elif subject:
                by_subject[subject] = heading.id
    roots: dict[str, str] = {}
    for mail in parents:
        path: dict[str, None] = {}
        while mail in parents and mail not in roots and mail not in path:
            path[mail] = None
            mail = parents[mail]
        roots.update(dict.fromkeys(path, roots.get(mail, mail)))
    return roots


def _heading(source: Source, number: int, message: Message) -> _Heading:
    written_id = _header(message, "Message-ID")
    own_id = next(iter(_MESSAGE_ID.findall(written_id)), written_id)
    ancestors = _MESSAGE_ID.findall(_header(message, "References"))
    replied = _MESSAGE_ID.findall(_header(message, "In-Reply-To"))[:1]
    ancestors += [parent for parent in replied if parent not in ancestors]
    subject, says_reply = _decoded(_header(message, "Subject")), False
    while prefix := _SUBJECT_PREFIX.match(subject):
        subject, says_reply = subject[prefix.end() :], says_reply or bool(prefix[1])
    return _Heading(
        own_id or f"{source.name}:{number}",
        bool(own_id),
        [ancestor for ancestor in ancestors if ancestor != own_id],
        subject.strip(),
        says_reply,
    )


def _header(message: Message, name: str) -> str:
    """The header on one line. Raw bytes in it are taken as UTF-8."""
    value = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = " ".join(str(value).encode(errors="surrogateescape").decode(errors="replace").split())
    return text if name == "References" else text[:_HEADER_CHARS]


def _decoded(text: str) -> str:
    return as_text(str(policy.default.header_factory("subject", text))) if "=?" in text else text


def _time(text: str) -> datetime | None:
    try:
        return parse_time(parsedate_to_datetime(text).isoformat())
    except (ValueError, OverflowError):
        return parse_time(text)


def _body(message: Message) -> Cleaned:
    parts = list(_own_parts(message))
    plain = [_text(part) for part in parts if part.get_content_type() == "text/plain"]
    if any(map(str.strip, plain)):
        return from_mail("\n\n".join(plain))
    markup = (_text(part) for part in parts if part.get_content_type() == "text/html")
    return from_html_mail("".join(markup))


def _own_parts(part: Message) -> Iterator[Message]:
    """Unlike Message.walk, this stays out of attachments and forwarded mails."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            if isinstance(child, Message):
                yield from _own_parts(child)
    elif part.get_content_disposition() != "attachment" and not part.get_filename():
        yield part


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    declared = part.get_content_charset() or ""
    charset = "utf-8" if declared in ("", "us-ascii") else declared
    try:
        return as_text(payload.decode(charset, "replace"))
    except (LookupError, ValueError):  # a name such as "unknown-8bit"
        return payload.decode("utf-8", "replace")
