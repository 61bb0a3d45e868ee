"""Questions that their askers sent again, because nobody had replied."""

from collections.abc import Sequence

from suggestmine.records import Thread
from suggestmine.text.normalise import comparison_key, words

_SHARED_WORDS = 0.7  # of the shorter question; a repost often adds details


def with_reposts(threads: Sequence[Thread]) -> list[list[int]]:
    """Every thread's index once: each first posting, followed by its reposts."""
    found: list[list[int]] = []
    latest: dict[tuple[str, str], list[int]] = {}
    for index in sorted(range(len(threads)), key=lambda n: _start(threads[n])):
        thread = threads[index]
        key = _asker_and_subject(thread)
        earlier = latest.get(key) if key else None
        if earlier and _repeats(thread, threads[earlier[-1]]):
            earlier.append(index)
        else:
            found.append([index])
            if key:
                latest[key] = found[-1]
    return sorted(found)


def _start(thread: Thread) -> float:
    time = thread.posts[0].time
    return time.timestamp() if time else 0.0


def _asker_and_subject(thread: Thread) -> tuple[str, str] | None:
    first = thread.posts[0]
    if not thread.has_opening or not first.author or first.is_bot:
        return None
    return first.author, comparison_key(thread.title or first.text)


def _repeats(thread: Thread, earlier: Thread) -> bool:
    first, again = earlier.posts[0], thread.posts[0]
    was_heard = any(
        post.author != first.author
        and not post.is_bot
        and not (post.time and again.time and post.time > again.time)
        for post in earlier.posts
    )
    if was_heard or first.is_closed:
        return False
    old, new = set(words(first.text)), set(words(again.text))
    return len(old & new) >= _SHARED_WORDS * max(min(len(old), len(new)), 1)
