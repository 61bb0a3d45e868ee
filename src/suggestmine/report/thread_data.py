"""The page's data on whole posts, and on which threads are related."""

from collections.abc import Sequence
from typing import Any

from suggestmine.records import Block
from suggestmine.report.contents import Contents
from suggestmine.report.shown_threads import ShownPost


def related_data(contents: Contents) -> dict[str, Any]:
    """Threads are named by their place in the page's list."""
    places = {thread.stored_id: place for place, thread in enumerate(contents.threads)}
    return {
        "answers": {
            places[name]: [places[thread.stored_id] for thread in answers]
            for name, answers in contents.related.answers.items()
            if answers
        },
        "repeats": [
            {"people": repeats.people, "threads": [places[t.stored_id] for t in repeats.threads]}
            for repeats in contents.related.repeats
        ],
    }


def post_chars(shown: ShownPost) -> int:
    return max(len(shown.post.text), sum(len(block.text) for block in shown.blocks))


def cut_blocks(blocks: Sequence[Block], max_chars: int) -> list[tuple[object, ...]]:
    """The longest are cut first, so that a long log doesn't hide the question under it."""
    lengths, room = sorted(len(block.text) for block in blocks), max_chars
    for done, length in enumerate(lengths):
        if length > room // (len(lengths) - done):
            max_chars = room // (len(lengths) - done)
            break
        room -= length
    return [(b.kind, b.text[:max_chars] + "…" * (len(b.text) > max_chars), b.links) for b in blocks]
