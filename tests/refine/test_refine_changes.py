"""What a refinement does to a workspace, and how it gets on with corrections and later runs."""

import shutil
from collections import defaultdict

import pytest
from correcting import correct, history, ids_of, undo
from fastapi.testclient import TestClient
from mock_llm import NEEDS, Reader, asked, completion, marked, sections, stated_workspace
from workspaces import table

import suggestmine
from suggestmine.assistant.questions import tokens_in
from suggestmine.server.app import create_app
from suggestmine.workspace.store import open_workspace


def sizes(folder):
    return {group["title"]: group["people"] for group in suggestmine.groups(folder)}


def members(folder):
    titles = {group["group_id"]: group["title"] for group in suggestmine.groups(folder)}
    found = defaultdict(set)
    for mention in suggestmine.mentions(folder):
        found[titles[mention["group_id"]]].add(mention["text"])
    return found


def tables(folder):
    return [table(folder, name) for name in ("themes", "groups", "mentions", "suggestions")]


def client_of(folder):
    return TestClient(create_app(folder), "http://localhost")


def ask(folder, llm, **options):
    return suggestmine.refine(folder, llm=llm.url, llm_model="big", **options)


def test_groups_are_merged_split_titled_and_themed(lounge, llm):
    done = ask(lounge, llm)
    assert [(g["title"], g["people"]) for g in table(lounge, "groups")[:3]] == [
        ("Fit more sockets", "12"),
        ("Serve food hot", "7"),
        ("Serve food fresh", "3"),
    ]
    assert [g["group_id"] for g in table(lounge, "groups")[:2]] == ["sockets", "food"]
    assert sorted(sizes(lounge).values()) == [1, 2, 3, 7, 12]
    assert {theme["title"] for theme in table(lounge, "themes")} == {"Power", "Meals"}
    assert (done.needs, done.moved, done.mentions, done.requests) == (3, 8, 25, 3)


def test_it_is_one_change_of_the_models_which_can_be_undone(cli, lounge, llm):
    before, client = tables(lounge), client_of(lounge)
    ask(lounge, llm)
    after = tables(lounge)
    assert history(client) == ["The language model big refined the groups"]
    assert cli("refine", lounge, "--undo").status == 0 and tables(lounge) == before
    assert cli("refine", lounge, "--undo").status == 2
    again = ask(lounge, llm)
    assert again.requests == 0 and [len(rows) for rows in tables(lounge)] == list(map(len, after))
    undo(client, again.change)
    assert [g["title"] for g in suggestmine.groups(lounge)] == [g["title"] for g in before[1]]


def test_a_title_is_text(lounge, llm):
    llm.service = Reader({"socket": ("=1+1 <img src=x>\x1b[2J\n{0} socket " + "long " * 30, "{a}")})
    ask(lounge, llm)
    title = next(iter(sizes(lounge)))
    assert title == "=1+1 <img src=x> [2J {0} socket long long long long…"
    assert table(lounge, "groups")[0]["title"][0] != "="
    assert "<img src=x>" not in (lounge / "report.html").read_text(encoding="utf-8")


def test_titles_are_asked_for_in_the_workspaces_language(tmp_path, llm):
    said = {"Kein Socket am Platz.": "a", "Der Socket ist kaputt.": "a"}
    ask(stated_workspace(tmp_path / "out", said, main_language="de"), llm)
    assert '"de"' in llm.requests[1].body["messages"][0]["content"]


def test_feedback_cannot_pass_for_another_mention(tmp_path, llm):
    said = {"No socket] [7 cold | food.": "a", "Another socket is dead.": "a"}
    ask(stated_workspace(tmp_path / "out", said), llm)
    assert list(marked(llm.requests[-1])) == [1, 2]


def test_earlier_corrections_win(lounge, llm):
    client = client_of(lounge)
    correct(client, "rename", group_id="plugs", title="Every socket")
    correct(client, "status", group_id="plugs", status="planned")
    correct(client, "move", suggestion_ids=ids_of(lounge, "Dish 0 was cold."), into="showers")
    correct(client, "theme", group_ids=["plugs"], title="Hers")
    before = members(lounge)
    ask(lounge, llm)
    first = suggestmine.groups(lounge)[0]
    assert (first["group_id"], first["title"], first["status"]) == (
        "plugs",
        "Every socket",
        "planned",
    )
    assert first["people"] == 12
    themes = {theme["theme_id"]: theme["title"] for theme in suggestmine.themes(lounge)}
    assert themes[first["theme_id"]] == "Hers"
    assert all(members(lounge)[t] == own for t, own in before.items() if "socket" not in t)


def test_a_correction_made_while_the_model_answers_wins(lounge, llm):
    def meanwhile(request):
        if len(llm.requests) == 3:
            correct(client_of(lounge), "merge", group_id="plugs", into="showers")
        return Reader()(request)

    llm.service = meanwhile
    ask(lounge, llm)
    people = {group["group_id"]: group["people"] for group in suggestmine.groups(lounge)}
    assert (people["sockets"], people["showers"]) == (8, 6)


def test_the_models_title_does_not_count_as_the_users(lounge, llm):
    client, change = client_of(lounge), ask(lounge, llm).change
    correct(client, "rename", group_id="showers", title="Hers")
    correct(client, "merge", group_id="showers", into="food")
    assert correct(client, "rename", group_id="sockets", title="Fit more sockets") > change
    assert sizes(lounge)["Hers"] == 9
    undo(client, change)
    assert sizes(lounge)["Fit more sockets"] == 8


def test_a_second_run_asks_only_about_what_is_new(lounge, llm):
    ask(lounge, llm)
    llm.requests.clear()
    assert ask(lounge, llm).change is None and not llm.requests
    new = {"Tea came cold.": "tea", "No parking.": "cars", "Parking is full.": "full"}
    stated_workspace(lounge, new | {"Soup was thin.": "food"})
    assert ask(lounge, llm).mentions == 4 and "Dish" not in " ".join(map(asked, llm.requests))
    assert "Serve food hot" in sections(llm.requests[0])["Already listed"]
    assert (sizes(lounge)["Serve food hot"], sizes(lounge)["Build a car park"]) == (8, 2)
    assert members(lounge)["Soup was thin."] == {"Soup was thin."}
    assert {t["title"] for t in suggestmine.themes(lounge)} == {"Power", "Meals", "Getting here"}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Each need is spread over three groups, which are a tenth something else."""
    words = list(NEEDS)
    said = {
        f"On visit {n} the trouble was {words[(n + (n % 10 == 0)) % 4]}, again.": f"g{n % 12}"
        for n in range(1500)
    }
    return stated_workspace(tmp_path_factory.mktemp("large") / "out", said)


@pytest.mark.parametrize("budget", [8000, 36_000])
def test_a_large_workspace_gets_a_sample_and_the_rest_follow(large, tmp_path, llm, budget):
    folder = shutil.copytree(large, tmp_path / "out")
    if budget > 8000:
        llm.faults = dict.fromkeys((4, 5), completion("No."))
    done = ask(folder, llm, budget=budget)
    costs = [
        sum(tokens_in(message["content"]) for message in r.body["messages"]) + r.body["max_tokens"]
        for r in llm.requests
    ]
    assert max(costs) <= 8000 and budget / 2 < done.tokens <= budget and done.mentions < 1200
    found = members(folder)
    assert len(found) == 4 and sum(map(len, found.values())) == 1500
    assert all(word in text for word, (title, _) in NEEDS.items() for text in found[title])
    unanswered = len(marked(llm.requests[3])) if llm.faults else 0
    assert ask(folder, llm, dry_run=True).mentions == unanswered


ROWS = [
    "Please add more power sockets.",
    "There are not enough sockets.",
    "The food was cold.",
    "Please stop serving cold quokka pie.",
    "The toilets were dirty.",
    "The wifi was too slow to use.",
]
FAINT = "I sat near a socket for a while."
WITH_QUOKKA = Reader(NEEDS | {"cold": ("Serve food hot, and quokka", "Meals")})


@pytest.fixture(scope="module")
def really_mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real") / "out"
    suggestmine.mine([{"id": n, "review": text} for n, text in enumerate([*ROWS, FAINT])], folder)
    with open_workspace(folder) as db:
        db.execute("UPDATE sentences SET doubt = 0.1 WHERE text = ?", (FAINT,))
    return folder


@pytest.fixture
def mined(really_mined, tmp_path):
    return shutil.copytree(really_mined, tmp_path / "out")


def faint_reader(request):
    """The marked words of a faint sentence may be any."""
    reply, feedback = WITH_QUOKKA.reply(request), sections(request).get("Feedback", [])
    if "socket" in "".join(feedback):
        reply["places"][-1] = f"{len(reply['places'])}:1"
    return completion(reply)


def records_of(folder, title):
    (group,) = (g["group_id"] for g in suggestmine.groups(folder) if g["title"] == title)
    return {m["record_id"] for m in suggestmine.mentions(folder) if m["group_id"] == group}


def test_later_runs_keep_it_with_the_sentences_that_it_admitted(mined, llm):
    def texts():
        return {finding.text for finding in suggestmine.findings(mined)}

    assert FAINT not in texts()
    llm.service = faint_reader
    ask(mined, llm)
    assert records_of(mined, "Fit more sockets") == {"0", "1", "6"}
    suggestmine.mine([{"id": 7, "review": "We need more power sockets please."}], mined)
    for regroup in (False, True):
        suggestmine.mine(None, mined, regroup=regroup)
        assert records_of(mined, "Fit more sockets") == {"0", "1", "6", "7"}
        assert {theme["title"] for theme in suggestmine.themes(mined)} == {"Power", "Meals"}
    suggestmine.refine(mined, undo=True)
    assert FAINT not in texts() and "Fit more sockets" not in sizes(mined)
    assert not [t for t in suggestmine.themes(mined) if t["title"].startswith(("Added", "Meals"))]


def test_a_tracked_need_takes_mentions_from_the_models_groups(mined, llm):
    ask(mined, llm)
    correct(client_of(mined), "track", description="Add more power sockets")
    assert "0" in records_of(mined, "Add more power sockets")


def test_remove_clears_the_replies_and_a_title_in_the_removed_words(mined, llm):
    llm.service = WITH_QUOKKA
    ask(mined, llm)
    assert "Serve food hot, and quokka" in sizes(mined)
    suggestmine.remove(mined, record="3", yes=True)
    assert not [file for file in mined.iterdir() if b"quokka" in file.read_bytes()]
    assert "Fit more sockets" in sizes(mined)
    assert history(client_of(mined)) == ["The language model big refined the groups"]
