import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from markdown_it import MarkdownIt
from workspaces import DARK, PDF, SOLUTION, add_run, forum, review, reviews, table

from suggestmine.errors import SetupError
from suggestmine.report import render
from suggestmine.report.contents import read_contents
from suggestmine.workspace.store import open_workspace


def test_groups_rank_by_people_not_mentions(tmp_path):
    render(add_run(tmp_path, reviews()))
    features, stability = table(tmp_path, "themes")
    assert [tuple(row.values()) for row in table(tmp_path, "groups")[:2]] == [
        ("pdf", "Export to PDF", "request", "3", "3", "", features["theme_id"], "wish"),
        ("dark", "Dark theme", "request", "1", "4", "", features["theme_id"], "wish"),
    ]
    assert list(features.values())[1:] == ["Features", "4", "7"]
    assert list(stability.values())[1:] == ["Stability", "1", "1"]


def test_the_quote_that_says_the_title_leads_though_another_has_tints(tmp_path):
    aside = "The menu is slow and there is no way to export a file to PDF or anything."
    best = "We would like export to PDF, please."
    found = dict.fromkeys((aside, best), ("request", "pdf"))
    add_run(tmp_path, [review(1, aside), review(2, best)], found)
    with open_workspace(tmp_path) as db:
        db.execute(
            "INSERT INTO attention SELECT suggestion_id, ? FROM findings WHERE text = ?",
            ("[[0, 3, 1]]", aside),
        )
        assert read_contents(db).groups[0].lead.text == best


def test_suggestions_quote_their_records_exactly(tmp_path):
    render(add_run(tmp_path, reviews()))
    texts = {record.id: record.passages[0].text for record in reviews()}
    rows = table(tmp_path, "suggestions")
    assert len(rows) == 9
    for row in rows:
        assert texts[row["record_id"]][int(row["start"]) : int(row["end"])] == row["text"]
    assert [row["author"] for row in rows[:3]] == ["ann", "bob", ""]
    assert rows[1]["link"] == "https://shop.example/2"
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["format"], summary["records"], summary["suggestions"]) == (1, 9, 9)
    assert not (tmp_path / "threads.csv").exists()


def test_threads_that_need_someone_come_first(tmp_path):
    render(add_run(tmp_path, forum()))
    rows = table(tmp_path, "threads")
    assert [(r["title"], r["status"], r["staff_replied"]) for r in rows] == [
        ("Broken", "still_broken", "false"),
        ("Lonely", "unanswered", "false"),
        ("Solved", "solved", "true"),
    ]
    assert rows[2]["solution_post_id"] == "t1-1"
    assert SOLUTION in rows[2]["summary"]
    assert [row["act"] for row in table(tmp_path, "posts")[:3]] == [
        "question",
        "solution",
        "feedback",
    ]
    assert table(tmp_path, "suggestions")[0]["act"] == "question"
    assert "**Lonely**: unanswered since 2024-01-01" in (tmp_path / "digest.md").read_text()


def test_digest_tells_what_the_latest_run_brought(tmp_path):
    render(add_run(tmp_path, reviews()[:2]))
    assert "New on" not in (tmp_path / "digest.md").read_text()
    later = [
        *reviews()[:2],
        review(20, PDF, "ann"),
        review(21, PDF, "zoe"),
        review(22, DARK, "zoe"),
    ]
    render(add_run(tmp_path, later))
    digest = (tmp_path / "digest.md").read_text()
    assert "3 records" in digest
    assert "**Export to PDF**: 1 more, now 3 people" in digest
    assert "**Dark theme**: new, 1 person" in digest


def test_a_title_stays_text_in_the_digest_and_the_tables(tmp_path):
    title = "=1+1 ![x](https://a.example/x) <b>**@channel**</b>\n# `big`"
    render(add_run(tmp_path, reviews(), titles={"pdf": title}))
    html = MarkdownIt().render((tmp_path / "digest.md").read_text())
    assert "<strong>=1+1 ![x](https:" in html
    assert "&lt;b&gt;**@\u200bchannel**&lt;/b&gt; # `big`</strong>" in html
    assert "https://" not in html
    assert table(tmp_path, "groups")[0]["title"] == f"'{title}"


def test_renders_at_once_leave_whole_files_and_the_users_own(tmp_path):
    render(add_run(tmp_path, reviews()))
    (tmp_path / "posts.csv").write_text("mine")
    names = ["report.html", "suggestions.csv", "groups.csv", "digest.md", "posts.csv"]
    before = [(tmp_path / name).read_bytes() for name in names]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(render, [tmp_path] * 12))
    assert [(tmp_path / name).read_bytes() for name in names] == before


def test_a_file_that_cannot_be_written_is_one_clear_error(tmp_path):
    (tmp_path / "groups.csv").mkdir()
    with pytest.raises(SetupError, match="the results can't be written"):
        render(add_run(tmp_path, reviews()))


def test_rendering_imports_no_slow_library(tmp_path):
    code = (
        "import sys, pathlib, suggestmine.report as r; r.render(pathlib.Path(sys.argv[1]));"
        "print({'scipy', 'sklearn', 'matplotlib', 'torch', 'fastapi'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, add_run(tmp_path, reviews() + forum(), titles={})]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "set()\n"
