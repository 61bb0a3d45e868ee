"""Delete records, and everything that was made from their text."""

import json
import sqlite3
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from suggestmine.identity.rows import Row
from suggestmine.text.normalise import short_hash, wording_of, words
from suggestmine.text.scripts import JOINED_RUN
from suggestmine.text.sentences import sentence_spans, split_sentences
from suggestmine.workspace.candidates import ROW
from suggestmine.workspace.erasing import demand_erasing
from suggestmine.workspace.removal_targets import AMONG, Removal, Target, describe
from suggestmine.workspace.runs import forget_lines, forget_source
from suggestmine.workspace.sources import count_removed
from suggestmine.workspace.thread_names import forget_empty_threads
from suggestmine.workspace.tombstones import bury, marks_of
from suggestmine.workspace.versions import current_passages, rebuild
from suggestmine.workspace.whole_posts import drop_quotes, threads_quoting

_REPEATS_OF_A_SENTENCE, _WORDS_OF_A_QUOTE = 5, 3


def remove(db: sqlite3.Connection, target: Target, *, for_good: bool) -> Removal:
    """Inside a transaction. Unless `for_good`, this only finds out what would go."""
    db.execute("SAVEPOINT removal")
    described = describe(db, target)
    before = _count_changes(db)
    _remove(db, target)
    lost = before - _count_changes(db)
    if not for_good:
        db.execute("ROLLBACK TO removal")
    db.execute("RELEASE removal")
    return replace(described, corrections=lost, is_done=for_good)


def _remove(db: sqlite3.Connection, target: Target) -> None:
    touched = json.dumps([*target.records, *target.shared])
    uids = dict(db.execute(f"SELECT record, uid FROM records WHERE record {AMONG}", (touched,)))
    labels, members = _labels_of(db, uids), _members(db)
    said = f"SELECT wording FROM sentences JOIN passages USING (passage) WHERE record {AMONG}"
    wordings = {wording for (wording,) in db.execute(said, (touched,))}
    quoting = _quoting_titles(db)

    _mind_threads(db, target)
    _mind_quotes(db, target)
    if target.sources:
        _drop_sources(db, target)
    else:
        _leave_tombstones(db, target)
    db.execute(f"DELETE FROM records WHERE record {AMONG}", (json.dumps(target.records),))
    forget_empty_threads(db)

    keys = db.execute(
        f"SELECT wording, mention FROM mentions WHERE wording {AMONG}",
        (json.dumps(list(wordings)),),
    ).fetchall()
    _forget_titles(db, quoting - _quoting_titles(db))
    awaited, left = _awaited_wordings(db), _members(db)
    _drop_derived(
        db, awaited, {group for group, _ in left} - {group for group, _ in members - left}
    )
    living = {group for group, wording in members if wording in awaited or (group, wording) in left}
    wordings -= awaited | {wording for (wording,) in db.execute("SELECT wording FROM sentences")}
    _drop_corrections(
        db,
        [correction for correction, record, text in labels if not _still_says(db, record, text)],
        [*wordings, *(uids[record] for record in target.records)]
        + [mention for wording, mention in keys if wording in wordings]
        + [group for group, _ in members if group not in living],
    )
    db.execute("DELETE FROM model_replies")
    demand_erasing(db)


def _drop_sources(db: sqlite3.Connection, target: Target) -> None:
    db.execute(f"DELETE FROM readings WHERE source {AMONG}", (json.dumps(target.sources),))
    for record in target.shared:
        rebuild(db, record)
    for source in target.sources:
        forget_source(db, source)


def _leave_tombstones(db: sqlite3.Connection, target: Target) -> None:
    marks = marks_of(db)
    sightings = db.execute(
        f"SELECT {ROW}, record, reading, source, passages FROM sightings AS s"
        f" JOIN readings USING (reading) WHERE record {AMONG} ORDER BY record",
        (json.dumps(target.records),),
    ).fetchall()
    accounts = {json.loads(s["details"]).get("account") for s in sightings if target.authors}
    graves = [[marks.of_author(name)] for name in filter(None, (*target.authors, *accounts))]
    for record, own in groupby(sightings, itemgetter("record")):
        graves.append([])
        for sighting in own:
            texts = json.loads(sighting["passages"] or current_passages(db, record))
            row = Row(*sighting[:7])
            row.chars = sum(len(text) for *_, text in texts)
            graves[-1] += marks.of_row(row, sighting["source"])
            count_removed(db, sighting["reading"], int(row.chars > 0))
    bury(db, graves)
    forget_lines(db, {sighting["source"] for sighting in sightings})


def _mind_threads(db: sqlite3.Connection, target: Target) -> None:
    """Threads that lose posts are labelled again. Every post has a copy of the opener's title."""
    threads = db.execute(
        "SELECT thread_id, count(*), max(opens) FROM records"
        f" WHERE thread_id IS NOT NULL AND record {AMONG} GROUP BY thread_id",
        (json.dumps(target.records),),
    ).fetchall()
    posts = "record IN (SELECT record FROM records WHERE thread_id = ?)"
    for thread_id, lost, loses_opening in threads:
        db.execute(f"DELETE FROM post_acts WHERE {posts}", (thread_id,))
        db.execute(
            "UPDATE corrections SET detail = json_replace(detail, '$.posts',"
            " json_extract(detail, '$.posts') - ?) WHERE subject = 'handled' AND target = ?",
            (lost, thread_id),
        )
        if loses_opening and not target.sources:
            db.execute("UPDATE records SET title = NULL WHERE thread_id = ?", (thread_id,))
            untitle = (
                f"UPDATE sightings SET details = json_set(details, '$.title', NULL) WHERE {posts}"
            )
            db.execute(untitle, (thread_id,))
            bury(db, [[marks_of(db).of_title(thread_id)]])


def _mind_quotes(db: sqlite3.Connection, target: Target) -> None:
    """Replies quote what they answer, cut and wrapped anew, so such a thread keeps no quotes."""
    threads = threads_quoting(db, target.records)
    drop_quotes(db, threads)
    if not target.sources:
        bury(db, [[marks_of(db).of_quotes(thread_id)] for thread_id in threads])


def _labels_of(db: sqlite3.Connection, uids: dict[int, str]) -> list[tuple[int, int, str]]:
    """The corrections that quote these records, each with its record and sentence."""
    labels, orphans = [], defaultdict(list)
    for correction, target, record, text in db.execute(
        "SELECT correction, target, record, ifnull(json_extract(detail, '$.text'), '')"
        " FROM corrections LEFT JOIN sentences ON suggestion_id = target"
        " LEFT JOIN passages USING (passage) WHERE subject = 'kind'"
    ):
        if record is None:
            orphans[target].append((correction, text))
        elif record in uids:
            labels.append((correction, record, text))
    # A sentence that was edited away is known by its id alone, which was made from the uid.
    for wording in {wording_of(text) for own in orphans.values() for _, text in own}:
        for record, uid in uids.items():
            for use in range(1, _REPEATS_OF_A_SENTENCE + 1):
                own = orphans.get(f"s{short_hash(uid, wording, use)}", [])
                labels += [(correction, record, text) for correction, text in own]
    return labels


def _quoting_titles(db: sqlite3.Connection) -> set[tuple[int, str]]:
    """What the user typed, as (correction, sentence), where a record has that very sentence. A
    language model wrote from the records, so each of its words counts too."""
    typed = db.execute(
        "SELECT correction, value, json_extract(detail, '$.by_model') FROM corrections"
        " WHERE subject IN ('title', 'theme_title', 'need')"
    ).fetchall()
    return {
        (correction, sentence)
        for correction, value, is_models in typed
        for sentence in (*split_sentences(value), *(words(value) if is_models else ()))
        if len(words(sentence)) >= (1 if is_models else _WORDS_OF_A_QUOTE)
        and _is_said(db, sentence)
    }


def _is_said(db: sqlite3.Connection, sentence: str) -> bool:
    if JOINED_RUN.search(sentence):  # the index can't see into a run of text with no spaces
        return bool(
            db.execute("SELECT 1 FROM passages WHERE instr(text, ?)", (sentence,)).fetchone()
        )
    query = "SELECT 1 FROM passage_words WHERE passage_words MATCH ?"
    return bool(db.execute(query, (f'"{" ".join(words(sentence))}"',)).fetchone())


def _forget_titles(db: sqlite3.Connection, quoting: set[tuple[int, str]]) -> None:
    """Format 1 has a title in its description too."""
    db.executemany(
        "UPDATE corrections SET value = '', detail = iif(json_extract(detail, '$.description')"
        " IS NULL, detail, json_object('description', 'Gave a title that quoted a removed text'))"
        " WHERE correction = ?",
        [(correction,) for correction, _ in quoting],
    )


def _awaited_wordings(db: sqlite3.Connection) -> set[str]:
    """Those of the earlier texts that have just come back, which keep their groups."""
    rows = db.execute(
        "SELECT text FROM passages JOIN records USING (record) WHERE scored_by IS NULL"
    )
    return {wording_of(text[a:b]) for (text,) in rows for a, b in sentence_spans(text)}


def _drop_derived(db: sqlite3.Connection, awaited: set[str], whole_groups: set[str]) -> None:
    """A title is in its members' words, so only a group that has them all keeps it."""
    db.execute(
        "DELETE FROM attention WHERE suggestion_id NOT IN (SELECT suggestion_id FROM sentences)"
    )
    db.execute(
        "DELETE FROM wordings WHERE wording NOT IN (SELECT wording FROM sentences)"
        f" AND wording NOT {AMONG}",
        (json.dumps(list(awaited)),),
    )
    db.execute(
        f"DELETE FROM group_titles WHERE group_id NOT {AMONG}", (json.dumps(list(whole_groups)),)
    )


def _drop_corrections(db: sqlite3.Connection, labels: list[int], targets: list[str]) -> None:
    doomed = (
        f"correction {AMONG} OR subject != 'handled' AND target {AMONG}"
        " OR subject = 'handled' AND target NOT IN (SELECT thread_id FROM threads)"
    )
    values = (json.dumps(labels), json.dumps(targets))
    # A change's first row describes it, and quotes a sentence only if it is the only row.
    db.execute(
        "UPDATE corrections AS c SET detail = json_insert(detail, '$.description', (SELECT"
        " ifnull(json_extract(detail, '$.description'), '') FROM corrections"
        " WHERE change = c.change ORDER BY correction), '$.names', json((SELECT"
        " json_extract(detail, '$.names') FROM corrections WHERE change = c.change"
        " ORDER BY correction)))"
        f" WHERE change IN (SELECT change FROM corrections WHERE {doomed})",
        values,
    )
    db.execute(f"DELETE FROM corrections WHERE {doomed}", values)


def _still_says(db: sqlite3.Connection, record: int, text: str) -> bool:
    rows = db.execute("SELECT passages FROM sightings WHERE record = ?", (record,)).fetchall()
    versions = (json.loads(passages or current_passages(db, record)) for (passages,) in rows)
    return any(text in passage for version in versions for *_, passage in version)


def _members(db: sqlite3.Connection) -> Counter[tuple[str, str]]:
    return Counter(map(tuple, db.execute("SELECT group_id, wording FROM found_mentions")))


def _count_changes(db: sqlite3.Connection) -> int:
    return db.execute("SELECT count(DISTINCT change) FROM corrections").fetchone()[0]
