"""Whether a row with a new text is a known record, edited or read differently.

An id alone proves little, since two files may both count from 1. Where the evidence falls short,
both records are kept: a double can be seen, and a loss can't.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from suggestmine.identity.rows import (
    Export,
    Row,
    agree,
    conflict,
    details_conflict,
    is_random_id,
)
from suggestmine.text.normalise import comparison_key, words

Texts = Mapping[tuple[str, str | None], str]  # by field and question

_SHARED_WORDS = 0.6
_MANY_IDS = 10


@dataclass(frozen=True)
class Clash:
    """An unknown row, and an earlier one with its id, or with its author and time."""

    row: Row
    texts: Texts
    held: Row
    held_texts: Texts
    earlier: Export
    ids_hold: bool  # most ids that the two exports share have the same text in both


def find_edits(later: Export, clashes: Sequence[Clash]) -> list[tuple[Row, Row]]:
    """Each with its earlier row. What could be an edit of two records is an edit of neither."""
    edits = {
        (clash.row, clash.held.record): clash.held for clash in clashes if _is_edit(clash, later)
    }
    rows, records = Counter(row for row, _ in edits), Counter(record for _, record in edits)
    return [(row, held) for (row, key), held in edits.items() if rows[row] == records[key] == 1]


def is_outdated(
    time: str | None, later: Export, held_time: str | None, holder: Export, *, was_seen: bool
) -> bool:
    """Whether a row is older than its record's text, which `holder` gave.

    `was_seen` says that the record has had the row's text before.
    """
    if time and held_time and time != held_time:
        return time < held_time
    if later.is_like(holder):
        return False
    if later.last_time and holder.last_time and later.last_time != holder.last_time:
        return later.last_time < holder.last_time
    return was_seen and later.source != holder.source


def _is_edit(clash: Clash, later: Export) -> bool:
    row, held, earlier = clash.row, clash.held, clash.earlier
    same_id = row.record_id == held.record_id
    if row.text_digest == held.text_digest:  # already judged, as twins
        return False
    if same_id and row.has_own_id and is_random_id(row.record_id):
        return not _asks_another_question(clash) or later.source == earlier.source
    same_author, same_time = agree(row.author, held.author), agree(row.time, held.time)
    if conflict(row.author, held.author):  # another --encoding changes names too
        return (
            same_id and row.has_own_id and same_time and clash.ids_hold and later.is_like(earlier)
        )
    other_time = conflict(row.time, held.time)
    if not same_id:
        return (
            same_author and same_time and _is_similar(clash) and not _asks_another_question(clash)
        )
    if later.is_like(earlier) and not other_time:
        # The same file, with another --text or a reader that has changed.
        if clash.texts.keys() != clash.held_texts.keys() and not details_conflict(row, held):
            return True
        if _is_touched_up(clash) or (same_time and _is_similar(clash)):
            return True
    if _asks_another_question(clash):
        return False
    if not row.has_own_id:  # rows move, so a row's number needs the text's word too
        return (clash.ids_hold or same_time) and not other_time and _is_similar(clash)
    if same_author and (same_time or agree(row.thread_id, held.thread_id)):
        return True
    if same_time and (row.has_exact_time or _is_similar(clash)):
        return True
    is_long = min(later.records, earlier.records) >= _MANY_IDS
    return row.has_store_id or (
        clash.ids_hold and (same_author or _is_similar(clash) or (is_long and not other_time))
    )


def _asks_another_question(clash: Clash) -> bool:
    """A respondent keeps their id from one question to the next."""
    asked, answered = ({q for _, q in texts if q} for texts in (clash.texts, clash.held_texts))
    return bool(asked and answered and asked.isdisjoint(answered))


def _is_touched_up(clash: Clash) -> bool:
    new, old = (comparison_key(" ".join(t.values())) for t in (clash.texts, clash.held_texts))
    return new == old


def _is_similar(clash: Clash) -> bool:
    """Most words stay, or one text has all the words of the other."""
    new, old = (set(words(" ".join(t.values()))) for t in (clash.texts, clash.held_texts))
    shared = len(new & old)
    return shared > 0 and shared >= min(len(new), len(old), _SHARED_WORDS * len(new | old))
