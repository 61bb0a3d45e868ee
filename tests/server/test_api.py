import re
import socket
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from workspaces import CRASH, QUESTION, SOLUTION

from suggestmine.errors import InputError, SetupError
from suggestmine.server import serve
from suggestmine.server.app import create_app
from suggestmine.server.guard import MAX_BODY_BYTES
from suggestmine.suggestions.classifier import Classifier

TOKEN = "a-token-for-these-tests"
JSON = {"Content-Type": "application/json"}


def test_predictions_are_the_workspaces_packs(client):
    texts = ["Lovely stay. They should add more sockets by the bed.", "We came on Monday.", ""]
    body = {"texts": [{"id": n, "text": text} for n, text in enumerate(texts)]}
    answers = client.post("/api/predict", json=body).json()
    assert [(a["id"], a["suggestion"]) for a in answers] == [(0, True), (1, False), (2, False)]
    expected = [answer.score for answer in Classifier("paper").predict(texts)]
    assert [answer["score"] for answer in answers] == pytest.approx(expected, abs=1e-5)
    rare = client.post("/api/predict", json=body | {"prevalence": 0.01}).json()
    assert rare[0]["score"] < answers[0]["score"]


def test_acts_label_and_triage_a_thread(client):
    posts = [
        {"post_id": 1, "author": "ann", "text": QUESTION, "time": "2024-01-01T10:00:00"},
        {
            "post_id": 2,
            "author": "bob",
            "text": SOLUTION,
            "time": "2024-01-02T10:00:00Z",
            "accepted": True,
        },
    ]
    (answer,) = client.post(
        "/api/acts", json={"threads": [{"thread_id": "t", "posts": posts}]}
    ).json()
    assert (answer["status"], answer["solution_post_id"]) == ("solved", 2)
    assert [post["act"] for post in answer["posts"]] == ["question", "solution"]
    repeated = client.post("/api/acts", json={"threads": [{"thread_id": "t", "posts": posts * 2}]})
    assert "repeats a post id" in repeated.json()["detail"]


def test_search_filters_by_kind_and_act(client):
    def texts(**params):
        return [hit["text"] for hit in client.get("/api/search", params=params).json()]

    assert texts(query="crashing", kind="problem") == [CRASH]
    assert texts(query="key", act="solution") == [SOLUTION, SOLUTION]
    assert client.get("/api/search", params={"query": '"*'}).status_code == 422


def test_the_docs_name_every_route_of_the_openapi_document(client):
    paths = client.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    docs = (Path(__file__).parents[2] / "docs/serve.md").read_text()
    assert set(re.findall(r"`((?:GET|POST|DELETE) /api/[^`]+)`", docs)) == routes


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (200, {"Host": "127.0.0.1:8765", "Origin": "http://127.0.0.1:8765"}),
        (200, {"Host": "[::1]:8765"}),
        (403, {"Host": "other.example"}),
        (403, {"Host": "localhost.other.example"}),
        (403, {"Host": "other.example@localhost"}),
        (403, {"Host": "[bad"}),
        (403, {"Origin": "https://other.example"}),
        (403, {"Origin": "http://localhost:3000"}),
        (403, {"Origin": "null"}),
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, status, headers):
    assert client.get("/page-data", headers=headers).status_code == status


def test_the_token_guards_all_but_the_empty_page(folder):
    client = TestClient(create_app(folder, token=TOKEN, any_host=True), "http://team.example")
    assert "Export to PDF" not in client.get("/").raise_for_status().text
    for path in ("/page-data", "/api/queue", "/openapi.json"):
        assert client.get(path).status_code == 401
        assert client.get(path, headers={"Authorization": f"Bearer {TOKEN}x"}).status_code == 401
        assert client.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


@pytest.mark.parametrize(
    ("statuses", "content", "headers"),
    [
        ({413}, b" " * (MAX_BODY_BYTES + 1), JSON),
        ({413}, iter([b" " * MAX_BODY_BYTES, b"{}"]), JSON),
        ({415}, b'{"texts": []}', {"Content-Type": "text/plain"}),
        ({400, 422}, b"[" * 100_000, JSON),
        ({400, 422}, b"\xff\xfe{", JSON),
        ({422}, b'{"texts": [{"text": "\\ud800"}]}', JSON),
        ({422}, b'{"texts": [], "prevalence": NaN}', JSON),
        ({422}, b'{"texts": [' + b'{"text": ""},' * 1000 + b'{"text": ""}]}', JSON),
    ],
    ids=["large", "chunked", "not JSON", "nested", "binary", "half a pair", "NaN", "too many"],
)
def test_bad_bodies_get_a_short_refusal(client, statuses, content, headers):
    response = client.post("/api/predict", content=content, headers=headers)
    assert response.status_code in statuses
    assert len(response.json()["detail"]) < 200


def test_unsafe_or_impossible_starts_are_refused(folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SetupError, match="--port"):
        serve(folder, port=taken.getsockname()[1])
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("began to listen"))
    with pytest.raises(InputError, match="--token"):
        serve(folder, host="team.example")
    with pytest.raises(InputError, match="--token"):
        serve(folder, proxy_host="team.example")
    with pytest.raises(InputError, match="no host name"):
        serve(folder, proxy_host="https://team.example/", token=TOKEN)
    with pytest.raises(InputError, match="16 to 256"):
        serve(folder, token="short")
    with pytest.raises(InputError, match="not a workspace"):
        serve(folder / "missing")
