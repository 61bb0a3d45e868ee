"""The shipped needs model, through `mine`. The texts are model-written, and not trained on."""

import itertools
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from workspaces import table

from suggestmine import Progress, findings, group, mine, predict
from suggestmine.editing.actions import Merge, SetKind, Split
from suggestmine.reproduce.needs.measuring import measure
from suggestmine.reproduce.packs.need_labels import TEST_SETS
from suggestmine.server.site import Site
from suggestmine.text.normalise import short_hash
from suggestmine.workspace import corrections
from suggestmine.workspace.store import open_workspace

FORMAT_1 = Path(__file__).parents[1] / "formats" / "1"
DARK = ["Please add a dark mode.", "There is no dark theme, sadly.", "I wish it had a night theme."]
CRASH = ["It crashes every time I open it.", "Please fix the constant crashing."]
BOTH = "🙂 Lovely staff. The soup was stone cold and the toilets were filthy."
OTHERS = ["Please add Welsh translations.", "Let me download my transactions as CSV."]
TEXTS = [*DARK, *CRASH, BOTH, *OTHERS]


def rows(texts):
    return [{"author": f"writer-{short_hash(text)[:6]}", "review": text} for text in texts]


def group_of(folder, text):
    return next(found.group_id for found in findings(folder) if found.text == text)


def groups(folder):
    return {row["group_id"]: row for row in table(folder, "groups")}


def correct(folder, action):
    site = Site(folder, Progress())
    site.exporter.start()
    site.editor.correct(action)
    site.exporter.close()


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    folder = tmp_path_factory.mktemp("needs")
    mine(rows(TEXTS), folder)
    return folder


@pytest.fixture
def out(mined, tmp_path):
    return shutil.copytree(mined, tmp_path / "out")


def test_requests_and_problems_about_one_thing_are_one_need(mined):
    (dark,), (crash,) = ({group_of(mined, text) for text in texts} for texts in (DARK, CRASH))
    assert {f.kind for f in findings(mined) if f.group_id == crash} == {"request", "problem"}
    assert len({dark, crash, *(group_of(mined, text) for text in OTHERS)}) == 4
    listed = groups(mined)
    assert [(listed[id]["people"], listed[id]["nature"]) for id in (dark, crash)] == [
        ("3", "wish"),
        ("2", "fault"),
    ]
    themes = {row["theme_id"]: row["title"] for row in table(mined, "themes")}
    assert all(len(themes[row["theme_id"]].split()) <= 3 for row in listed.values())


def test_a_sentence_is_in_a_group_for_each_need_and_every_mention_is_quoted_exactly(mined):
    mentions = table(mined, "mentions")
    for mention in mentions:
        text = TEXTS[int(mention["record_id"]) - 1]
        assert text[int(mention["start"]) : int(mention["end"])] == mention["text"]
    soup, toilets = (m for m in mentions if TEXTS[int(m["record_id"]) - 1] == BOTH)
    assert "soup" in soup["text"] and "toilets" in toilets["text"]
    assert soup["suggestion_id"] == toilets["suggestion_id"]
    assert soup["group_id"] != toilets["group_id"]


def test_group_takes_the_same_path_wherever_the_need_stands_in_a_review(mined):
    texts = [*DARK, *CRASH, *OTHERS]
    assert group(texts) == [group_of(mined, text) for text in texts] == group(texts[::-1])[::-1]
    story = "We cook from it every night. My son loves the pasta. I wish it had a dark theme."
    assert len(set(group([DARK[0], story]))) == 1
    assert group([]) == [] and len(group(["", "Add a map."])) == 2


def test_a_nature_is_what_it_is_about_however_it_is_worded():
    texts = ["No dark mode.", "Please fix the crash.", f"{DARK[0]} {CRASH[0]}", "Love it!"]
    assert [a.natures for a in predict(texts)] == [["wish"], ["fault"], ["wish", "fault"], []]


def test_a_title_follows_the_members(out):
    crash = group_of(out, CRASH[0])
    before = groups(out)[crash]["title"]
    (quoted,) = (f for f in findings(out) if before in f.text)
    correct(out, SetKind(action="kind", suggestion_ids=[quoted.suggestion_id], kind="none"))
    (other,) = set(CRASH) - {quoted.text}
    assert before != groups(out)[crash]["title"] in other


def test_later_mentions_follow_a_merge(out):
    dark, welsh = group_of(out, DARK[0]), group_of(out, OTHERS[0])
    correct(out, Merge(action="merge", group_id=welsh, into=dark))
    later = "Could you translate it into Welsh?"
    mine(rows([later]), out)
    assert group_of(out, later) == dark


def test_a_split_takes_only_the_mention_that_is_in_that_group(out):
    mine(rows(["The toilets were very dirty."]), out)
    dirty = group_of(out, "The toilets were very dirty.")
    soup, toilets = (m for m in table(out, "mentions") if m["text"] in BOTH and m["start"] != "0")
    assert toilets["group_id"] == dirty
    correct(out, Split(action="split", suggestion_ids=[toilets["suggestion_id"]], group_id=dirty))
    after = {m["text"]: m["group_id"] for m in table(out, "mentions")}
    assert after[soup["text"]] == soup["group_id"] and after[toilets["text"]] != dirty


def test_regrouping_keeps_titles_statuses_merges_and_rejections(out):
    dark, crash, welsh = (group_of(out, text) for text in (DARK[0], CRASH[0], OTHERS[0]))
    rejected = next(f for f in findings(out) if f.text == OTHERS[1])
    with open_workspace(out) as db:
        corrections.rename_group(db, dark, "Looks")
        corrections.set_status(db, crash, "planned")
        corrections.merge_groups(db, welsh, dark)
        corrections.set_kind(db, [rejected.suggestion_id], "none")
        db.execute("UPDATE mentions SET group_id = mention WHERE phrase LIKE '%night%'")
    mine(None, out, regroup=True)
    listed = groups(out)
    assert (listed[dark]["title"], listed[dark]["people"]) == ("Looks", "4")
    assert (listed[crash]["status"], listed[crash]["people"]) == ("planned", "2")
    assert rejected.text not in {found.text for found in findings(out)}


def test_a_released_workspace_is_told_of_the_flag_until_it_is_used(cli, tmp_path):
    folder = shutil.copytree(FORMAT_1 / "workspace", tmp_path / "workspace")
    assert "--regroup" in cli("mine", "-o", folder).err
    assert cli("mine", "-o", folder, "--regroup").status == 0
    assert "--regroup" not in cli("mine", "-o", folder).err
    top = table(folder, "groups")[0]
    assert (top["title"], top["people"], top["status"]) == ("Looks", "2", "planned")


@pytest.mark.parametrize(("texts", "count"), [(["Love it!"], 0), (DARK[:1], 1)])
def test_no_finding_and_one(tmp_path, texts, count):
    assert mine(texts, tmp_path).groups == count == len(table(tmp_path, "themes"))


def test_a_sentence_of_forty_clauses(tmp_path):
    things = ["bed", "sink", "lamp", "door", "lift", "bar", "pool", "desk", "sofa", "tap"]
    faults = ("dirty", "broken", "too small", "noisy")
    text = ", ".join(f"the {thing} was {fault}" for fault in faults for thing in things)
    mine([text], tmp_path)
    spans = [(int(m["start"]), int(m["end"])) for m in table(tmp_path, "mentions")]
    assert len(spans) > 10 and spans[-1][1] > 0.9 * len(text)
    assert all(end <= start for (_, end), (start, _) in itertools.pairwise(spans))


def test_the_top_ten_stays_above_its_floor_and_near_the_thorough_one(shared):
    exports = [shared / "data" / "needs" / f"{name}.csv" for name in TEST_SETS]
    fast, full = (
        [measure(export, partial(mine, thorough=thorough)).top_ten for export in exports]
        for thorough in (None, True)
    )
    assert np.mean(fast) >= 0.53 and min(fast) >= 0.42
    assert fast != full and np.mean(full) - np.mean(fast) <= 0.02
