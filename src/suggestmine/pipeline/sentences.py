"""Fill a workspace's `sentences`: score the records that wait, then apply the thresholds."""

import json
import sqlite3
from collections.abc import Iterator

import numpy as np

from suggestmine.grouping.groups import wording_of
from suggestmine.pipeline.scoring import Job, Scored, Scorer, in_batches
from suggestmine.progress import Progress
from suggestmine.suggestions.kinds import KINDS
from suggestmine.suggestions.rules import Rules
from suggestmine.text.normalise import digest

_PAGE = 5000


def score_waiting(
    db: sqlite3.Connection, fingerprint: str, scorer: Scorer, progress: Progress
) -> int:
    """Score the records that are new, changed, or scored by another pack. Returns how many."""
    waiting = "FROM records WHERE scored_by IS NOT ?"
    total, done = db.execute(f"SELECT count(*) {waiting}", (fingerprint,)).fetchone()[0], 0

    def jobs() -> Iterator[Job]:
        page, last = f"SELECT record {waiting} AND record > ? ORDER BY 1 LIMIT {_PAGE}", 0
        while keys := db.execute(page, (fingerprint, last)).fetchall():
            for last, rows in _passages(db, [key for (key,) in keys]).items():
                yield Job(last, [(row["text"], row["context"]) for row in rows])

    progress.step("Scoring records", 0, total)
    for batch in scorer(in_batches(jobs())) if total else ():
        _store(db, batch, fingerprint)
        done += len(batch)
        progress.step("Scoring records", done, total)
    return total


def judge_sentences(
    db: sqlite3.Connection, rules: Rules, prevalence: float | None, threshold: float | None
) -> None:
    page, last = f"SELECT sentence, logits FROM sentences WHERE sentence > ? LIMIT {_PAGE}", 0
    while rows := db.execute(page, (last,)).fetchall():
        keys = [row[0] for row in rows]
        logits = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(-1, len(KINDS))
        verdicts = rules.judge(logits, prevalence, threshold)
        columns = (verdicts.found, verdicts.finding_score.round(4), verdicts.doubt.round(4))
        db.executemany(
            "UPDATE sentences SET kind = ?1, found = ?2, score = ?3, doubt = ?4 WHERE sentence = ?5"
            " AND (kind, found, score, doubt) IS NOT (?1, ?2, ?3, ?4)",
            zip(verdicts.kinds, *(column.tolist() for column in columns), keys, strict=True),
        )
        last = keys[-1]


def _passages(db: sqlite3.Connection, records: list[int]) -> dict[int, list[sqlite3.Row]]:
    rows = db.execute(
        "SELECT record, uid, passage, text, context FROM passages JOIN records USING (record)"
        " WHERE record IN (SELECT value FROM json_each(?)) ORDER BY passage",
        (json.dumps(records),),
    )
    passages: dict[int, list[sqlite3.Row]] = {record: [] for record in records}
    for row in rows:
        passages[row["record"]].append(row)
    return passages


def _store(db: sqlite3.Connection, batch: list[Scored], fingerprint: str) -> None:
    passages = _passages(db, [scored.key for scored in batch])
    db.executemany(
        "UPDATE records SET scored_by = ?, is_foreign = ? WHERE record = ?",
        ((fingerprint, scored.is_foreign, scored.key) for scored in batch),
    )
    db.execute(
        "DELETE FROM sentences WHERE passage IN (SELECT value FROM json_each(?))",
        (json.dumps([row["passage"] for rows in passages.values() for row in rows]),),
    )
    db.executemany(
        "INSERT INTO sentences (suggestion_id, passage, start, end, text, wording, logits, domain)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (row for scored in batch for row in _sentence_rows(scored, passages[scored.key])),
    )


def _sentence_rows(scored: Scored, passages: list[sqlite3.Row]) -> Iterator[tuple[object, ...]]:
    uses: dict[str, int] = {}
    for sentence, logits, domain in zip(
        scored.sentences, scored.logits, scored.domains, strict=True
    ):
        passage, wording = passages[sentence.passage], wording_of(sentence.text)
        uses[wording] = uses.get(wording, 0) + 1
        name = f"s{digest(passage['uid'], wording, uses[wording])}"
        place = (passage["passage"], sentence.start, sentence.end)
        yield name, *place, sentence.text, wording, logits.astype("<f4").tobytes(), domain
