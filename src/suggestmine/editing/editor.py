"""Make and undo corrections one at a time, and let the titles and the exported files follow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from suggestmine.editing.actions import Correction
from suggestmine.editing.exporting import Exporter
from suggestmine.errors import SetupError
from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.pipeline.describing import describe_groups
from suggestmine.pipeline.tracking import collect_tracked
from suggestmine.workspace import history
from suggestmine.workspace.naming import Change, describe_change
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.store import Database, open_workspace, transaction

_LOCK_WAIT_SECONDS = 1
_TURN_WAIT_SECONDS = 10


class Editor:
    def __init__(
        self,
        folder: Path,
        needs_model: NeedsModel,
        exporter: Exporter,
        privacy: Callable[[Database], Privacy],
        note: Callable[[int, history.Touched], None] | None = None,
    ) -> None:
        """`note` hears of each new revision, and of what it touched."""
        self._folder, self._needs_model, self._exporter = folder, needs_model, exporter
        self._privacy, self._note, self._writing = privacy, note, Lock()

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
            return describe_change(db, self._privacy(db), change)

    def undo(self, change: int) -> None:
        with self._turn() as db, self._saving(db):
            touched = history.touched_by(db, change)
            history.undo(db, change)
            self._follow(db, touched)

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
                other = describe_change(db, self._privacy(db), clash.change)
                raise history.ClashError(
                    str(clash).format(other.description), other.change
                ) from None
            self._exporter.note_change()
        self._exporter.note_change()

    def _follow(self, db: Database, touched: history.Touched) -> None:
        describe_groups(db, self._needs_model, touched.groups)
        if self._note:
            self._note(history.revision(db), touched)
