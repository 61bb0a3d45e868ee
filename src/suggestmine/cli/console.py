"""Results on standard output; messages and progress bars on standard error."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from suggestmine.progress import Progress

if TYPE_CHECKING:
    from rich.progress import Progress as Bars

_SECONDS_BETWEEN_LINES = 15
_CONTROL_CHARACTERS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], " ")


def printable(text: str) -> str:
    """Users' text must not drive the terminal."""
    return text.translate(_CONTROL_CHARACTERS)


def say(message: str) -> None:
    sys.stderr.write(printable(message) + "\n")


def counted(counts: dict[str, int]) -> str:
    named = (f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items() if n)
    return ", ".join(named) or "nothing"


def print_json(value: object) -> None:
    sys.stdout.write(json.dumps(value) + "\n")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Bars on a terminal; a line now and then in a log."""
    if not sys.stderr.isatty():
        yield _Lines()
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    console = Console(stderr=True)
    bars = progress.Progress(*columns, console=console, transient=True, redirect_stdout=False)
    try:
        yield _Bar(bars)
    finally:
        bars.stop()


class _Lines(Progress):
    def __init__(self) -> None:
        self._task = ""
        self._start = (time.monotonic(), 0)
        self._printed = time.monotonic()

    def say(self, message: str) -> None:
        say(message)

    def step(self, task: str, done: int, total: int | None) -> None:
        now = time.monotonic()
        if task != self._task:
            self._task, self._start = task, (now, done)
        started, done_then = self._start
        if now - self._printed >= _SECONDS_BETWEEN_LINES and done > done_then:
            self._printed = now
            left = total and (total - done) * (now - started) / (done - done_then)
            say(f"{task}: {done:,}" + (f" of {total:,}, {left:,.0f} s left" if total else ""))


class _Bar(Progress):
    def __init__(self, bars: "Bars") -> None:
        self._bars = bars
        self._task = ""
        self._bar = bars.add_task("", visible=False)

    def say(self, message: str) -> None:
        say(message)

    def step(self, task: str, done: int, total: int | None) -> None:
        if task != self._task:
            self._bars.remove_task(self._bar)
            self._task, self._bar = task, self._bars.add_task(task, total=total)
        self._bars.update(self._bar, completed=done)
        # A finished bar leaves the terminal, where the encoder's download may draw its own.
        if done == total or not done:
            self._bars.stop()
        else:
            self._bars.start()
