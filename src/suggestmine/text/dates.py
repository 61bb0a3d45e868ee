"""Dates and times as exports and spreadsheets spell them."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache

_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/.\- ]) ?(\d{1,2})(?:\2|,) ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4})[/.\-年] ?(\d{1,2})[/.\-月] ?(\d{1,2})(?!\d)日?")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[-/ ][^\W\d_]{3,}\.?,?[-/ ]\d\d(?![\d:])")
_CLOCK = re.compile(r"(?<![\d+-])\d\d?(?::\d\d){1,2}(?:\.\d+)?|\d\d?(?= ?[ap]m\b)", re.I)
# Google Forms and JavaScript write "GMT+1" for an hour ahead, unlike POSIX.
_OFFSET = re.compile(r"(?<=[\s\dMCT])([+-])(\d\d?):?(\d\d)?(?!\d)")
_WORD = re.compile(r"[^\s\d,/:()\-+]+")
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_LONGEST_DATE_CHARS = 100


def parse_time(value: object, date_order: str | None = None, zone: tzinfo = UTC) -> datetime | None:
    """The moment in UTC, or None where the value isn't one.

    `date_order` ("dmy" or "mdy") and `zone` settle only what the value itself leaves open.
    """
    text = "" if value is None else str(value).strip()
    if not text or len(text) > _LONGEST_DATE_CHARS:
        return None
    try:
        moment = _from_number(text) if _NUMBER.fullmatch(text) else _from_text(text, date_order)
        return moment and moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def may_be_date(text: str) -> bool:
    """A quick look, which spares prose the search for a month's name."""
    has_date = _YEAR.search(text) or _DAY_AND_MONTH.match(text)
    return len(text) <= _LONGEST_DATE_CHARS and bool(has_date)


def unknown_zone(text: str) -> str | None:
    """The words that end a time, where they name no zone that is known."""
    clock = None if text[-1:].isdigit() or text[-1:] == "Z" else _CLOCK.search(text)
    after = text[clock.end() :] if clock else ""
    if not after or _zone_in(after):
        return None
    words = [word for word in _WORD.findall(after) if len(word) > 2]
    return " ".join(word for word in words if not _meanings((_bare(word),))) or None


def date_order_of(text: str) -> str | None:
    """ "dmy" or "mdy" where the date shows it, "either" where it matters but doesn't show."""
    match = _DAY_AND_MONTH.match(text.strip())
    if not match or int(match[1]) == int(match[3]):
        return None
    if int(match[3]) > 12:
        return "mdy"
    # No country writes the month first with dots.
    return "dmy" if int(match[1]) > 12 or match[2] == "." else "either"


def _from_number(text: str) -> datetime | None:
    """Spreadsheet serials, 20240131 and Unix times occupy ranges that don't overlap."""
    number = float(text.replace(",", "."))
    if 20_000 <= number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 21_000_000:
        return datetime.strptime(text, "%Y%m%d")
    if 19e12 < number < 21e12:
        return datetime.strptime(text, "%Y%m%d%H%M%S")
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 <= number / per_second < 5e9:
            return _UNIX_EPOCH + timedelta(seconds=number / per_second)
    return None


def _from_text(text: str, date_order: str | None) -> datetime | None:
    if match := _DAY_AND_MONTH.match(text):
        shown = date_order_of(text)
        day_first = (date_order if shown == "either" else shown) == "dmy"
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        year = str(_year(match[4]))
    elif match := _YEAR_FIRST.match(text):
        year, month, day = match.groups()
    elif re.fullmatch(r"\d{4}-\d\d", text):
        return datetime.strptime(text, "%Y-%m")
    elif re.match(r"\d{8}T", text):
        return datetime.fromisoformat(text)
    else:
        return _from_words(text) if _YEAR.search(text) else None
    rest = text[match.end() :]
    try:
        return datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}{rest}")
    except ValueError:
        if re.match(r"[\w.-]", rest) and not _CLOCK.search(rest) and rest != ".":
            return None  # an id that starts with a date
        return _at_time(datetime(int(year), int(month), int(day)), rest)


def _from_words(text: str) -> datetime | None:
    """A date that names its month, in any language and among any other words."""
    clock = _CLOCK.search(text)
    date = f"{text[: clock.start()]} {_OFFSET.sub('', text[clock.end() :])}" if clock else text
    named = _meanings(tuple(map(_bare, _WORD.findall(date))))
    months = [number for number, name in enumerate(_MONTHS.split(), 1) if name in named]
    numbers = re.findall(r"\d+", date)
    if len(months) != 1 or not 1 <= len(numbers) <= 2:
        return None
    *day, year = sorted(numbers, key=lambda number: len(number) == 4)
    if len(year) != 4 and not day:
        return None
    return _at_time(datetime(_year(year), months[0], int(day[0]) if day else 1), text)


def _at_time(date: datetime, text: str) -> datetime:
    """The date with the time and zone that the text gives."""
    if not (clock := _CLOCK.search(text)):
        return date
    hour, minute, second = [*map(float, clock[0].split(":")), 0, 0][:3]
    after = text[clock.end() :]
    # Korean and Chinese put the half of the day first. The German "am" before a time means "on".
    beside = [word for word in _WORD.findall(text[: clock.start()])[-1:] if not word.isascii()]
    half = _meanings(tuple(map(_bare, beside + _WORD.findall(after)[:1])))
    if hour <= 12 and half & {"am", "pm"}:
        hour = hour % 12 + 12 * ("pm" in half)
    moment = date.replace(hour=int(hour), minute=int(minute), tzinfo=_zone_in(after))
    return moment + timedelta(seconds=second)


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if digits < "70" else 1900)


def _zone_in(after: str) -> tzinfo | None:
    if offset := _OFFSET.search(f" {after}"):
        sign, hours, minutes = offset.groups()
        return timezone(int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes or 0)))
    return next(filter(None, (_zones().get(word) for word in _WORD.findall(after))), None)


@cache
def _zones() -> dict[str, tzinfo]:
    from dateparser.timezones import timezone_info_list

    seconds = dict(zone for group in reversed(timezone_info_list) for zone in group["timezones"])
    seconds["IST"] = 19_800  # India's, where the library has Israel's
    return {name: timezone(timedelta(seconds=offset)) for name, offset in seconds.items()}


def _bare(word: str) -> str:
    return word.replace(".", "").lower()


@lru_cache(maxsize=4096)
def _meanings(words: tuple[str, ...]) -> frozenset[str]:
    """The months, weekdays and halves of the day named, in the best-fitting language."""
    words = tuple(filter(None, words))
    for english_only in (True, False):
        readings = ([known[w] for w in words if w in known] for known in _languages(english_only))
        best = max(readings, key=lambda reading: len(reading) - reading.count("skip") / 2)
        if len(best) == len(words):
            break
    return frozenset(best)


@cache
def _languages(english_only: bool) -> list[dict[str, str]]:
    """Each language's words for dates, the most widely written first.

    dateparser's own parser takes milliseconds a date, and seconds to reject the first non-date.
    """
    from dateparser.languages.loader import LocaleDataLoader

    meanings = ("skip", *_WEEKDAYS.split(), *_MONTHS.split(), "am", "pm")
    return [
        {_bare(word): meaning for meaning in meanings for word in locale.info.get(meaning, ())}
        for locale in LocaleDataLoader().get_locales(["en"] if english_only else None)
    ]
