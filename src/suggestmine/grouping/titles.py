"""A group's title: the clause, among its members' own, that says most of what they share."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from suggestmine.grouping.phrases import FUNCTION_WORDS, asks, content_words, core_phrase
from suggestmine.text.normalise import short_hash

_MAX_WORDS, _MAX_CHARS, _MAX_MEMBERS = 14, 100, 200
_CLAUSE_END = re.compile(r"[,;(]|\s[-–—]\s|\.\.|\s(?:because|since|so|as|which|and)\s", re.I)
_CONTRAST = re.compile(r"\b(?:but|however|though|although|yet|except)\b", re.I)
_TOKEN = re.compile(r"\S+")
_DENIAL = re.compile(r"(?:\b(?:no|not|never|without)|n['’]t)((?: +[\w-]+){1,3})", re.I)
_LETTERS = re.compile(r"[^\W\d_]{4,}")


def title_of(texts: Iterable[str]) -> str:
    """The same whatever the order of the texts."""
    phrases = [core_phrase(text) for text in sorted(texts, key=short_hash)[:_MAX_MEMBERS]]
    commonest, uses = min(Counter(phrases).items(), key=lambda item: (-item[1], item[0]))
    if uses == len(phrases) or uses > max(1, len(phrases) / 3):
        return max(_clauses(commonest), key=len)
    members = Counter(word for phrase in phrases for word in content_words(phrase))
    spellings = Counter(word for phrase in phrases for word in _spellings(phrase))
    deniers = Counter(word for phrase in phrases for word in _denied(phrase))

    def merit(clause: str, phrase: str) -> tuple[float, str]:
        # A word that one member in five uses is worth its room; a rarer one is clutter.
        shared = sum(sorted(members[w] / len(phrases) - 0.2 for w in content_words(clause)))
        length, left_out = len(clause.split()), phrase[len(clause) :]
        # The more of a sentence is left out, the likelier its point went too; after "but", surely.
        point_is_later = bool(_CONTRAST.search(left_out)) or (asks(left_out) and not asks(clause))
        risk = 0.8 * len(left_out) / len(phrase) + point_is_later
        # One member's spelling of a word that several use is likely a slip.
        slips = sum(
            spellings[word] == 1 and any(members[stem] > 2 for stem in content_words(word))
            for word in _spellings(clause)
        )
        # "Not crowded" holds all the words of a group about crowding, and says the opposite.
        risk += any(deniers[word] < members[word] / 4 for word in _denied(clause))
        return shared - 0.03 * length - 0.15 * (length < 3) - risk - 0.1 * slips, clause

    return max(merit(clause, phrase) for phrase in set(phrases) for clause in _clauses(phrase))[1]


def _denied(text: str) -> set[str]:
    """The first telling word after each negation."""
    following = (map(content_words, after.split()) for after in _DENIAL.findall(text))
    return {word for stems in following for word in next(filter(None, stems), ())}


def _spellings(text: str) -> set[str]:
    return {word[0].lower() + word[1:] for word in _LETTERS.findall(text)}


def _clauses(phrase: str) -> Iterator[str]:
    """The phrase's beginnings that end where a clause does, or failing those, its first words."""
    tokens = list(_TOKEN.finditer(phrase))
    ends = [match.start() for match in _CLAUSE_END.finditer(phrase)]
    limit = min(tokens[:_MAX_WORDS][-1].end(), _MAX_CHARS) if tokens else 0
    whole = [phrase[:end].rstrip(" ,;:") for end in [*ends, len(phrase)] if end <= limit]
    usable = [c for c in whole if c == phrase or len(content_words(c)) >= 2]
    if usable:
        yield from usable
        return
    kept = [token for token in tokens if token.end() <= limit]
    while len(kept) > 1 and kept[-1][0].lower() in FUNCTION_WORDS:
        kept.pop()
    yield phrase[: kept[-1].end() if kept else limit].rstrip(",;:") or phrase
