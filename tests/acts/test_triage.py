from dataclasses import replace
from datetime import UTC, datetime

import pytest

from suggestmine.acts import PostActs, corrected, triage
from suggestmine.acts.moves import Move
from suggestmine.records import Post, Thread

CODES = {"Q": "question", "S": "solution", "R": "clarification_request", "C": "clarification"}
CODES |= {"O": "other", "F": "feedback", "+": "feedback", "-": "feedback", "X": "Good"}


def day(index):
    return datetime(2024, 1, 1 + index, tzinfo=UTC)


def story(script):
    """ "aQ bS a+1": a's question, b's solution, and a's feedback that post 1 worked."""
    posts, found = [], []
    for index, word in enumerate(script.split()):
        codes = word[1:].rstrip("0123456789")
        acts, text = tuple(CODES[code] for code in codes), f"Post {index}."
        author, target = word[0].strip("_") or None, word[1 + len(codes) :] or None
        outcome = "worked" if "+" in codes else "failed" if "-" in codes else None
        posts.append(Post(str(index), text, author, day(index), target))
        found.append(PostActs(str(index), acts[0], acts, 0.9, {acts[0]: (0, len(text))}, outcome))
    return Thread("t", tuple(posts)), found


@pytest.mark.parametrize(
    ("script", "status", "solution", "waiting"),
    [
        ("aQ", "unanswered", None, 0),
        ("aQ aC bQ aO", "unanswered", None, 0),
        ("aQ bR", "needs_info", None, 1),
        ("aQ bR aC", "unanswered", None, 2),
        ("aQ bR a-", "unanswered", None, 2),
        ("_Q _R _C", "unanswered", None, 2),
        ("aQ bS", "answered", "1", None),
        ("aQ bS cR aF", "answered", "1", None),
        ("aQ bS cS d+", "answered", "2", None),
        ("aQ bS c- dS", "answered", "3", None),
        ("aQ bS a-", "still_broken", "1", 2),
        ("aQ bS a- cS", "answered", "3", None),
        ("aQ bS a- cS aR cC a+", "solved", "3", None),
        ("aQ bS0 cS0 a+1", "solved", "1", None),
        ("aQ bS0 cS0 a+1 a-2", "solved", "1", None),
        ("aQ bS a+ a-", "still_broken", "1", 3),
        ("aQ bS a+ cQ dS", "solved", "1", None),
        ("aQ bS a- aS+", "solved", "3", None),
        ("aQ a+", "solved", None, None),
        ("_Q _S _+", "solved", "1", None),
        ("aX aX", "unanswered", None, 0),
        ("aX bX", "answered", None, None),
    ],
)
def test_status(script, status, solution, waiting):
    result = triage(*story(script))
    assert (result.status, result.solution_post_id) == (status, solution)
    assert result.waiting_since == (None if waiting is None else day(waiting))


def changed(thread, index, **fields):
    posts = list(thread.posts)
    posts[index] = replace(posts[index], **fields)
    return replace(thread, posts=tuple(posts))


def test_the_accepted_answer_wins():
    thread, found = story("aQ bO cS a-")
    result = triage(changed(thread, 1, accepted=True), found)
    assert (result.status, result.solution_post_id, result.outcome) == ("solved", "1", None)


def test_the_summary_quotes_problem_solution_and_outcome():
    thread, found = story("aQ bO cS a+")
    assert triage(thread, found).summary == "Problem: Post 0. Solution: Post 2. Outcome: Post 3."
    titled = replace(thread, title="Why does my kettle whistle?")
    assert triage(titled, found).summary.startswith(f"Problem: {titled.title} Solution")
    titled = replace(thread, title="Kettle")
    assert triage(titled, found).summary.startswith("Problem: Kettle — Post 0. Solution")


def test_a_thread_without_its_opening_post():
    thread, found = story("bS c+")
    result = triage(replace(thread, has_opening=False), found)
    assert (result.status, result.solution_post_id, result.problem) == ("answered", "0", None)


def test_staff_replied_only_where_the_export_says():
    thread, found = story("aQ bO aC")
    assert triage(thread, found).staff_replied is None
    assert triage(changed(thread, 2, staff=True), found).staff_replied is False
    assert triage(changed(thread, 1, staff=True), found).staff_replied is True


def test_the_askers_own_fix_is_solved_and_says_so():
    own, helped = (triage(*story(script)) for script in ("aQ bS a- aS+", "aQ bS a+"))
    assert (own.status, own.self_solved) == ("solved", True)
    assert (helped.status, helped.self_solved) == ("solved", False)


def moved(found, index, **fields):
    return [replace(acts, **fields) if place == index else acts for place, acts in enumerate(found)]


def test_an_opening_post_may_hold_its_own_fix():
    thread, found = story("aQ bO")
    result = triage(thread, moved(found, 0, move=Move.SELF_SOLVED))
    assert (result.status, result.self_solved, result.solution_post_id) == ("solved", True, "0")


def test_bots_and_announcements_neither_wait_nor_answer():
    thread, found = story("aQ bS")
    for result in (
        triage(changed(thread, 0, is_bot=True), found),
        triage(thread, moved(found, 0, move=Move.ANNOUNCES)),
    ):
        assert (result.status, result.solution_post_id) == ("announcement", None)
        assert (result.waiting_since, result.summary) == (None, "Announcement: Post 0.")
    result = triage(changed(thread, 1, is_bot=True), found)
    assert (result.status, result.waiting_since) == ("unanswered", day(0))


def test_a_correction_overrules_a_mark_of_a_bot():
    thread, found = story("aQ")
    found = moved(found, 0, given=True)
    assert triage(changed(thread, 0, is_bot=True), found).status == "unanswered"


@pytest.mark.parametrize(
    ("script", "status"), [("aQ", "closed"), ("aQ bS a-", "closed"), ("aQ bS", "answered")]
)
def test_a_closed_thread_waits_for_no_one(script, status):
    thread, found = story(script)
    result = triage(changed(thread, 0, is_closed=True), found)
    assert (result.status, result.waiting_since) == (status, None)


@pytest.mark.parametrize(
    ("script", "votes", "best"),
    [
        ("aQ bS0 cS0 dS0", {1: -3, 2: 8}, "2"),  # posts without votes are comments
        ("aQ bS0 cS0 a+1", {2: 0}, "2"),
        ("aQ bS0 cS0 a+1", {1: 1, 2: 8}, "1"),
        ("aQ bS0 cS0 a+1", {1: -3, 2: 8}, "2"),
        ("aQ bS0 cS0 dS1 a+3", {1: 1, 2: 8}, "1"),
        ("aQ bS0 cS0", {}, "1"),
    ],
)
def test_an_answer_comes_before_a_comment_and_by_its_votes(script, votes, best):
    thread, found = story(script)
    for index in range(1, len(found)):
        thread = changed(thread, index, votes=votes.get(index), is_comment=index not in votes)
    assert triage(thread, found).solution_post_id == best


def test_merit_ranks_what_nothing_else_does():
    thread, found = story("aQ bS0 cS0")
    assert triage(thread, moved(moved(found, 1, merit=0.1), 2, merit=0.5)).solution_post_id == "2"


def test_a_solution_that_failed_is_marked():
    assert triage(*story("aQ bS a-")).solution_failed
    assert not triage(*story("aQ bS a- cS")).solution_failed


@pytest.mark.parametrize("script", ["aQ bS a- cS aC+", "aQ bS aS+", "aQ bCS", "aQ bS a-C"])
def test_confirming_a_post_changes_nothing(script):
    thread, found = story(script)
    last = found[-1]
    confirmed = corrected(last, last.act, last.outcome if last.act == "feedback" else None, 7)
    assert confirmed.given
    assert triage(thread, [*found[:-1], confirmed]) == triage(thread, found)


def test_a_correction_replaces_a_learned_move():
    thread, found = story("aQ aC")
    own = corrected(replace(found[1], move=Move.NONE), "solution", "worked", 7)
    assert triage(thread, [found[0], own]).self_solved
    plain = corrected(replace(own, move=Move.SELF_SOLVED), "solution", None, 7)
    assert triage(thread, [found[0], plain]).status == "answered"
    notice = corrected(replace(found[0], move=Move.NONE), "other", None, 7)
    assert triage(thread, [notice, found[1]]).status == "announcement"
