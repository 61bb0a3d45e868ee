"""What a sample of a column's cells says about it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

from suggestmine.text.dates import may_be_date, parse_time

MOST = 0.6  # the share of its cells that marks a column as a kind

_CELLS_TESTED = 200
_LETTERS = re.compile(r"[^\W\d_]{2}")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
_NUMBERING = re.compile(r"\d+|\d\.\d+\.\d\d|\d+\.\d\.\d\d")  # a year, or a version
_CODE = re.compile(r"\S*(?:\d|://|@|_)\S*$|[\[{][\"'{\[]")
_CONTACT = re.compile(
    r"[^\s@]+@[^\s@]+\.\w+|(?:\d{1,3}\.){3}\d{1,3}|(?:[\da-f]{0,4}:){4,7}[\da-f]{1,4}|"
    r"\+\d[\d ().-]{7,18}|0\d{2,4}[ /-]\d{3,4} ?\d{3,5}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}"
)
_SCALE_POINT = re.compile(
    r"(?:\d+\W+)?(?:(?:very|somewhat|extremely|slightly|strongly|fairly|quite|moderately|not|"
    r"neither|nor|at all|too)\s)*(?:(?:dis|un)?(?:satisfied|agree|likely|happy|important|useful|"
    r"helpful|sure)(?: nor \w+)?|yes|no|maybe|true|false|neutral|good|poor|fair|excellent|average|"
    r"easy|difficult|daily|weekly|monthly|yearly|never|rarely|sometimes|often|always|frequently)"
)
_CHOICE_SEPARATOR = re.compile(r"\s*[;,|]\s*")


class Profile:
    """The non-blank cells of one column, in the rows sampled."""

    def __init__(self, cells: Iterable[str]) -> None:
        self.counts = Counter(map(str.strip, cells))
        self.filled = self.counts.total()
        self._tested = list(self.counts)[:: len(self.counts) // _CELLS_TESTED + 1]

    def share(self, test: Callable[[str], object]) -> float:
        """The share of the distinct cells that pass."""
        return sum(bool(test(cell)) for cell in self._tested) / max(1, len(self._tested))

    @cached_property
    def mean_words(self) -> float:
        """Of the distinct cells, so that a thousand times "No" doesn't hide the real answers."""
        return sum(map(_word_count, self._tested)) / max(1, len(self._tested))

    @cached_property
    def is_wordy(self) -> bool:
        """Whether it holds words, not numbers, dates, ids or addresses."""
        return self.share(_is_words) >= 0.5 and not self.is_dates

    @cached_property
    def is_dates(self) -> bool:
        """Whether it holds dates that can be nothing else."""
        if self.share(may_be_date) < 0.8 or self.share(_ends_sentence) > 0.5:
            return False
        return self.share(lambda cell: not _NUMBERING.fullmatch(cell) and parse_time(cell)) >= 0.8

    @cached_property
    def is_prose(self) -> bool:
        """Whether it holds sentences that people typed."""
        is_typed = self.is_wordy and not (self.is_names or self.is_contact or self.is_choice)
        return is_typed and self.mean_words >= 4

    @property
    def has_prose(self) -> bool:
        """Whether it holds typed sentences, if only among numbers or codes."""
        is_mixed = not self.is_wordy and self.share(_is_sentence) >= 0.05
        return self.is_prose or is_mixed

    @property
    def is_formulaic(self) -> bool:
        """Whether most of its differing cells share a phrase, as a firm's answers do."""
        cells = (cell.lower().split() for cell in self._tested)
        phrases = Counter(p for w in cells for p in set(zip(w, w[1:], w[2:], strict=False)))
        is_shared = max(phrases.values(), default=0) >= max(4, MOST * len(self._tested))
        return is_shared and self.mean_words >= 8

    @property
    def is_short(self) -> bool:
        """Whether results could be split by its values."""
        return self.share(lambda cell: len(cell) <= 120 and "://" not in cell) >= 0.9

    @property
    def is_five_stars(self) -> bool:
        """Whether it holds marks from 1 to 5, and is no numbering of five rows."""
        return {"5"} < set(self.counts) <= set("12345") and self.filled > len(self.counts)

    @cached_property
    def is_contact(self) -> bool:
        """Whether it holds phone numbers, or e-mail, IP or street addresses."""
        is_numbers = self.share(lambda cell: len(cell) < 100 and _CONTACT.fullmatch(cell)) >= 0.3
        return is_numbers or (self.share(_is_address) >= MOST and not self.is_dates)

    @property
    def is_names(self) -> bool:
        """Whether it is Written Like The Names Of Things."""
        return self.share(_is_name) >= MOST

    @property
    def is_full_names(self) -> bool:
        """Whether nearly every cell is another name of two or three words."""
        is_varied = len(self.counts) >= max(5, 0.8 * self.filled) and self.is_wordy
        return is_varied and self.share(lambda c: 2 <= len(c.split()) <= 3 and c.istitle()) >= 0.8

    @cached_property
    def is_choice(self) -> bool:
        """Whether its cells were picked from a list, singly or several at a time."""
        if self.share(lambda cell: _SCALE_POINT.fullmatch(cell.lower())) >= 0.7:
            return True
        if self.share(_ends_sentence) >= MOST and self.mean_words >= 4:
            return False  # however often they recur
        cells = self.counts.elements()
        parts = Counter(part for cell in cells for part in set(_CHOICE_SEPARATOR.split(cell)))
        # Prose repeats clauses too, but a list of options doesn't end in a full stop.
        is_list = _few_are_unique(parts) and self.share(_ends_sentence) < 0.3
        return is_list or _few_are_unique(self.counts)


def _few_are_unique(counts: Counter[str]) -> bool:
    """People who type seldom type the same, apart from "No" and "Nothing"."""
    unique = sum(count == 1 for count in counts.values())
    if counts.total() < 30:
        return 0 < len(counts) <= counts.total() * 0.6 and not any(map(_ends_sentence, counts))
    return unique < counts.total() * 0.1 and (unique < len(counts) * 0.6 or unique < 5)


def _ends_sentence(cell: str) -> bool:
    return cell.endswith((".", "!", "?", "。", "！", "？"))


def _is_sentence(cell: str) -> bool:
    return _word_count(cell) >= 5 and _ends_sentence(cell) and _is_words(cell)


def _is_words(cell: str) -> bool:
    is_code = len(cell) < 300 and _CODE.match(cell) and not _UNSPACED.search(cell)
    return bool(_LETTERS.search(cell)) and not is_code


def _word_count(cell: str) -> float:
    """Where a script has no spaces, a word is about two characters."""
    return len(cell.split()) + (0 if cell.isascii() else len(_UNSPACED.findall(cell)) / 2)


def _is_address(cell: str) -> bool:
    """Names between commas, with a number for the house and another for the district."""
    numbers = len(re.findall(r"\b\w*\d\w*", cell))
    return "," in cell and numbers >= 2 and len(_LETTERS.findall(cell)) > 4 and _is_name(cell)


def _is_name(cell: str) -> bool:
    words = [word for word in cell.split() if word[0].isalpha()]
    capitals = sum(word[0].isupper() for word in words)
    return len(words) < 20 and capitals > len(words) * 0.7 and not _ends_sentence(cell)
