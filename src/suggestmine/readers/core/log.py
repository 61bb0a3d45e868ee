"""The account of a read: what was detected, what was skipped and why."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from suggestmine.readers.core.read_options import ROLES

NO_TEXT = "no text"
ONLY_QUOTES = "only quoted text or code"
DELETED = "deleted or hidden"
PRIVATE = "private note"
NOT_A_POST = "not a post"
BROKEN = "broken line"
CUT_OFF = "cut-off last line"
UNCLOSED_QUOTE = "unclosed quote"
BOT = "written by a bot"
# Why a column is left out.
PERSONAL = "personal"
REPLIES = "the maker's replies or notes"
UNUSED = "not used"

_NAMES_SHOWN = 6
_NAME_CHARS_SHOWN = 40


@dataclass
class Detection:
    """How one source was read."""

    source: str
    format: str
    encoding: str | None = None
    separator: str | None = None
    text: list[str] = field(default_factory=list)
    id: str | None = None
    author: str | None = None
    time: str | None = None
    rating: str | None = None
    link: str | None = None
    thread: str | None = None
    reply_to: str | None = None
    segments: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    why_left_out: dict[str, str] = field(default_factory=dict)

    def describe(self) -> str:
        """One line for the user to check the guesses by."""
        separator = {",": "commas", ";": "semicolons", "\t": "tabs", None: None}.get(
            self.separator, f'separated by "{self.separator}"'
        )
        parts = [", ".join(filter(None, (self.format, self.encoding, separator)))]
        if self.text:
            parts.append(f"text in {list_names(self.text)}")
        for role in ROLES:
            if column := getattr(self, role):
                parts.append(f"{role.replace('_', '-')} in {list_names([column])}")
        for why in dict.fromkeys(self.why_left_out.values()):
            columns = [name for name, reason in self.why_left_out.items() if reason == why]
            parts.append(f"left out {list_names(columns, 3)} ({why})")
        return f"{self.source}: {'; '.join(parts)}"


@dataclass
class ReadLog:
    """Filled while records are read. `notify` gets each message as it arises."""

    notify: Callable[[str], object] | None = None
    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    detected: list[Detection] = field(default_factory=list)
    skipped_in: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    source: str = "input"

    def about(self, source: str) -> "ReadLog":
        """The same account, for one source to write in."""
        return replace(self, source=source)

    def skip(self, reason: str) -> None:
        """Count a row that won't be mined."""
        self.skipped[reason] += 1
        self.skipped_in[self.source][reason] += 1

    def warn(self, message: str) -> None:
        """Tell the user something that may change how they read the results."""
        if message not in self.warnings:
            self.warnings.append(message)
            if self.notify:
                self.notify(message)

    def detect(self, detection: Detection) -> None:
        """Say how a source is being read."""
        self.detected.append(detection)
        if self.notify:
            self.notify(detection.describe())


def list_names(names: list[str], shown: int = _NAMES_SHOWN) -> str:
    """Column names for a one-line message."""
    flat = (" ".join(name.split()) for name in names[:shown])
    short = (n if len(n) <= _NAME_CHARS_SHOWN else f"{n[: _NAME_CHARS_SHOWN - 1]}…" for n in flat)
    more = f" and {len(names) - shown} more" if len(names) > shown else ""
    return ", ".join(f'"{name}"' for name in short) + more
