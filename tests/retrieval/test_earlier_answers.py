import json
import shutil

import pytest
from support_list import LOG, MAILS, add_list, write_list
from workspaces import PDF, SOLUTION, add_run, reviews, table

from suggestmine import mine, remove, search
from suggestmine.workspace.store import open_workspace


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return add_list(tmp_path_factory.mktemp("list")).parent


@pytest.fixture
def folder(built, tmp_path):
    """A copy, since building one loads the encoder."""
    return shutil.copytree(built, tmp_path, dirs_exist_ok=True) / "out"


def traces(folder, *words):
    contents = b"".join(path.read_bytes() for path in folder.iterdir()).lower()
    return [word for word in words if word.encode() in contents]


def test_code_links_and_quotes_can_be_searched(folder):
    assert [hit.record_id for hit in search(folder, "kx4711 forgot")] == ["m1"]
    assert LOG in search(folder, "KX4711")[0].text
    assert search(folder, "zeppelin")[0].record_id == "m1"
    assert {hit.record_id for hit in search(folder, "zeppelin")} == {"m1", "m2", "m5"}
    (solution,) = search(folder, "kx4711", act="solution")
    assert solution.text == f"{SOLUTION}\n$ keyctl --reset\nSee https://docs.example/keys."


def test_an_edit_to_the_code_alone_is_taken_up(folder, tmp_path):
    add_list(tmp_path, [(*mail[:4], mail[4].replace("KX4711", "QZ99")) for mail in MAILS])
    assert search(folder, "kx4711") == search(folder, "kx4711", similar=True) == []
    assert [hit.record_id for hit in search(folder, "qz99")] == ["m1"]
    with open_workspace(folder) as db:
        db.execute("INSERT INTO whole_words (whole_words, rank) VALUES ('integrity-check', 1)")


def test_a_question_finds_each_thread_once_with_its_solution(folder, cli):
    result = cli("search", folder, "How do I regain access when locked out?", "--similar", "--json")
    hits = {hit["thread_id"]: hit for hit in map(json.loads, result.out.splitlines())}
    assert set(list(hits)[:2]) == {"m1", "m4"}
    assert len(hits) == len(result.out.splitlines())
    assert (hits["m1"]["status"], hits["m1"]["solution_post_id"]) == ("solved", "m2")
    assert "$ keyctl --reset" in hits["m1"]["solution"]
    assert (hits["m4"]["status"], hits["m4"]["solution"]) == ("unanswered", None)
    assert search(folder, "keyctl", similar=True)[0].thread_id == "m1"
    assert [hit.thread_id for hit in search(folder, "password", similar=True, act="solution")] == [
        "m1"
    ]
    assert search(folder, "recipe for plum jelly", similar=True) == []


@pytest.mark.parametrize(
    ("query", "cause"), [(" ?", "no words"), (LOG * 20_000, "the limit is")], ids=["empty", "huge"]
)
def test_a_useless_query_is_refused(folder, cli, query, cause):
    result = cli("search", folder, query, "--similar")
    assert (result.status, cause in result.err) == (2, True)


def test_reviews_are_found_by_meaning(tmp_path):
    add_run(tmp_path, reviews())
    assert "dark theme" in search(tmp_path, "night mode", similar=True)[0].text
    (hit,) = search(tmp_path, "save as a pdf file", similar=True, kind="problem")
    assert (hit.record_id, PDF in hit.text, hit.status) == ("3", True, None)


def test_another_models_vectors_are_made_again(folder):
    before = search(folder, "lost password", similar=True)
    with open_workspace(folder) as db:
        db.execute("UPDATE entries SET model = 'earlier', vector = x'0000'")
    assert search(folder, "lost password", similar=True) == before != []


def test_a_summarys_fix_takes_the_code_that_follows_it(folder):
    (row,) = (row for row in table(folder, "threads") if row["status"] == "solved")
    assert f"Solution: {SOLUTION} $ keyctl --reset Outcome:" in row["summary"]


def test_a_waiting_thread_lists_the_solved_one_and_repeats_are_counted(folder):
    rows = {row["thread_id"]: row for row in table(folder, "threads")}
    assert {
        name: row["earlier_answers"] for name, row in rows.items() if row["earlier_answers"]
    } == {"m4": "m1"}
    assert {name: row["asked_by"] for name, row in rows.items()} == {
        "m1": "2",
        "m4": "2",
        "m5": "1",
        "m6": "1",
    }
    digest = (folder / "digest.md").read_text()
    assert "May be answered in: Forgotten password" in digest
    assert "password**: asked by 2 people" in digest.partition("## Worth a FAQ entry")[2]


def test_a_later_month_finds_the_earlier_answer_and_keeps_peoples_names(tmp_path):
    add_list(tmp_path, MAILS[:2])
    folder = add_list(tmp_path, [(*MAILS[2][:2], "Annie", *MAILS[2][3:]), MAILS[3]])
    rows = {row["thread_id"]: row for row in table(folder, "threads")}
    assert (rows["m1"]["status"], rows["m4"]["earlier_answers"]) == ("solved", "m1")


def test_anonymising_masks_code_and_leaves_out_quotes_and_signatures(tmp_path):
    folder = add_list(tmp_path, anonymise=True)
    page = (folder / "report.html").read_text()
    assert "KX4711" in page
    assert [word for word in ("ops@firm", "Marzipan", "Quill") if word in page] == []
    for query in ("ops@firm.example", "Marzipan"):
        assert search(folder, query) == search(folder, query, similar=True) == []
    hits = search(folder, "kx4711") + search(folder, "kx4711", similar=True)
    assert [("KX4711" in hit.text, "ops@" in hit.text) for hit in hits] == [(True, False)] * 2


def test_a_removed_persons_words_go_from_quotes_too_and_stay_out(tmp_path):
    folder, secrets = tmp_path / "out", ("zeppelin", "kx4711", "quill")
    mine(write_list(tmp_path / "list.mbox"), folder)
    assert traces(folder, *secrets) == list(secrets)
    remove(folder, author="Ann Quill", yes=True)
    assert traces(folder, *secrets, "keyctl") == ["keyctl"]
    assert search(folder, "kx4711", similar=True) == []
    renamed = (7, None, "Annie", "Airships", "My zeppelin is late.")
    mine(write_list(tmp_path / "later.mbox", [*MAILS[1:2], *MAILS[3:], renamed]), folder)
    assert traces(folder, *secrets) == []
