"""The one workspace that a server holds: its connections, its models and its exported files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock

from suggestmine.acts import ActModel, PostActs
from suggestmine.errors import InputError, SetupError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.describing import describe_groups
from suggestmine.pipeline.plain_texts import predict_texts
from suggestmine.pipeline.similarity import Similarity
from suggestmine.pipeline.tracking import collect_tracked, findings_like
from suggestmine.progress import Progress
from suggestmine.records import Thread
from suggestmine.server.actions import Correction
from suggestmine.server.exporting import Exporter
from suggestmine.server.page_feed import PageFeed
from suggestmine.suggestions.classifier import Classifier, Prediction
from suggestmine.workspace import history
from suggestmine.workspace.naming import Change, describe_change
from suggestmine.workspace.runs import count_runs
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import Database, get_setting, open_workspace, transaction

_LOCK_WAIT_SECONDS = 1
_TURN_WAIT_SECONDS = 10


class Site:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._writing, self._scoring = folder, Lock(), Lock()
        self.exporter, self.feed = Exporter(folder, progress), PageFeed()
        # By name, so that a later run with another pack changes the answers too.
        self._classifier = lru_cache(1)(lambda name: Classifier(name))
        self._act_model = lru_cache(1)(lambda name: ActModel.load(name))
        self._needs_model = NeedsModel()
        self._similarity = Similarity(progress=progress)
        with self.reading() as db:
            if not count_runs(db):
                raise InputError(f"{folder}: nothing has been mined here yet. Run `mine` first.")

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with open_workspace(self._folder) as db:
            yield db

    def correct(self, correction: Correction) -> Change:
        """Saying again what is in force stores nothing, and gives the change that said it."""
        with self._turn() as db:
            with self._saving(db):
                first_free = history.next_change(db)
                if (change := correction.apply(db)) >= first_free:
                    if correction.seen is not None:
                        history.refuse_to_replace_unseen(db, change, correction.seen)
                    collect_tracked(db, self._needs_model, change)
                    self._follow(db, history.touched_by(db, change))
            return describe_change(db, self.feed.privacy(db), change)

    def undo(self, change: int) -> None:
        with self._turn() as db, self._saving(db):
            touched = history.touched_by(db, change)
            history.undo(db, change)
            self._follow(db, touched)

    def similar(self, query: str) -> list[str]:
        with self.reading() as db, self._scoring:
            return findings_like(db, self._needs_model, query)

    def predict(
        self, texts: Sequence[str], questions: Sequence[str | None], prevalence: float | None
    ) -> list[Prediction]:
        with self.reading() as db:
            name, usual = get_setting(db, "model"), get_setting(db, "prevalence")
        with self._scoring:  # a model already uses every core
            classifier = self._classifier(name)
            return list(
                predict_texts(classifier, self._needs_model, texts, questions, prevalence or usual)
            )

    def label(self, threads: Sequence[Thread]) -> list[list[PostActs]]:
        with self.reading() as db:
            name = get_setting(db, "acts_model") or "acts"
        with self._scoring:
            return list(self._act_model(name).label(threads))

    def search_similar(
        self, query: str, kind: str | None, act: str | None, limit: int
    ) -> list[Hit]:
        with self.reading() as db, self._scoring:
            return self._similarity.search(db, query, kind, act, limit)

    @contextmanager
    def _turn(self) -> Iterator[Database]:
        """Our own writers take turns here, so a locked database means that `mine` is running."""
        if not self._writing.acquire(timeout=_TURN_WAIT_SECONDS):
            raise SetupError("the workspace is busy, and nothing was saved. Try again shortly.")
        try:
            with open_workspace(self._folder, wait_seconds=_LOCK_WAIT_SECONDS) as db:
                yield db
        finally:
            self._writing.release()

    @contextmanager
    def _saving(self, db: Database) -> Iterator[None]:
        with transaction(db):
            try:
                yield
            except history.ClashError as clash:
                other = describe_change(db, self.feed.privacy(db), clash.change)
                raise history.ClashError(
                    str(clash).format(other.description), other.change
                ) from None
            self.exporter.note_change()
        self.exporter.note_change()

    def _follow(self, db: Database, touched: history.Touched) -> None:
        describe_groups(db, self._needs_model, touched.groups)
        self.feed.note(history.revision(db), touched)
