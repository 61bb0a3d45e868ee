"""Mail archives in mbox format, threaded by their headers."""

import io
import re
from collections.abc import Iterator
from email import message_from_bytes
from functools import partial

from suggestmine.readers.core import limits
from suggestmine.readers.core.log import BROKEN, Detection
from suggestmine.readers.core.people import distinct_names
from suggestmine.readers.core.posts import make_post
from suggestmine.readers.core.source import Source
from suggestmine.readers.services.mail.bodies import body_of
from suggestmine.readers.services.mail.headers import Heading, heading_of, why_unwanted
from suggestmine.readers.services.mail.mail_threads import MailThread, thread_mails
from suggestmine.records import Placement, Record
from suggestmine.text.markup import Cleaned

# Not every archive escapes a body line that starts with "From ", so ask for the time too.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:-\s*$|\S.{0,200}\d\d?:\d\d.{0,30}\d{4})")
_ESCAPED_FROM = re.compile(rb"^>(>*From )")
_HEADER = re.compile(r"^(from|date|subject|message-id):", re.IGNORECASE | re.MULTILINE)
# The email package doesn't know "base64 " as an encoding. Other lines' last spaces have a meaning.
_PADDED = re.compile(rb"(?:Content-.*\S|.*=|)[ \t]+$", re.IGNORECASE)


def recognises(start: bytes) -> bool:
    """Whether the file starts like an archive, or like a single saved mail."""
    headers = re.sub(r"\r\n?", "\n", start.decode("latin-1")).lstrip().partition("\n\n")[0]
    found = {name.lower() for name in _HEADER.findall(headers)}
    is_mail = re.match(r"[\w-]+: ", headers) and len(found) >= 3
    return bool(is_mail or (found and _SEPARATOR.match(start.lstrip())))


def read(sources: list[Source]) -> Iterator[Record]:
    """Every mail, under one name for each address."""
    headings = [heading for source in sources for heading in _headings(source.silent())]
    threads, names = thread_mails(headings), _names(headings)
    for source in sources:
        source.log.detect(Detection(source.name, "mbox", text=["title", "body"]))
        for number, (line, raw) in enumerate(_messages(source), 1):
            try:
                message = message_from_bytes(raw)
                body = body_of(message)
            except RecursionError:
                source.fault(line, "the mail's parts nest too deeply", BROKEN)
                continue
            if not message.keys():
                source.fault(line, "the mail has no headers", BROKEN)
            elif reason := why_unwanted(message):
                source.log.skip(reason)
            else:
                mail = heading_of(message, f"{source.name}:{number}")
                yield make_post(
                    source,
                    mail.id,
                    {"body": body},
                    _placement(mail, body, threads[mail.id]),
                    has_own_id=mail.has_own_id,
                    author=names.get(mail.account or ""),
                    account=mail.account,
                    time=mail.time,
                    link=mail.link,
                )


def _placement(mail: Heading, body: Cleaned, thread: MailThread) -> Placement:
    # One sign of replying may be a program's habit. Two mean that the opening mail is absent.
    signs = mail.says_reply + bool(mail.ancestors) + body.had_quote
    opens = thread.first == mail.id and (thread.is_split_off or signs < 2)
    return Placement(
        thread.id,
        title=mail.subject or None,
        opens=opens,
        reply_to=mail.ancestors[-1] if mail.ancestors and not opens else None,
        is_bot=mail.is_bot or (opens and mail.is_announcement),
    )


def _names(headings: list[Heading]) -> dict[str, str]:
    """Of the names that an address has used, the fullest."""
    fullest: dict[str, str] = {}
    for mail in headings:
        if mail.account and mail.name:
            earlier = fullest.get(mail.account, mail.name)
            fullest[mail.account] = max(earlier, mail.name, key=lambda name: len(name.split()))
    return distinct_names(fullest.items(), {})


def _headings(source: Source) -> Iterator[Heading]:
    for number, (_, raw) in enumerate(_messages(source), 1):
        message = message_from_bytes(raw.partition(b"\n\n")[0])
        if not why_unwanted(message):
            yield heading_of(message, f"{source.name}:{number}")


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """mailbox.mbox can't read a stream, and splits at any line that starts with "From "."""
    lines: list[bytes] = []
    start, size = 1, 0
    # Each mail declares its own charset. Latin-1 passes bytes through, and evens out line ends.
    with io.TextIOWrapper(source.open_bytes(), "latin-1") as stream:
        for number, text in enumerate(iter(partial(stream.readline, 1 << 20), ""), 1):
            line = text.encode("latin-1").removesuffix(b"\n")
            line = (line.rstrip() if _PADDED.match(line) else line) + b"\n"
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
