"""Tell names from ordinary words by how a body of text writes them, in any script that has case.

People often write an ordinary word in lower case, and a name with a capital or not at all. That
needs no list, and errs towards a name where there is little text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"[^\W_]+")
_WORD_OR_MENTION = re.compile(r"(?:(?<!\w)@)?[^\W_]+")
_COMMON_USES = 5


class Usage:
    def __init__(self, texts: Iterable[str]) -> None:
        self._uses = Counter(word for text in texts for word in _WORD_OR_MENTION.findall(text))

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
        if sum(map(str.isalpha, name)) < 3:
            return False
        if not all(map(str.isalpha, words)):
            return True
        if len(words) > 1:
            return any(self._uses[word.lower()] < _COMMON_USES for word in words)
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
