"""The time from a click on the served page until its correction shows, at 20,000 findings.

Run: python benchmarks/corrections.py [FINDINGS]
"""

import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from report import BROWSER, BROWSER_FLAGS, fill_workspace

from suggestmine.grouping.needs_model import NeedsModel
from suggestmine.workspace.store import open_workspace, transaction

LIMIT_MS = 300
_ROUNDS = 3
# Each step is run in the page, with the largest group open. All but the last only prepare.
_CORRECTIONS = {
    "reject a quote": ["key('reject s').click()"],
    "set a status": ["pick('status', 1)"],
    "move the group to a theme": ["pick('theme', key('theme').selectedIndex ? 0 : 1)"],
    "move a quote": ["key('move s').click()", "key('choice 0').click()"],
    "split": ["key('tick s').click()", "key('split').click()"],
    "merge": ["key('merge').click()", "key('choice 0').click()"],
}
_UNDO = "document.querySelector('.toast button').click()"
# Resolves with the milliseconds until the frame that has the result, and its message, is painted.
_TIMED = """async () => {
    const key = (start) => document.querySelector(`dialog [data-key^="${start}"]`);
    const pick = (name, index) => {
        key(name).selectedIndex = index;
        key(name).dispatchEvent(new Event("change"));
    };
    const message = () => document.querySelector(".toast span");
    const [before, start] = [message(), performance.now()];
    STEP;
    while (IS_LAST && [null, before].includes(message())) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    if (message()?.textContent.startsWith("Not")) throw new Error(message().textContent);
    return performance.now() - start;
}"""


def measure_corrections(findings: int = 20_000) -> str:
    if not BROWSER:
        return "corrections: not measured, as Chromium is not on PATH"
    with tempfile.TemporaryDirectory() as name:
        fill_workspace(Path(name), findings)
        _add_vectors(Path(name))
        command = [sys.executable, "-m", "suggestmine", "serve", name, "--port", "0"]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                times = _click_through(server.stderr.readline().split(" at ")[1].split()[0])
            finally:
                server.send_signal(signal.SIGINT)
    medians = ", ".join(f"{action} {median(own):.0f} ms" for action, own in times.items())
    return f"a correction at {findings:,} findings shows in (limit {LIMIT_MS} ms): {medians}"


def _add_vectors(folder: Path) -> None:
    """Random ones, so that titles are chosen again as they are after a real run."""
    random, width = np.random.default_rng(0), NeedsModel().stock_titles.vectors.shape[1]
    with open_workspace(folder) as db, transaction(db):
        for (key,) in db.execute("SELECT mention FROM mentions").fetchall():
            vector = (random.normal(size=width) / width**0.5).astype("<f2").tobytes()
            db.execute("UPDATE mentions SET vector = ? WHERE mention = ?", (vector, key))
        db.execute("UPDATE group_titles SET members = ''")


def _click_through(address: str) -> dict[str, list[float]]:
    from playwright.sync_api import sync_playwright

    times: dict[str, list[float]] = {action: [] for action in (*_CORRECTIONS, "undo")}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER, args=BROWSER_FLAGS).new_page()

        def run(step: str, is_last: bool) -> float:
            return page.evaluate(_TIMED.replace("STEP", step).replace("IS_LAST", str(+is_last)))

        page.set_default_timeout(300_000)
        page.goto(address)
        largest = page.locator("a.row").first.get_attribute("href")
        for action, steps in [*_CORRECTIONS.items()] * _ROUNDS:
            page.goto(address + largest)
            page.locator(".quote-card").first.wait_for()
            times[action].append([run(step, step is steps[-1]) for step in steps][-1])
            times["undo"].append(run(_UNDO, True))
    return times


if __name__ == "__main__":
    print(measure_corrections(*map(int, sys.argv[1:])))
