"""How often `search --similar` finds a marked duplicate, and how fast it is on many threads.

Run: python benchmarks/searching.py DATA [THREADS]
"""

import csv
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from suggestmine.encoder.embedder import Embedder, unit_rows
from suggestmine.encoder.weights import Floats
from suggestmine.pipeline.similarity import Similarity
from suggestmine.records import Passage, Placement, Record
from suggestmine.retrieval.entries import Document, Entry, count_terms, make_entries
from suggestmine.retrieval.ranking import LEAST_SCORE, MAY_ANSWER, SAME_QUESTION, Index
from suggestmine.text.normalise import short_hash, words
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.search_entries import Subject, store_entries
from suggestmine.workspace.store import Database, open_workspace, transaction
from suggestmine.workspace.threads import load_thread

THREADS, LIMIT_SECONDS = 100_000, 1.0
_HITS, _QUERIES = 5, 20
_AS_QUESTION = """
    INSERT INTO post_acts (record, act, acts, confidence, spans)
    VALUES (?, 'question', '["question"]', 1, '{}')"""


@dataclass(frozen=True)
class Task:
    """`marked` has each query's duplicates in the pool; `own` its own place there, if any."""

    name: str
    pool: list[Document]
    queries: list[Document]
    marked: list[set[int]]
    own: list[int] | None = None


def hadoop(data: Path) -> Task:
    rows = _rows(data / "duplicates" / "hadoop_issues.csv")
    places = {row["Issue id"]: place for place, row in enumerate(rows)}
    pool = [Document(row["Summary"], row["Description"]) for row in rows]
    named = (re.findall(r"\d+", row["duplicate_ids"]) for row in rows)
    marked = [{places[n] for n in own if n in places} - {at} for at, own in enumerate(named)]
    own = [place for place, found in enumerate(marked) if found]
    return Task("Hadoop", pool, [pool[n] for n in own], [marked[n] for n in own], own)


def travel(data: Path) -> Task:
    """The pool is every original. The queries are those of a third of them, held out of tuning."""
    rows = _rows(data / "duplicates" / "travel_titles.csv")
    originals = {row["duplicate_of"]: row["duplicate_title"] for row in rows}
    places = {name: place for place, name in enumerate(originals)}
    held_out = (row for row in rows if int(short_hash(row["duplicate_of"]), 16) % 3 == 0)
    asked = [row for row in held_out if row["id"] not in originals]
    return Task(
        "Travel",
        [Document(title, "") for title in originals.values()],
        [Document(row["title"], "") for row in asked],
        [{places[row["duplicate_of"]]} for row in asked],
    )


def quality(task: Task, embedder: Embedder) -> str:
    pool, queries = ([f"{d.title}\n{d.text}" for d in own] for own in (task.pool, task.queries))
    entries, asked = make_entries(task.pool, embedder), make_entries(task.queries, embedder)
    index = Index(entries)
    scores = {
        "BM25": _bm25(pool, queries),
        "the encoder": embedder.embed(queries) @ embedder.embed(pool).T,
        "--similar": np.array([index.scores(query) for query in asked]),
    }
    scores["--similar"][scores["--similar"] < LEAST_SCORE] = -np.inf  # the command leaves them out
    found = ", ".join(f"{name} {_recall(own, task):.3f}" for name, own in scores.items())
    both = Index([*entries, *asked])
    pairs = [(len(entries) + n, other) for n, marked in enumerate(task.marked) for other in marked]
    closeness = both.closeness(np.array(pairs))
    return (
        f"{task.name}, {len(queries)} queries in {len(pool):,}, among {_HITS} hits: {found}. "
        f"Marked pairs that may answer: {np.mean(closeness >= MAY_ANSWER):.2f}; "
        f"that are the same question: {np.mean(closeness >= SAME_QUESTION):.2f}"
    )


def speed(task: Task, threads: int) -> tuple[float, float]:
    """Seconds to load, and for the slowest search after that, in threads of real words.

    The stored vectors are random, and the queries' own threads are still found by their words.
    """
    documents = [task.pool[number % len(task.pool)] for number in range(threads)]
    with tempfile.TemporaryDirectory() as folder, open_workspace(Path(folder), create=True) as db:
        with transaction(db):
            _fill(db, documents)
        similarity, seconds = Similarity(), []
        for query in task.pool[: _QUERIES + 1]:
            started = time.perf_counter()
            assert similarity.search(db, f"{query.title}\n{query.text}", None, None, 20)
            seconds.append(time.perf_counter() - started)
    return seconds[0], max(seconds[1:])


def measure_searching(data: Path, threads: int = THREADS) -> Iterator[str]:
    embedder = Embedder()
    yield from (f"- {quality(task(data), embedder)}" for task in (hadoop, travel))
    loading, slowest = speed(hadoop(data), threads)
    yield (
        f"- {threads:,} threads: {loading:.1f} s to load, then {slowest:.2f} s for the slowest of "
        f"{_QUERIES} searches (limit {LIMIT_SECONDS:.0f})"
    )


def _fill(db: Database, documents: Sequence[Document]) -> None:
    posts = (
        Record(
            "forum",
            str(n),
            (Passage("body", text or title),),
            placement=Placement(str(n), title, True),
        )
        for n, (title, text, _) in enumerate(documents)
    )
    ingest(db, posts, 1)
    terms = {document: count_terms(document) for document in set(documents)}
    draw = np.random.default_rng(0)
    vectors = unit_rows(draw.normal(size=(len(documents), 384)).astype(np.float32))
    for number, document in enumerate(documents):
        thread = load_thread(db, str(number))
        db.execute(_AS_QUESTION, (thread.rows[0]["record"],))
        subject = Subject(thread.rows[0]["record"], str(number))
        store_entries(db, [subject], [Entry(vectors[number], terms[document])])


def _bm25(pool: list[str], queries: list[str], k1: float = 1.2, b: float = 0.75) -> Floats:
    counter = CountVectorizer(analyzer=words, dtype=np.float32)
    counts = counter.fit_transform(pool)
    holders, lengths = np.bincount(counts.indices), np.asarray(counts.sum(axis=1)).ravel()
    rarity = np.log(1 + (len(pool) - holders + 0.5) / (holders + 0.5))
    bulk = np.repeat(1 - b + b * lengths / lengths.mean(), np.diff(counts.indptr))
    counts.data = rarity[counts.indices] * counts.data / (counts.data + k1 * bulk)
    return (counter.transform(queries) @ counts.T).toarray()


def _recall(scores: Floats, task: Task) -> float:
    if task.own:
        scores[np.arange(len(scores)), task.own] = -np.inf
    hits = [[hit for hit in np.argsort(-own)[:_HITS] if own[hit] > -np.inf] for own in scores]
    return float(np.mean([bool(m.intersection(h)) for m, h in zip(task.marked, hits, strict=True)]))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    for line in measure_searching(Path(sys.argv[1]), *map(int, sys.argv[2:])):
        print(line, flush=True)
