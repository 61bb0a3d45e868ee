"""Threads with a model-made status, moves and summary sentences, joined to their texts by id."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from suggestmine.acts.evidence import SUMMARY_ACTS
from suggestmine.acts.labels import read_gold
from suggestmine.acts.links import link_posts
from suggestmine.acts.moves import Move, move_of
from suggestmine.readers import read_threads
from suggestmine.records import Thread
from suggestmine.reproduce.acts.corpora import LABELS, Split, label_rows, missing_post, source_of
from suggestmine.text.normalise import short_hash
from suggestmine.text.sentences import Span

SELF_SOLVED = "self_solved"
_PARTS = dict(zip(("problem", "fix", "outcome"), SUMMARY_ACTS, strict=True))


@dataclass(frozen=True)
class Case:
    thread: Thread
    moves: Mapping[str, Move]  # by post; those that are left out are unknown
    sentences: Mapping[tuple[str, str], Sequence[Span]] = field(default_factory=dict)  # post, act
    status: str | None = None
    solution: str | None = None
    is_test: bool = False


def status_cases(exported: Iterable[Thread]) -> list[Case]:
    threads = {(source_of(t), post.post_id): t for t in exported for post in t.posts}
    cases = []
    for row in label_rows("statuses.tsv"):
        thread = threads.get((row["source"], row["thread"]))
        if thread is None:
            raise missing_post(row["source"], row["thread"])
        sentences = {
            (post, act): [_span(span) for span in spans.split(",") if span != "title"]
            for column, act in _PARTS.items()
            for post, spans in _pairs(row[column]).items()
        }
        moves, is_test = _moves(thread, row), row["split"] == "test"
        cases.append(
            Case(thread, moves, sentences, row["status"], row["solution"] or None, is_test)
        )
    return cases


def cases_from_acts(threads: Iterable[Thread]) -> list[Case]:
    """The moves that each thread's acts imply, and the sentences marked in a written one."""
    marked: dict[str, dict[tuple[str, str], Sequence[Span]]] = {
        thread.thread_id: {
            (post["post_id"], act): [(post[part][0], post[part][1])]
            for post in line["posts"]
            for part, act in _PARTS.items()
            if part in post
        }
        for thread, line in read_threads(LABELS / "written-lists.jsonl")
    }
    return [Case(t, _implied_moves(t), marked.get(t.thread_id, {})) for t in threads]


def with_several_answers(exported: Iterable[Thread], sources: Mapping[str, Split]) -> Split:
    """A thread that has acts keeps their split. A third of the others are the test."""
    is_test = {t.thread_id: False for split in sources.values() for t in split.train}
    is_test |= {t.thread_id: True for split in sources.values() for t in split.test}
    found = Split([], [])
    for thread in exported:
        if sum(post.is_comment is False for post in thread.posts[1:]) > 1:
            in_third = int(short_hash(*thread.thread_id.split("/")), 16) % 3 == 0
            (found.test if is_test.get(thread.thread_id, in_third) else found.train).append(thread)
    return found


def _implied_moves(thread: Thread) -> dict[str, Move]:
    moves = {}
    for index, by_asker in enumerate(link_posts(thread).by_asker):
        post, opens = thread.posts[index], index == 0 and thread.has_opening
        if opens and thread.title is None:  # chat, which may be joined half-way through
            continue
        if by_asker and post.is_comment is False and not opens:
            continue  # the acts don't say whether the asker's own answer settled it
        gold = read_gold(post)
        moves[post.post_id] = move_of(
            gold.acts, gold.outcome, opens=opens, by_asker=by_asker, given=True
        )
    return moves


def _moves(thread: Thread, row: Mapping[str, str]) -> dict[str, Move]:
    """Others' comments were marked only where they could decide the status."""
    marked, moves = _pairs(row["moves"]), {}
    decides = not any(post.is_comment is False for post in thread.posts[1:])
    for post, by_asker in zip(thread.posts, link_posts(thread).by_asker, strict=True):
        name = marked.get(post.post_id)
        if post is thread.posts[0] and row["status"] == "announcement":
            return {post.post_id: Move.ANNOUNCES}
        if name in tuple(Move):
            moves[post.post_id] = Move(name)
        elif post.is_comment is False and post is not thread.posts[0]:
            moves[post.post_id] = Move.ANSWERS
        elif by_asker or decides or name:
            moves[post.post_id] = Move.NONE
        decides = decides or name == Move.FAILED
    return moves


def _pairs(cell: str) -> dict[str, str]:
    return dict(item.split(":") for item in cell.split())


def _span(text: str) -> Span:
    start, end = text.split("-")
    return int(start), int(end)
