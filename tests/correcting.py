"""Make corrections through the HTTP API, and read what they led to."""

from workspaces import table

from suggestmine.report import render
from suggestmine.workspace.store import open_workspace


def ids_of(folder, text):
    with open_workspace(folder) as db:
        rows = db.execute("SELECT suggestion_id FROM sentences WHERE text = ?", (text,))
        return [row[0] for row in rows]


def attempt(client, action, **fields):
    return client.post("/api/corrections", json={"action": action, **fields})


def correct(client, action, **fields):
    response = attempt(client, action, **fields)
    assert response.status_code == 201, response.text
    return response.json()["change"]


def undo(client, change):
    response = client.delete(f"/api/corrections/{change}")
    assert response.status_code == 204, response.text


def history(client):
    return [change["description"] for change in client.get("/api/corrections?limit=1000").json()]


def groups(folder):
    render(folder)
    return {
        row["title"]: (row["kind"], int(row["people"]), row["status"])
        for row in table(folder, "groups")
    }
