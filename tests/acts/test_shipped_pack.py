import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suggestmine.acts import triage
from suggestmine.acts.labels import ACTS
from suggestmine.records import Post, Thread

ROWS = [
    ("ann", "question", "My e-reader freezes whenever I open a comic. How can I stop it?"),
    ("bo", "clarification_request", "Which model do you have, and how big are the files?"),
    ("ann", "clarification", "It's the 2019 model, and the files are about 300 MB each."),
    ("bo", "solution", "Hi Ann. You should convert the comics to smaller files first. Good luck!"),
    ("ann", "feedback", "I tried that, but it still freezes."),
    ("cy", "solution", "Try turning off the page cache in the reader's settings."),
    ("ann", "feedback", "I got home late last night. That fixed it, thank you!"),
    ("cy", "other", "You're welcome, enjoy!"),
]
FLAT = Thread("t", tuple(Post(str(n), text, who) for n, (who, _, text) in enumerate(ROWS)))


def test_labels_and_summarises_a_flat_thread(shipped):
    (found,) = shipped.label([FLAT])
    assert set(shipped.labels) == set(ACTS)
    assert [post.act for post in found] == [act for _, act, _ in ROWS]
    assert [post.outcome for post in found[3:]] == [None, "failed", None, "worked", None]
    evidence = ROWS[3][2][slice(*found[3].spans["solution"])]
    assert evidence == "You should convert the comics to smaller files first."
    result = triage(FLAT, found)
    assert (result.status, result.solution_post_id) == ("solved", "5")
    assert result.outcome == "That fixed it, thank you!"


def test_each_act_of_a_post_has_its_own_sentence(shipped):
    text = "Thanks, that worked perfectly. But what do you mean by the page cache?"
    thread = replace(FLAT, posts=(FLAT.posts[0], FLAT.posts[5], Post("9", text, "ann")))
    post = next(shipped.label([thread]))[2]
    assert {act: text[slice(*span)] for act, span in post.spans.items()} == {
        "feedback": "Thanks, that worked perfectly.",
        "clarification_request": "But what do you mean by the page cache?",
    }


def test_a_correction_is_kept_and_informs_its_neighbours(shipped):
    def reply_after(*labels):
        posts = (
            FLAT.posts[0],
            Post("1", "The cable.", "bo", labels=labels),
            Post("2", "Yes", "ann"),
        )
        _, corrected, reply = next(shipped.label([Thread("t", posts)]))
        assert (corrected.acts, corrected.given, corrected.confidence) == (labels, True, 1.0)
        return reply.confidence if reply.act == "clarification" else 0.0

    asked = reply_after("clarification_request")
    assert asked > reply_after("solution") + 0.1
    assert asked > reply_after("a name of my own")


def test_a_thread_of_5000_posts(shipped):
    posts = (replace(FLAT.posts[n % 8], post_id=str(n)) for n in range(5000))
    thread = Thread("long", tuple(posts))
    (found,) = shipped.label([thread])
    assert [post.act for post in found[-3:-1]] == ["solution", "feedback"]
    assert all(0 < post.confidence <= 1 for post in found)
    assert triage(thread, found).status == "solved"


def test_labelling_streams(shipped):
    endless = (replace(FLAT, thread_id=str(n)) for n in count())
    assert len(next(shipped.label(endless))) == len(ROWS)


odd_posts = st.tuples(
    st.sampled_from(["", " ", "[deleted]", "?", "\ud800", "> q", "RE: ", "ok.\nthanks"])
    | st.text("ab ?.\n@$é"),
    st.sampled_from([None, "", "a", "b"]),
    st.sampled_from([None, *"0123x"]),
)


@settings(max_examples=25)
@given(st.lists(odd_posts, max_size=4), st.booleans(), st.sampled_from([None, "Title"]))
def test_any_thread_gets_acts_and_a_status(shipped, rows, opens, title):
    posts = tuple(Post(str(n), text, who, reply_to=to) for n, (text, who, to) in enumerate(rows))
    thread = Thread("t", posts, title, opens)
    (found,) = shipped.label([thread])
    for post, acts in zip(posts, found, strict=True):
        assert (acts.post_id, acts.act) == (post.post_id, acts.acts[0])
        assert 0 < acts.confidence <= 1
        assert all(post.text[slice(*span)].strip() for span in acts.spans.values())
    assert triage(thread, found).solution_post_id in {None, *(post.post_id for post in posts)}


def test_labelling_imports_nothing_heavy():
    code = (
        "import sys; from suggestmine.acts import ActModel; from suggestmine.records import *;"
        "list(ActModel.load().label([Thread('t', (Post('1', 'Why?'),))]));"
        "print(sorted({'torch', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def state_of(model, title, *rows):
    thread = Thread("t", tuple(Post(str(n), t, who) for n, (who, t) in enumerate(rows)), title)
    return triage(thread, next(model.label([thread])))


@pytest.mark.xfail(strict=True, reason="the pack credits the earlier reply with the fix")
def test_an_asker_who_finds_the_fix(shipped):
    result = state_of(
        shipped,
        "Scanner not found",
        (
            "ann",
            "Hi all,\nI hope someone can help. "
            "The scanner is not found since I moved it to the hub. Thanks in advance.",
        ),
        ("bo", "Try reinstalling the driver."),
        (
            "ann",
            "Never mind, I figured it out. "
            "The hub had no power, so I plugged in its adapter. It works now.",
        ),
    )
    assert (result.status, result.self_solved, result.solution_post_id) == ("solved", True, "2")
    assert result.problem == "The scanner is not found since I moved it to the hub."
    assert result.solution == "The hub had no power, so I plugged in its adapter."


def test_an_announcement(shipped):
    text = "We are happy to announce that Heron 3.1 is out. It is available from the usual places."
    assert state_of(shipped, "Heron 3.1 released", ("ann", text)).status == "announcement"


def test_what_the_export_calls_an_answer_is_one(shipped):
    posts = (FLAT.posts[0], Post("1", "Ha, good one!", "bo", is_comment=False))
    (found,) = shipped.label([Thread("t", posts)])
    assert "solution" in found[1].acts
    assert triage(Thread("t", posts), found).status == "answered"
