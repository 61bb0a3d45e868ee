"""Each thread's state, as it may be shown, with those that need someone first."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from suggestmine.acts import PostActs, Triage, triage
from suggestmine.acts.reposts import with_reposts
from suggestmine.acts.triaging import WAITING
from suggestmine.records import CODE, Block, Post
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.store import Database, timestamp
from suggestmine.workspace.threads import (
    StoredThread,
    all_threads,
    handled_threads,
    threads_of_same_askers,
)
from suggestmine.workspace.whole_posts import shown_blocks

_SEQUEL_CHARS = 160


@dataclass(frozen=True, slots=True)
class ShownPost:
    post_id: str
    post: Post  # with its text masked; its own ids and author are not for showing
    author: str | None
    link: str | None
    acts: PostActs
    is_solution: bool
    blocks: tuple[Block, ...]  # none where the text is the whole post
    thread_id: str  # of the thread that it was posted in, which may be a repost


@dataclass(frozen=True, slots=True)
class ShownThread:
    stored_id: str
    thread_id: str
    title: str | None
    has_opening: bool
    posts: list[ShownPost]
    triage: Triage
    is_handled: bool
    has_new_posts: bool  # since it was marked as handled
    last_time: str | None
    repost_ids: list[str]  # the threads in which it was asked again; their posts are among its own

    @property
    def is_settled(self) -> bool:
        return self.is_handled and not self.has_new_posts

    @property
    def needs_attention(self) -> bool:
        return self.triage.status in WAITING and not self.is_settled


def load_threads(
    db: Database, privacy: Privacy, only: Collection[str] | None = None
) -> list[ShownThread]:
    """Those that need attention first, and within each part the latest first."""
    handled = handled_threads(db)
    stored = list(all_threads(db) if only is None else threads_of_same_askers(db, only))
    threads = [
        _shown([stored[index] for index in postings], handled, privacy)
        for postings in with_reposts([each.thread for each in stored])
        if only is None or any(stored[index].thread.thread_id in only for index in postings)
    ]
    return sorted(threads, key=lambda t: (t.needs_attention, t.last_time or ""), reverse=True)


def _shown(
    postings: Sequence[StoredThread], handled: Mapping[str, Mapping[str, int]], privacy: Privacy
) -> ShownThread:
    ids = {
        each.thread.thread_id: privacy.identifier(
            each.thread.thread_id, each.thread.posts[0].author, each.rows[0]["uid"]
        )
        for each in postings
    }
    stored = _joined(postings)
    thread, acts = stored.thread, stored.acts
    if privacy.is_on:  # before triage, whose summary may cut an address in half
        masked = tuple(replace(post, text=privacy.text(post.text)) for post in thread.posts)
        thread = replace(thread, posts=masked, title=thread.title and privacy.text(thread.title))
    state = triage(thread, acts)
    posts = [
        ShownPost(
            privacy.identifier(post.post_id, post.author, row["uid"]),
            post,
            privacy.author(post.author),
            privacy.link(row["link"], post.author),
            own,
            post.post_id == state.solution_post_id,
            shown_blocks(row["whole"], privacy, post.author),
            ids[row["thread_id"]],
        )
        for post, own, row in zip(thread.posts, acts, stored.rows, strict=True)
    ]
    if best := next((post for post in posts if post.is_solution), None):
        state = replace(state, solution=state.solution and _with_sequel(state.solution, best))
    return ShownThread(
        thread.thread_id,
        ids[thread.thread_id],
        thread.title,
        thread.has_opening,
        posts,
        state,
        is_handled=thread.thread_id in handled,
        has_new_posts=_has_new_posts(postings, handled.get(thread.thread_id, {})),
        last_time=timestamp(max((post.time for post in thread.posts if post.time), default=None)),
        repost_ids=list(ids.values())[1:],
    )


def _with_sequel(sentence: str, shown: ShownPost) -> str:
    """A fix such as "Set this:" is only half said without the code or the line that follows."""
    sentence = " ".join(sentence.split())
    sequels = [
        after.text
        for block, after in pairwise(shown.blocks)
        if after.kind == CODE and " ".join(block.text.split()).endswith(sentence)
    ]
    if sentence.endswith(":"):
        sequels += shown.post.text.partition(sentence)[2].strip().splitlines()[:1]
    sequel = " ".join(sequels[0].split()) if sequels else ""
    return f"{sentence} {sequel[:_SEQUEL_CHARS]}{'…' * (len(sequel) > _SEQUEL_CHARS)}".rstrip()


def _joined(postings: Sequence[StoredThread]) -> StoredThread:
    first, *reposts = postings
    posts, rows = {post.post_id: post for post in first.thread.posts}, list(first.rows)
    for repost in reposts:
        names: dict[str | None, str] = {}  # an id is unique within its own thread only
        for post, row in zip(repost.thread.posts, repost.rows, strict=True):
            name = names[post.post_id] = row["uid"] if post.post_id in posts else post.post_id
            posts[name] = replace(post, post_id=name, reply_to=names.get(post.reply_to))
        rows += repost.rows
    thread = replace(first.thread, posts=tuple(posts.values())) if reposts else first.thread
    return replace(first, thread=thread, rows=rows)


def _has_new_posts(postings: Sequence[StoredThread], mark: Mapping[str, int]) -> bool:
    first, *reposts = postings
    reposted = max((row["record"] for repost in reposts for row in repost.rows), default=0)
    return len(first.rows) > mark.get("posts", inf) or reposted > mark.get("last_record", inf)
