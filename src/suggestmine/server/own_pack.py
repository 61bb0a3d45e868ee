"""Refit the workspace's pack to its corrections in the background, and switch to it or back.

Each refit starts from the pack that the user chose, and never from an earlier refit: that one has
seen the labels which the comparison is made on.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from threading import Event, Lock, Thread
from typing import Literal

from suggestmine.errors import InputError, SetupError, SuggestmineError
from suggestmine.files import write_text
from suggestmine.progress import Progress
from suggestmine.suggestions.classifier import Classifier
from suggestmine.train.refit.comparison import KindChange
from suggestmine.train.refit.refitting import refit_pack
from suggestmine.workspace.lessons import Lessons, read_lessons
from suggestmine.workspace.store import get_setting, open_workspace

Job = Literal["training", "switching"]

_PACKS, _LATEST, _FORMAT = "own-packs", "latest.json", 1


@dataclass(frozen=True)
class Refit:
    pack: str
    is_better: bool
    kinds: dict[str, KindChange]
    conclusions: list[str]


@dataclass(frozen=True)
class Training:
    running: Job | None
    done: float  # the share of a training's sentences that are read
    error: str | None  # of the last job
    base: str
    in_use: str
    latest: Refit | None


class _Stopped(Exception):
    pass


class OwnPack(Progress):
    def __init__(self, folder: Path) -> None:
        self._folder, self._packs = folder, folder.resolve() / _PACKS
        self._turn, self._closing = Lock(), Event()
        self._running: Job | None = None
        self._error: str | None = None
        self._done = 0.0

    def state(self) -> Training:
        running = self._running  # first, so that a job that is over is seen with its result
        in_use, base, latest = self._models()
        return Training(
            running, self._done, self._error, Path(base).name, Path(in_use).name, latest
        )

    def train(self) -> None:
        _, base, _ = self._models()
        lessons = read_lessons(self._folder, Classifier(base).rules.languages)
        lessons.check()
        self._start("training", lambda: self._refit(lessons, base))

    def switch(self, *, to_base: bool) -> None:
        _, base, latest = self._models()
        if not to_base and not latest:
            raise InputError("no pack has been trained here yet. Train one first.")
        model = str(self._packs / latest.pack) if latest and not to_base else base
        self._start("switching", lambda: self._mine(model))

    def close(self) -> None:
        """A job that is under way stops, and leaves the workspace as it was."""
        self._closing.set()
        with self._turn:
            pass

    def step(self, task: str, done: int, total: int | None) -> None:
        if self._closing.is_set():
            raise _Stopped
        self._done = round(done / total, 2) if total else 0.0

    def _models(self) -> tuple[str, str, Refit | None]:
        """The one in use, the one that refits start from, and the latest refit of that."""
        with open_workspace(self._folder) as db:
            in_use = get_setting(db, "model")
        # The file only points to the latest pack, so training again replaces a damaged one.
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((self._packs / _LATEST).read_bytes())
            is_related = in_use == stored["base"] or Path(in_use).parent.name == _PACKS
            if stored["format"] == _FORMAT and is_related:
                kinds = {name: KindChange(**own) for name, own in stored["refit"]["kinds"].items()}
                return in_use, stored["base"], Refit(**stored["refit"] | {"kinds": kinds})
        return in_use, in_use, None

    def _start(self, job: Job, work: Callable[[], None]) -> None:
        def run() -> None:
            error: str | None = "it failed. The server's terminal says why."
            try:
                work()
                error = None
            except (SuggestmineError, OSError, _Stopped) as expected:
                error = str(expected)
            finally:
                self._error, self._running = error, None
                self._turn.release()

        if not self._turn.acquire(blocking=False):
            raise SetupError(f"the server is still {self._running}. Try again when it has ended.")
        self._running, self._error, self._done = job, None, 0.0
        Thread(target=run, daemon=True).start()

    def _refit(self, lessons: Lessons, base: str) -> None:
        names = (f"{Path(base).name}-corrected-{number}" for number in count(1))
        name = next(name for name in names if not (self._packs / name).exists())
        found = refit_pack(lessons, Classifier(base), self._packs / name, progress=self).comparison
        assert found
        refit = asdict(Refit(name, found.is_better, found.kinds, found.conclusions()))
        stored = {"format": _FORMAT, "base": base, "refit": refit}
        write_text(self._packs / _LATEST, json.dumps(stored, indent=1))

    def _mine(self, model: str) -> None:
        """As a run of its own, which can be stopped at any moment. Without `--regroup`, a finding
        that fell just under its threshold would stay in its group, as a near miss."""
        with open_workspace(self._folder) as db:
            threshold = get_setting(db, "threshold")  # it means the same under a refit
        command = [sys.executable, "-P", "-m", "suggestmine", "mine", "--regroup"]
        command += [f"--model={model}", f"--output={self._folder}"]
        command += [f"--threshold={threshold}"] * bool(threshold)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as run:
            while run.returncode is None:
                if self._closing.is_set():
                    run.terminate()
                with suppress(subprocess.TimeoutExpired):
                    _, messages = run.communicate(timeout=0.5)
        if run.returncode:
            raise SetupError(messages.strip().rpartition("\n")[2] or "the run was stopped.")
