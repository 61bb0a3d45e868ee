"""A pack gives acts only to posts in the languages that it was taught."""

from collections import Counter
from collections.abc import Collection, Sequence

from suggestmine.records import Thread
from suggestmine.text.language import ENGLISH, identify_languages

_POSTS_IN_A_LANGUAGE = 5  # fewer teach nothing, and may be mistakes of the language check


def taught_languages(threads: Sequence[Thread]) -> set[str]:
    """English is always among them, since the encoder knows it."""
    texts = (post.text for thread in threads for post in thread.posts if post.labels)
    counts = Counter(found.code for found in identify_languages(texts) if found.is_sure)
    return {ENGLISH, *(code for code, count in counts.items() if count >= _POSTS_IN_A_LANGUAGE)}


def unreadable_posts(thread: Thread, known: Collection[str]) -> list[bool]:
    """A short "Merci !" is, where the thread surely has French. No `known` language means any."""
    if not known:
        return [False] * len(thread.posts)
    languages = identify_languages(post.text for post in thread.posts)
    unknown = {found.code for found in languages if found.is_sure and found.code not in known}
    return [found.code in unknown for found in languages]
