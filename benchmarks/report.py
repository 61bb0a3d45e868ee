"""Size of a report of 20,000 suggestions, and the time to render and open it.

Run: python benchmarks/report.py [SUGGESTIONS]
"""

import json
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from pathlib import Path

from suggestmine.records import Passage, Record
from suggestmine.report import render
from suggestmine.text.normalise import short_hash, words
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.store import open_workspace, put_settings, transaction

SIZE_LIMIT_MB = 15
OPEN_LIMIT_SECONDS = 2

_WRITTEN = Path(__file__).parents[1] / "datasets/kinds/written"
_SENTENCES_IN_A_REVIEW, _WORDS_IN_A_SENTENCE = 8, 16
_KINDS = ("request", "problem", "problem", "tip")
BROWSER = shutil.which("chromium-headless-shell") or shutil.which("chromium")
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# Resolves once the first rows have been painted, with the time since navigation began.
_FIRST_SCREEN = """async () => {
    while (!document.querySelector(".row")) await new Promise(requestAnimationFrame);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() / 1000;
}"""


@dataclass(frozen=True)
class ReportCost:
    suggestions: int
    megabytes: float
    render_cpu_seconds: float
    open_seconds: float | None  # the best of three; None without Chromium
    open_cpu_seconds: float | None  # of the page's process: the figure to trust on a busy machine

    def describe(self) -> str:
        opening = "not opened: Chromium is not on PATH"
        if self.open_seconds is not None:
            opening = f"opens in {self.open_seconds:.2f} s, {self.open_cpu_seconds:.2f} CPU s"
        return (
            f"report of {self.suggestions:,} suggestions: {self.megabytes:.1f} MB, "
            f"rendered in {self.render_cpu_seconds:.2f} CPU s, {opening}"
        )


def measure_report(suggestions: int = 20_000) -> ReportCost:
    """Each suggestion has a review of its own, the costly case for size."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fill_workspace(folder, suggestions)
        start = time.process_time()
        render(folder)
        seconds = time.process_time() - start
        page = folder / "report.html"
        return ReportCost(suggestions, page.stat().st_size / 1e6, seconds, *_open_times(page))


def _reviews(count: int, draw: random.Random) -> Iterator[Record]:
    """Real words at their real frequencies in random order, which compresses worse than prose."""
    pool = [w for path in sorted(_WRITTEN.glob("*.tsv")) for w in words(path.read_text("utf-8"))]
    for number in range(count):
        sentences = (
            " ".join(draw.choices(pool, k=_WORDS_IN_A_SENTENCE)).capitalize() + "."
            for _ in range(_SENTENCES_IN_A_REVIEW)
        )
        yield Record(
            "reviews.csv",
            str(number),
            (Passage("body", " ".join(sentences)),),
            author=f"{draw.choice(pool)} {draw.choice(pool)}",
            time=datetime(2022, 1, 1, tzinfo=UTC) + timedelta(draw.randrange(1000)),
            rating=draw.randint(1, 5),
            link=f"https://reviews.example/{short_hash(number)}",
            segments={
                "country": f"Country {draw.randrange(80)}",
                "plan": draw.choice(("Free", "Team", "Enterprise")),
                "version": f"4.{draw.randrange(20)}",
                "shop": f"Shop {draw.randrange(5000)}",
            },
        )


def fill_workspace(folder: Path, count: int) -> None:
    """What a run would leave, without running the model."""
    draw = random.Random(0)
    sizes = list(accumulate(1 / rank**0.7 for rank in range(1, count // 2 + 2)))
    with open_workspace(folder, create=True) as db, transaction(db):
        ingest(db, _reviews(count, draw), 1)
        for passage, text in db.execute("SELECT passage, text FROM passages").fetchall():
            sentence = text[: text.index(".") + 1]
            (group,) = draw.choices(range(len(sizes)), cum_weights=sizes)
            wording, group_id = short_hash(passage), f"g{short_hash(group)}"
            place = (f"s{wording}", passage, len(sentence), sentence, wording)
            db.execute(
                "INSERT INTO sentences (suggestion_id, passage, end, text, wording, domain, kind,"
                " score, start, logits, found) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, x'', 1)",
                (*place, f"area {group % 5}", _KINDS[group % len(_KINDS)], draw.uniform(0.5, 1)),
            )
            db.execute("INSERT INTO wordings (wording) VALUES (?)", (wording,))
            mention = (wording, group_id, sentence[:50])
            db.execute("INSERT INTO mentions VALUES (?1, ?1, ?2, ?3, 0.5, 1, NULL)", mention)
            db.execute("INSERT OR IGNORE INTO group_titles VALUES (?, ?, 1, NULL)", mention[1:])
            theme = (group_id, f"Theme {group % 12}")
            db.execute("INSERT OR IGNORE INTO group_themes VALUES (?, ?)", theme)
        log = {"new": count, "changed": 0, "unchanged": 0}
        log |= {"skipped": {}, "warnings": [], "detected": []}
        db.execute("INSERT INTO runs VALUES (1, '2025-01-01', ?)", (json.dumps(log),))
        put_settings(db, model_name="none", threshold_in_use=0.5, rules={"kinds": _KINDS})


def _open_times(report: Path) -> tuple[float | None, float | None]:
    if not BROWSER:
        return None, None
    from playwright.sync_api import sync_playwright

    times = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER, args=BROWSER_FLAGS)
        for _ in range(3):
            page = browser.new_page()
            tools = page.context.new_cdp_session(page)
            tools.send("Performance.enable")
            page.goto(report.as_uri(), wait_until="commit")
            seconds = page.evaluate(_FIRST_SCREEN)
            metrics = {
                m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]
            }
            times.append((seconds, metrics["ProcessTime"]))
            page.close()
    return min(times)


if __name__ == "__main__":
    print(measure_report(*map(int, sys.argv[1:])).describe())
