"""A mail's text, out of its parts, charsets and line wrapping."""

from collections.abc import Iterator
from email.message import Message

import webencodings

from suggestmine.readers.core.values import as_text
from suggestmine.text.markup import Cleaned
from suggestmine.text.quotes import from_html_mail, from_mail

_SIGNATURE_MARK = "-- "


def body_of(message: Message) -> Cleaned:
    parts = list(_own_parts(message))
    plain = [_plain_text(part) for part in parts if part.get_content_type() == "text/plain"]
    if any(map(str.strip, plain)):
        return from_mail("\n\n".join(plain))
    markup = (_text(part) for part in parts if part.get_content_type() == "text/html")
    return from_html_mail("".join(markup))


def codec_of(label: str) -> str:
    """Mail programs name a charset and write its superset, so read the label as browsers do."""
    encoding = webencodings.lookup(label)
    return encoding.codec_info.name if encoding and encoding.name != "replacement" else label


def _own_parts(part: Message) -> Iterator[Message]:
    """Unlike Message.walk, this stays out of attachments and forwarded mails."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.get_payload():
            if isinstance(child, Message):
                yield from _own_parts(child)
    elif part.get_content_disposition() != "attachment" and not part.get_filename():
        yield part


def _plain_text(part: Message) -> str:
    if str(part.get_param("format")).lower() != "flowed":
        return _text(part)
    return "\n".join(_unflowed(_text(part), str(part.get_param("delsp")).lower() == "yes"))


def _unflowed(text: str, delete_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is quoted as deeply."""
    held: list[str] = []
    held_marks = ""
    for written in text.splitlines():
        line = written.lstrip(">")
        marks, line = written[: len(written) - len(line)], line.removeprefix(" ")
        if held and (marks != held_marks or line == _SIGNATURE_MARK):
            yield "".join(held)
            held = []
        held, held_marks = held or [marks and f"{marks} "], marks
        if line.endswith(" ") and line != _SIGNATURE_MARK:
            held.append(line[:-1] if delete_space else line)
        else:
            yield "".join([*held, line])
            held = []
    yield "".join(held)


def _text(part: Message) -> str:
    payload = part.get_payload(decode=True)
    if not isinstance(payload, bytes):
        return ""
    if (label := part.get_content_charset("us-ascii")) != "us-ascii":
        try:
            return as_text(payload.decode(codec_of(label), "replace"))
        except (LookupError, ValueError):  # a name such as "unknown-8bit" says nothing
            pass
    try:
        return payload.decode("utf-8")
    except UnicodeDecodeError:
        return payload.decode(codec_of("us-ascii"), "replace")
