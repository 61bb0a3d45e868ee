"""Tell names from ordinary words by how a body of text writes them, in any script.

People often write an ordinary word in lower case, and a name with a capital or not at all. That
needs no list, and errs towards a name where there is little text. Where a script has no case or no
spaces, a known name is one unless the text often uses it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from suggestmine.text.scripts import JOINED, JOINED_RUN

_LETTER = rf"[[\p{{L}}\p{{N}}]--[{JOINED}]]"
_WORD = regex.compile(rf"{_LETTER}[{_LETTER}\p{{M}}]*|[{JOINED}]", regex.V1)
_WORD_OR_MENTION = regex.compile(rf"(?:(?<!{_LETTER}|_)@)?(?:{_WORD.pattern})", regex.V1)
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")
_COMMON_USES = 5


class Usage:
    def __init__(self, texts: Iterable[str]) -> None:
        self._uses, self._pairs = Counter[str](), Counter[tuple[str, str]]()
        for text in texts:
            self._uses.update(_WORD_OR_MENTION.findall(text))
            self._pairs.update(pair for run in JOINED_RUN.findall(text) for pair in pairwise(run))

    def looks_like_name(self, value: str) -> bool:
        """True of "W Fitz" and "10 Acacia Avenue"; not of "Leeds", "Plan B" or "Second Class"."""
        words = [word for word in _WORD.findall(value) if word[:2].isalpha()]
        capitalised = [word for word in words if word[0].isupper()]
        return len(capitalised) >= max(2, len(words) / 2) and not all(
            len(word) == 1 or self._is_ordinary(word) for word in capitalised
        )

    def is_distinctive(self, name: str) -> bool:
        """Whether a text that holds this known name means the person, however it is written.
        Reviewers also call themselves "very good", "42", or after the product."""
        words = [word for word in _WORD.findall(name) if not word.isdigit()]
        if len(words) > 1 and JOINED_RUN.fullmatch(letters := "".join(words)):
            return any(self._pairs[pair] < _COMMON_USES for pair in pairwise(letters))
        if sum(map(len, _LETTERS.findall(name))) < 3:
            return False
        if not all(map(_LETTERS.fullmatch, words)):
            return True
        if len(words) > 1:
            is_caseless = name.lower() == name.upper()  # so no capital can tell
            return is_caseless or any(self._uses[word.lower()] < _COMMON_USES for word in words)
        spellings = {words[0], words[0].lower(), words[0].capitalize()}
        is_mentioned = any(self._uses[f"@{word}"] for word in spellings)
        return is_mentioned or sum(self._uses[word] for word in spellings) < _COMMON_USES

    def _is_ordinary(self, word: str) -> bool:
        return self._uses[word.lower()] > self._uses[word.capitalize()] / 2


class NameFinder:
    """Finds known names as whole words, whatever the marks between those."""

    def __init__(self, names: Iterable[str], usage: Usage) -> None:
        self._in_any_case: dict[tuple[str, ...], bool] = {}
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for name in names:
            words, is_distinctive = tuple(_WORD.findall(name.lower())), usage.is_distinctive(name)
            if is_distinctive or len(words) > 1:  # "Mark Brown" is a name when it has capitals
                self._in_any_case[words] = is_distinctive
                self._lengths[words[0]].add(len(words))

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        matches = list(_WORD.finditer(text)) if self._lengths else []
        words = tuple(match[0].lower() for match in matches)
        for first, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if (name := words[first : first + length]) in self._in_any_case:
                    start, end = matches[first].start(), matches[first + len(name) - 1].end()
                    if self._in_any_case[name] or text[start:end].istitle():
                        yield start, end
