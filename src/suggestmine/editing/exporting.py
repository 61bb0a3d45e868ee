"""Keep a served workspace's exported files up to date, through a kill or a file that is open.

They are rendered by another process, which is this module: in a thread, a large workspace would
slow every correction that came meanwhile.
"""

import subprocess
import sys
from pathlib import Path
from threading import Condition, Thread

from suggestmine.errors import SuggestmineError
from suggestmine.progress import Progress
from suggestmine.report import render

_QUIET_SECONDS, _RETRY_SECONDS = 2.0, 10.0
_MARK = ".exports-behind"


class Exporter:
    def __init__(self, folder: Path, progress: Progress) -> None:
        self._folder, self._progress, self._mark = folder, progress, folder / _MARK
        self._news, self._changes, self._is_closed = Condition(), 0, False
        self._worker = Thread(target=self._work, daemon=True)
        self.problem: str | None = None  # why the files are behind

    def start(self) -> None:
        self._worker.start()

    def note_change(self) -> None:
        """Before it is committed, so that the mark outlives a kill, and again after."""
        with self._news:
            self._mark.touch()
            self._changes += 1
            self._news.notify()

    def close(self) -> None:
        """Write the files now if a correction is still waiting for them."""
        with self._news:
            self._is_closed = True
            self._news.notify()
        self._worker.join()
        if self._mark.exists():
            self._settle(self._changes, _render(self._folder))

    def _work(self) -> None:
        while (changes := self._next_lull()) is not None:
            command = [sys.executable, "-P", "-m", __name__, str(self._folder)]
            done = subprocess.run(command, capture_output=True, text=True, start_new_session=True)
            cause = done.stderr.strip().rpartition("\n")[2] or "the rendering was stopped."
            self._settle(changes, cause if done.returncode else None)

    def _next_lull(self) -> int | None:
        """The count of changes, once they pause with the files behind; None when closing."""
        with self._news:
            while not self._is_closed:
                pause = _RETRY_SECONDS if self.problem else _QUIET_SECONDS
                if not self._news.wait(pause if self._mark.exists() else None):
                    return self._changes
            return None

    def _settle(self, changes: int, cause: str | None) -> None:
        problem = cause and f"The corrections are saved, but the exports are behind: {cause}"
        if problem and problem != self.problem:
            self._progress.say(problem)
        with self._news:
            self.problem = problem
            if not problem and changes == self._changes:
                self._mark.unlink(missing_ok=True)


def _render(folder: Path) -> str | None:
    try:
        render(folder)
    except SuggestmineError as error:
        return str(error)
    return None


if __name__ == "__main__":
    sys.exit(_render(Path(sys.argv[1])))
