"""Keep a workspace's search entries up to date, and search them.

A run makes those of threads, which the report needs. Reviews get theirs at the first search, so
that mining them pays nothing for it.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property

import numpy as np

from suggestmine.encoder.embedder import Embedder
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.grouping.neighbours import close_pairs
from suggestmine.progress import QUIET, Progress
from suggestmine.retrieval.entries import Document, make_entries
from suggestmine.retrieval.ranking import LEAST_SCORE, MAY_ANSWER, Index
from suggestmine.text.normalise import words
from suggestmine.workspace import search_entries as stored
from suggestmine.workspace.privacy import Privacy, privacy_of
from suggestmine.workspace.private_search import rank_privately
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import Database, transaction

MAX_QUERY_CHARS = 20_000
_PAGE = 1000


class Similarity:
    """It keeps the model and the entries in memory, so later searches are quick."""

    def __init__(
        self,
        options: RunOptions | None = None,
        progress: Progress = QUIET,
        *,
        may_index: bool = True,
    ) -> None:
        """Unless it `may_index`, a search writes nothing, and misses what has no entry."""
        self._options, self._progress, self._may_index = options, progress, may_index
        self._state: tuple[object, ...] | None = None
        self._subjects: list[stored.Subject] = []
        self._index: Index | None = None

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(options=self._options)

    def compare_threads(self, db: Database) -> None:
        """Inside a transaction. Finds the threads that are close to each new or changed one."""
        self._add_entries(db, only_threads=True)
        if not stored.has_threads_to_compare(db):
            return
        threads = stored.load_entries(db, only_threads=True)
        index = Index([thread.entry for thread in threads])
        new = np.flatnonzero([not thread.is_compared for thread in threads])
        pairs = close_pairs(index.vectors, new, MAY_ANSWER)
        found = zip(pairs.tolist(), index.closeness(pairs).tolist(), strict=True)
        stored.store_close_threads(
            db, ((threads[a].key, threads[b].key, c) for (a, b), c in found if c >= MAY_ANSWER)
        )

    def search(
        self,
        db: Database,
        query: str,
        kind: str | None,
        act: str | None,
        limit: int,
        privacy: Privacy | None = None,
    ) -> list[Hit]:
        """Outside any transaction. One hit for a thread, best first."""
        if not words(query[:MAX_QUERY_CHARS]):
            raise InputError("the query has no words. Type a question.")
        if len(query) > MAX_QUERY_CHARS:
            raise InputError(
                f"the query has {len(query):,} characters, and the limit is {MAX_QUERY_CHARS:,}. "
                "Keep the question and the lines that show the error."
            )
        if self._may_index and stored.state_of_entries(db) != self._state:
            self._add_entries(db, only_threads=False)
        with transaction(db, write=False):
            self._load(db)
            return rank_privately(db, self._ranked, query, kind, act, limit, privacy)

    def _ranked(self, query: str) -> Iterator[tuple[stored.Subject, float]]:
        if self._index is None:
            return
        title, _, text = query.strip().partition("\n")
        scores = self._index.scores(make_entries([Document(title, text)], self._embedder)[0])
        close = np.flatnonzero(scores >= LEAST_SCORE)
        for row in close[np.argsort(-scores[close], kind="stable")]:
            yield self._subjects[row], round(float(scores[row]), 3)

    def _load(self, db: Database) -> None:
        if (state := stored.state_of_entries(db)) != self._state:
            entries = stored.load_entries(db, only_threads=False)
            self._subjects = [own.subject for own in entries]
            self._index = Index([own.entry for own in entries]) if entries else None
            self._state = state

    def _add_entries(self, db: Database, *, only_threads: bool) -> None:
        waiting = stored.subjects_without_entry(db, only_threads=only_threads)
        privacy = privacy_of(db) if waiting else Privacy()
        for start in range(0, len(waiting), _PAGE):
            page = waiting[start : start + _PAGE]
            with nullcontext() if db.in_transaction else transaction(db):
                documents = [stored.document_of(db, subject, privacy) for subject in page]
                stored.store_entries(db, page, make_entries(documents, self._embedder))
            self._progress.step("Indexing for search", start + len(page), len(waiting))
