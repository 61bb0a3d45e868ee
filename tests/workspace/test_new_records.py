from dataclasses import replace

from workspaces import PDF, QUESTION, add_run, review, thread

from suggestmine.records import CODE, Block
from suggestmine.workspace.store import open_workspace


def test_a_post_is_stored_whole_with_a_nul_or_half_an_emoji_in_it(tmp_path):
    (post,) = thread("t1", "Before\0after \ud83d", ("ann\ud83d", QUESTION))
    add_run(tmp_path, [replace(post, blocks=(Block(CODE, "dump\0tail"),))])
    with open_workspace(tmp_path) as db:
        title, author, whole = db.execute("SELECT title, author, whole FROM records").fetchone()
        assert (title, author) == ("Before\0after ?", "ann?") and whole.endswith("dump\0tail")


def test_equal_rows_with_no_id_get_uids_of_their_own_in_every_file(tmp_path):
    rows = [replace(review(n, PDF, day=None), has_own_id=False) for n in (1, 2)]
    add_run(tmp_path, rows)
    others = [replace(review(n, f"Other {n}.", day=None), has_own_id=False) for n in range(3, 30)]
    add_run(tmp_path, [replace(row, source="other.csv") for row in (*others, *rows)])
    with open_workspace(tmp_path) as db:
        assert db.execute("SELECT count(DISTINCT uid) FROM records").fetchone()[0] == 31
