"""Themes and tracked needs, through runs of the real models."""

import shutil

import pytest
from correcting import attempt, correct, history, undo
from fastapi.testclient import TestClient

from suggestmine import findings, groups, mentions, mine, remove, themes
from suggestmine.server.app import create_app

SOCKETS = ["Please add more power sockets.", "There are not enough power sockets."]
FOOD = ["The food was cold.", "The hot food was cold and stale."]
QUOTED = "Please stock quokka postcards in the shop."
FIRST = [
    *SOCKETS,
    *FOOD,
    QUOTED,
    "The toilets were dirty.",
    "The wifi was too slow to use.",
    "The staff were rude to us.",
]
PARKING = "Please add more parking spaces."
LATER = [
    PARKING,
    "We need more power sockets please.",
    "The food was served cold.",
    "The showers were broken.",
    "The coffee machine did not work.",
    "The seats were torn and uncomfortable.",
    "It was far too noisy.",
    "Please open earlier in the morning.",
    "The room was much too hot.",
    "The entry fee is too expensive.",
    "There were no newspapers.",
    "The signs were confusing.",
]


def rows(texts):
    return [{"id": f"r{(FIRST + LATER).index(text)}", "review": text} for text in texts]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lounge") / "out"
    mine(rows(FIRST), folder)
    return folder


@pytest.fixture
def folder(mined, tmp_path):
    return shutil.copytree(mined, tmp_path / "out")


@pytest.fixture
def client(folder):
    return TestClient(create_app(folder), "http://localhost")


def finding(folder, text):
    return next(found for found in findings(folder) if found.text == text)


def said_in(folder, title):
    ids = {group["group_id"] for group in groups(folder) if group["title"] == title}
    texts = {found.suggestion_id: found.text for found in findings(folder)}
    return {texts[m["suggestion_id"]] for m in mentions(folder) if m["group_id"] in ids}


def theme_of(folder, text):
    group_id = finding(folder, text).group_id
    theme_id = next(g["theme_id"] for g in groups(folder) if g["group_id"] == group_id)
    return next(theme for theme in themes(folder) if theme["theme_id"] == theme_id)


def test_a_tracked_need_collects_now_and_later_until_it_is_undone(client, folder):
    change = correct(client, "track", description="More power sockets")
    assert correct(client, "track", description="more power  sockets") == change
    correct(client, "track", description="More parking spaces")
    correct(client, "track", suggestion_ids=[finding(folder, FOOD[0]).suggestion_id])
    assert said_in(folder, "More power sockets") == set(SOCKETS)
    assert client.get("/api/tracked").json()[1]["people"] == 0
    for options in ({"source": rows(LATER)}, {"source": None, "regroup": True}):
        mine(output=folder, **options)
        assert said_in(folder, "More power sockets") == {*SOCKETS, LATER[1]}
        assert said_in(folder, "More parking spaces") == {PARKING}
        assert (
            finding(folder, LATER[2]).group_id == client.get("/api/tracked").json()[2]["group_id"]
        )
    tracked = finding(folder, SOCKETS[0]).group_id
    undo(client, change)
    assert finding(folder, SOCKETS[0]).group_id != tracked
    assert attempt(client, "track", description=" ? ").status_code == 422


def test_a_merged_need_goes_on_collecting_and_the_merge_is_undone_after_regrouping(client, folder):
    correct(client, "track", description="More power sockets")
    source, into = (finding(folder, text).group_id for text in (SOCKETS[0], QUOTED))
    change = correct(client, "merge", group_id=source, into=into)
    mine(rows(LATER), folder, regroup=True)
    assert said_in(folder, "More power sockets") == {*SOCKETS, QUOTED, LATER[1]}
    undo(client, change)
    assert finding(folder, SOCKETS[0]).group_id == source != finding(folder, QUOTED).group_id


def test_her_themes_outlast_growth_and_regrouping(client, folder):
    food, wifi, staff = (theme_of(folder, text)["theme_id"] for text in (FOOD[0], *FIRST[-2:]))
    correct(client, "rename_theme", theme_id=food, title="Catering")
    correct(client, "merge_themes", theme_id=wifi, into=staff)
    added = correct(client, "theme", group_ids=[finding(folder, QUOTED).group_id], title="Shop")
    for options in ({"source": rows(LATER)}, {"source": None, "regroup": True}):
        mine(output=folder, **options)
        assert [theme_of(folder, t)["title"] for t in (FOOD[0], QUOTED)] == ["Catering", "Shop"]
        assert theme_of(folder, LATER[2])["title"] == "Catering"
        assert {theme_of(folder, text)["theme_id"] for text in FIRST[-2:]} == {staff}
    undo(client, added)
    assert all(group["theme_id"] for group in groups(folder) if group["kind"] != "tip")
    assert not {"Shop", f"Added theme {added}"} & {theme["title"] for theme in themes(folder)}


def test_removal_leaves_nothing_of_a_text_that_she_pasted(client, folder):
    quoted, food = finding(folder, QUOTED), finding(folder, FOOD[0])
    correct(client, "status", group_id=quoted.group_id, status="planned")
    ids = [quoted.suggestion_id, food.suggestion_id]
    correct(client, "track", description=QUOTED, suggestion_ids=ids)
    correct(
        client,
        "theme",
        group_ids=[finding(folder, SOCKETS[0]).group_id],
        title="quokka postcards in",
    )
    correct(client, "track", description="More parking spaces")
    remove(folder, record=quoted.record_id, yes=True)
    assert not [path.name for path in folder.iterdir() if b"quokka" in path.read_bytes().lower()]
    assert len(history(client)) >= 3
    assert [need["people"] > 0 for need in client.get("/api/tracked").json()] == [True, False]


def test_the_title_leaves_with_the_quote_that_gave_it(client, folder):
    toilets = finding(folder, "The toilets were dirty.")
    correct(client, "merge", group_id=finding(folder, QUOTED).group_id, into=toilets.group_id)
    for gone, stays in ((finding(folder, QUOTED), "toilets"), (toilets, "quokka")):
        change = correct(client, "kind", suggestion_ids=[gone.suggestion_id], kind="none")
        assert stays in next(
            g["title"] for g in groups(folder) if g["group_id"] == toilets.group_id
        )
        undo(client, change)


def test_the_page_searches_by_meaning(client, folder):
    found = client.get("/page-search", params={"query": "unclean restrooms"}).json()
    assert found == [finding(folder, "The toilets were dirty.").suggestion_id]
