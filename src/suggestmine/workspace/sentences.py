"""Every sentence of a workspace, with the pack's logits for it and its verdict."""

import json
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from suggestmine.encoder.weights import Floats
from suggestmine.suggestions.decision import Verdicts
from suggestmine.suggestions.kinds import KINDS
from suggestmine.text.language import Language
from suggestmine.text.normalise import short_hash, wording_of

_PAGE = 5000
_WAITING = "FROM records WHERE scored_by IS NULL"
_BY_NO_PACK = "none"


class Job(NamedTuple):
    """A record's passages, each as (text, context)."""

    key: int
    passages: list[tuple[str, str | None]]
    reader: int | None = 0  # which of the run's packs; None if none knows its language


class Sentence(NamedTuple):
    passage: int  # index into the job's passages
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Scored:
    key: int
    reader: int | None
    is_foreign: bool  # it had something to score, and no reader
    sentences: list[Sentence]
    logits: Floats  # (sentences, kinds)
    domains: list[str]


def expire_scores(
    db: sqlite3.Connection, readers: Mapping[Language, int | None], fingerprints: Sequence[str]
) -> None:
    """A record that its language's reader has not scored waits again."""
    names = [(*language, _name(reader, fingerprints)) for language, reader in readers.items()]
    db.execute(
        "UPDATE records SET scored_by = NULL WHERE language || is_language_sure || scored_by"
        " NOT IN (SELECT value FROM json_each(?))",
        (json.dumps([f"{code}{is_sure:d}{name}" for code, is_sure, name in names]),),
    )


def count_unscored(db: sqlite3.Connection) -> int:
    return db.execute(f"SELECT count(*) {_WAITING}").fetchone()[0]


def unscored(db: sqlite3.Connection, reader_of: Callable[[Language], int | None]) -> Iterator[Job]:
    """The records that are new or changed, or whose scores have expired."""
    page = f"SELECT record, language, is_language_sure {_WAITING} AND record > ? ORDER BY 1"
    last = 0
    while waiting := db.execute(f"{page} LIMIT {_PAGE}", (last,)).fetchall():
        readers = {key: reader_of(Language(code, is_sure)) for key, code, is_sure in waiting}
        for last, rows in _passages(db, list(readers)).items():
            # A reply by staff is the maker's, so it belongs to its thread but asks for nothing.
            # Nor does a bot or an announcement.
            own = (r for r in rows if not r["is_bot"] and (r["opens"] or not r["staff"]))
            yield Job(last, [(row["text"], row["context"]) for row in own], readers[last])


def logit_pages(
    db: sqlite3.Connection, fingerprint: str, first: int
) -> Iterator[tuple[list[int], Floats]]:
    """Of the sentences that this pack scored, from that key on."""
    page = (
        "SELECT sentence, logits FROM sentences CROSS JOIN passages USING (passage)"
        " CROSS JOIN records USING (record) WHERE sentence > ? AND scored_by = ? ORDER BY 1"
    )
    last = first - 1
    while rows := db.execute(f"{page} LIMIT {_PAGE}", (last, fingerprint)).fetchall():
        logits = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(-1, len(KINDS))
        yield [row[0] for row in rows], logits
        last = rows[-1][0]


def store_verdicts(
    db: sqlite3.Connection, keys: Sequence[int], verdicts: Verdicts, near: Sequence[str | None]
) -> None:
    scores = np.where(
        [k == "problem" for k in near], verdicts.problem_score, verdicts.finding_score
    )
    columns = (verdicts.found, scores.round(4), verdicts.doubt.round(4))
    db.executemany(
        "UPDATE sentences SET (kind, near_kind, found, score, doubt) = (?1, ?2, ?3, ?4, ?5)"
        " WHERE sentence = ?6"
        " AND (kind, near_kind, found, score, doubt) IS NOT (?1, ?2, ?3, ?4, ?5)",
        zip(verdicts.kinds, near, *(column.tolist() for column in columns), keys, strict=True),
    )


def _name(reader: int | None, fingerprints: Sequence[str]) -> str:
    return _BY_NO_PACK if reader is None else fingerprints[reader]


def _passages(db: sqlite3.Connection, records: list[int]) -> dict[int, list[sqlite3.Row]]:
    rows = db.execute(
        "SELECT record, uid, passage, text, context, opens, staff, is_bot"
        " FROM passages JOIN records USING (record)"
        " WHERE record IN (SELECT value FROM json_each(?)) ORDER BY passage",
        (json.dumps(records),),
    )
    passages: dict[int, list[sqlite3.Row]] = {record: [] for record in records}
    for row in rows:
        passages[row["record"]].append(row)
    return passages


def store_scored(db: sqlite3.Connection, batch: list[Scored], fingerprints: Sequence[str]) -> int:
    """Returns a key that none of the new sentences comes before."""
    passages = _passages(db, [scored.key for scored in batch])
    db.executemany(
        "UPDATE records SET scored_by = ?, is_foreign = ? WHERE record = ?",
        ((_name(own.reader, fingerprints), own.is_foreign, own.key) for own in batch),
    )
    db.execute(
        "DELETE FROM sentences WHERE passage IN (SELECT value FROM json_each(?))",
        (json.dumps([row["passage"] for rows in passages.values() for row in rows]),),
    )
    (last,) = db.execute("SELECT ifnull(max(sentence), 0) FROM sentences").fetchone()
    db.executemany(
        "INSERT INTO sentences (suggestion_id, passage, start, end, text, wording, logits, domain)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (row for scored in batch for row in _sentence_rows(scored, passages[scored.key])),
    )
    return last + 1


def _sentence_rows(scored: Scored, passages: list[sqlite3.Row]) -> Iterator[tuple[object, ...]]:
    uses: dict[str, int] = {}
    logits, size = scored.logits.astype("<f4").tobytes(), 4 * len(KINDS)
    for row, (sentence, domain) in enumerate(zip(scored.sentences, scored.domains, strict=True)):
        passage, wording = passages[sentence.passage], wording_of(sentence.text)
        uses[wording] = uses.get(wording, 0) + 1
        name = f"s{short_hash(passage['uid'], wording, uses[wording])}"
        place = (passage["passage"], sentence.start, sentence.end)
        yield name, *place, sentence.text, wording, logits[row * size : (row + 1) * size], domain
