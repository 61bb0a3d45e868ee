"""The one workspace that a server holds: its connections, its models and its exported files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock

from suggestmine.acts import ActModel, PostActs
from suggestmine.editing.editor import Editor
from suggestmine.editing.exporting import Exporter
from suggestmine.encoder.runtime import RunOptions
from suggestmine.errors import InputError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.plain_texts import predict_texts
from suggestmine.pipeline.routing import Router
from suggestmine.pipeline.similarity import Similarity
from suggestmine.pipeline.tracking import findings_like
from suggestmine.progress import Progress
from suggestmine.records import Thread
from suggestmine.server.own_pack import OwnPack
from suggestmine.server.page_feed import PageFeed
from suggestmine.suggestions.classifier import Prediction
from suggestmine.workspace.runs import count_runs
from suggestmine.workspace.search import Hit
from suggestmine.workspace.store import Database, get_setting, open_workspace


class Site:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._scoring, self.own_pack = folder, Lock(), OwnPack(folder)
        self.exporter, self.feed = Exporter(folder, progress), PageFeed()
        # By name, so that a later run with another pack changes the answers too.
        self._router = lru_cache(1)(lambda name, mode: Router(name, RunOptions(), mode, progress))
        self._act_model = lru_cache(1)(lambda name: ActModel.load(name))
        self._needs_model = NeedsModel()
        self._similarity = Similarity(progress=progress)
        self.editor = Editor(
            folder, self._needs_model, self.exporter, self.feed.privacy, self.feed.note
        )
        with self.reading() as db:
            if not count_runs(db):
                raise InputError(f"{folder}: nothing has been mined here yet. Run `mine` first.")

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with open_workspace(self._folder) as db:
            yield db

    def similar(self, query: str) -> list[str]:
        with self.reading() as db, self._scoring:
            return findings_like(db, self._needs_model, query)

    def predict(
        self, texts: Sequence[str], questions: Sequence[str | None], prevalence: float | None
    ) -> list[Prediction]:
        with self.reading() as db:
            name, usual = get_setting(db, "model"), get_setting(db, "prevalence")
            mode = get_setting(db, "languages")
        with self._scoring:  # a model already uses every core
            router = self._router(name, mode)
            return list(predict_texts(router, texts, questions, prevalence or usual))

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
