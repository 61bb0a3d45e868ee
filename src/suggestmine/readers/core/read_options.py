"""What a user can say about an input, in place of a guess."""

from dataclasses import dataclass

from suggestmine.errors import InputError

ROLES = ("id", "author", "time", "rating", "link", "thread", "reply_to")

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

    def __post_init__(self) -> None:
        text: object = self.text
        object.__setattr__(
            self, "text", (text,) if isinstance(text, str) else (*(self.text or ()),)
        )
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


def _separator_named(name: str) -> str:
    separator = _SEPARATOR_NAMES.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f'--separator {name!r} can\'t be used. Give one character, or "tab".')
    return separator
