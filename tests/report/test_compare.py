import json
import subprocess
import sys
from dataclasses import replace

import pytest
from workspaces import CRASH, PDF, PDF_AGAIN, PRAISE, add_run, review

from suggestmine import InputError, compare


def values_of(folder, cells):
    records = [review(n, PDF, segments={"c": cell}) for n, cell in enumerate(cells)]
    lines = compare(add_run(folder, records), by="c")
    return {line["value"]: line["people"] for line in lines if line["level"] == "group"}


def command(*arguments):
    line = [sys.executable, "-m", "suggestmine", "compare", *map(str, arguments)]
    return subprocess.run(line, capture_output=True, encoding="utf-8")


@pytest.fixture
def folder(tmp_path):
    free, team = {"segments": {"Plan": "Free"}}, {"segments": {"Plan": "Team"}}
    records = [
        review(1, f"{PDF} {PDF_AGAIN}", "ann", rating=4, **free),
        review(2, PDF, "ann", rating=4, **free),
        review(3, PRAISE, "bob", rating=5, **free),
        review(4, CRASH, "cy", **team),
    ]
    return add_run(tmp_path, [*records, replace(review(5, PDF), source="other.csv")])


def test_a_share_is_of_everyone_who_wrote_with_the_value(folder):
    lines = [
        json.loads(line) for line in command(folder, "--by", "plan", "--json").stdout.splitlines()
    ]
    assert lines == compare(folder, by="Plan")
    assert [
        [line[key] for key in ("level", "title", "value", "people", "share")] for line in lines
    ] == [
        ["theme", "Features", "Free", 1, 0.5],
        ["theme", "Stability", "Team", 1, 1.0],
        ["group", "Export to PDF", "Free", 1, 0.5],
        ["group", "Crashes", "Team", 1, 1.0],
    ]
    rows = [line.split() for line in command(folder, "--by", "plan").stdout.splitlines()]
    assert ["Crashes", "0.0%", "100.0%"] in rows


@pytest.mark.parametrize(
    ("by", "values"), [("source", {"reviews.csv", "other.csv"}), ("rating", {"4"})]
)
def test_the_source_and_the_rating_are_columns_too(folder, by, values):
    assert {line["value"] for line in compare(folder, by=by)} == values


def test_an_unknown_column_is_refused_with_those_that_there_are(folder):
    done = command(folder, "--by", "planet")
    assert done.returncode == 2
    assert done.stderr.endswith('--by: "Plan", "source", "rating".\n')


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["Data scientist", "data  Scientist", "Data scientist"], {"Data scientist": 3}),
        (["quick;cool", "cool", "cool;simple", "quick"], {"cool": 3, "quick": 2, "simple": 1}),
        (["git, ide", "git", "ide"], {"git": 2, "ide": 2}),
        (["Paris, France", "Lyon, France"], {"Paris, France": 1, "Lyon, France": 1}),
        (["1,5", "5,1", "1"], {"1,5": 1, "5,1": 1, "1": 1}),
        (["2024-01-01", "2024-06-01"], {"2024-01-01": 1, "2024-06-01": 1}),
    ],
)
def test_values_are_counted_as_a_reader_would(tmp_path, cells, values):
    assert values_of(tmp_path, cells) == values


def test_timestamps_are_no_column(tmp_path):
    with pytest.raises(InputError, match="no column"):
        values_of(tmp_path, [f"2015-12-22 12:35:{second}" for second in range(10, 20)])
