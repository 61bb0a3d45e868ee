"""A change is saved once, is undone or says why not, and replaces nothing unseen."""

import pytest
from correcting import attempt, correct, groups, history, ids_of, undo
from fastapi.testclient import TestClient
from workspaces import CRASH, DARK, PDF, PDF_AGAIN, PRAISE, add_run, review

from suggestmine import themes
from suggestmine.server.app import create_app


def theme_ids(folder):
    return {row["title"]: row["theme_id"] for row in themes(folder)}


@pytest.mark.parametrize(
    "body",
    [
        {"action": "kind", "suggestion_ids": CRASH, "kind": "none"},
        {"action": "handled", "thread_id": "t2", "handled": True},
        {"action": "act", "thread_id": "t1", "post_id": "t1-1", "act": "other"},
        {"action": "rename", "group_id": "pdf", "title": "Print {0}"},
        {"action": "status", "group_id": "pdf", "status": "planned"},
        {"action": "merge", "group_id": "pdf", "into": "dark"},
        {"action": "split", "suggestion_ids": PDF_AGAIN},
        {"action": "move", "suggestion_ids": PDF_AGAIN, "into": "dark"},
        {"action": "theme", "group_ids": ["pdf"], "title": "Documents"},
    ],
    ids=lambda body: body["action"],
)
def test_a_change_sent_twice_is_saved_once_and_one_undo_takes_it_back(client, folder, body):
    if "suggestion_ids" in body:
        body = body | {"suggestion_ids": ids_of(folder, body["suggestion_ids"])}
    before = client.get("/page-data").json()["overview"]
    change = correct(client, **body)
    attempt(client, **body)
    assert len(history(client)) == 1
    assert client.get("/page-data").json()["overview"] != before
    undo(client, change)
    assert client.get("/page-data").json()["overview"] == before


def test_a_change_that_its_author_had_not_seen_is_not_replaced(client, folder):
    first = correct(client, "rename", group_id="pdf", title="Printing", seen=0)
    refused = attempt(client, "rename", group_id="pdf", title="Documents", seen=0)
    assert (refused.status_code, "“Printing”" in refused.json()["detail"]) == (409, True)
    assert "Printing" in groups(folder)
    correct(client, "status", group_id="pdf", status="planned", seen=0)
    correct(client, "rename", group_id="pdf", title="Documents", seen=first)
    assert groups(folder)["Documents"] == ("request", 3, "planned")


def test_a_merge_keeps_her_title_and_status(client, folder):
    correct(client, "rename", group_id="dark", title="Night")
    correct(client, "status", group_id="dark", status="planned")
    correct(client, "status", group_id="crash", status="shipped")
    before = groups(folder)
    for into, prevail, status in [
        ("pdf", False, "planned"),
        ("crash", False, "shipped"),
        ("crash", True, "planned"),
    ]:
        change = correct(client, "merge", group_id="dark", into=into, prevail=prevail)
        assert groups(folder)["Night"][2] == status
        undo(client, change)
        assert groups(folder) == before


def test_an_undo_that_would_do_nothing_names_the_change_in_its_way(client, folder):
    before = groups(folder)
    first = correct(client, "merge", group_id="dark", into="pdf")
    second = correct(client, "merge", group_id="pdf", into="crash")
    refused = client.delete(f"/api/corrections/{first}")
    assert refused.status_code == 409
    assert "Merged “Export to PDF” into “Crashes”" in refused.json()["detail"]
    undo(client, second)
    undo(client, first)
    assert groups(folder) == before


def test_the_history_is_whole_names_things_and_lists_what_was_rejected(client, folder):
    correct(client, "status", group_id="dark", status="planned")
    correct(client, "kind", suggestion_ids=ids_of(folder, DARK), kind="none")
    correct(client, "handled", thread_id="t2", handled=True)
    correct(client, "kind", suggestion_ids=ids_of(folder, PRAISE)[:1], kind="none")
    split = attempt(client, "split", suggestion_ids=ids_of(folder, PDF_AGAIN)).json()
    assert history(client) == [
        f"Split “{PDF_AGAIN}” off “Export to PDF”",
        f"Rejected “{PRAISE}”",
        "Marked “Lonely” handled",
        "Rejected 4 sentences of “Dark theme”",
        "Marked “Dark theme” planned",
    ]
    assert split["group_id"] not in ("pdf", None)
    assert [c["change"] for c in client.get("/api/corrections?before=3").json()] == [2, 1]
    assert [row["text"] for row in client.get("/api/rejected").json()] == [DARK] * 4
    correct(client, "kind", suggestion_ids=ids_of(folder, DARK)[:1], kind="request")
    assert len(client.get("/api/rejected?offset=1").json()) == 2


def test_an_answer_from_one_order_counts_in_the_other_and_is_not_asked_again(tmp_path):
    add_run(tmp_path, [review(n, PDF) for n in range(10)])
    with TestClient(create_app(tmp_path), "http://localhost") as client:
        in_order = sorted(ids_of(tmp_path, PDF))
        correct(client, "kind", suggestion_ids=[in_order[1], in_order[8]], kind="none")
        drawn = client.get("/api/queue?order=random&limit=3").json()["sentences"]
        drawn = [sentence["suggestion_id"] for sentence in drawn]
        assert sorted(drawn) == [in_order[0], *in_order[2:4]]
        correct(client, "kind", suggestion_ids=drawn, kind="request", sample=True)
        accuracy = client.get("/api/queue").json()["accuracy"]
        # The rejection that the sample hasn't reached would bias it.
        assert (accuracy["found_judged"], accuracy["precision"]["value"]) == (4, 0.75)


def test_themes_are_renamed_added_and_merged_and_each_step_is_undone(client, folder):
    def people():
        return {row["title"]: row["people"] for row in themes(folder)}

    ids, states = theme_ids(folder), [people()]
    changes = [correct(client, "rename_theme", theme_id=ids["Features"], title="Wishes {x}")]
    assert theme_ids(folder)["Wishes {x}"] == ids["Features"]
    taken = attempt(client, "rename_theme", theme_id=ids["Stability"], title="wishes {X}")
    assert "Merge the two" in taken.json()["detail"]
    states.append(people())
    changes.append(correct(client, "theme", group_ids=["dark"], title="Looks"))
    states.append(people())
    assert states[-1] == {"Wishes {x}": 3, "Looks": 1, "Stability": 1}
    looks = theme_ids(folder)["Looks"]
    changes.append(correct(client, "merge_themes", theme_id=ids["Stability"], into=looks))
    assert people() == {"Wishes {x}": 3, "Looks": 2}
    assert history(client)[0] == "Merged the theme “Stability” into “Looks”"
    for change, state in zip(changes[::-1], states[::-1], strict=True):
        undo(client, change)
        assert people() == state
