"""What a user can say about an input, in place of a guess."""

from dataclasses import dataclass
from urllib.parse import quote

from suggestmine.errors import InputError
from suggestmine.records import Record

ROLES = ("id", "author", "time", "rating", "link", "thread", "reply_to")
FORMATS = (
    *("csv", "tsv", "xlsx", "ods", "parquet", "json", "jsonl", "text"),
    *("play-console", "qualtrics", "surveymonkey", "surveygizmo", "jira", "discord-csv"),
    *("threads", "discourse", "zendesk", "github", "reddit", "slack", "discord", "app-store-rss"),
    *("app-store-connect", "play-api", "steam", "google-business", "stackexchange", "mbox"),
)

_FORMAT_ALIASES = {"txt": "text", "ndjson": "jsonl", "xls": "xlsx", "excel": "xlsx"}
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """Columns are named by header, in any case. An empty name means "there is no such column"."""

    text: tuple[str, ...] = ()
    format: str | None = None
    id: str | None = None
    author: str | None = None
    time: str | None = None
    rating: str | None = None
    link: str | None = None
    thread: str | None = None
    reply_to: str | None = None
    encoding: str | None = None
    separator: str | None = None
    date_order: str | None = None
    strict: bool = False
    address: str | None = None  # a `link` that is no column: the site's, or a pattern with {id}

    def __post_init__(self) -> None:
        text: object = self.text
        object.__setattr__(
            self, "text", (text,) if isinstance(text, str) else (*(self.text or ()),)
        )
        if self.link and self.link.lower().startswith(("http://", "https://")):
            object.__setattr__(self, "address", self.link)
            object.__setattr__(self, "link", None)
        if self.format is not None:
            object.__setattr__(self, "format", _format_named(self.format))
        if self.separator is not None:
            object.__setattr__(self, "separator", _separator_named(self.separator))
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f'--date-order "{self.date_order}" is unknown. Use dmy or mdy.')
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f'--encoding "{self.encoding}" is unknown. Use a name like utf-8, utf-16 or cp1252.'
            ) from None

    def page(self, path: str) -> str | None:
        """The address of one of the site's pages, if the site's own was given."""
        if not self.address or "{" in self.address:
            return None
        return f"{self.address.rstrip('/')}/{path}"

    def link_to(self, record: Record) -> str | None:
        """A pattern wins over the export's own link. Any other address gets the id appended."""
        thread_id = record.placement.thread_id if record.placement else record.id
        own, thread = (quote(name, "@", errors="replace") for name in (record.id, thread_id))
        if self.address and "{" in self.address:
            return self.address.replace("{id}", own).replace("{thread}", thread)
        return record.link or self.page(own)


def _format_named(name: str) -> str:
    spellings = {format.replace("-", ""): format for format in FORMATS} | _FORMAT_ALIASES
    if format := spellings.get("".join(filter(str.isalpha, name.lower()))):
        return format
    raise InputError(f'--format "{name}" is unknown. Use one of: {", ".join(FORMATS)}.')


def _separator_named(name: str) -> str:
    separator = _SEPARATOR_NAMES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f'--separator {name!r} can\'t be used. Give one character, or "tab".')
    return separator
