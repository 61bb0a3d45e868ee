"""Which pack reads which language. The reviews are model-written."""

import csv
import json
import shutil
from pathlib import Path

import pyarrow.dataset
import pytest

from suggestmine import Progress, SetupError, compare, findings, group, mine, mine_to_parquet
from suggestmine.encoder.runtime import RunOptions
from suggestmine.pipeline import routing
from suggestmine.text.language import Language
from suggestmine.workspace.sources import FOREIGN

ENGLISH = ["Please add a dark mode.", "The app crashes when I open it.", "I use it every day."]
DARK = {
    "fr": "Il faudrait vraiment ajouter un mode sombre.",
    "de": "Bitte fügt endlich einen dunklen Modus hinzu.",
    "ja": "ダークモードを追加してください。",
}
TAMIL = "தயவுசெய்து இருண்ட பயன்முறையைச் சேர்க்கவும்"
ODD = ["👍👍", "yeh app bar bar band ho jata hai", f"I use it every day and love it. {DARK['fr']}"]
REVIEWS = [*ENGLISH, *DARK.values(), TAMIL]
EN, FR, TA = (Language(code, True) for code in ("en", "fr", "ta"))


class Heard(Progress):
    def __init__(self):
        self.lines = []

    def say(self, message):
        self.lines.append(message)


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def no_encoder(monkeypatch):
    """It is not in the cache. Its download is noted among the messages, and fails if offline."""
    heard = Heard()

    def locate(source, offline):
        if offline:
            raise SetupError("offline, and not yet downloaded.")
        heard.lines.append("download")

    monkeypatch.setattr(routing, "is_at_hand", lambda *_: False)
    monkeypatch.setattr(routing, "locate", locate)
    return heard


@pytest.mark.parametrize(
    ("mode", "counts", "is_fetched"),
    [
        ("auto", {EN: 19, FR: 1}, True),
        ("auto", {EN: 20, FR: 1}, False),
        ("auto", {EN: 1, TA: 9}, False),
        ("auto", {EN: 1, Language("fr", False): 9}, False),
        ("all", {EN: 99, FR: 1}, True),
        ("all", {EN: 99}, False),
        ("english", {FR: 9}, False),
    ],
)
def test_when_the_encoder_is_fetched(no_encoder, mode, counts, is_fetched):
    router = routing.Router("general", RunOptions(), mode, no_encoder)
    router.consider(counts)
    assert [router.reader_of(own) for own in (EN, FR, TA)] == [0, 1 if is_fetched else None, None]
    if is_fetched:
        warning, download = no_encoder.lines
        assert "480 MB" in warning
        assert download == "download"
    else:
        assert not no_encoder.lines


def test_an_encoder_that_is_here_reads_even_a_few(monkeypatch):
    monkeypatch.setattr(routing, "is_at_hand", lambda *_: True)
    router = routing.Router("general", RunOptions(offline=True), "auto")
    router.consider({EN: 999, FR: 1})
    assert router.reader_of(FR) == 1


def test_a_failed_download_stops_only_a_run_that_asked_for_all(no_encoder, monkeypatch):
    def fail(source, offline):
        raise SetupError("the download failed.")

    monkeypatch.setattr(routing, "locate", fail)
    router = routing.Router("general", RunOptions(), "auto", no_encoder)
    router.consider({FR: 1})
    assert router.reader_of(FR) is None
    assert "the download failed" in no_encoder.lines[-1]
    with pytest.raises(SetupError):
        routing.Router("general", RunOptions(), "all").consider({FR: 1})


def test_offline_they_are_counted_with_the_flag_that_would_read_them(no_encoder, tmp_path):
    summary = mine(REVIEWS, tmp_path, languages="auto", offline=True, progress=no_encoder)
    assert summary.skipped == {FOREIGN: 4}
    assert "--languages all" in no_encoder.lines[-1]


def test_an_unknown_mode_is_refused(cli):
    done = cli("predict", "--languages", "french", stdin='{"text": "Hello"}')
    assert done.status == 2
    assert "auto, all, english" in done.err


def test_skipped_records_are_picked_up_and_counted_with_the_english(tmp_path):
    mine(REVIEWS, tmp_path, languages="english")
    before = findings(tmp_path)
    summary = mine(REVIEWS, tmp_path, languages="all")
    assert (summary.new, summary.skipped) == (0, {FOREIGN: 1})
    assert findings(tmp_path)[: len(before)] == before
    top = table(tmp_path / "groups.csv")[0]
    members = [m for m in table(tmp_path / "mentions.csv") if m["group_id"] == top["group_id"]]
    assert [member["language"] for member in members] == ["en", *DARK]
    assert top["people"] == "4"
    assert top["title"] in ENGLISH[0]
    for member in members:
        review = REVIEWS[int(member["record_id"]) - 1]
        assert review[int(member["start"]) : int(member["end"])] == member["text"]
    assert {line["value"] for line in compare(tmp_path, by="language")} == {"en", *DARK}

    french = [f"Je m'en sers depuis {n} ans pour toutes mes recettes." for n in range(2, 8)]
    mine(french, tmp_path)
    assert table(tmp_path / "groups.csv")[0]["title"] in DARK["fr"]


def test_what_a_released_workspace_skipped_is_read_at_the_next_run(tmp_path):
    released = Path(__file__).parents[1] / "formats/1/months"
    shutil.copytree(released / "workspace", tmp_path / "old")
    assert FOREIGN in mine(None, tmp_path / "old", languages="english").total_skipped
    shutil.copytree(released / "workspace", tmp_path / "new")
    assert (
        FOREIGN not in mine(released / "feb.csv", tmp_path / "new", languages="all").total_skipped
    )


def test_predict_and_group_read_every_language(cli):
    texts = [*REVIEWS, *ODD]
    lines = "".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts))
    answers = cli("predict", "--languages", "all", stdin=lines).out.splitlines()
    alone = cli("predict", "--languages", "english", stdin=lines).out.splitlines()
    assert answers[:3] == alone[:3]
    found = [(answer["language"], answer["kind"]) for answer in map(json.loads, answers)]
    assert found[3:6] == [(code, "request") for code in DARK]
    assert (found[7], found[9]) == ((None, None), ("fr", "request"))
    dark, crash, _, *others = group(REVIEWS[:6], languages="all")
    assert others == [dark] * 3
    assert crash != dark


def test_parquet_has_them_with_their_language(tmp_path):
    summary = mine_to_parquet([*REVIEWS, *ODD], tmp_path, languages="all")
    rows = pyarrow.dataset.dataset(tmp_path, partitioning="hive").to_table().to_pylist()
    assert {row["language"] for row in rows} == {"en", *DARK}
    assert summary.skipped == {FOREIGN: 1}
