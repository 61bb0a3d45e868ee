"""Find the lines of templates and signatures, by how they recur.

Recurring is not enough, since many customers type "More parking". A template's lines recur
together, and a signature always closes the text; both stand beside words that differ each time.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import combinations

LEAST_REPEATS = 3

_LINE = re.compile(r"[^\r\n]+")
_LEAST_WORDS = 3  # "Hi all," and "Thanks" say nothing either way
_LEAST_SIGNATURE_WORDS = 6
_MOST_LINES_PAIRED = 30
_NEARLY_ALWAYS = 0.8


class Boilerplate:
    """The recurring lines among some texts, of which only hashes are held."""

    def __init__(self, texts: Iterable[str]) -> None:
        long: set[int] = set()
        distinct: set[tuple[int, ...]] = set()
        for text in texts:
            lines = [line for line in _LINE.findall(text) if len(line.split()) >= _LEAST_WORDS]
            distinct.add(tuple(map(_key, lines)))
            if len(lines) > 1:
                long.update(_key(x) for x in lines if len(x.split()) >= _LEAST_SIGNATURE_WORDS)
        counts = Counter(line for lines in distinct for line in set(lines))
        recurring = {line for line, count in counts.items() if count >= LEAST_REPEATS}
        pairs: Counter[tuple[int, int]] = Counter()
        closing: Counter[int] = Counter()
        for keys in distinct:
            own = [index for index, line in enumerate(keys) if line not in recurring]
            if own:
                closing.update(set(keys[own[-1] + 1 :]))
                shared = sorted(recurring.intersection(keys))[:_MOST_LINES_PAIRED]
                pairs.update(combinations(shared, 2))
        self._lines = {line for line in recurring & long if closing[line] == counts[line]}
        for pair, together in pairs.items():
            if together >= LEAST_REPEATS:
                self._lines.update(x for x in pair if together >= _NEARLY_ALWAYS * counts[x])

    def __len__(self) -> int:
        return len(self._lines)

    def blanked(self, text: str) -> str:
        """The text with spaces in place of those lines, so that offsets hold."""
        if not self._lines:
            return text
        return _LINE.sub(lambda m: " " * len(m[0]) if _key(m[0]) in self._lines else m[0], text)

    def removed(self, text: str) -> str:
        """The text without those lines."""
        lines = text.splitlines(keepends=True)
        kept = [line for line in lines if _key(line) not in self._lines]
        return text if kept == lines else "".join(kept).strip()

    def describe(self) -> str:
        """For the user. It quotes nothing, since a signature names a person."""
        lines = f"{len(self)} lines that recur" if len(self) > 1 else "a line that recurs"
        return f"left out {lines} word for word, as in a template or a signature."


def _key(line: str) -> int:
    return hash(line.strip())
