"""Real kills, a real limit on disk space, and two runs at once."""

import resource
import signal
import subprocess
import sys

import pytest

from suggestmine import findings, mine
from suggestmine.suggestions.classifier import Classifier

FIRST = "Please add a dark mode.\nThe app crashes when I open a recipe.\n"
LATER = "".join(f"Please add a timer for {n} eggs.\n" for n in range(30))

# Runs `mine` in small batches, and sends itself a signal at the nth call of a function.
SABOTAGE = """
import importlib, os, signal, sys
from suggestmine.cli import main
from suggestmine.pipeline import scoring
scoring._BATCH_CHARS = 500
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts deaf to it
module, name = importlib.import_module(sys.argv[1]), sys.argv[2]
nth, number = map(int, sys.argv[3:5])
real, calls = getattr(module, name), []
def stopping(*args, **kwargs):
    calls.append(1)
    if len(calls) == nth:
        os.kill(os.getpid(), number)
    return real(*args, **kwargs)
setattr(module, name, stopping)
del sys.argv[1:5]
main()
"""


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "first.txt").write_text(FIRST)
    (tmp_path / "later.txt").write_text(LATER)
    mine(tmp_path / "first.txt", tmp_path / "out")
    return tmp_path / "out"


def command(workspace, name="later.txt"):
    return ["mine", str(workspace.parent / name), "-o", str(workspace)]


def stop_at(workspace, module, name, nth, number):
    sabotage = [sys.executable, "-c", SABOTAGE, module, name, str(nth), str(int(number))]
    return subprocess.run(sabotage + command(workspace), capture_output=True, text=True)


def assert_finishes(workspace):
    mine(workspace.parent / "later.txt", workspace)
    assert [f.text for f in findings(workspace)] == (FIRST + LATER).splitlines()
    assert "29 eggs" in (workspace / "suggestions.csv").read_text()
    assert "29 eggs" in (workspace / "report.html").read_text()


@pytest.mark.parametrize(
    ("module", "name", "nth"),
    [
        ("workspace.new_records", "index_words", 1),
        ("pipeline.run", "describe_all", 1),
        ("pipeline.run", "_log_run", 1),
    ],
)
def test_a_killed_run_leaves_earlier_results_whole(workspace, module, name, nth):
    before, report = findings(workspace), (workspace / "report.html").read_bytes()
    assert stop_at(workspace, f"suggestmine.{module}", name, nth, signal.SIGKILL).returncode == -9
    assert findings(workspace) == before and (workspace / "report.html").read_bytes() == report
    assert_finishes(workspace)


def test_a_run_killed_before_rendering_is_finished_by_the_next(workspace):
    assert (
        stop_at(workspace, "suggestmine.api.mining", "render", 1, signal.SIGKILL).returncode == -9
    )
    assert_finishes(workspace)


def test_after_ctrl_c_the_next_run_scores_only_the_rest(workspace, monkeypatch):
    stopped = stop_at(workspace, "suggestmine.pipeline.scorers", "score_batch", 3, signal.SIGINT)
    assert (
        stopped.returncode
        and "same command" in stopped.stderr
        and "Traceback" not in stopped.stderr
    )
    scored, logits = [], Classifier.logits
    monkeypatch.setattr(Classifier, "logits", lambda s, t, c: scored.extend(t) or logits(s, t, c))
    assert_finishes(workspace)
    assert scored == LATER.splitlines()[20:]


def test_a_full_disk_gets_one_line_and_loses_nothing(workspace):
    before = findings(workspace)
    full = subprocess.run(
        [sys.executable, "-B", "-m", "suggestmine", *command(workspace)],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000)),
    )
    assert full.returncode == 1 and "Free some space" in full.stderr.splitlines()[-1]
    assert "Traceback" not in full.stderr and findings(workspace) == before
    assert_finishes(workspace)


def test_two_runs_at_once_both_land(workspace):
    (workspace.parent / "third.txt").write_text("Please add a shopping list.\n")
    runs = [
        subprocess.Popen([sys.executable, "-m", "suggestmine", *command(workspace, name)])
        for name in ("later.txt", "third.txt")
    ]
    assert [run.wait() for run in runs] == [0, 0]
    assert len(findings(workspace)) == 33
    assert len((workspace / "suggestions.csv").read_text().splitlines()) == 34
