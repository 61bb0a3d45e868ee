"""The one workspace that a server holds: its connections, its models and its exported files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock, Timer

from suggestmine.acts import ActModel, PostActs
from suggestmine.errors import InputError, SetupError, SuggestmineError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.describing import describe_groups
from suggestmine.pipeline.plain_texts import predict_texts
from suggestmine.progress import Progress
from suggestmine.records import Thread
from suggestmine.report import render
from suggestmine.suggestions.classifier import Classifier, Prediction
from suggestmine.workspace.runs import count_runs
from suggestmine.workspace.store import Database, get_setting, open_workspace, transaction

_RENDER_AFTER_SECONDS = 2.0
_LOCK_WAIT_SECONDS = 1
_TURN_WAIT_SECONDS = 10


class Site:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress = folder, progress
        self._writing, self._scoring, self._timing = Lock(), Lock(), Lock()
        self._timer: Timer | None = None
        # By name, so that a later run with another pack changes the answers too.
        self._classifier = lru_cache(1)(lambda name: Classifier(name))
        self._act_model = lru_cache(1)(lambda name: ActModel.load(name))
        self._needs_model = NeedsModel()
        with self.reading() as db:
            if not count_runs(db):
                raise InputError(f"{folder}: nothing has been mined here yet. Run `mine` first.")

    @contextmanager
    def reading(self) -> Iterator[Database]:
        with open_workspace(self._folder) as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """Our own writers take turns here, so a locked database means that `mine` is running."""
        if not self._writing.acquire(timeout=_TURN_WAIT_SECONDS):
            raise SetupError("the workspace is busy, and nothing was saved. Try again shortly.")
        try:
            with open_workspace(self._folder, wait_seconds=_LOCK_WAIT_SECONDS) as db:
                yield db
                with transaction(db):
                    describe_groups(db, self._needs_model)
        finally:
            self._writing.release()
        self._render_soon()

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

    def close(self) -> None:
        """Write the files now if a correction is still waiting for them."""
        with self._timing:
            timer, self._timer = self._timer, None
        if timer and timer.is_alive():
            timer.cancel()
            self._render()

    def _render_soon(self) -> None:
        with self._timing:
            if self._timer:
                self._timer.cancel()
            self._timer = Timer(_RENDER_AFTER_SECONDS, self._render)
            self._timer.start()

    def _render(self) -> None:
        try:
            render(self._folder)
        except SuggestmineError as error:
            self._progress.say(f"The corrections are saved, but the exports are behind: {error}")
