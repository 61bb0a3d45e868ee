"""Where a thread stands, from the acts of its posts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from suggestmine.acts.hmm import NO_CONTEXT
from suggestmine.acts.labels import (
    ACTS,
    CLARIFICATION,
    CLARIFICATION_REQUEST,
    FEEDBACK,
    QUESTION,
    SOLUTION,
    WORKED,
)
from suggestmine.acts.links import Links, link_posts
from suggestmine.acts.model import PostActs
from suggestmine.acts.moves import Move, move_of
from suggestmine.records import Post, Thread
from suggestmine.text.sentences import MAX_SENTENCE_CHARS, split_sentences

UNANSWERED, NEEDS_INFO, ANSWERED = "unanswered", "needs_info", "answered"
SOLVED, STILL_BROKEN = "solved", "still_broken"
ANNOUNCEMENT, CLOSED = "announcement", "closed"
WAITING = (STILL_BROKEN, UNANSWERED, NEEDS_INFO)


@dataclass(frozen=True, slots=True)
class Triage:
    status: str
    solution_post_id: str | None
    title: str | None
    problem: str | None  # these three are sentences of the thread, word for word
    solution: str | None
    outcome: str | None
    waiting_since: datetime | None  # None if the thread waits for no one, or has no times
    staff_replied: bool | None  # None where the export doesn't say who is staff
    self_solved: bool = False  # the solution that settled it is the asker's own
    solution_failed: bool = False  # the asker turned it down, and there is no better one

    @property
    def summary(self) -> str:
        """It is read away from the thread, so it gives the title with the problem."""
        problem = self.problem
        if problem and self.title and self.title not in problem:
            problem = f"{self.title} — {problem}"
        lead = "Announcement" if self.status == ANNOUNCEMENT else "Problem"
        parts = {lead: problem, "Solution": self.solution, "Outcome": self.outcome}
        return " ".join(f"{name}: {' '.join(text.split())}" for name, text in parts.items() if text)


@dataclass
class _Story:
    """What has happened in a thread so far. Numbers are indices of posts."""

    status: str = UNANSWERED
    since: int = 0  # the post that the thread has been waiting on
    solutions: list[int] = field(default_factory=list)
    praise: Counter[int] = field(default_factory=Counter)  # from others than the asker
    failed: set[int | None] = field(default_factory=set)
    worked: dict[int | None, int] = field(default_factory=dict)  # solution -> asker's feedback
    confirmed: int | None = None
    outcome: int | None = None  # the asker's feedback that decided the status


def triage(thread: Thread, acts: Sequence[PostActs]) -> Triage:
    """The export's accepted answer wins; otherwise the asker's last word on a solution does."""
    posts, links = thread.posts, link_posts(thread)
    story = _follow(thread, acts, links)
    best = next((index for index, post in enumerate(posts) if post.accepted), None)
    if best is not None:
        story.status, story.outcome = SOLVED, story.worked.get(best)
    elif story.status != ANNOUNCEMENT:
        best = _best_solution(story, posts, acts)
    if story.status in WAITING and posts and posts[0].is_closed:
        story.status = CLOSED

    def sentence(index: int | None, act: str) -> str | None:
        return None if index is None else _evidence(posts[index], acts[index], act)

    problem = thread.title or None
    if thread.has_opening and posts and not _is_whole_question(thread.title):
        problem = sentence(0, QUESTION) or problem
    solution, outcome = sentence(best, SOLUTION), sentence(story.outcome, FEEDBACK)
    outcome = None if outcome == solution else outcome
    return Triage(
        story.status,
        None if best is None else posts[best].post_id,
        thread.title,
        problem,
        solution,
        outcome,
        posts[story.since].time if posts and story.status in WAITING else None,
        _staff_replied(thread, links),
        self_solved=story.status == SOLVED and best is not None and links.by_starter[best],
        solution_failed=story.status != SOLVED and best is not None and best in story.failed,
    )


def _follow(thread: Thread, acts: Sequence[PostActs], links: Links) -> _Story:
    story, posts = _Story(), thread.posts
    nearest_solution: dict[int, int | None] = {NO_CONTEXT: None}  # at or above each post
    for index, (post, found) in enumerate(zip(posts, acts, strict=True)):
        nearest_solution[index] = judged = nearest_solution[links.contexts[index]]
        opens, by_asker = index == 0 and thread.has_opening, links.by_starter[index]
        move = _move(post, found, links, index, opens)
        if move is Move.ANNOUNCES:
            return _Story(ANNOUNCEMENT)
        if post.is_bot and not found.given:
            continue
        if move in (Move.ANSWERS, Move.SELF_SOLVED):
            story.solutions.append(index)
            # A comment under an answer adds to that answer, and so does the asker's own idea.
            adds = by_asker or (post.is_comment and judged and posts[judged].is_comment is False)
            if judged is None or not adds:
                nearest_solution[index] = index
            elif not by_asker:
                story.failed.discard(judged)
        if move is Move.SELF_SOLVED:
            _hear_asker(story, index, index, worked=True)
        elif move in (Move.WORKED, Move.FAILED):
            judged = story.solutions[-1] if judged is None and story.solutions else judged
            # With no fix on offer, anything but plain good news only describes the problem.
            if judged is not None or (move is Move.WORKED and found.act == FEEDBACK):
                _hear_asker(story, index, judged, worked=move is Move.WORKED)
        elif found.outcome and judged is not None and not by_asker:
            story.praise[judged] += 1 if found.outcome == WORKED else -1
        if story.status != SOLVED and story.outcome != index and not opens:
            _advance(story, index, found, move, by_asker)
    return story


def _move(post: Post, found: PostActs, links: Links, index: int, opens: bool) -> Move:
    if post.is_bot and opens and not found.given:
        return Move.ANNOUNCES
    by_asker = links.by_asker[index]
    return found.move or move_of(
        found.acts, found.outcome, opens=opens, by_asker=by_asker, given=found.given
    )


def _hear_asker(story: _Story, index: int, judged: int | None, *, worked: bool) -> None:
    if worked:
        story.worked[judged] = index
        story.status, story.confirmed, story.outcome = SOLVED, judged, index
        return
    story.failed.add(judged)
    story.worked.pop(judged, None)
    # Turning down a second answer doesn't undo the one that worked.
    if story.status != SOLVED or judged == story.confirmed:
        story.status, story.since, story.outcome = STILL_BROKEN, index, index


def _advance(story: _Story, index: int, found: PostActs, move: Move, by_asker: bool) -> None:
    # A pack with its own act names can only tell that somebody replied.
    if move is Move.ANSWERS or (found.act not in ACTS and not by_asker):
        story.status, story.outcome = ANSWERED, None
    elif story.status == NEEDS_INFO and (by_asker or found.act == CLARIFICATION):
        story.status, story.since = UNANSWERED, index
    elif story.status == UNANSWERED and CLARIFICATION_REQUEST in found.acts and not by_asker:
        story.status, story.since = NEEDS_INFO, index


def _best_solution(story: _Story, posts: Sequence[Post], acts: Sequence[PostActs]) -> int | None:
    """An answer before a comment; then by the asker's word, the votes, and the model's guess."""

    def promise(index: int) -> tuple[float, ...]:
        post, found = posts[index], acts[index]
        confidence = found.confidence if found.act == SOLUTION else 0.0
        confirmed = story.status == SOLVED and index == story.confirmed
        return (
            confirmed and index == story.outcome,  # solved by the asker
            not post.is_comment,
            confirmed and (post.votes or 0) >= 0,
            index not in story.failed,
            post.votes or 0,
            story.praise[index] if found.merit is None else 0,
            bool(post.staff),
            confidence if found.merit is None else found.merit,
        )

    if story.status == SOLVED and story.confirmed is None:
        return None
    return max(story.solutions, key=promise, default=None)


def _is_whole_question(title: str | None) -> bool:
    return title is not None and title.rstrip().endswith("?") and len(title.split()) > 4


def _evidence(post: Post, found: PostActs, act: str) -> str | None:
    """The sentence that shows the act, or failing that whatever stands for the post."""
    span = found.spans.get(act) or found.spans.get(found.act)
    if span:
        return post.text[span[0] : span[1]]
    return split_sentences(post.text[:MAX_SENTENCE_CHARS])[0].strip() or None


def _staff_replied(thread: Thread, links: Links) -> bool | None:
    if all(post.staff is None for post in thread.posts):
        return None
    replies = list(zip(thread.posts, links.by_starter, strict=True))[int(thread.has_opening) :]
    return any(post.staff and not by_starter for post, by_starter in replies)
