"""Who responds to whom, from whatever the export says: reply links, authors and order."""

from dataclasses import dataclass
from enum import IntEnum

from suggestmine.acts.hmm import NO_CONTEXT
from suggestmine.records import Thread


class Role(IntEnum):
    """Where a post's writer stands, which decides the acts that are likely from them."""

    OPENING = 0
    STARTER = 1  # the thread's starter again, responding to someone else
    SELF = 2  # adding to their own post
    RETURNING = 3
    NEWCOMER = 4
    UNKNOWN = 5  # the export names no author


@dataclass(frozen=True, slots=True)
class Links:
    """For each post of a thread, indices of earlier posts, or NO_CONTEXT."""

    targets: list[int]  # the post that the export says it replies to
    contexts: list[int]  # the post that it most likely responds to
    own_previous: list[int]  # its writer's last post
    by_starter: list[bool]
    roles: list[Role]
    by_asker: list[bool]  # with no names at all, anyone may be the asker


def link_posts(thread: Thread) -> Links:
    """Only links to earlier posts count, so that a missing parent or a cycle is just no link."""
    posts = thread.posts
    starter = posts[0].author if posts and thread.has_opening else None
    links = Links([], [], [], [], [], [])
    seen: dict[str | None, int] = {}
    latest_by: dict[str | None, int] = {}
    latest_reply: dict[int, int] = {}
    for index, post in enumerate(posts):
        target = seen.get(post.reply_to, NO_CONTEXT)
        context = index - 1 if target == NO_CONTEXT else target
        # Comments all hang from one post, so a dialogue among them shows only in who speaks.
        sibling = latest_reply.get(target, NO_CONTEXT)
        if sibling != NO_CONTEXT and (
            post.text.startswith("@") or (post.author and post.author == posts[target].author)
        ):
            context = sibling
        links.targets.append(target)
        links.contexts.append(context)
        links.own_previous.append(latest_by.get(post.author, NO_CONTEXT))
        links.by_starter.append(bool(starter) and post.author == starter)
        links.by_asker.append(links.by_starter[-1] or not (post.author or posts[0].author))
        links.roles.append(_role(thread, links, index))
        seen[post.post_id] = index
        if post.author:
            latest_by[post.author] = index
        if target != NO_CONTEXT:
            latest_reply[target] = index
    return links


def _role(thread: Thread, links: Links, index: int) -> Role:
    author, context = thread.posts[index].author, links.contexts[index]
    if index == 0 and thread.has_opening:
        return Role.OPENING
    if not author:
        return Role.UNKNOWN
    if context != NO_CONTEXT and thread.posts[context].author == author:
        return Role.SELF
    if links.by_starter[index]:
        return Role.STARTER
    return Role.NEWCOMER if links.own_previous[index] == NO_CONTEXT else Role.RETURNING
