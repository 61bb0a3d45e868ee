"""The workspace behind the tools. It is read again only when something has changed it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock

from suggestmine.errors import InputError
from suggestmine.report.contents import Contents, read_contents
from suggestmine.workspace.history import revision
from suggestmine.workspace.privacy import Privacy, privacy_of
from suggestmine.workspace.runs import count_runs
from suggestmine.workspace.store import DATABASE, Database, open_workspace


class Watched:
    def __init__(self, folder: Path, *, anonymise: bool) -> None:
        """`anonymise` does so even where the workspace doesn't ask for it."""
        self.folder, self._anonymise, self._lock = folder, anonymise, Lock()
        self._kept: tuple[object, Contents] | None = None
        with self.reading():
            pass  # a wrong folder is refused at the start

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One at a time: an assistant's calls come in parallel, and share the models."""
        with self._lock, open_workspace(self.folder) as db:
            if not count_runs(db):
                raise InputError(f"{self.folder}: nothing has been mined here. Run `mine` first.")
            yield db

    def privacy(self, db: Database) -> Privacy:
        return privacy_of(db, anonymise=self._anonymise)

    def contents(self) -> Contents:
        with self.reading() as db:
            # The files too: `remove` makes no revision, and a folder may be mined afresh.
            path, log = self.folder / DATABASE, self.folder / f"{DATABASE}-wal"
            state = revision(db), path.stat().st_mtime_ns, log.exists() and log.stat().st_size
            if not self._kept or self._kept[0] != state:
                self._kept = state, read_contents(db, anonymise=self._anonymise)
            return self._kept[1]
