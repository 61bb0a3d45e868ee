from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from correcting import correct, groups, ids_of
from fastapi.testclient import TestClient
from workspaces import (
    CRASH,
    DARK,
    PDF,
    PDF_AGAIN,
    PRAISE,
    QUESTION,
    add_run,
    review,
    table,
    thread,
)

from suggestmine.editing import editor
from suggestmine.report import render
from suggestmine.server.app import create_app
from suggestmine.workspace import labelled_examples, labelled_threads
from suggestmine.workspace.store import open_workspace, put_settings, transaction


def test_every_correction_shows_and_can_be_undone(client, folder):
    before = groups(folder)
    changes = [
        correct(client, "kind", suggestion_ids=ids_of(folder, CRASH), kind="none"),
        correct(client, "merge", group_id="keys", into="dark"),
        correct(client, "rename", group_id="dark", title="  Night\nmode "),
        correct(client, "status", group_id="dark", status="planned"),
        correct(client, "split", suggestion_ids=ids_of(folder, PDF_AGAIN)),
        correct(client, "kind", suggestion_ids=ids_of(folder, PDF), kind="problem"),
    ]
    after = groups(folder)
    assert after.pop("Night mode") == ("request", 2, "planned")
    assert after.pop("Export to PDF") == ("problem", 3, "")
    ((title, split_off),) = after.items()
    assert (title.lower() in PDF_AGAIN.lower(), split_off) == (True, ("request", 1, ""))
    assert [c["change"] for c in client.get("/api/corrections").json()] == changes[::-1]
    for change in changes:
        assert client.delete(f"/api/corrections/{change}").status_code == 204
    assert groups(folder) == before


def test_a_repeated_undo_cannot_take_back_a_later_change(client):
    first = correct(client, "status", group_id="pdf", status="planned")
    client.delete(f"/api/corrections/{first}")
    correct(client, "status", group_id="dark", status="shipped")
    assert client.delete(f"/api/corrections/{first}").status_code == 404


def test_corrections_survive_a_later_run_and_become_labels(client, folder):
    correct(client, "kind", suggestion_ids=ids_of(folder, CRASH), kind="none")
    correct(client, "merge", group_id="dark", into="pdf")
    correct(client, "act", thread_id="t3", post_id="t3-2", act="feedback", outcome="worked")
    add_run(folder, [review(50, DARK, "zoe")])
    assert groups(folder) == {"Export to PDF": ("request", 5, ""), "Shortcuts": ("tip", 1, "")}
    assert {row["thread_id"]: row["status"] for row in table(folder, "threads")}["t3"] == "solved"
    assert [(e.text, set(e.kinds)) for e in labelled_examples(folder)] == [(CRASH, {"none"})]
    labelled = [post.post_id for t in labelled_threads(folder) for post in t.posts if post.labels]
    assert labelled == ["t3-2"]


def test_a_handled_thread_needs_attention_again_after_a_new_post(client, folder):
    correct(client, "handled", thread_id="t2", handled=True)
    render(folder)
    assert "Lonely" not in (folder / "digest.md").read_text()
    posts = ("bob", f"{QUESTION} {PDF}"), ("bob", "Anyone?")
    render(add_run(folder, thread("t2", "Lonely", *posts)))
    assert "Lonely" in (folder / "digest.md").read_text()


def test_an_anonymised_thread_is_corrected_by_its_exported_ids(client, folder):
    ask = "Can you ring 020 7946 0958?"
    render(add_run(folder, thread("<1@a.example>", "Mail", ("zoe", ask), day=50), anonymise=True))
    post = table(folder, "posts")[0]
    correct(client, "act", thread_id=post["thread_id"], post_id=post["post_id"], act="other")
    assert "you ring •" in client.get("/api/queue?order=random&limit=99").text
    correct(client, "kind", suggestion_ids=ids_of(folder, ask), kind="request")
    for path in (
        "/api/corrections",
        "/page-data",
        "/api/search?query=ring",
    ):
        shown = client.get(path).text
        assert "you ring •" in shown
        assert "7946" not in shown
        assert "a.example" not in shown


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (404, {"action": "kind", "suggestion_ids": ["s0"], "kind": "tip"}),
        (404, {"action": "rename", "group_id": "x' OR 1 --", "title": "A"}),
        (404, {"action": "merge", "group_id": "pdf", "into": "gone"}),
        (404, {"action": "act", "thread_id": "t1", "post_id": "t2-0", "act": "other"}),
        (422, {"action": "merge", "group_id": "pdf", "into": "pdf"}),
        (422, {"action": "act", "thread_id": "t1", "post_id": "t1-0", "act": "rant"}),
        (422, {"action": "status", "group_id": "pdf", "status": "done"}),
        (422, {"action": "rename", "group_id": "pdf", "title": "x" * 201}),
        (422, {"action": "erase"}),
    ],
)
def test_a_bad_correction_gets_one_line_and_changes_nothing(client, status, body):
    response = client.post("/api/corrections", json=body)
    assert response.status_code == status
    assert 10 < len(response.json()["detail"]) < 250
    assert client.get("/api/corrections").json() == []


def test_a_running_mine_means_503_for_writes_only(client, folder, monkeypatch):
    monkeypatch.setattr(editor, "_LOCK_WAIT_SECONDS", 0.01)
    body = {"action": "status", "group_id": "pdf", "status": "planned"}
    with open_workspace(folder) as db, transaction(db):
        response = client.post("/api/corrections", json=body)
        assert client.get("/page-data").status_code == 200
    assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
    assert "a run is writing" in response.json()["detail"]
    assert client.post("/api/corrections", json=body).status_code == 201


def test_sixteen_clients_lose_no_write_and_stopping_writes_the_files(command, folder):
    address, interrupt = command

    def rename(client_number):
        with httpx.Client(base_url=address, trust_env=False, timeout=60, verify=False) as client:
            titles = [f"Title {client_number}.{n}" for n in range(5)]
            return {correct(client, "rename", group_id="pdf", title=t): t for t in titles}

    with ThreadPoolExecutor(16) as pool:
        saved = {
            change: title for own in pool.map(rename, range(16)) for change, title in own.items()
        }
    assert interrupt() == (0, "")
    with open_workspace(folder) as db:
        assert dict(db.execute("SELECT change, value FROM corrections").fetchall()) == saved
    assert len(saved) == 80
    assert table(folder, "groups")[0]["title"] == saved[max(saved)]


def test_the_queue_offers_the_least_certain_unjudged_sentence(client):
    first, second = client.get("/api/queue?limit=2").json()["sentences"]
    assert (first["text"], first["verdict"]) == (PRAISE, "none")  # the builder doubts short ones
    correct(client, "kind", suggestion_ids=[first["suggestion_id"]], kind="none")
    queue = client.get("/api/queue?limit=1").json()
    assert queue["sentences"] == [second]
    assert queue["accuracy"]["others_judged"] == 0


def test_accuracy_weighs_each_half_of_the_sample_by_its_size(tmp_path):
    records = [review(n, PDF if n < 20 else PRAISE) for n in range(200)]
    with TestClient(create_app(add_run(tmp_path, records)), "http://localhost") as client:
        drawn = client.get("/api/queue?order=random&limit=20").json()["sentences"]
        found, others = (
            [s["suggestion_id"] for s in drawn if s["text"] == t] for t in (PDF, PRAISE)
        )
        assert len(found) == len(others) == 10
        correct(client, "kind", suggestion_ids=found[:8] + others[:1], kind="request", sample=True)
        correct(client, "kind", suggestion_ids=found[8:] + others[1:], kind="none", sample=True)
        queue = client.get("/api/queue?order=random&limit=1000").json()
        assert len(queue["sentences"]) == 180
        precision, recall = queue["accuracy"]["precision"], queue["accuracy"]["recall"]
        assert precision == pytest.approx({"value": 0.8, "low": 0.497, "high": 0.956}, abs=0.01)
        assert recall["value"] == pytest.approx(16 / (16 + 18), abs=0.001)
        with open_workspace(tmp_path) as db:
            put_settings(db, threshold_in_use=0.7)
        assert client.get("/api/queue").json()["accuracy"]["precision"] is None
