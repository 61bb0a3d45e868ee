from workspaces import QUESTION, SOLUTION, add_run, table, thread

from suggestmine.report import render
from suggestmine.workspace.corrections import set_handled
from suggestmine.workspace.store import open_workspace

FIRST = thread("t1", "Stuck", ("ann", QUESTION))
AGAIN = ("ann", f"{QUESTION} Asking once more.")


def rows(folder, *records):
    render(add_run(folder, [record for own in records for record in own]))
    return table(folder, "threads")


def test_a_repost_is_one_entry_waiting_since_the_first(tmp_path):
    (row,) = rows(tmp_path, thread("t2", "stuck!", AGAIN, day=5), FIRST)
    assert (row["thread_id"], row["reposts"], row["status"]) == ("t1", "t2", "unanswered")
    assert row["waiting_since"].startswith("2024-01-01")
    assert len(table(tmp_path, "posts")) == 2


def test_an_answer_to_the_repost_answers_both(tmp_path):
    (row,) = rows(tmp_path, FIRST, thread("t2", "Stuck", AGAIN, ("bo", SOLUTION), day=5))
    assert (row["status"], row["solution_post_id"]) == ("answered", "t2-1")


def test_what_is_no_repost(tmp_path):
    found = rows(
        tmp_path,
        FIRST,
        thread("t2", "Stuck", ("bo", QUESTION), ("cy", SOLUTION), day=1),
        thread("t3", "Stuck", ("bo", f"{QUESTION} It is back."), day=5),
        thread("t4", "Stuck", ("ann", "Quite another matter, about printing labels."), day=6),
    )
    assert sorted(row["thread_id"] for row in found) == ["t1", "t2", "t3", "t4"]


def test_a_thread_is_handled_only_until_a_new_post_or_a_repost(tmp_path):
    def handle():
        with open_workspace(tmp_path) as db:
            set_handled(db, "t1", True)
        render(tmp_path)
        assert table(tmp_path, "threads")[0]["handled"] == "true"

    rows(tmp_path, FIRST)
    for news in (
        thread("t1", "Stuck", ("ann", QUESTION), ("ann", "Anyone?")),
        thread("t2", "Stuck", AGAIN, day=5),
    ):
        handle()
        assert [row["handled"] for row in rows(tmp_path, news)] == ["false"]
    handle()
