"""What a mail's headers say: its place among other mails, and who or what sent it."""

import re
from dataclasses import dataclass
from datetime import datetime
from email import policy
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime

from suggestmine.readers.core.values import as_author, as_link, as_text
from suggestmine.readers.services.mail.bodies import codec_of
from suggestmine.text.dates import parse_time
from suggestmine.text.normalise import short_hash

_MESSAGE_ID = re.compile(r"<([^<>\s]+)>")
_SUBJECT_PREFIX = re.compile(
    r"\s*(?:((?:re|aw|sv|antw|odp|res|rif|ynt|回复|答复|回覆)(?:\[\d+\])?) ?[:：]|\[[^\]]{1,40}\])",
    re.IGNORECASE,
)
_ANNOUNCEMENT = re.compile(
    r"\[ann(?:ounce(?:ment)?)?\]|(?:^|\] )(?:ann:|announc(?:ing|e\w*:))", re.I
)
_DOMAIN = re.compile(r"(?<=\w)@[\w.-]+")  # an address stays out of reports
# Services that write for many people from one address, under each one's name.
_RELAY = re.compile(r"(?:[\w.+-]*no-?reply|notifications?|jira)@")
_MAIL_SYSTEM = re.compile(r"mailer-daemon(?:@|$)")
_ROBOT_HEADERS = ("x-jenkins-job", "x-cron-env", "x-git-repo", "x-buildbot-builder")
_WORD_CHARSET = re.compile(r"=\?([\w-]+)\?(?=[bq]\?)", re.IGNORECASE)
_HEADER_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Heading:
    id: str
    has_own_id: bool
    ancestors: list[str]  # oldest first
    subject: str
    says_reply: bool
    is_announcement: bool
    time: datetime | None
    name: str | None
    account: str | None  # a hash of the sender's address
    is_bot: bool
    link: str | None


def heading_of(message: Message, fallback_id: str) -> Heading:
    written_id = _header(message, "Message-ID")
    own_id = next(iter(_MESSAGE_ID.findall(written_id)), written_id)
    ancestors = _MESSAGE_ID.findall(_header(message, "References"))
    replied = _MESSAGE_ID.findall(_header(message, "In-Reply-To"))[:1]
    ancestors += [parent for parent in replied if parent not in ancestors]
    subject = written_subject = _decoded(_header(message, "Subject"))
    says_reply = False
    while prefix := _SUBJECT_PREFIX.match(subject):
        subject, says_reply = subject[prefix.end() :], says_reply or bool(prefix[1])
    name, address, is_bot = _sender(message)
    archived = _header(message, "Archived-At") or _header(message, "X-Archived-At")
    return Heading(
        own_id or fallback_id,
        bool(own_id),
        [ancestor for ancestor in ancestors if ancestor != own_id],
        subject.strip(),
        says_reply,
        bool(_ANNOUNCEMENT.search(written_subject)),
        _time(_header(message, "Date")),
        as_author(_DOMAIN.sub("", name or address)),
        short_hash(address.casefold().removesuffix(".invalid")) if address else None,
        is_bot,
        as_link(archived.replace(" ", "").strip("<>")),
    )


def why_unwanted(message: Message) -> str | None:
    """The reason to skip a mail that only reports on another."""
    if message.get_content_type() == "multipart/report" or _MAIL_SYSTEM.match(
        _address(message, "From")[1].lower()
    ):
        return "bounce or receipt"
    is_automatic = _header(message, "Auto-Submitted").lower().startswith("auto-replied")
    is_automatic |= "X-Autoreply" in message or _header(message, "Precedence") == "auto_reply"
    return "automatic reply" if is_automatic else None


def _sender(message: Message) -> tuple[str, str, bool]:
    """The name, what tells this sender from others, and whether it is a program."""
    name, address = _address(message, "From")
    lists = _header(message, "List-Post").lower()
    is_bot = _header(message, "Auto-Submitted").lower() not in ("", "no")
    is_bot |= any(header in message for header in _ROBOT_HEADERS)
    is_relayed = " via " in name or f":{address.lower()}>" in lists or _RELAY.match(address.lower())
    if not (is_relayed or is_bot):
        return name, address, False
    # Lists and contact forms send in their own name, and say whom to answer.
    for header in ("X-Original-From", "Reply-To"):
        own_name, own = _address(message, header)
        is_list = own.lower() in f"{lists} {_header(message, 'To').lower()}"
        if own != address and not is_list and "+" not in own and not _RELAY.match(own.lower()):
            return own_name or (name.partition(" via ")[0] if " via " in name else ""), own, False
    return name, f"{name} {address}" if name and is_relayed else address, is_bot


def _address(message: Message, header: str) -> tuple[str, str]:
    name, address = parseaddr(_header(message, header).replace(" at ", "@"))
    return _decoded(name), address


def _header(message: Message, name: str) -> str:
    """The header on one line. Raw bytes in it are taken as UTF-8."""
    value = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    text = " ".join(str(value).encode(errors="surrogateescape").decode(errors="replace").split())
    return text if name == "References" else text[:_HEADER_CHARS]


def _decoded(text: str) -> str:
    if "=?" not in text:
        return text
    text = _WORD_CHARSET.sub(lambda word: f"=?{codec_of(word[1])}?", text)
    return as_text(str(policy.default.header_factory("subject", text)))


def _time(text: str) -> datetime | None:
    try:
        return parse_time(parsedate_to_datetime(text).isoformat())
    except (ValueError, OverflowError):
        return parse_time(text)
