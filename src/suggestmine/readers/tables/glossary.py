"""A header's words, put into English so that one vocabulary serves every language."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+")
_LONGEST_NAME_WORDS = 6
_FIRST_UNSPACED = "\u0900"  # from here on, scripts don't part words as `_WORD` does


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """("review", "text") from "reviewText", "Review Text" or "review_text"."""
    return tuple(word.lower() for word in _WORD.findall(name[:500]))


@lru_cache(maxsize=4096)
def in_english(name: str) -> tuple[str, ...]:
    """("developer", "response") from "Antwort des Entwicklers". Unknown words stay."""
    english, unspaced = _glossary()
    pieces = unspaced.split(_without_accents(name[:500]))
    found = (w for piece in pieces for w in ([piece] if piece in english else words_of(piece)))
    words = [known for word in found for part in _parts(word) if (known := english.get(part, part))]
    if "of" in words and len(words) <= _LONGEST_NAME_WORDS:
        cut = words.index("of")
        words = words[cut + 1 :] + words[:cut]
    return tuple(words)


def _parts(word: str) -> tuple[str, ...]:
    """The halves of a compound such as "Bewertungstext", where the first is in the glossary."""
    english = _glossary()[0]
    for cut in () if word in english else range(4, len(word) - 3):
        head, tail = word[:cut], word[cut:]
        head = head if head in english else head.removesuffix("s")
        if head in english and (tail in english or tail in english.values()):
            return head, tail
    return (word,)


def _without_accents(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).replace("ı", "i").replace("ł", "l").replace("ß", "ss")


@cache
def _glossary() -> tuple[dict[str, str], re.Pattern[str]]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    english = {_without_accents(w): key for key, words in entries.items() for w in words.split()}
    unspaced = sorted((word for word in english if word >= _FIRST_UNSPACED), key=len, reverse=True)
    return english, re.compile(f"({'|'.join(unspaced)})")
