"""Forms of a text for comparing it with others."""

import re
from functools import lru_cache
from hashlib import blake2b

import regex

from suggestmine.text.scripts import UNSPACED

TITLE_WORDS, _TITLE_CHARS = 10, 100
_TITLE = re.compile(rf"(?:\s*+\S++){{1,{TITLE_WORDS}}}")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_ASCII_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+(?:'[A-Za-z0-9]+)*")
# Marks, such as Hindi's vowels, belong to their letter. With no spaces, each letter stands alone.
_SPACED = rf"(?:[[\p{{L}}\p{{N}}]--[{UNSPACED}]]\p{{M}}*)+"
_WORD = regex.compile(rf"{_SPACED}(?:['’]{_SPACED})*|[\p{{L}}\p{{N}}]\p{{M}}*", regex.V1)


def comparison_key(text: str) -> str:
    """Lower-cased letters and digits alone: texts that share this count as the same."""
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_SIGNS).decode()
    return _NOT_ALPHANUMERIC.sub("", text.lower())


def wording_of(text: str) -> str:
    """A key that texts share when they differ only in case, spacing or punctuation."""
    # "C++" and "C#" are different requests.
    return short_hash(comparison_key(text.replace("++", "pp").replace("#", "sharp")) or text)


def encodable(text: str) -> str:
    """JSON and file names can hold half a surrogate pair, which tokenizers, SQLite and terminals
    refuse. One "?" takes its place, so offsets hold."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()


def word_spans(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in (_ASCII_WORD if text.isascii() else _WORD).finditer(text)]


def words(text: str) -> list[str]:
    plain = text.lower().replace("’", "'")
    return (_ASCII_WORD if plain.isascii() else _WORD).findall(plain)


def stems(text: str) -> set[str]:
    """Its words cut short, so that "export" and "exporting" count as one."""
    return set(map(_stem, words(text)))


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return word.removesuffix("s")[:4]


def clipped(text: str) -> str:
    """Short enough for a title."""
    end = min(found.end(), _TITLE_CHARS) if (found := _TITLE.match(text)) else 0
    return text[:end] + "…" * bool(text[end:].strip())


def short_hash(*parts: object) -> str:
    """A short hash that is the same on every run and machine."""
    joined = "\x1f".join(map(str, parts))
    return blake2b(joined.encode("utf-8", "replace"), digest_size=8).hexdigest()
