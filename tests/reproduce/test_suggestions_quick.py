import json
import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from suggestmine.errors import InputError
from suggestmine.progress import Progress
from suggestmine.reproduce.suggestions import plan, run
from suggestmine.reproduce.suggestions.corpus import Corpus

COMMITTED = Path(__file__).parents[2] / "docs" / "results" / "suggestions"


class Listener(Progress):
    def __init__(self):
        self.cells = []

    def say(self, message):
        if message.startswith("Cell"):
            self.cells.append(message.split()[-1])


@pytest.fixture(scope="module")
def quick(shared, tmp_path_factory):
    output = tmp_path_factory.mktemp("reproduce")
    run(shared / "data", output, quick=True)
    return output / "quick"


def test_the_quick_subset_measures_every_row(quick):
    results = json.loads((quick / "results.json").read_bytes())
    rows = {name for name in plan.ROWS if find_spec("flair") or not name.startswith("flair")}
    assert {name.split("/")[0] for name in results} == rows
    full, adapters = (results[f"{n}/pooled"]["parameters"] for n in ("sample-full", "sample"))
    assert full > 20 * adapters
    assert (quick / "clouds.png").read_bytes().startswith(b"\x89PNG")


def test_only_the_private_folder_quotes_the_data(quick, shared):
    corpus = Corpus(shared / "data", quick=True)
    texts = [text for text in (*corpus.test_texts, *(e.text for e in corpus.odsm)) if " " in text]
    for path in (*quick.glob("*.json*"), quick / "results.md"):
        written = path.read_text(encoding="utf-8")
        assert not any(text in written for text in texts)
    assert (quick / "private" / "heatmaps.html").read_text(encoding="utf-8").count("<figure>") == 20
    assert (quick / "private" / ".gitignore").read_text() == "*\n"


def test_a_second_run_does_only_what_is_missing_and_gets_the_same_scores(quick, shared):
    path = quick / "scores.jsonl"

    def answers():
        return {c["cell"]: c["answers"] for c in map(json.loads, path.read_text().splitlines())}

    before, lost = answers(), ["fasttext-smote/hotel/0", "lstm/pooled/0"]
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(line for line in lines if json.loads(line)["cell"] not in lost))
    listener = Listener()
    run(shared / "data", quick.parent, quick=True, progress=listener)
    assert listener.cells == lost
    assert answers() == before


def test_the_committed_tables_follow_from_the_committed_scores(shared, tmp_path):
    for name in ("scores.jsonl", "analysis.json"):
        shutil.copy(COMMITTED / name, tmp_path)
    run(shared / "data", tmp_path, only=["tables"])
    assert (tmp_path / "results.md").read_bytes() == (COMMITTED / "results.md").read_bytes()


def test_missing_or_altered_data_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        run(tmp_path, tmp_path / "out")
    (tmp_path / "odsm" / "train").mkdir(parents=True)
    (tmp_path / "odsm" / "train" / "hotel.csv").write_text("1,Add a kettle.,1\n")
    with pytest.raises(InputError, match="hash differs"):
        run(tmp_path, tmp_path / "out")
    assert not (tmp_path / "out").exists()
