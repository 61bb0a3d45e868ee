"""Posts as they were written, with the code, quotes and links that mining leaves out.

One is stored as lines that each start with a mark of their kind. No mark is a word, so the search
index takes the column as it is.
"""

import json
import sqlite3
from collections.abc import Collection, Iterable, Sequence

from suggestmine.records import ASIDE, CODE, PROSE, QUOTE, Block
from suggestmine.text.markup import joined
from suggestmine.text.normalise import words
from suggestmine.workspace.privacy import Privacy

_MARKS = {PROSE: " ", CODE: "|", QUOTE: ">", ASIDE: "~"}
_KINDS = {mark: kind for kind, mark in _MARKS.items()}
_LINK = "@"  # then the address and the words of a link in the block above
_OWN = (PROSE, CODE)
_QUOTED_WORDS = 6  # so many in a row make a quote
_UNQUOTED = "details = json_replace(details, '$.whole', own_part(json_extract(details, '$.whole')))"


def pack(blocks: Iterable[Block]) -> str | None:
    lines = []
    for block in blocks:
        lines += [_MARKS[block.kind] + line for line in block.text.split("\n")]
        lines += [f"{_LINK}{address} {' '.join(label.split())}" for label, address in block.links]
    return "\n".join(lines) or None


def unpack(whole: str | None) -> tuple[Block, ...]:
    pieces: list[Block] = []
    for line in whole.split("\n") if whole else ():
        if line[0] == _LINK:
            address, _, label = line[1:].partition(" ")
            pieces.append(Block(pieces[-1].kind, "", ((label, address),)))
        else:
            pieces.append(Block(_KINDS[line[0]], line[1:] + "\n"))
    return joined(pieces)


def shown_blocks(whole: str | None, privacy: Privacy, author: str | None) -> tuple[Block, ...]:
    """Quotes and signatures name people who are no authors, whom no mask can know. So they go."""
    if not privacy.is_on:
        return unpack(whole)
    return tuple(
        Block(
            block.kind,
            privacy.text(block.text),
            tuple(
                (privacy.text(label), address)
                for label, address in block.links
                if privacy.link(address, author) and privacy.text(address) == address
            ),
        )
        for block in unpack(own_part(whole))
    )


def text_of(blocks: Iterable[Block]) -> str:
    """With each link's address after its block."""
    return "\n".join(
        filter(None, (part for b in blocks for part in (b.text, *(link[1] for link in b.links))))
    )


def own_part(whole: str | None) -> str | None:
    return pack(block for block in unpack(whole) if block.kind in _OWN)


def index_wholes(db: sqlite3.Connection, first: int, last: int) -> None:
    """Of a range of new records."""
    db.execute(
        "INSERT INTO whole_words (rowid, whole)"
        " SELECT record, whole FROM whole_posts WHERE record BETWEEN ? AND ?",
        (first, last),
    )


def threads_quoting(db: sqlite3.Connection, records: Sequence[int]) -> set[str]:
    """The threads that these posts are in, and any other in which one of them is quoted."""
    said: set[tuple[str, ...]] = set()
    threads = set()
    for thread_id, whole, text in db.execute(
        "SELECT thread_id, whole, group_concat(text, ' ') FROM records LEFT JOIN passages"
        " USING (record) WHERE record IN (SELECT value FROM json_each(?)) GROUP BY record",
        (json.dumps(records),),
    ):
        threads.add(thread_id)
        said |= _phrases(f"{text or ''} {own_part(whole) or ''}")
    for thread_id, whole in db.execute("SELECT thread_id, whole FROM records WHERE whole NOT NULL"):
        quotes = (block.text for block in unpack(whole) if block.kind not in _OWN)
        if thread_id not in threads and not said.isdisjoint(_phrases(" ".join(quotes))):
            threads.add(thread_id)
    return threads - {None}


def drop_quotes(db: sqlite3.Connection, threads: Collection[str]) -> None:
    """From these threads' posts, in every version that is held."""
    db.create_function("own_part", 1, own_part)
    posts = "SELECT record FROM records WHERE thread_id IN (SELECT value FROM json_each(?))"
    names = (json.dumps(list(threads)),)
    db.execute(f"UPDATE records SET whole = own_part(whole) WHERE record IN ({posts})", names)
    db.execute(f"UPDATE sightings SET {_UNQUOTED} WHERE record IN ({posts})", names)


def drop_staged_quotes(db: sqlite3.Connection, positions: Iterable[int]) -> None:
    db.create_function("own_part", 1, own_part)
    db.executemany(f"UPDATE staged SET {_UNQUOTED} WHERE position = ?", zip(positions))


def _phrases(text: str) -> set[tuple[str, ...]]:
    own = words(text)
    return {tuple(own[at : at + _QUOTED_WORDS]) for at in range(len(own) - _QUOTED_WORDS + 1)}
