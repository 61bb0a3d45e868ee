"""Each thread's state, as it may be shown, with those that need someone first."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from suggestmine.acts import PostActs, Triage, triage
from suggestmine.records import Block, Post
from suggestmine.workspace.privacy import Privacy
from suggestmine.workspace.store import Database, timestamp
from suggestmine.workspace.threads import StoredThread, all_threads, handled_threads, load_thread
from suggestmine.workspace.whole_posts import shown_blocks

NEEDS_ATTENTION = ("still_broken", "unanswered", "needs_info")


@dataclass(frozen=True, slots=True)
class ShownPost:
    post_id: str
    post: Post  # with its text masked; its own ids and author are not for showing
    author: str | None
    link: str | None
    acts: PostActs
    is_solution: bool
    blocks: tuple[Block, ...]  # none where the text is the whole post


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

    @property
    def needs_attention(self) -> bool:
        is_settled = self.is_handled and not self.has_new_posts
        return self.triage.status in NEEDS_ATTENTION and not is_settled


def load_threads(
    db: Database, privacy: Privacy, only: Iterable[str] | None = None
) -> list[ShownThread]:
    """Those that need attention first, and within each part the latest first."""
    handled = handled_threads(db)
    wanted = all_threads(db) if only is None else (load_thread(db, each) for each in only)
    threads = [_shown(stored, handled, privacy) for stored in wanted]
    return sorted(threads, key=lambda t: (t.needs_attention, t.last_time or ""), reverse=True)


def _shown(stored: StoredThread, handled: dict[str, int | None], privacy: Privacy) -> ShownThread:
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
        )
        for post, own, row in zip(thread.posts, acts, stored.rows, strict=True)
    ]
    return ShownThread(
        thread.thread_id,
        privacy.identifier(thread.thread_id, thread.posts[0].author, stored.rows[0]["uid"]),
        thread.title,
        thread.has_opening,
        posts,
        state,
        is_handled=thread.thread_id in handled,
        has_new_posts=len(posts) > (handled.get(thread.thread_id) or len(posts)),
        last_time=timestamp(max((post.time for post in thread.posts if post.time), default=None)),
    )
