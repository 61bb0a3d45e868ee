"""With `--write`, and on a mined workspace that is anonymised and changes while it is served."""

import json
import re
import time

import pytest
from mcp_client import connected
from workspaces import table

from suggestmine import groups, mine, remove

SECRETS = re.compile(r"zelda|quux|7946|wanda|fitz|yuri|Tiny", re.IGNORECASE)
ASK = "Please add export to PDF and mail it to zelda.quux@corp.example."
DARK, CRASH = "Please add a dark mode.", "It crashes every time I open it."


def row(number, author, text, plan="Team"):
    link = f"https://a.example/{author.lower().replace(' ', '-') if number == 1 else number}"
    return {"id": number, "author": author, "text": text, "plan": plan, "link": link}


@pytest.fixture(scope="module", params=["mine", "mcp"])
def anonymised_by(request):
    return request.param


@pytest.fixture(scope="module")
def folder(tmp_path_factory, anonymised_by):
    folder, anonymise = tmp_path_factory.mktemp("write"), anonymised_by == "mine"
    reviews = [
        row(1, "Wanda Fitz", f"Ring +44 20 7946 0958. {ASK}", "Tiny"),
        row(2, "yuri", f"Wanda Fitz is right. {DARK}"),
        *(row(3 + n, f"writer{n}", f"Day {n}. {CRASH}") for n in range(5)),
    ]
    mine(reviews, folder, anonymise=anonymise)
    posts = [
        {"post_id": "<1@quux.example>", "author": "Wanda Fitz", "text": "How do I reset my key?"},
        {"post_id": "2", "author": "Wanda Fitz", "text": "Anyone? Ring +44 20 7946 0958."},
    ]
    forum = tmp_path_factory.mktemp("export") / "forum.jsonl"
    title = "Resetting a key, asks zelda@corp.example"
    forum.write_text(json.dumps({"thread_id": "<1@quux.example>", "title": title, "posts": posts}))
    mine(forum, folder, anonymise=anonymise)
    return folder


@pytest.fixture(scope="module")
def assistant(folder, anonymised_by):
    flags = ["--write", "--anonymise"] if anonymised_by == "mcp" else ["--write"]
    with connected(folder, *flags, mode="legacy") as assistant:  # as older assistants connect
        yield assistant


def need_with(assistant, words):
    return assistant.ask("needs", filters={"words": words})["needs"][0]


def test_no_reply_names_anyone(assistant):
    (waiting,) = assistant.ask("waiting_threads")["threads"]
    quote = assistant.ask("quotes", filters={"words": "PDF"})["quotes"][0]
    assert "export to PDF and mail it to •••" in quote["customer_text"]
    relabel = {"action": "kind", "suggestion_ids": [quote["suggestion_id"]], "kind": "problem"}
    handle = {"action": "handled", "thread_id": waiting["thread_id"], "handled": True}
    changes = [assistant.ask("correct", correction=own) for own in (relabel, handle)]
    calls = [
        ("overview", {}),
        ("overview", {"column": "plan"}),
        ("themes", {}),
        ("needs", {}),
        ("quotes", {"context": True}),
        ("compare", {"by": "plan", "level": "need"}),
        ("search", {"query": "ring"}),
        ("search", {"query": "how to reset a key", "similar": True}),
        ("search", {"query": "export as a PDF file", "similar": True}),
        ("thread", {"thread_id": waiting["thread_id"]}),
        ("changes", {}),
    ]
    replies = [assistant.ask(tool, **arguments) for tool, arguments in calls]
    assert all(reply.get("total") or reply["changes"] for reply in replies)
    unknown = assistant.refusal("needs", filters={"where": {"plan": "Free"}})
    assert not SECRETS.findall(json.dumps([waiting, changes, replies, unknown]))
    assert replies[0]["people"] == 7
    assert replies[1]["values"] == [{"value": "Team", "people": 6}]
    for change in changes:
        assistant.ask("undo", change=change["change"])


def test_asking_for_a_name_finds_nothing(assistant):
    for name in ("Wanda Fitz", "zelda.quux@corp.example"):
        assert assistant.ask("quotes", filters={"words": name})["total"] == 0
        assert assistant.ask("search", query=name)["total"] == 0
        assert assistant.ask("search", query=name, similar=True)["total"] == 0
    assert "no plan value" in assistant.refusal("needs", filters={"where": {"plan": "Tiny"}})


def test_a_correction_is_the_workspaces_and_can_be_undone(assistant, folder):
    assert not assistant.tools["correct"].annotations.read_only_hint
    dark, crash = need_with(assistant, "dark"), need_with(assistant, "crash")
    merge = {"action": "merge", "group_id": dark["group_id"], "into": crash["group_id"]}
    change = assistant.ask("correct", correction=merge)["change"]
    assert assistant.ask("needs")["needs"][0]["people"] == groups(folder)[0]["people"] == 6
    assert [own["change"] for own in assistant.ask("changes")["changes"]] == [change]
    assert "no group" in assistant.refusal("correct", correction=merge)
    assistant.ask("undo", change=change)
    assert need_with(assistant, "dark") == dark


def test_the_exported_files_follow_a_correction(assistant, folder):
    rename = {"action": "rename", "group_id": need_with(assistant, "crash")["group_id"]}
    assistant.ask("correct", correction=rename | {"title": "Crashes at launch"})
    deadline = time.monotonic() + 300
    while table(folder, "groups")[0]["title"] != "Crashes at launch":
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_answers_follow_a_removal_and_a_later_run(assistant, folder):
    assert need_with(assistant, "crash")["people"] == 5
    remove(folder, author="writer0", yes=True)
    assert need_with(assistant, "crash")["people"] == 4
    mine([row(20, "writer20", f"Again. {CRASH}")], folder)
    reply = assistant.ask("needs", filters={"only_new": True})
    assert (reply["wrote"], [need["people"] for need in reply["needs"]]) == (1, [1])
