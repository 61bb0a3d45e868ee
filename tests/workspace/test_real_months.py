"""Real exports, mined in turn into a workspace that the first release made."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from suggestmine import findings, mine, remove, sources
from suggestmine.readers import read
from suggestmine.suggestions.classifier import Classifier
from suggestmine.workspace.ingest import ingest
from suggestmine.workspace.sources import FOREIGN
from suggestmine.workspace.store import open_workspace, transaction

RELEASED = Path(__file__).parents[1] / "formats" / "1" / "months" / "workspace"


@pytest.fixture
def few_scored(monkeypatch):
    """The counts need no model, so it reads only the sentences about two subjects."""
    logits = Classifier.logits

    def some(self, texts, contexts=None):
        wanted = ("parking", "download", "pottery")  # the last is in the released workspace
        chosen = [n for n, text in enumerate(texts) if any(word in text for word in wanted)]
        rows = np.repeat(logits(self, ["We came on Monday."]), len(texts), axis=0)
        if chosen:
            rows[chosen] = logits(self, [texts[n] for n in chosen], [contexts[n] for n in chosen])
        return rows

    monkeypatch.setattr(Classifier, "logits", some)


def test_three_months_of_reviews_and_two_surveys_then_one_removed(shared, tmp_path, few_scored):
    out = shutil.copytree(RELEASED, tmp_path / "out")
    months = sorted((shared / "exports" / "play_console").iterdir())
    relabelled, survey = sorted((shared / "exports" / "nhs").iterdir())
    rows = dict(zip([*months, relabelled, survey], [287, 361, 434, 10_334, 7_908], strict=True))
    held, skipped = 9, 7
    known = dict.fromkeys(rows, 0) | {months[2]: 7}  # five of them edited
    for path, count in rows.items():
        summary = mine(path, out)
        own = sources(out)[-1]
        assert own.records + sum(own.skipped.values()) == count
        assert (own.source, own.skipped) == (path.name, summary.skipped)
        assert summary.changed + summary.unchanged == known[path]
        held += own.records - (2 if known[path] else 0)  # the other five are in other languages
        skipped += sum(own.skipped.values())
        assert (summary.records, sum(summary.total_skipped.values())) == (held, skipped)
        assert f"{skipped:,} rows skipped" in (out / "digest.md").read_text()
    assert sum(s.skipped["no text"] for s in sources(out)[4:7]) == 617
    assert summary.total_skipped.keys() == {"no text", FOREIGN}
    # The two surveys share some answers, but only one says who gave them and when.
    assert "same text" in summary.warnings[-1]

    august = sources(out)[5]
    again = {record.id for record in read(months[2])}
    gone = [record for record in read(months[1]) if record.id not in again]
    with open_workspace(out) as db:
        mined = "SELECT count(*) FROM records WHERE source = ? AND NOT is_foreign"
        (only_theirs,) = db.execute(mined, (august.source,)).fetchone()
    others = [finding for finding in findings(out) if finding.source != august.source]
    assert 0 < len(others) < len(findings(out))
    removed = remove(out, source=august.source, yes=True)
    assert (removed.records, removed.kept) == (len(gone), 152 - len(gone))
    left = json.loads((out / "summary.json").read_text())
    assert left["records"] == held - only_theirs and findings(out) == others
    assert sum(left["total_skipped"].values()) == skipped - sum(august.skipped.values())
    assert "Waiting list" in (out / "groups.csv").read_text()
    stored = b"".join(path.read_bytes() for path in out.iterdir())
    theirs = [p.text.encode() for r in gone for p in r.passages if len(p.text) > 40]
    assert theirs and not any(text in stored for text in theirs)


@pytest.mark.parametrize(
    ("case", "records"),
    [
        ("ids-restart", 4),
        ("long-ids-restart", 70),
        ("renumbered", 70),
        ("id-added", 70),
        ("renamed-author", 70),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_known_faults(shared, tmp_path, case, records, order):
    paths = sorted((shared / "faults" / "workspace" / case).iterdir())[::order]
    with open_workspace(tmp_path, create=True) as db, transaction(db):
        intakes = [ingest(db, read(path), run) for run, path in enumerate(paths * 2, 1)]
    assert sum(intake.new for intake in intakes[:2]) == records
    assert not any(intake.changed for intake in intakes) and intakes[2].new == intakes[3].new == 0
