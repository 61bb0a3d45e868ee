import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer.main

import suggestmine
from suggestmine.cli.root import app

ROOT = Path(__file__).parents[2]


def lines(*objects):
    return "".join(json.dumps(item) + "\n" for item in objects)


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def test_predict_answers_every_line_in_order(cli):
    given = lines(
        {"id": 7, "text": "We stayed two nights. Please add a kettle. The view was nice."},
        {"id": "b", "text": ""},
        {"text": "We had a lovely time."},
    )
    first, empty, last = parsed(cli("predict", stdin=given).out)
    assert (first["id"], first["suggestion"], first["kind"]) == (7, True, "request")
    assert first["sentence"] == "Please add a kettle."
    assert (empty["id"], empty["suggestion"], empty["score"]) == ("b", False, 0)
    assert (last["id"], last["suggestion"], last["kind"]) == (3, False, None)


def test_prevalence_moves_the_score(cli):
    given = lines({"id": 1, "text": "The rooms could be a bit brighter, maybe."})
    low, high = (parsed(cli("predict", "--prevalence", p, stdin=given).out)[0] for p in (0.02, 0.5))
    assert low["score"] < high["score"]
    assert cli("predict", "--prevalence", 10, stdin=given).status == 2


def test_filters_pass_empty_input_and_name_a_broken_line(cli):
    for command in ("predict", "group"):
        assert (cli(command).status, cli(command).out) == (0, "")
        broken = cli(
            command, stdin=lines({"text": "a"}, {"text": "b"}) + "{oops\n" + lines({"text": "c"})
        )
        assert broken.status == 2 and "line 3" in broken.err


def test_evaluate_scores_each_domain(cli, tmp_path):
    rows = [
        {"text": "Please add a kettle to the room.", "suggestion": True, "domain": "hotel"},
        {"text": "We had a lovely time.", "suggestion": True, "domain": "hotel"},
        {"text": "I use it daily.", "suggestion": False, "domain": "software"},
    ]
    (tmp_path / "labels.jsonl").write_text(lines(*rows))
    result = json.loads(cli("evaluate", tmp_path / "labels.jsonl", "--json").out)
    hotel = result["domains"]["hotel"]
    assert (hotel["precision"]["value"], hotel["recall"]["value"], result["pooled"]["rows"]) == (
        1,
        0.5,
        3,
    )
    assert "| hotel | 2 | 2 | 1.000" in cli("evaluate", tmp_path / "labels.jsonl").out


@pytest.mark.parametrize(
    "content",
    [
        None,
        b"",
        b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9,
        b"id,stars\n1,5\n2,4\n",
        b"id,review\n",
    ],
)
def test_bad_input_gets_one_line_and_creates_nothing(cli, tmp_path, content):
    if content is not None:
        (tmp_path / "in.csv").write_bytes(content)
    run = cli("mine", tmp_path / "in.csv", "-o", tmp_path / "new" / "out")
    assert run.status == 2 and re.fullmatch(r"error: .*in\.csv: .+", run.err.splitlines()[-1])
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "onnxruntime"}),
        (["mine", ROOT / "examples" / "reviews.csv", "-o", "out"], {"torch", "sklearn", "scipy"}),
    ],
)
def test_heavy_libraries_stay_unloaded(tmp_path, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "suggestmine", *map(str, arguments)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "typer" in loaded and not loaded & unwanted


def test_the_docs_cover_every_command_flag_and_public_name():
    manual = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    waiting = list(typer.main.get_command(app).commands.items())
    for name, command in waiting:
        waiting += [(f"{name} {sub}", c) for sub, c in getattr(command, "commands", {}).items()]
        assert f"suggestmine {name}" in manual
        flags = [p.opts + p.secondary_opts for p in command.params if p.opts[0].startswith("-")]
        assert [opts for opts in flags if not any(opt in manual for opt in opts)] == []
    api = (ROOT / "docs" / "python.md").read_text()
    assert [
        n for n in suggestmine.__all__ if not (f"`{n}" in api and getattr(suggestmine, n))
    ] == []


def test_mine_never_writes_over_a_users_own_file(cli, tmp_path):
    own = tmp_path / "suggestions.csv"
    own.write_text("text\nPlease add a map.\n")
    run = cli("mine", own, "-o", tmp_path)
    assert run.status == 2 and "write over" in run.err
    assert own.read_text() == "text\nPlease add a map.\n"
