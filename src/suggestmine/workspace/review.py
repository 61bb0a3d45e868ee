"""Sentences for the user to judge, and what their judgements say about the pack."""

import sqlite3
from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from suggestmine.workspace.findings import NO_KIND
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.store import get_setting

_CONTEXT_CHARS = 300
_DRAWS = 20_000
_SENTENCES = """
    SELECT s.suggestion_id, s.start, s.end, s.found, s.kind, s.score, p.text, p.question
    FROM (SELECT * FROM sentences WHERE {where} ORDER BY {order} LIMIT :limit) AS s
    JOIN passages AS p USING (passage) ORDER BY {order}"""
_JUDGED = "(SELECT target FROM corrections WHERE subject = 'kind')"
# Each half of the sample is its sentences in the order of their ids, as far as the user has come
# under this pack and threshold. All answers up to there count, wherever she gave them.
_REACHED = f"""
    SELECT iif(
        EXISTS (SELECT 1 FROM sentences WHERE found = :found AND suggestion_id NOT IN {_JUDGED}),
        max(target), 'z')
    FROM corrections JOIN sentences ON suggestion_id = target
    WHERE subject = 'kind' AND found = :found AND json_extract(detail, '$.sample')
    AND json_extract(detail, '$.threshold') = :threshold
    AND json_extract(detail, '$.scored_by') IN (SELECT DISTINCT scored_by FROM records)"""


@dataclass(frozen=True)
class Candidate:
    suggestion_id: str
    text: str
    before: str
    after: str
    question: str | None
    verdict: str  # the pack's: a kind, or "none"
    score: float


@dataclass(frozen=True)
class Estimate:
    """A share, with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Accuracy:
    """Of telling findings from other sentences, whatever their kind."""

    found_judged: int
    others_judged: int
    precision: Estimate | None
    recall: Estimate | None


def least_certain(db: sqlite3.Connection, privacy: Privacy, limit: int) -> list[Candidate]:
    unjudged = f"suggestion_id NOT IN {_JUDGED}"
    query = _SENTENCES.format(where=unjudged, order="doubt DESC, suggestion_id")
    return [_candidate(row, privacy) for row in db.execute(query, {"limit": limit})]


def random_sample(db: sqlite3.Connection, privacy: Privacy, limit: int) -> list[Candidate]:
    """Findings and other sentences in equal numbers, since findings are rare. Ids are hashes, so
    their order is a random one."""
    query = _SENTENCES.format(
        where=f"found = :found AND suggestion_id NOT IN {_JUDGED}", order="suggestion_id"
    )
    strata = [db.execute(query, {"limit": limit, "found": found}).fetchall() for found in (1, 0)]
    rows = [row for row in chain(*zip_longest(*strata)) if row][:limit]
    # Shuffled, so that a sentence's place doesn't give away the pack's verdict.
    return [_candidate(row, privacy) for row in sorted(rows, key=lambda row: row[0][::-1])]


def measure_accuracy(db: sqlite3.Connection) -> Accuracy:
    """Each half of the sample stands for its share of all the sentences."""
    sizes = dict(db.execute("SELECT found, count(*) FROM sentences GROUP BY found").fetchall())
    query = (
        "SELECT count(*), ifnull(sum(c.value != 'none'), 0) FROM corrected AS c"
        " JOIN sentences AS s ON s.suggestion_id = c.target"
        f" WHERE c.subject = 'kind' AND s.found = :found AND c.target <= ({_REACHED})"
    )
    values = {"threshold": get_setting(db, "threshold_in_use")}
    (found, right), (others, missed) = (
        db.execute(query, values | {"found": half}).fetchone() for half in (1, 0)
    )
    if not found:
        return Accuracy(found, others, None, None)
    random = np.random.default_rng(0)  # draws from each share's Jeffreys posterior
    precisions = random.beta(right + 0.5, found - right + 0.5, _DRAWS)
    recall = None
    if others and right + missed:
        miss_rates = random.beta(missed + 0.5, others - missed + 0.5, _DRAWS)
        caught, lost = sizes[1] * right / found, sizes[0] * missed / others
        recalls = sizes[1] * precisions / (sizes[1] * precisions + sizes[0] * miss_rates)
        recall = _estimate(caught / (caught + lost), recalls.tolist())
    return Accuracy(found, others, _estimate(right / found, precisions.tolist()), recall)


def _estimate(value: float, draws: list[float]) -> Estimate:
    low, high = np.quantile(draws, [0.025, 0.975]).tolist()
    return Estimate(round(value, 3), round(min(low, value), 3), round(max(high, value), 3))


def _candidate(row: sqlite3.Row, privacy: Privacy) -> Candidate:
    text, start, end = privacy.text(row["text"]), row["start"], row["end"]
    first, last = max(0, start - _CONTEXT_CHARS), end + _CONTEXT_CHARS
    return Candidate(
        row["suggestion_id"],
        text[start:end],
        "…" * (first > 0) + text[first:start],
        text[end:last] + "…" * (last < len(text)),
        row["question"] and privacy.text(row["question"]),
        (row["kind"] or NO_KIND) if row["found"] else "none",
        row["score"],
    )
